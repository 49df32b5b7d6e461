// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds the forwarding references whose value category does not matter.

#include "unrecurse/Analysis/Body/Forwarding.h"
#include "unrecurse/Analysis/Body/EvaluatedCode.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace unrecurse {

static bool isLibraryForward(const FunctionDecl *Callee) {
  return plainName(Callee) == "forward" && Callee->getNumParams() == 1 &&
         isInSystemHeader(*Callee);
}

bool isPassedOn(const Expr *Argument, const ParmVarDecl *Parameter) {
  Argument = asWritten(Argument);
  if (const auto *Call = dyn_cast<CallExpr>(Argument);
      Call && isLibraryForward(Call->getDirectCallee()))
    Argument = asWritten(Call->getArg(0));
  else if (const auto *Cast = dyn_cast<CXXStaticCastExpr>(Argument);
           Cast && Cast->isGLValue())
    Argument = asWritten(Cast->getSubExpr());
  return variableNamedBy(Argument) == Parameter;
}

/// The `F` of a forwarding reference, or null.
static const TemplateTypeParmDecl *deducedBy(const ParmVarDecl *Parameter) {
  const TemplateParameterList *Own =
      cast<Decl>(Parameter->getDeclContext())->getDescribedTemplateParams();
  const auto *Reference = dyn_cast<RValueReferenceType>(Parameter->getType());
  if (!Own || !Reference || Reference->getPointeeType().hasQualifiers())
    return nullptr;
  const auto *Type =
      dyn_cast<TemplateTypeParmType>(Reference->getPointeeType());
  return Type && Type->getDepth() == Own->getDepth() ? Type->getDecl()
                                                     : nullptr;
}

bool isForwardingReference(const ParmVarDecl *Parameter) {
  return deducedBy(Parameter) != nullptr;
}

/// Whether \p Instance gives a class of its own to a template, which may then
/// tell it from another instantiation's.
static bool lendsOwnClass(const FunctionDecl *Instance) {
  return anyNode(Instance->getBody(), [&](const Stmt *S) {
    const FunctionDecl *Callee = invocationOf(S).Callee;
    const TemplateArgumentList *Arguments =
        Callee ? Callee->getTemplateSpecializationArgs() : nullptr;
    return Arguments && !isInSystemHeader(*Callee) &&
           llvm::any_of(typesAmong(Arguments->asArray()), [&](QualType Type) {
             const TagDecl *Class = Type.getNonReferenceType()->getAsTagDecl();
             return Class && Instance->Encloses(Class);
           });
  });
}

static bool isForwarded(const BodyInput &Input, const BodyTokens &Source,
                        unsigned Index) {
  const FunctionDecl *Pattern = Input.member().Definition;
  const ParmVarDecl *Parameter = Pattern->getParamDecl(Index);
  const TemplateTypeParmDecl *Deduced = deducedBy(Parameter);
  if (!Deduced || llvm::any_of(Input.member().Instances, lendsOwnClass))
    return false;
  SmallVector<StringRef> Words;
  std::string Signature = Pattern->getType().getAsString();
  llvm::SplitString(Signature, Words, " <>()[]*&,:");
  if (llvm::count(Words, Deduced->getName()) > 1 ||
      StringRef(Signature).contains("decltype") ||
      llvm::any_of(Pattern->parameters(), [](const ParmVarDecl *Other) {
        return Other->getInit() && Other->getInit()->isInstantiationDependent();
      }))
    return false;

  std::vector<TokenRange> Arguments;
  for (const CallEdge &Edge : Input.Map.cycle().Edges) {
    const auto *Call = cast<CallExpr>(Edge.Site);
    const Expr *Argument =
        Call->getArg(Call->getNumArgs() - Edge.Callee->getNumParams() + Index);
    if (!isPassedOn(Argument, Edge.Caller->getParamDecl(Index)))
      return false;
    Arguments.push_back(Source.rangeOf(Argument->getSourceRange()));
  }
  for (unsigned Token = Source.body().First; Token != Source.body().Last;
       ++Token) {
    bool Tells = Source.unqualifiedName(Token) == Deduced->getName() ||
                 (Source[Token].is(tok::kw_decltype) &&
                  Source.unqualifiedName(Token + 2) == Parameter->getName() &&
                  Source[Token + 3].is(tok::r_paren));
    // Each instantiation has static variables of its own.
    if (Source[Token].isOneOf(tok::kw_static, tok::kw_thread_local,
                              tok::kw___attribute) ||
        (Source[Token].is(tok::kw___PRETTY_FUNCTION__) &&
         !Pattern->getASTContext().getSourceManager().isInSystemMacro(
             Source[Token].getLocation())) ||
        (Tells && llvm::none_of(Arguments, [&](TokenRange Argument) {
           return Argument.contains({Token, Token});
         })))
      return false;
  }
  return true;
}

llvm::SmallBitVector findForwarded(const BodyInput &Input,
                                   const BodyTokens &Source) {
  const FunctionDecl *Pattern = Input.member().Definition;
  llvm::SmallBitVector Forwarded(Pattern->getNumParams());
  if (Input.Map.cycle().isSelfRecursion() && !Source.hasHiddenCode() &&
      !Pattern->isVariadic())
    for (unsigned Index = 0; Index != Forwarded.size(); ++Index)
      Forwarded[Index] = isForwarded(Input, Source, Index);
  return Forwarded;
}

bool differOnlyIn(const llvm::SmallBitVector &Forwarded, const FunctionDecl *A,
                  const FunctionDecl *B) {
  if (!B || !A->getPrimaryTemplate() || patternOf(A) != patternOf(B) ||
      !A->getParent()->Equals(B->getParent()))
    return false;
  llvm::SmallDenseSet<size_t> Free;
  for (unsigned Index : Forwarded.set_bits())
    Free.insert(deducedBy(patternOf(A)->getParamDecl(Index))->getIndex());
  for (auto [Position, X, Y] :
       llvm::enumerate(A->getTemplateSpecializationArgs()->asArray(),
                       B->getTemplateSpecializationArgs()->asArray()))
    if (Free.contains(Position)
            ? !ASTContext::hasSameType(X.getAsType().getNonReferenceType(),
                                       Y.getAsType().getNonReferenceType())
            : !X.structurallyEquals(Y))
      return false;
  return true;
}

} // namespace unrecurse
