// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lowers a recursive call: its object, its arguments and its defaults.

#include "Lowerer.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace unrecurse {

/// The object that the parameter at \p Index is, or refers to, during a call.
ir::Variable *Lowerer::temporaryFor(unsigned Index, const ObjectFacts &Object) {
  const ParmVarDecl *Parameter = Pattern->getParamDecl(Index);
  QualType Type = Parameter->getType();
  std::string Hint = Parameter->getName().str() + "_value";
  ir::Variable *Var = Variables.lookup(Parameter);
  if (!Var)
    return addIntermediate(Hint, Type.getNonReferenceType(),
                           print(Type.getNonReferenceType()), Object);

  const ir::Expr *Spelling = F->typeOf(Var);
  ObjectFacts Needs = Object;
  if (Type->isReferenceType()) {
    Spelling = referentOf(Spelling);
    Needs.Escapes = true;
    Needs.Saving = ir::Savable::Never;
  } else {
    Needs = Facts.variable(Parameter);
    Needs.Saving = Var->Saving;
  }
  return addIntermediate(Hint, Type.getNonReferenceType(), Spelling, Needs);
}

const ir::Expr *Lowerer::lowerDefault(unsigned Index, SourceLocation CallLoc) {
  const ParmVarDecl *Parameter = Pattern->getParamDecl(Index);
  const Expr *Default = Parameter->hasUninstantiatedDefaultArg()
                            ? Parameter->getUninstantiatedDefaultArg()
                            : Parameter->getInit();
  std::optional<TokenRange> Tokens =
      Default ? Source.tokensOf(Default) : std::nullopt;
  // Its names were looked up where the function was declared.
  bool MeansTheSame = Tokens.has_value();
  for (unsigned Token = Tokens ? Tokens->First : 1;
       Tokens && Token <= Tokens->Last; ++Token)
    MeansTheSame &= !Names.LocalNames.contains(Source.unqualifiedName(Token));
  if (!MeansTheSame) {
    Refuse(CallLoc,
           "the default argument for '" + Parameter->getName() +
               "' would mean something else in the body",
           "pass the argument explicitly");
    return NoValue;
  }

  ir::Expr Text = Source.render(*Tokens, {}).Text;
  Text.ReadsMemory = Text.HasSideEffects = !isLocalAndPure(Default);
  const ir::Expr *Value = F->add(std::move(Text));
  QualType Type = Parameter->getType();
  if (!isBuiltByCaller(Index) &&
      !(Type->isReferenceType() &&
        (asWritten(Default)->isPRValue() ||
         isa<MaterializeTemporaryExpr>(Default->IgnoreImpCasts()) ||
         isa<ExprWithCleanups>(Default))))
    return Value;
  QualType Object = Type.getNonReferenceType();
  return store(
      temporaryFor(Index, {.NeedsDestructor = Object->isRecordType() &&
                                              Object.isDestructedType(),
                           .Bytes = sizeof(void *)}),
      Value, Default);
}

const ir::Expr *Lowerer::lowerObject(const CallSite &Site, const Expr *Call,
                                     bool IsKept) {
  const Expr *Object = Names.Expressions.at(*Site.Object);
  if (!Self) {
    // The object of a static member function is only evaluated.
    llvm::SaveAndRestore Discarding(InChoice, true);
    lowerInto(Object, {});
    return nullptr;
  }
  const ir::Expr *Value = IsKept ? keep(Object, Call) : lowerValue(Object);
  if (!Site.IsArrow)
    return F->text({"unrecurse::addressOf(", ")"}, Value);
  if (Object->isTypeDependent() ||
      Facts.operand(*Site.Object).IsOverloadedArrow)
    return F->text({"unrecurse::arrow(", ")"}, Value);
  return Value;
}

const ir::Expr *Lowerer::lowerCall(const Expr *E, const CallSite &Site) {
  auto Find = [&](const std::optional<TokenRange> &Tokens) -> const Expr * {
    auto It =
        Tokens ? Names.Expressions.find(*Tokens) : Names.Expressions.end();
    return It == Names.Expressions.end() ? nullptr : It->second;
  };
  // Everything before the last operand that needs statements must be kept.
  size_t Kept = 0;
  for (auto [Index, Tokens] : llvm::enumerate(Site.Arguments)) {
    const Expr *Argument = Find(Tokens);
    if (Tokens && (!Argument || Argument->containsUnexpandedParameterPack())) {
      Refuse(E->getExprLoc(), "this call's arguments come from a pack",
             "pass them one by one");
      return NoValue;
    }
    QualType Type = Pattern->getParamDecl(Index)->getType();
    if (Argument ? needsSplit(Argument)
                 : Type->isReferenceType() || isBuiltByCaller(Index))
      Kept = Index + 1;
  }

  ir::Terminator Call = {ir::Terminator::Kind::Call};
  const ir::Expr *Object =
      Find(Site.Object) ? lowerObject(Site, E, Kept != 0) : nullptr;
  if (Self)
    Call.Arguments.push_back(Object);
  for (auto [Index, Tokens] : llvm::enumerate(Site.Arguments)) {
    const Expr *Argument = Find(Tokens);
    const ir::Variable *Parameter =
        Variables.lookup(Pattern->getParamDecl(Index));
    if (!Parameter) {
      llvm::SaveAndRestore Discarding(InChoice, true);
      if (Argument && !isLocalAndPure(Argument))
        lowerInto(Argument, {});
      continue;
    }
    const ir::Expr *Value = !Argument ? lowerDefault(Index, E->getExprLoc())
                            : Index + 1 < Kept ? keep(Argument, E)
                                               : lowerValue(Argument);
    // The parameter is that very object, or is bound to it.
    if (Value->Is == ir::Expr::Kind::Variable && Value->AsRvalue &&
        (Parameter->IsBuiltByCaller ||
         (Parameter->Ty.Kind == ir::TypeKind::Reference &&
          !Parameter->MayBeReference)))
      Value = F->use(Value->Var);
    Call.Arguments.push_back(Value);
  }

  ir::Block *Resume = newBlock("Resume");
  Resume->Resumes.emplace();
  Call.Targets = {Resume};
  finish(std::move(Call));
  Current = Resume;
  if (!F->Result)
    return NoValue;
  ir::TypeKind Kind = F->Result->Ty.Kind;
  return F->use(F->Result,
                Kind == ir::TypeKind::Class || F->Result->MayBeReference);
}

} // namespace unrecurse
