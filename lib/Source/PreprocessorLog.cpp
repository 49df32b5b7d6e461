// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Records tokens, conditionals, pragmas and built-in macros.

#include "unrecurse/Source/PreprocessorLog.h"
#include "unrecurse/Source/RawLexer.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace unrecurse {

class PreprocessorLog::Watcher : public PPCallbacks {
public:
  Watcher(const Preprocessor &PP, std::shared_ptr<Record> Seen)
      : PP(PP), SM(PP.getSourceManager()), Seen(std::move(Seen)) {}

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    (SM.isInSystemHeader(Range.getBegin()) ? Seen->SkippedInSystem
                                           : Seen->Skipped)
        .push_back(Range);
  }

  void Endif(SourceLocation Loc, SourceLocation IfLoc) override {
    if (!Seen->IsInSystemHeader)
      Seen->Conditionals.emplace_back(IfLoc, Loc);
  }

  void PragmaDirective(SourceLocation Loc, PragmaIntroducerKind Kind) override {
    if (Seen->IsInSystemHeader)
      return;
    // `_Pragma` has a lexer of its own, and Microsoft's `__pragma` none.
    StringRef Rest = "unknown";
    if (Kind != PIK___pragma) {
      const auto *Reader = static_cast<const Lexer *>(PP.getCurrentLexer());
      Rest = Reader->getBuffer().substr(Reader->getBufferLocation() -
                                        Reader->getBuffer().data());
    }
    SmallVector<StringRef> Words;
    llvm::SplitString(Rest.take_front(Rest.find('\n')), Words);
    Seen->Pragmas.push_back(
        {Loc, llvm::join(Words, " "), unsigned(Seen->Tokens.size())});
  }

  void MacroExpands(const Token &Name, const MacroDefinition &Macro,
                    SourceRange, const MacroArgs *) override {
    if (!Seen->IsInSystemHeader && Macro.getMacroInfo()->isBuiltinMacro())
      Seen->BuiltinUses[Name.getIdentifierInfo()->getName()].push_back(
          Name.getLocation());
  }

  void FileChanged(SourceLocation, FileChangeReason,
                   SrcMgr::CharacteristicKind Kind, FileID) override {
    Seen->IsInSystemHeader = SrcMgr::isSystem(Kind);
  }

private:
  const Preprocessor &PP;
  const SourceManager &SM;
  std::shared_ptr<Record> Seen;
};

PreprocessorLog::PreprocessorLog(Preprocessor &PP)
    : PP(PP), Seen(std::make_shared<Record>()) {
  const SourceManager &SM = PP.getSourceManager();
  PP.addPPCallbacks(std::make_unique<Watcher>(PP, Seen));
  PP.setTokenWatcher([&SM, Seen = Seen](const Token &Tok) {
    // The value in `#pragma unroll 4` reaches the parser between these two.
    if (Tok.is(tok::annot_pragma_loop_hint))
      Seen->BeforePragma = Seen->Tokens.size();
    else if (Tok.isOneOf(tok::kw_for, tok::kw_while, tok::kw_do))
      Seen->BeforePragma.reset();
    if (Tok.is(tok::eof) && Seen->BeforePragma)
      Seen->Tokens.resize(*Seen->BeforePragma);
    else if (!Seen->IsInSystemHeader && !Tok.isAnnotation() &&
             Tok.getLocation().isValid() &&
             !SM.isInSystemHeader(Tok.getLocation()))
      Seen->Tokens.push_back(Tok);
  });
}

ArrayRef<SourceLocation> PreprocessorLog::usesOf(StringRef Macro) const {
  auto It = Seen->BuiltinUses.find(Macro);
  return It == Seen->BuiltinUses.end() ? ArrayRef<SourceLocation>()
                                       : ArrayRef(It->second);
}

bool PreprocessorLog::isRepeatedInclusion(SourceRange Range) const {
  const SourceManager &SM = PP.getSourceManager();
  auto [File, Offset] = SM.getDecomposedLoc(Range.getBegin());
  RawLexer Raw(SM.getBufferData(File));
  if (!Raw.next() || !Raw.next() || Raw.word() != "ifndef" ||
      Raw.offset() < Offset || !Raw.next())
    return false;
  const MacroInfo *Guard = macroAt(Raw.spelling(), Range.getBegin());
  return Guard &&
         SM.getFileEntryForID(SM.getFileID(Guard->getDefinitionLoc())) ==
             SM.getFileEntryForID(File);
}

