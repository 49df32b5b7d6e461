// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Records tokens and skipped branches.

#include "unrecurse/Lowering/PreprocessorLog.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace unrecurse {

class PreprocessorLog::SkipWatcher : public PPCallbacks {
public:
  SkipWatcher(const SourceManager &SM, std::shared_ptr<Record> Seen)
      : SM(SM), Seen(std::move(Seen)) {}

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    if (!SM.isInSystemHeader(Range.getBegin()))
      Seen->Skipped.push_back(Range);
  }

private:
  const SourceManager &SM;
  std::shared_ptr<Record> Seen;
};

PreprocessorLog::PreprocessorLog(Preprocessor &PP)
    : PP(PP), Seen(std::make_shared<Record>()) {
  const SourceManager &SM = PP.getSourceManager();
  PP.addPPCallbacks(std::make_unique<SkipWatcher>(SM, Seen));
  PP.setTokenWatcher([&SM, Seen = Seen](const Token &Tok) {
    // The value in `#pragma unroll 4` reaches the parser between these two.
    if (Tok.is(tok::annot_pragma_loop_hint))
      Seen->BeforePragma = Seen->Tokens.size();
    else if (Tok.isOneOf(tok::kw_for, tok::kw_while, tok::kw_do))
      Seen->BeforePragma.reset();
    if (Tok.is(tok::eof) && Seen->BeforePragma)
      Seen->Tokens.resize(*Seen->BeforePragma);
    else if (!Tok.isAnnotation() && Tok.getLocation().isValid() &&
             !SM.isInSystemHeader(Tok.getLocation()))
      Seen->Tokens.push_back(Tok);
  });
}

PreprocessorLog::~PreprocessorLog() = default;

void PreprocessorLog::index() const {
  if (std::exchange(IsIndexed, true))
    return;
  for (auto [Index, Tok] : llvm::enumerate(Seen->Tokens))
    TokenAt.try_emplace(Tok.getLocation(), Index);

  const SourceManager &SM = PP.getSourceManager();
  for (SourceRange Range : Seen->Skipped) {
    auto [File, Begin] = SM.getDecomposedLoc(Range.getBegin());
    StringRef Buffer = SM.getBufferData(File);
    Lexer Raw(SM.getLocForStartOfFile(File), PP.getLangOpts(), Buffer.begin(),
              Buffer.begin() + Begin, Buffer.end());
    std::vector<StringRef> *Words = nullptr;
    unsigned InLine = 0;
    bool IsDefine = false;
    Token Tok;
    while (!Raw.LexFromRawLexer(Tok) && Tok.getLocation() < Range.getEnd()) {
      if (Tok.isAtStartOfLine()) {
        IsDefine = Tok.is(tok::hash);
        InLine = 0;
      }
      ++InLine;
      if (!IsDefine || Tok.isNot(tok::raw_identifier))
        continue;
      if (InLine == 2)
        IsDefine = Tok.getRawIdentifier() == "define";
      else if (InLine == 3)
        Words = &SkippedMacros[Tok.getRawIdentifier()];
      else if (Words)
        Words->push_back(Tok.getRawIdentifier());
    }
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

const std::vector<StringRef> *
PreprocessorLog::otherDefinitions(StringRef Macro) const {
  index();
  auto It = SkippedMacros.find(Macro);
  return It == SkippedMacros.end() ? nullptr : &It->second;
}

bool PreprocessorLog::expandsAlike(SourceLocation Loc,
                                   SourceLocation Other) const {
  const SourceManager &SM = PP.getSourceManager();
  for (; Loc.isMacroID(); Loc = SM.getImmediateMacroCallerLoc(Loc)) {
    const IdentifierInfo *Name =
        PP.getIdentifierInfo(PP.getImmediateMacroName(Loc));
    if (PP.getMacroDefinitionAtLoc(Name, SM.getExpansionLoc(Loc))
            .getMacroInfo() !=
        PP.getMacroDefinitionAtLoc(Name, Other).getMacroInfo())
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

} // namespace unrecurse
