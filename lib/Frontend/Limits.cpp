// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Bounds the depth of a file's syntax tree from its tokens, as the parser and
/// everything after it recurse on that depth.

#include "Limits.h"
#include "unrecurse/Source/RawLexer.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;
using llvm::createStringError;

namespace unrecurse {

static constexpr unsigned MaxNesting = 10'000;

llvm::Error checkReadable(StringRef File, llvm::vfs::FileSystem &Files) {
  llvm::ErrorOr<llvm::vfs::Status> Status = Files.status(File);
  if (std::error_code Code = Status.getError())
    return createStringError("cannot read '" + File + "': " + Code.message());
  if (!Status->isRegularFile())
    return createStringError("cannot read '" + File + "': not a regular file");
  if (Status->getSize() > MaxFileBytes)
    return createStringError("cannot read '" + File +
                             "': it is larger than the limit of " +
                             Twine(MaxFileBytes >> 20) + " MiB");
  return llvm::Error::success();
}

namespace {

/// Each bracket, operator and control statement adds a level, until the
/// statement or the list element that holds it ends.
class NestingCounter {
public:
  unsigned add(const Token &Tok, StringRef Spelling) {
    if ((Previous == ";" || Previous == "}") && Spelling != "else") {
      Depth = Open.back().Floor;
      Open.back().Branches = 0;
    }
    // What a branch of an else-if chain holds does not deepen the next.
    if (Spelling == "else")
      Depth = Open.back().Floor + ++Open.back().Branches;
    // A table of macro invocations has no semicolons, and is flat.
    if (Previous == ")" && Tok.is(tok::raw_identifier) &&
        Depth > Open.back().Floor && !isControl(Spelling))
      --Depth;
    if (Tok.isOneOf(tok::l_paren, tok::l_square, tok::l_brace))
      Open.push_back({++Depth, Tok.is(tok::l_brace) &&
                                   llvm::is_contained({")", "else", "do", ";"},
                                                      Previous)});
    else if (Tok.isOneOf(tok::r_paren, tok::r_square, tok::r_brace))
      Depth = Open.size() > 1 ? Open.pop_back_val().Floor : 0;
    else if (Tok.is(tok::comma) && !Open.back().IsBlock)
      Depth = Open.back().Floor;
    else if (Spelling == "do" || (Tok.isNot(tok::semi) &&
                                  tok::getPunctuatorSpelling(Tok.getKind())))
      ++Depth;
    Previous = Spelling;
    return Depth;
  }

private:
  static bool isControl(StringRef Word) {
    return llvm::is_contained({"if", "else", "for", "while", "do", "switch"},
                              Word);
  }

  struct Bracket {
    unsigned Floor;
    /// Its commas are operators.
    bool IsBlock;
    unsigned Branches = 0;
  };
  SmallVector<Bracket> Open = {{0, false}};
  unsigned Depth = 0;
  StringRef Previous;
};

} // namespace

static std::optional<size_t> findExcessNesting(StringRef Text) {
  NestingCounter Code, Directive;
  for (RawLexer Lexer(Text); Lexer.next();) {
    if (Lexer.startsDirective())
      Directive = {};
    if ((Lexer.inDirective() ? Directive : Code)
            .add(Lexer.token(), Lexer.spelling()) > MaxNesting)
      return Lexer.offset();
  }
  return std::nullopt;
}

namespace {

class NestingGuard : public PPCallbacks {
public:
  explicit NestingGuard(Preprocessor &PP) : PP(PP) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    if (Reason != LexedFileChangeReason::EnterFile || SrcMgr::isSystem(Kind))
      return;
    const SourceManager &Sources = PP.getSourceManager();
    StringRef Text = Sources.getBufferData(File);
    std::optional<size_t> Offset = findExcessNesting(Text);
    if (!Offset)
      return;
    DiagnosticsEngine &Diags = PP.getDiagnostics();
    Diags.Report(Sources.getComposedLoc(File, *Offset),
                 Diags.getCustomDiagID(
                     DiagnosticsEngine::Fatal,
                     "statements and operators are nested more than %0 deep, "
                     "which is the limit; split the statement"))
        << MaxNesting;
    static_cast<Lexer *>(PP.getCurrentLexer())
        ->seek(Text.size(), /*IsAtStartOfLine=*/true);
  }

private:
  Preprocessor &PP;
};

} // namespace

void limitNesting(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<NestingGuard>(PP));
}

} // namespace unrecurse
