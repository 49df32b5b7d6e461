// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Pragmas and macros whose meaning depends on where they stand. A loop keeps
/// whole statements, but not their order or their number. A pragma that is not
/// known is taken to apply to the statement after it.

#include "Lowerer.h"
#include "clang/AST/Stmt.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace unrecurse {

using Pragma = PreprocessorLog::Pragma;

namespace {

enum class Reach {
  Nothing,
  /// It makes the loop after it faster, and changes no result.
  LoopHint,
  Statement,
  /// Up to the end of its block, or a pragma that undoes it.
  Region,
  /// It changes how later text is read, or lets a statement outlive its frame.
  Function,
};

} // namespace

static Reach reachOf(const Pragma &P) {
  auto IsAny = [&](std::initializer_list<StringRef> Names) {
    return llvm::any_of(Names, [&](StringRef Name) {
      StringRef Rest = P.Text;
      return Rest.consume_front(Name) &&
             (Rest.empty() || Name.ends_with("_") ||
              !isAsciiIdentifierContinue(Rest.front()));
    });
  };
  if (P.Text.empty() ||
      IsAny({"message", "region", "endregion", "mark", "GCC warning"}))
    return Reach::Nothing;
  if (IsAny({"unroll", "nounroll", "unroll_and_jam", "nounroll_and_jam",
             "ivdep", "GCC unroll", "GCC nounroll", "GCC ivdep", "GCC novector",
             "clang loop"}))
    return Reach::LoopHint;
  if (IsAny({"STDC", "clang fp", "fp_contract", "float_control", "fenv_access",
             "GCC diagnostic", "clang diagnostic", "nv_diagnostic", "nv_diag_",
             "diag_", "warning"}))
    return Reach::Region;
  if (IsAny({"push_macro", "pop_macro", "pack", "GCC poison", "omp task",
             "omp taskloop"}))
    return Reach::Function;
  return Reach::Statement;
}

/// The pragmas that come just before one of \p Tokens.
static ArrayRef<Pragma> pragmasBefore(const PreprocessorLog &Log,
                                      TokenRange Tokens) {
  ArrayRef<Pragma> All = Log.pragmas();
  const Pragma *First = llvm::partition_point(
      All, [&](const Pragma &P) { return P.NextToken < Tokens.First; });
  return ArrayRef(First, All.end()).take_while([&](const Pragma &P) {
    return P.NextToken <= Tokens.Last;
  });
}

static std::string quoted(const Pragma &P) {
  return "'#pragma " + P.Text + "'";
}

static void refuseRegion(const Pragma &P, Refusal &Refuse) {
  Refuse(P.Loc,
         quoted(P) + " applies to text that the loop puts in another order",
         "put it before the function, or in a block that has no recursive "
         "call and no return");
}

void Lowerer::checkPositionalText() {
  const PreprocessorLog &Log = Input.Log;
  TokenRange Body = Source.body();
  for (const Pragma &P : pragmasBefore(Log, {Body.First + 1, Body.Last}))
    if (reachOf(P) == Reach::Function)
      Refuse(P.Loc,
             quoted(P) + (StringRef(P.Text).starts_with("omp")
                              ? " needs a native frame for each call"
                              : " changes how the text after it is read"),
             "move it to another function, or mark this one with "
             "'// unrecurse: skip'");

  // A default argument is copied to the calls that use it.
  SmallVector<SourceRange> Copied = {Pattern->getBody()->getSourceRange()};
  for (const CallEdge *Edge : Layout.edgesFrom(Input.Index))
    for (const ParmVarDecl *Parameter : Edge->Callee->parameters())
      Copied.push_back(Parameter->getDefaultArgRange());
  auto RefuseCounter = [&](SourceLocation Loc) {
    Refuse(Loc, "the loop would change the values of '__COUNTER__'",
           "take the value in a constant before the function");
  };
  for (SourceLocation Use : Log.usesOf("__COUNTER__"))
    if (llvm::any_of(Copied, [&](SourceRange Range) {
          return Range.isValid() &&
                 encloses(Range, Use, Context.getSourceManager());
        }))
      RefuseCounter(Use);
  if (Source.layout().AllWords.contains("__COUNTER__"))
    RefuseCounter(Pattern->getLocation());
}

