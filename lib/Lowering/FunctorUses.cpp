// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// A relay can only be passed on and called, so this looks for anything else.

#include "FunctorUses.h"
#include "Lowerer.h"
#include "unrecurse/Analysis/Body/EvaluatedCode.h"
#include "unrecurse/Source/RawLexer.h"

using namespace clang;

namespace unrecurse {

bool isMadeFrom(QualType Type, const CXXRecordDecl *Class) {
  const CXXRecordDecl *Own = Type.getNonReferenceType()->getAsCXXRecordDecl();
  const auto *Wrapper = dyn_cast_or_null<ClassTemplateSpecializationDecl>(Own);
  return declaresSameEntity(Own, Class) ||
         (Wrapper &&
          llvm::any_of(typesAmong(Wrapper->getTemplateArgs().asArray()),
                       [&](QualType Part) { return isMadeFrom(Part, Class); }));
}

/// Whether the text of \p Function names the functor's type other than to
/// declare or forward an object, or to ask for the result of a call.
bool FunctorUses::looksAtType(const FunctionDecl *Function) const {
  const FunctionDecl *Written = patternOf(Function);
  llvm::StringSet<> Types, Objects;
  if (const TemplateArgumentList *Own =
          Function->getTemplateSpecializationArgs())
    for (auto [Parameter, Argument] :
         llvm::zip(templateParameters(Written), Own->asArray()))
      if (isMentionedBy(Argument))
        Types.insert(Parameter->getName());
  for (const ParmVarDecl *Parameter : Function->parameters())
    if (isMadeFrom(Parameter->getType(), Class))
      Objects.insert(Parameter->getName());

  const SourceManager &SM = Class->getASTContext().getSourceManager();
  SmallVector<StringRef> Words(4);
  for (RawLexer Next({SM.getExpansionLoc(Written->getInnerLocStart()),
                      SM.getExpansionLoc(Written->getEndLoc())},
                     SM, Class->getLangOpts());
       Next.next();)
    Words.push_back(Next.spelling());
  auto IsPassedOn = [&](size_t At) {
    return llvm::is_contained({"forward", "invoke_result", "invoke_result_t"},
                              Words[At - 2]);
  };
  for (size_t At = 4; At + 1 < Words.size(); ++At) {
    size_t End = At + 1;
    while (End + 1 < Words.size() &&
           llvm::is_contained({"&", "&&", "const", "..."}, Words[End]))
      ++End;
    bool IsDeclared =
        Objects.contains(Words[End]) || Words[At - 2] == "static_cast";
    if (Types.contains(Words[At]) && !IsDeclared && !IsPassedOn(At))
      return true;
    if (Objects.contains(Words[At]) && Words[At + 1] == ")" &&
        llvm::is_contained({"decltype", "sizeof"}, Words[At - 2]) &&
        !IsPassedOn(At - 2) && Words[At - 4] != "static_cast")
      return true;
  }
  return false;
}

bool FunctorUses::isMentionedBy(const TemplateArgument &Argument) const {
  return llvm::any_of(typesAmong(Argument),
                      [&](QualType Type) { return isMadeFrom(Type, Class); });
}

/// Whether a relay would pick the overload that \p S calls, and could pass it
/// its arguments.
bool FunctorUses::canForward(const CallExpr &S) const {
  auto [Callee, Object, Arguments] = invocationOf(&S);
  const Expr *Relayed = invocationOf(First.Last).Object;
  const auto *Member =
      dyn_cast<MemberExpr>(S.getCallee()->IgnoreParenImpCasts());
  ArrayRef<TemplateArgumentLoc> Chosen;
  if (Member)
    Chosen = Member->template_arguments();
  return Callee->getAccess() == AS_public &&
         cast<CXXMethodDecl>(Callee)->getRefQualifier() != RQ_RValue &&
         (!Object || !Relayed ||
          asWritten(Object)->getType().isConstQualified() ==
              asWritten(Relayed)->getType().isConstQualified()) &&
         (Chosen.empty() ||
          (Chosen.size() == 1 &&
           Chosen.front().getArgument().getKind() == TemplateArgument::Type)) &&
         llvm::none_of(Arguments, [](const Expr *Argument) {
           const Expr *Written = asWritten(Argument);
           const auto *Built = dyn_cast<CXXConstructExpr>(Written);
           return !Argument->isDefaultArgument() &&
                  (isa<InitListExpr>(Written) ||
                   (Built && Built->isListInitialization() &&
                    !isa<CXXTemporaryObjectExpr>(Built)) ||
                   Written->refersToBitField() ||
                   (Argument->getType()->isPointerType() &&
                    Written->getType()->isIntegerType()));
         });
}

/// Whether \p S gives the functor to code that is not checked, or copies it.
bool FunctorUses::letsGo(const Stmt *S) const {
  if (const auto *Declaration = dyn_cast<DeclStmt>(S))
    return llvm::any_of(Declaration->decls(), [&](const Decl *D) {
      const auto *Var = dyn_cast<VarDecl>(D);
      return Var && isMadeFrom(Var->getType(), Class);
    });
  auto [Callee, Object, Arguments] = invocationOf(S);
  return Callee && isa<CallExpr>(S) && !isInSystemHeader(*Callee) &&
         llvm::none_of(Hops,
                       [&](const CallEdge &Hop) { return Hop.Site == S; }) &&
         llvm::any_of(Arguments, [&](const Expr *Argument) {
           return isMadeFrom(asWritten(Argument)->getType(), Class);
         });
}

bool FunctorUses::isToldApartBy(const FunctionDecl *Function) const {
  bool IsCopied = First.FunctionObject->isPRValue();
  const FunctionDecl *Written = patternOf(Function);
  bool Tells =
      llvm::any_of(Written->parameters(), [&](const ParmVarDecl *Parameter) {
        return isMadeFrom(Parameter->getType(), Class);
      });
  if (const auto *Owner = dyn_cast<CXXRecordDecl>(Function->getParent());
      Owner && !isInSystemHeader(*Written))
    Tells |=
        isMadeFrom(Class->getASTContext().getCanonicalTagType(Owner), Class);
  Tells |=
      !isInSystemHeader(*Written) &&
      (looksAtType(Function) ||
       anyNode(Function->getBody(), [&](const Stmt *S) { return letsGo(S); }));
  const SourceManager &SM = Class->getASTContext().getSourceManager();
  bool IsMember = false;
  for (RawLexer Words(
           SM.getExpansionRange(Written->getSourceRange()).getAsRange(), SM,
           Class->getLangOpts());
       Words.next(); IsMember = Words.token().isOneOf(tok::period, tok::arrow,
                                                      tok::coloncolon))
    Tells |=
        IsMember && !Words.word().empty() && !isInSystemHeader(*Written) &&
        Class->hasMemberName(&Class->getASTContext().Idents.get(Words.word()));
  Tells |= anyNode(Function->getBody(), [&](const Stmt *S) {
    auto [Callee, Object, Arguments] = invocationOf(S);
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
    if (Method && declaresSameEntity(Method->getParent(), Class))
      return isa<CXXConstructorDecl>(Method)
                 ? !IsCopied && !Class->isEmpty()
                 : Method->getOverloadedOperator() != OO_Call ||
                       !canForward(*cast<CallExpr>(S));
    return Callee && !Callee->isTemplateInstantiation() &&
           !Callee->isImplicit() &&
           llvm::any_of(Arguments, [&](const Expr *Argument) {
             return isMadeFrom(asWritten(Argument)->getType(), Class);
           });
  });
  return Tells;
}

} // namespace unrecurse
