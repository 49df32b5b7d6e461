// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Looks at a cycle's text and files, without lowering it.

#include "Screening.h"
#include "unrecurse/Owners/Owners.h"
#include "clang/AST/ASTContext.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace unrecurse {

static bool isRewrittenAlready(const CycleMember &Member,
                               const SourceManager &SM) {
  const FunctionDecl &Outermost = outermostFunction(*Member.Definition);
  StringRef Text =
      Lexer::getSourceText(SM.getExpansionRange(Outermost.getSourceRange()), SM,
                           Outermost.getLangOpts());
  return hasEmittedLoop(Text) || Text.contains(ReleaseCall) ||
         isRuntimeName(Member.Definition->getQualifiedNameAsString());
}

/// A rewritten virtual cycle keeps its calls, for targets that were not seen.
bool isRewrittenAlready(const Cycle &C, const SourceManager &SM) {
  auto IsDone = [&](const CycleMember &Member) {
    return isRewrittenAlready(Member, SM);
  };
  return llvm::any_of(C.Members, IsDone) &&
         llvm::all_of(C.Members, [&](const CycleMember &Member) {
           return Member.Definition->isDefaulted() || IsDone(Member);
         });
}

std::optional<ir::Obstacle> findRewrittenPart(const Cycle &C,
                                              const SourceManager &SM) {
  for (const CycleMember &Member : C.Members)
    if (!Member.Definition->getParentFunctionOrMethod() &&
        isRewrittenAlready(Member, SM))
      return ir::Obstacle{
          Member.Definition->getLocation().getRawEncoding(),
          "'" + Member.Definition->getQualifiedNameAsString() +
              "' was rewritten without the others",
          "rewrite the originals again, from a file that has the whole cycle"};
  return std::nullopt;
}

bool isExcluded(const Cycle &C, const Options &Opts, const SourceManager &SM) {
  return llvm::any_of(C.Members, [&](const CycleMember &Member) {
    return isExcluded(Member.Definition->getLocation(), SM, Opts);
  });
}

/// Compilers end a line there, and the stages that copy text do not.
std::optional<ir::Obstacle> findLoneReturn(const Cycle &C, SiteFinder &Sites,
                                           const SourceManager &SM) {
  for (const CycleMember &Member : C.Members) {
    FileID File =
        SM.getFileID(SM.getExpansionLoc(Member.Definition->getEndLoc()));
    if (SM.getFileEntryRefForID(File) &&
        Sites.file(File).LoneReturnAt != StringRef::npos)
      return ir::Obstacle{SM.getComposedLoc(File, Sites.file(File).LoneReturnAt)
                              .getRawEncoding(),
                          "a line of its file ends in a carriage return alone",
                          "save the file with LF or CRLF line endings"};
  }
  return std::nullopt;
}

std::optional<SourceLocation>
findErrorIn(const Cycle &C, const BuildFacts &Build, const SourceManager &SM) {
  for (const CycleMember &Member : C.Members) {
    if (auto Error = Build.findErrorIn(Member.Definition->getSourceRange(), SM))
      return Error;
    if (Member.Definition->isInvalidDecl())
      return Member.Definition->getLocation();
  }
  return std::nullopt;
}

} // namespace unrecurse
