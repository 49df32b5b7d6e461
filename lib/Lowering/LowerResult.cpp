// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lowers returns. A result that cannot be copied unnoticed is built where its
/// caller wants it, and the outermost call's by a real return.

#include "Lowerer.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace unrecurse {

using Role = ir::Variable::Role;

ir::Variable *Lowerer::addResult(QualType Type, const ir::Expr *Spelled,
                                 const ObjectFacts &Object) {
  ir::TypeKind Kind = kindOf(Type);
  ir::Variable *Var = F->addVariable(
      {.Kind = Role::Result,
       .Hint = "result",
       .Ty = {Kind, Spelled, nullptr,
              Type->isIntegerType()
                  ? Object.Bytes
                  : std::max<unsigned>(Object.Bytes, sizeof(void *))},
       .AssignablePrefix = isAssignable(Type) ? Spelled : nullptr,
       .MayBeReference =
           Type->isRValueReferenceType() || Kind == ir::TypeKind::Dependent});
  settle(*Var, Object, Type);
  if (Var->Ty.Kind == ir::TypeKind::Dependent)
    Var->Assumed = ir::Savable::IfTrivial;
  return Var;
}

void Lowerer::lowerResults() {
  if (Layout.buildsResultInPlace(Input.Index)) {
    // Only the function that was entered can return, so the result moves out.
    if (Layout.callsBySignature() && !Facts.result().MovesUnnoticed)
      Refuse(Pattern->getLocation(),
             "its cycle has several functions, so its result would take one "
             "more move and destruction, which have effects",
             "give the result back through a reference parameter");
    const ir::Expr *Type = F->text("void *");
    Out = F->addVariable(
        {.Kind = Role::Parameter,
         .Hint = "out",
         .Ty = {ir::TypeKind::Pointer, Type, nullptr, sizeof(void *)},
         .Incoming = F->text("nullptr"),
         .AssignablePrefix = Type});
    F->Parameters.push_back(Out);
    F->ReturnsDirectly = !Layout.callsBySignature();
    OutType = spellResultType();
  } else if (!llvm::all_of(Input.member().Instances, [](auto *Instance) {
               return Instance->getReturnType()->isVoidType();
             })) {
    F->Result =
        addResult(Pattern->getReturnType(), spellResultType(), Facts.result());
  }

  for (const auto &[Tokens, Site] : Facts.calls()) {
    QualType Type = Site.Callee->getReturnType();
    if (!Layout.callsBySignature() || Type->isVoidType() ||
        buildsResultInPlace(Site) ||
        Context.hasSameType(Type, Pattern->getReturnType()))
      continue;
    ir::Variable *&Var = OtherResults[Type.getCanonicalType().getAsOpaquePtr()];
    if (!Var)
      Var = addResult(Type, print(Type), describeType(Type));
  }
}

bool Lowerer::buildsResultInPlace(const CallSite &Site) const {
  return Site.IsLambda || Layout.buildsResultInPlace(Site.Targets.front());
}

/// Where the result of a call to \p Site is once it returns; null if void.
ir::Variable *Lowerer::resultOf(const CallSite &Site) {
  QualType Type = Site.Callee->getReturnType();
  if (buildsResultInPlace(Site))
    return nullptr;
  if (!Layout.callsBySignature() ||
      Context.hasSameType(Type, Pattern->getReturnType()))
    return F->Result;
  return OtherResults.lookup(Type.getCanonicalType().getAsOpaquePtr());
}

const ir::Expr *Lowerer::resultTypeOf(const CallSite &Site) {
  if (Site.IsLambda)
    return spellLambdaResult(Site);
  if (buildsResultInPlace(Site))
    return Layout.callsBySignature() ? print(Site.Callee->getReturnType())
                                     : OutType;
  ir::Variable *Result = resultOf(Site);
  return Result ? F->typeOf(Result) : nullptr;
}

