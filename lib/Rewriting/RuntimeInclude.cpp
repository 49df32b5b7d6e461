// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds the place for the runtime's include: the top of the file, inside its
/// include guard.

#include "RuntimeInclude.h"
#include "clang/AST/Decl.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace unrecurse {

static constexpr StringRef RuntimeWords[] = {
#include "RuntimeWords.inc"
};

std::vector<StringRef> macrosNamedLikeRuntime(Preprocessor &PP,
                                              SourceLocation Loc) {
  const SourceManager &SM = PP.getSourceManager();
  std::vector<StringRef> Macros;
  for (StringRef Word : RuntimeWords) {
    IdentifierInfo *Name = PP.getIdentifierInfo(Word);
    const MacroInfo *Macro =
        PP.getMacroDefinitionAtLoc(Name, Loc).getMacroInfo();
    if (Macro && !Name->isKeyword(PP.getLangOpts()) &&
        (!SM.isInSystemHeader(Macro->getDefinitionLoc()) ||
         SM.isWrittenInCommandLineFile(Macro->getDefinitionLoc())))
      Macros.push_back(Word);
  }
  return Macros;
}

std::string shield(StringRef Lines, ArrayRef<StringRef> Macros) {
  std::string Before, After;
  for (StringRef Macro : Macros) {
    Before +=
        ("#pragma push_macro(\"" + Macro + "\")\n#undef " + Macro + "\n").str();
    After += ("#pragma pop_macro(\"" + Macro + "\")\n").str();
  }
  return Before + Lines.str() + After;
}

namespace {

/// The first lines of a file, up to its first declaration.
class Preamble {
public:
  Preamble(const Preprocessor &PP, FileID File)
      : SM(PP.getSourceManager()), Text(SM.getBufferData(File)),
        Raw(File, SM.getBufferOrFake(File), SM, PP.getLangOpts()) {
    Raw.SetCommentRetentionState(true);
    Raw.LexFromRawLexer(Next);
    Start = Text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  }

  /// After the opening comments and the include guard. A comment that leads
  /// straight into a declaration stays with it.
  unsigned findPlace() {
    unsigned Place = Start;
    std::string Guard;
    for (;;) {
      unsigned Before = Place;
      SmallVector<StringRef> Words = readLine();
      bool IsDirective = !Words.empty() && Words.front() == "#";
      bool IsOnce = IsDirective && Words.back() == "once";
      bool Closes = IsDirective && Words.size() >= 3 && Words[1] == "define" &&
                    Words[2] == Guard;
      if (Words.empty() && Next.isNot(tok::eof)) {
        if (Text.slice(LineEnd, offset()).contains('\n') || Next.is(tok::hash))
          Place = Guard.empty() ? LineEnd : Place;
      } else if (IsOnce || (Closes && Words.size() <= 4)) {
        return LineEnd;
      } else if (IsDirective && Words.size() == 3 && Words[1] == "ifndef" &&
                 Guard.empty()) {
        Guard = Words[2];
      } else {
        return Before;
      }
    }
  }

private:
  unsigned offset() const { return SM.getFileOffset(Next.getLocation()); }

  /// The tokens of the next line that are not comments.
  SmallVector<StringRef> readLine() {
    SmallVector<StringRef> Words;
    unsigned End;
    do {
      End = offset() + Next.getLength();
      if (Next.isNot(tok::comment))
        Words.push_back(Text.slice(offset(), End));
      Raw.LexFromRawLexer(Next);
    } while (Next.isNot(tok::eof) && !Text.slice(End, offset()).contains('\n'));
    LineEnd = std::min(Text.find('\n', End), Text.size() - 1) + 1;
    return Words;
  }

  const SourceManager &SM;
  StringRef Text;
  Lexer Raw;
  Token Next;
  unsigned Start, LineEnd = 0;
};

} // namespace

std::optional<tooling::Replacement>
includeRuntime(const Decl *Edited, Preprocessor &PP, UserFiles &Files) {
  // Its file may be included inside a namespace or a class.
  const Decl *Outermost = Edited;
  while (!Outermost->getLexicalDeclContext()->isTranslationUnit())
    Outermost = cast<Decl>(Outermost->getLexicalDeclContext());
  const SourceManager &SM = PP.getSourceManager();
  SourceLocation Begin = SM.getExpansionLoc(Outermost->getLocation());
  auto [File, Offset] = SM.getDecomposedLoc(Begin);

  const UserFile &Source = Files[File];
  StringRef Text = Source.Text;
  if (Source.IncludesRuntimeAt < Offset)
    return std::nullopt;

  unsigned Place = Preamble(PP, File).findPlace();
  // An `#ifndef` that ends before the edit is a default, not a guard.
  if (auto Entry = SM.getFileEntryRefForID(File);
      !PP.getHeaderSearchInfo().isFileMultipleIncludeGuarded(*Entry) &&
      Text.take_front(Place).contains("#ifndef"))
    Place = Text.take_front(Place).rfind("#ifndef");
  SourceLocation Loc = SM.getComposedLoc(File, Place);
  return Source.replace(
      Place, 0,
      shield(RuntimeInclude.str() + "\n", macrosNamedLikeRuntime(PP, Loc)));
}

} // namespace unrecurse
