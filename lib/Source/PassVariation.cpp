// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Follows the device's macro through the conditionals, in their order.

#include "unrecurse/Source/PassVariation.h"
#include "Forms.h"
#include "unrecurse/Source/RawLexer.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace unrecurse {

/// The compiler's own tests, such as `__has_builtin`, are Clang's in the parse.
/// What a library's macro depends on is not logged, but its version is fixed.
static bool mayVaryUnseen(StringRef Name, const MacroInfo &Macro,
                          const SourceManager &SM) {
  SourceLocation Loc = Macro.getDefinitionLoc();
  return Macro.isBuiltinMacro() ||
         (SM.isInSystemHeader(Loc) && !SM.isInPredefinedFile(Loc) &&
          !Name.starts_with("__CUDACC") && Name != "__NVCC__" &&
          !Name.contains("VERSION"));
}

/// The macros that system headers may define in another pass.
static llvm::StringSet<> findSkippedSystemMacros(const PreprocessorLog &Log) {
  const Preprocessor &PP = Log.preprocessor();
  llvm::StringSet<> Names;
  for (SourceRange Branch : Log.skippedSystemRanges())
    for (RawLexer Raw(Branch, PP.getSourceManager(), PP.getLangOpts());
         Raw.next();)
      if (Raw.startsDirective() && Raw.next() && Raw.word() == "define" &&
          Raw.next())
        Names.insert(Raw.word());
  return Names;
}

/// The words of the tests in \p Conditional, without those of the nested ones.
static Phrase testedWords(const Excerpt &Conditional) {
  Phrase Words;
  int Depth = 0;
  for (const Phrase &Line : Conditional.Directives) {
    StringRef Keyword = Line.empty() ? "" : Line.front();
    Depth += Keyword.starts_with("if") - (Keyword == "endif");
    if (Depth == 1 && (Keyword.starts_with("if") || Keyword.starts_with("el")))
      llvm::copy_if(llvm::drop_begin(Line), std::back_inserter(Words), isWord);
  }
  return Words;
}

std::optional<PassVariation> findPassVariation(const PreprocessorLog &Log,
                                               const TargetInfo &Target) {
  const Preprocessor &PP = Log.preprocessor();
  const SourceManager &SM = PP.getSourceManager();
  PassVariation Found;
  if (Log.conditionals().empty())
    return Found;
  llvm::StringSet<> Elsewhere = findSkippedSystemMacros(Log);
  auto Varies = [&](Phrase Pending, SourceLocation At) {
    for (llvm::StringSet<> Seen; !Pending.empty();) {
      StringRef Name = Pending.back();
      Pending.pop_back();
      const MacroInfo *Macro = Log.macroAt(Name, At);
      // Its relatives, such as an architecture's features, start alike.
      if (Name.starts_with(Target.DeviceMacro.drop_back()) ||
          Found.Macros.contains(Name) ||
          (Macro ? mayVaryUnseen(Name, *Macro, SM) : Elsewhere.contains(Name)))
        return true;
      if (!Macro || !Seen.insert(Name).second)
        continue;
      for (const Token &Part : Macro->tokens()) {
        // A pasted name might be any.
        if (Part.is(tok::hashhash))
          return true;
        if (const IdentifierInfo *Word = Part.getIdentifierInfo())
          Pending.push_back(Word->getName());
      }
    }
    return false;
  };

  std::vector<SourceRange> InOrder = Log.conditionals();
  llvm::sort(InOrder, [&](SourceRange A, SourceRange B) {
    return SM.isBeforeInTranslationUnit(A.getBegin(), B.getBegin());
  });
  for (SourceRange Range : InOrder) {
    std::string Text =
        "#" + Lexer::getSourceText(CharSourceRange::getTokenRange(Range), SM,
                                   PP.getLangOpts())
                  .str();
    Excerpt Conditional(Text);
    if (!Varies(testedWords(Conditional), Range.getBegin()))
      continue;
    Found.Conditionals.push_back(Range);
    for (const Phrase &Line : Conditional.Directives) {
      if (Line.size() < 2)
        continue;
      if (Line[0].starts_with("include"))
        return std::nullopt;
      if (Line[0] == "define" || Line[0] == "undef")
        Found.Macros.insert(Line[1]);
    }
  }
  return Found;
}

} // namespace unrecurse