void Lowerer::lowerReturnValue(const ReturnStmt *Return) {
  const Expr *Value = Return->getRetValue();
  if (!Value)
    return;
  Destination To = Returning.To;
  if (!To.Var)
    return lowerFull(Value, {});
  // `return {};` makes a node with no text of its own.
  TokenRange Statement = tokensOf(Return);
  if (!Source.tokensOf(Value))
    return deliver(To.Var, text({Statement.First + 1, Statement.Last - 1}),
                   /*IsList=*/true);

  const auto *Name = dyn_cast<DeclRefExpr>(asWritten(Value)->IgnoreParens());
  const auto *Local = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  QualType Type = Local ? Local->getType() : QualType();
  bool IsMoved =
      Local && Local->hasLocalStorage() && !Type->isReferenceType() &&
      !Name->refersToEnclosingVariableOrCapture() &&
      !To.Type->isReferenceType() &&
      (Returning.IsNonTrivial ||
       (Type->isRecordType() && !isAssignable(Type.getUnqualifiedType())));
  if (!IsMoved)
    return lowerFull(Value, To);
  // Compilers build such a variable in the result's place, which a loop cannot.
  if (ObjectFacts Object = Facts.variable(Local);
      Returning.IsNonTrivial && !isa<ParmVarDecl>(Local) &&
      Object.MayBeResult && !Object.MovesUnnoticed)
    Refuse(Value->getExprLoc(),
           "returning '" + Local->getName() +
               "' would take one more move and destruction, which have effects",
           "return a temporary, or give the result back through a reference "
           "parameter");
  deliver(To.Var, F->primitive(Primitive::Rvalue, plain(Value)),
          /*IsList=*/false);
}

void Lowerer::deliver(ir::Variable *To, const ir::Expr *Value, bool IsList) {
  Value = asArgument(Value);
  if (To != Out)
    return add(ir::Instruction::define(
        To, Value, IsList ? ir::InitStyle::CopyList : ir::InitStyle::Copy));
  const ir::Expr *Text =
      F->text({"::new (", ") ", IsList ? "" : "(", IsList ? ";" : ");"},
              {F->primitive(Primitive::PlaceAt, F->use(Out)), OutType, Value});
  // Leaving the loop destroys what is pinned, in the order that returns would.
  if (F->ReturnsDirectly)
    Text =
        F->text({"if (!", ") return ", ";\n", ""}, {F->use(Out), Value, Text});
  add({ir::Instruction::Kind::Verbatim, F->withEffects(Text)});
}

/// An object is built in place as by `T(value)`, which may pick an explicit
/// constructor where the user's `T x = value` would not. A return never does.
const ir::Expr *Lowerer::asInitializer(const ir::Expr *Value, const Expr *E,
                                       ir::Variable *To) {
  OperandFacts Operand = Facts.operand(tokensOf(E));
  if (!Operand.IsConverted || !Operand.Object.HasExplicitConstructor ||
      Source[tokensOf(E).First].is(tok::l_brace) || To->IsMovable ||
      To->Kind == Role::Result || To->Ty.Kind == ir::TypeKind::Reference)
    return Value;
  return F->withEffects(F->text({"[&]() -> ", " { return ", "; }()"},
                                {To == Out ? OutType : F->typeOf(To), Value}));
}

/// Has the call \p E build its result in \p To.
void Lowerer::lowerCallInto(const Expr *E, Destination To) {
  const CallSite &Site = *asCall(E);
  if (Site.IsLambda)
    return inlineLambda(E, Site, To);
  if (To.Var == Out)
    return void(lowerCall(asWritten(E), Site, Out));
  To.Var->NeedsDestructor = To.Var->Escapes = true;
  add(ir::Instruction::define(To.Var, nullptr, ir::InitStyle::ByCallee));
  lowerCall(asWritten(E), Site, To.Var);
  // It is built after its arguments.
  To.Var->Rank = ++Definitions;
  add({ir::Instruction::Kind::Evaluate,
       F->primitive(Primitive::MarkBuilt, F->holder(To.Var))});
}

/// For a call whose context would build the result in a place that we cannot
/// name.
const ir::Expr *Lowerer::lowerCallToTemporary(const Expr *E, bool IsUsed) {
  const CallSite &Site = *asCall(E);
  if (Site.IsVoid) {
    lowerCallInto(E, {});
    return NoValue;
  }
  if (IsUsed && Site.Result.IsNonTrivial && !Site.Result.MovesUnnoticed)
    Refuse(E->getExprLoc(),
           "using this call's result would take one more move and destruction, "
           "which have effects",
           "give the result a variable of its own");
  QualType Type = Site.Callee->getReturnType();
  ir::Variable *Var = addIntermediate(
      "returned", Type, resultTypeOf(Site),
      Type->isReferenceType() ? describeType(Type) : Site.Result);
  Var->MayBeReference = Type->isRValueReferenceType();
  // Assigning to what nothing reads would draw a warning.
  if (!IsUsed)
    Var->AssignablePrefix = nullptr;
  lowerCallInto(E, {Var, Type});
  Temporaries.push_back(Var);
  if (!IsUsed && Site.IsLambda)
    add({ir::Instruction::Kind::Evaluate,
         F->text({"(void)", ""}, F->use(Var))});
  return F->use(Var, /*AsRvalue=*/!Type->isScalarType());
}

} // namespace unrecurse