void PreprocessorLog::index() const {
  if (std::exchange(IsIndexed, true))
    return;
  for (auto [Index, Tok] : llvm::enumerate(Seen->Tokens))
    TokenAt.try_emplace(Tok.getLocation(), Index);

  // A range ends in a directive that defines nothing.
  for (SourceRange Range : Seen->Skipped) {
    SmallVector<Token> Line;
    for (RawLexer Raw(Range, PP.getSourceManager(), PP.getLangOpts());
         Raw.next(); Line.push_back(Raw.token()))
      if (Raw.token().isAtStartOfLine())
        indexLine(std::exchange(Line, {}));
  }
}

void PreprocessorLog::indexLine(ArrayRef<Token> Line) const {
  auto Word = [&](size_t Index) {
    return Index < Line.size() ? wordOf(Line[Index]) : "";
  };
  if (Word(1) != "define" || Line.front().isNot(tok::hash))
    return;
  SkippedMacro &Macro = SkippedMacros[Word(2)];
  Macro.IsCode |=
      Line.size() > 3 && llvm::none_of(Line, std::mem_fn(&Token::isLiteral));
  int Depth = 0;
  for (size_t Index = 3; Index < Line.size(); ++Index) {
    Depth += int(Line[Index].isOneOf(tok::l_paren, tok::l_brace)) -
             int(Line[Index].isOneOf(tok::r_paren, tok::r_brace));
    if (Word(Index).empty())
      continue;
    Macro.Words.push_back(Word(Index));
    Macro.IsCode = true;
    // A type alone may be several keywords, but ends in no name of the user's.
    Macro.MayDeclare |=
        Depth == 0 && Index > 3 && !Word(Index - 1).empty() &&
        Word(Index - 1) != "else" && !Word(Index).starts_with("__") &&
        !PP.getIdentifierInfo(Word(Index))->isKeyword(PP.getLangOpts());
  }
}

std::optional<unsigned> PreprocessorLog::find(SourceLocation Loc) const {
  index();
  const SourceManager &SM = PP.getSourceManager();
  // The parser splits `>>`, and gives the halves locations of their own.
  for (int Back = 0; Back != 3 && Loc.isValid(); ++Back) {
    if (auto It = TokenAt.find(Loc.getLocWithOffset(-Back));
        It != TokenAt.end() &&
        unsigned(Back) < Seen->Tokens[It->second].getLength())
      return It->second;
    if (Back == 0 && Loc.isMacroID() &&
        !SM.getImmediateExpansionRange(Loc).isTokenRange())
      return find(SM.getImmediateExpansionRange(Loc).getBegin());
  }
  return std::nullopt;
}

const PreprocessorLog::SkippedMacro *
PreprocessorLog::otherDefinitions(StringRef Macro) const {
  index();
  auto It = SkippedMacros.find(Macro);
  return It == SkippedMacros.end() ? nullptr : &It->second;
}

const MacroInfo *PreprocessorLog::macroAt(StringRef Name,
                                          SourceLocation Loc) const {
  return PP.getMacroDefinitionAtLoc(PP.getIdentifierInfo(Name), Loc)
      .getMacroInfo();
}

bool PreprocessorLog::expandsAlike(SourceLocation Loc,
                                   SourceLocation Other) const {
  const SourceManager &SM = PP.getSourceManager();
  for (; Loc.isMacroID(); Loc = SM.getImmediateMacroCallerLoc(Loc)) {
    StringRef Name = PP.getImmediateMacroName(Loc);
    if (macroAt(Name, SM.getExpansionLoc(Loc)) != macroAt(Name, Other))
      return false;
  }
  return true;
}

bool PreprocessorLog::isEverMacro(StringRef Name) const {
  const IdentifierTable &Table = PP.getIdentifierTable();
  auto It = Table.find(Name);
  return (It != Table.end() && It->second->hadMacroDefinition()) ||
         otherDefinitions(Name);
}

std::vector<StringRef>
PreprocessorLog::macrosStartingWith(StringRef Prefix) const {
  index();
  std::vector<StringRef> Names;
  for (const auto &Entry : PP.getIdentifierTable())
    if (Entry.first().starts_with(Prefix) && Entry.second->hadMacroDefinition())
      Names.push_back(Entry.first());
  for (StringRef Name : SkippedMacros.keys())
    if (Name.starts_with(Prefix))
      Names.push_back(Name);
  return Names;
}

} // namespace unrecurse