void Lowerer::checkKeptPragmas(TokenRange Statements) {
  SmallVector<const Pragma *> Open;
  for (const Pragma &P : pragmasBefore(Input.Log, Statements)) {
    if (reachOf(P) != Reach::Region)
      continue;
    bool Pops = StringRef(P.Text).contains("pop");
    if (P.NextToken == Statements.First || (Pops && Open.empty()))
      return refuseRegion(P, Refuse);
    if (Pops)
      Open.pop_back();
    else if (StringRef(P.Text).contains("push"))
      Open.push_back(&P);
  }
  if (!Open.empty())
    refuseRegion(*Open.back(), Refuse);
}

bool Lowerer::checkLoosePragmas(unsigned Token) {
  bool HasHint = false;
  for (const Pragma &P : pragmasBefore(Input.Log, {Token, Token})) {
    Reach Applies = reachOf(P);
    HasHint |= Applies == Reach::LoopHint;
    if (Applies == Reach::Region)
      refuseRegion(P, Refuse);
    else if (Applies == Reach::Statement)
      Refuse(P.Loc,
             quoted(P) + " may apply to a statement that the loop takes apart",
             "put it on a statement that has no recursive call, declaration "
             "or return");
  }
  if (HasHint)
    return true;

  // Other attributes of a statement are hints, and can be dropped.
  for (unsigned Next = Token, Last = Source.attributeStartingAt(Token);
       Next < Last; ++Next)
    if (Source.spelling(Next) == "omp")
      Refuse(Source[Next].getLocation(),
             "this directive applies to a statement that the loop takes apart",
             "put it on a statement that has no recursive call, declaration "
             "or return");

  for (const BodyLayout::Word &Word :
       Source.layout().unparsedWordsIn({Source.invocationOf(Token - 1).End,
                                        Source.invocationOf(Token).Begin}))
    if (const PreprocessorLog::SkippedMacro *Other =
            Input.Log.otherDefinitions(Word.Text);
        Other && llvm::is_contained(Other->Words, "_Pragma"))
      Refuse(Source.layout().locationOf(Word.Offset),
             "in another configuration the macro '" + Word.Text +
                 "' is a pragma for a statement that the loop takes apart",
             "remove it from this statement");
  return false;
}

void Lowerer::keepLineNumbers() {
  const SourceManager &SM = Input.Log.preprocessor().getSourceManager();
  auto UsesInBody = [&](StringRef Macro) {
    SmallVector<SourceLocation> Uses;
    for (SourceLocation Use : Input.Log.usesOf(Macro))
      if (encloses(Pattern->getBody()->getSourceRange(), Use, SM))
        Uses.push_back(SM.getExpansionLoc(Use));
    return Uses;
  };
  // A tag keeps the value. Beside `__FILE__`, a line is a place for a message,
  // and is best that of the file as it is compiled.
  SmallVector<SourceLocation> Lines = UsesInBody("__LINE__"),
                              Files = UsesInBody("__FILE__");
  llvm::erase_if(Lines, [&](SourceLocation Line) {
    return Input.Build.Tags.contains(Line) ||
           llvm::any_of(Files, [&](SourceLocation File) {
             return SM.getSpellingLineNumber(File) ==
                    SM.getSpellingLineNumber(Line);
           });
  });
  for (unsigned Token = Source.body().First;
       !Lines.empty() && Token != Source.body().Last; ++Token)
    if (SourceLocation Loc = Source[Token].getLocation();
        Source[Token].isLiteral() &&
        SM.isWrittenInScratchSpace(SM.getSpellingLoc(Loc)) &&
        llvm::is_contained(Lines, SM.getExpansionLoc(Loc)))
      Source.substitute(Token, F->text(Source.spelling(Token)));
}

} // namespace unrecurse
