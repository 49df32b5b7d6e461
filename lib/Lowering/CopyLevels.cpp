// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Checks that a body means the same as a lambda, in which a variable has the
/// function's name.

#include "Lowerer.h"
#include "unrecurse/Analysis/Body/SpecialMembers.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>

using namespace clang;

namespace unrecurse {

static constexpr unsigned MaxCopies = 1024;

/// A copy gets its arguments, and gives its result, by way of others.
static bool passesUnnoticed(QualType Type) {
  return Type->isVoidType() || Type->isLValueReferenceType() ||
         (!Type->isReferenceType() && isPlainValue(Type));
}

static bool namesItselfOnlyInCalls(const Subject &S) {
  auto IsName = [&](unsigned Token) {
    return S.Source.spelling(Token) == S.Pattern->getName();
  };
  TokenRange Body = S.Source.body();
  return size_t(llvm::count_if(llvm::seq(Body.First, Body.Last), IsName)) ==
             S.Facts.calls().size() &&
         llvm::all_of(S.Facts.calls(), [&](const auto &Call) {
           return IsName(Call.first.First) &&
                  llvm::all_of(Call.second.Arguments,
                               [](const auto &Given) { return bool(Given); });
         });
}

static StringRef bodyText(const Subject &S) {
  TokenRange Body = S.Source.body();
  return S.Input.Build.OriginalText(S.Source.layout().file())
      .slice(S.Source.invocationOf(Body.First).Begin,
             S.Source.invocationOf(Body.Last).End);
}

/// As `__LINE__` and `__func__` do, or a directive, or a line that must not be
/// indented.
static bool dependsOnItsPlace(const Subject &S) {
  const SourceManager &SM = S.Context.getSourceManager();
  TokenRange Body = S.Source.body();
  StringRef Text = bodyText(S);
  return S.Names.OwnName.isValid() || !S.unparsedWords().empty() ||
         S.Pattern->getBody()->getBeginLoc().isMacroID() ||
         Text.find_first_of("#\\") != StringRef::npos || Text.contains("R\"") ||
         llvm::any_of(llvm::seq(Body.First, Body.Last), [&](unsigned Token) {
           return SM.isWrittenInScratchSpace(
               SM.getSpellingLoc(S.Source[Token].getLocation()));
         });
}

static StringRef whyNoCopies(const Subject &S) {
  const FunctionDecl *Function = S.Pattern;
  const CycleOptions &Asked = S.Layout.cycle().Options;
  if (S.Layout.callsBySignature())
    return "is not a lone function with a loop of its own";
  if (isa<CXXMethodDecl>(Function) || !Function->getIdentifier() ||
      Function->isDependentContext() || Function->isConstexpr())
    return "is a member, an operator, a template or constexpr";
  if (S.Layout.facts().OnHost)
    return "runs on the host";
  if (Asked.MaxDepth || Asked.Stack >= StackKind::Block ||
      !Asked.SmallestFirst.empty())
    return "has a depth or a promise that only the loop keeps";
  if (S.mayHaveStatic(/*CountsConstants=*/true) || !S.Names.Lambdas.empty() ||
      dependsOnItsPlace(S))
    return "has a static variable, a lambda, or text that depends on its place";
  if (Function->param_empty() || !passesUnnoticed(Function->getReturnType()) ||
      llvm::any_of(Function->parameters(), [&](const ParmVarDecl *Parameter) {
        return llvm::is_contained({StringRef(), Function->getName()},
                                  Parameter->getName()) ||
               !passesUnnoticed(Parameter->getType());
      }))
    return "lacks named parameters, or passes an object that is not trivial";
  if (!namesItselfOnlyInCalls(S))
    return "does not call itself by its plain name, with all arguments";
  if (std::pow(S.Facts.calls().size(), Asked.CopiedLevels) > MaxCopies)
    return "would have more than 1,024 copies";
  return "";
}

void Lowerer::describeCopies() {
  ir::LevelCopies &Copies = F->Copies;
  Copies.WhyNot = whyNoCopies(*this);
  if (!Copies.WhyNot.empty())
    return;
  SmallVector<const ir::Expr *> ParameterTypes, Declared, Arguments;
  for (const ParmVarDecl *Parameter : Pattern->parameters()) {
    ParameterTypes.push_back(Layout.spell(Parameter->getType(), *F));
    Arguments.push_back(F->text(Parameter->getName()));
    Declared.push_back(
        F->text({"", " ",
                 Parameter->isReferenced() && !Parameter->hasAttr<UnusedAttr>()
                     ? ""
                     : " __attribute__((unused))"},
                {ParameterTypes.back(), Arguments.back()}));
  }
  const ir::Expr *Result = Layout.spell(Pattern->getReturnType(), *F),
                 *Parameters = F->join(Declared, ", ");
  const SourceManager &SM = Context.getSourceManager();
  std::string Mark = Input.Build.MarksLines
                         ? ir::lineMark(SM.getExpansionLineNumber(
                               Pattern->getBody()->getBeginLoc()))
                         : "";
  Copies = {
      .Body = F->text(Mark + bodyText(*this).str()),
      .Levels = Layout.cycle().Options.CopiedLevels,
      .Name = F->text(Pattern->getName()),
      .Type = F->text({"", "(", ")"}, {Result, F->join(ParameterTypes, ", ")}),
      .Head = F->text({"(", ") __attribute__((always_inline)) -> ", ""},
                      {Parameters, Result}),
      .Arguments = F->join(Arguments, ", ")};
}

} // namespace unrecurse
