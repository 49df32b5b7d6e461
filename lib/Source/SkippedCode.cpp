// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Indexes the identifiers of skipped code in the user's files.

#include "unrecurse/Source/SkippedCode.h"
#include "unrecurse/Source/RawLexer.h"
#include "unrecurse/Source/Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace unrecurse {

static SourceRange extentOf(const FunctionDecl &Function) {
  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  return Sources.getExpansionRange(writtenForm(Function).getSourceRange())
      .getAsRange();
}

static SourceRange lineAround(SourceLocation Loc,
                              const SourceManager &Sources) {
  auto [File, Offset] = Sources.getDecomposedExpansionLoc(Loc);
  StringRef Text = Sources.getBufferData(File);
  size_t End = std::min(Text.find('\n', Offset), Text.size());
  return {Sources.getComposedLoc(File, Text.rfind('\n', Offset) + 1),
          Sources.getComposedLoc(File, End)};
}

SkippedCode::SkippedCode(const ASTContext &Context, const BuildFacts &Build)
    : Branches(Build.SkippedBranches) {
  const SourceManager &Sources = Context.getSourceManager();
  for (SourceRange Branch : Branches)
    index(Branch, Context, Uses);
  // Clang may drop a whole statement for an error in it.
  for (SourceLocation Error : Build.Errors)
    if (Error.isValid() && !Sources.isInSystemHeader(Error))
      index(lineAround(Error, Sources), Context, Uses);
  FileID Main = Sources.getMainFileID();
  index({Sources.getLocForStartOfFile(Main), Sources.getLocForEndOfFile(Main)},
        Context, InMainFile);
}

void SkippedCode::index(SourceRange Range, const ASTContext &Context,
                        NameIndex &Into) {
  bool InInclude = false;
  for (RawLexer Raw(Range, Context.getSourceManager(), Context.getLangOpts());
       Raw.next();) {
    InInclude &= !Raw.token().isAtStartOfLine();
    InInclude |= Raw.word() == "include";
    if (!InInclude && !Raw.word().empty())
      Into[Raw.word()].push_back(Raw.location());
  }
}

ArrayRef<SourceLocation> SkippedCode::usesOf(StringRef Name) const {
  auto Found = Uses.find(Name);
  if (Found == Uses.end())
    return {};
  return Found->second;
}

/// Whether the tokens around \p Use show that it names a variable or a member.
static bool namesSomethingElse(SourceLocation Use,
                               const FunctionDecl &Function) {
  const ASTContext &Context = Function.getASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  std::optional<Token> Before = Lexer::findPreviousToken(
      Use, Sources, Context.getLangOpts(), /*IncludeComments=*/false);
  std::optional<Token> After =
      Lexer::findNextToken(Use, Sources, Context.getLangOpts());
  if (!Before || !After)
    return false;
  if (Before->isOneOf(tok::period, tok::arrow))
    return !isa<CXXMethodDecl>(Function);
  // What is on another line may belong to a directive.
  if (Sources.getSpellingLineNumber(After->getLocation()) !=
      Sources.getSpellingLineNumber(Use))
    return false;
  if (After->is(tok::less))
    return Function.getTemplatedKind() == FunctionDecl::TK_NonTemplate;
  if (After->isOneOf(tok::equal, tok::plusequal, tok::minusequal, tok::plusplus,
                     tok::minusminus, tok::l_square, tok::period, tok::arrow,
                     tok::star, tok::slash, tok::percent) ||
      Before->isOneOf(tok::plusplus, tok::minusminus))
    return true;
  return After->isOneOf(tok::semi, tok::comma, tok::r_paren) &&

         llvm::is_contained({"bool", "char", "short", "int", "long", "unsigned",
                             "float", "double", "size_t"},
                            wordOf(*Before));
}

bool SkippedCode::refersTo(const FunctionDecl &Function) const {
  return Function.getIdentifier() && !isInSystemHeader(Function) &&
         llvm::any_of(usesOf(Function.getName()), [&](SourceLocation Use) {
           return !contains(extentOf(Function), Use) &&
                  !namesSomethingElse(Use, Function);
         });
}

bool SkippedCode::isNamedOnlyAt(const FunctionDecl &Function,
                                ArrayRef<SourceLocation> Calls) const {
  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  llvm::DenseSet<SourceLocation> Known;
  for (SourceLocation Call : Calls)
    Known.insert(Sources.getSpellingLoc(Call));
  for (const FunctionDecl *Declared : Function.redecls())
    Known.insert(Sources.getSpellingLoc(Declared->getLocation()));
  return Function.getIdentifier() &&
         llvm::all_of(
             InMainFile.lookup(Function.getName()), [&](SourceLocation Use) {
               return Known.contains(Use) || contains(extentOf(Function), Use);
             });
}

bool SkippedCode::hasBranchIn(const FunctionDecl &Function) const {
  SourceRange Extent = extentOf(Function);
  return llvm::any_of(Branches, [&](SourceRange Branch) {
    return contains(Extent, Branch.getBegin());
  });
}

bool SkippedCode::hasWordIn(const FunctionDecl &Function,
                            StringRef Word) const {
  return llvm::any_of(usesOf(Word), [&](SourceLocation Use) {
    return contains(extentOf(Function), Use);
  });
}

} // namespace unrecurse
