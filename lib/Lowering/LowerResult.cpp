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
       .Ty = {Kind, Spelled, "",
              std::max<unsigned>(Object.Bytes, sizeof(void *))},
       .AssignablePrefix = isAssignable(Type) ? Spelled : nullptr,
       .MayBeReference =
           Type->isRValueReferenceType() || Kind == ir::TypeKind::Dependent});
  settle(*Var, Object, Type);
  if (Var->Ty.Kind == ir::TypeKind::Dependent)
    Var->Assumed = ir::Savable::IfTrivial;
  return Var;
}

void Lowerer::lowerResults() {
  if (Facts.result().IsNonTrivial) {
    if (F->Machine || llvm::any_of(Facts.calls(), [](const auto &Call) {
          return Call.second.IsVirtual;
        }))
      Refuse(Pattern->getLocation(),
             "its result is not trivially copyable, and its recursion is "
             "mutual or virtual",
             "give the result back through a reference parameter");
    const ir::Expr *Type = F->text("void *");
    Out =
        F->addVariable({.Kind = Role::Parameter,
                        .Hint = "out",
                        .Ty = {ir::TypeKind::Pointer, Type, "", sizeof(void *)},
                        .Incoming = "nullptr",
                        .AssignablePrefix = Type});
    F->Parameters.push_back(Out);
    F->ReturnsDirectly = true;
    OutType = spellResultType();
    return;
  }

  if (!llvm::all_of(Input.member().Instances, [](const FunctionDecl *Instance) {
        return Instance->getReturnType()->isVoidType();
      }))
    F->Result =
        addResult(Pattern->getReturnType(), spellResultType(), Facts.result());
  for (const auto &[Tokens, Site] : Facts.calls()) {
    QualType Type = Site.Callee->getReturnType();
    if (!F->Machine || Type->isVoidType() ||
        Context.hasSameType(Type, Pattern->getReturnType()))
      continue;
    ir::Variable *&Var = OtherResults[Type.getCanonicalType().getAsOpaquePtr()];
    if (!Var)
      Var = addResult(Type, print(Type), describeType(Type));
  }
}

/// Where the result of a call to \p Site is once it returns; null if void.
ir::Variable *Lowerer::resultOf(const CallSite &Site) {
  QualType Type = Site.Callee->getReturnType();
  if (!Layout.needsMachine() ||
      Context.hasSameType(Type, Pattern->getReturnType()))
    return F->Result;
  return OtherResults.lookup(Type.getCanonicalType().getAsOpaquePtr());
}

/// Whether one more move and destruction of a \p Type changes nothing that the
/// program can see.
static bool movesUnnoticed(QualType Type) {
  const CXXRecordDecl *Class =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Class || Class->isTriviallyCopyable())
    return true;
  // The library's classes hand over what they own, unless it lies within them.
  if (Class->getASTContext().getSourceManager().isInSystemHeader(
          Class->getLocation()) &&
      llvm::is_contained({"vector", "basic_string", "list", "forward_list",
                          "deque", "set", "map", "multiset", "multimap",
                          "unordered_set", "unordered_map", "unique_ptr",
                          "shared_ptr", "valarray"},
                         Class->getName()))
    return true;
  auto IsQuiet = [](const CXXMethodDecl *Method) {
    const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method);
    if (!isa<CXXDestructorDecl>(Method) &&
        !(Constructor && Constructor->isCopyOrMoveConstructor()))
      return true;
    return !Method->isUserProvided();
  };
  return llvm::all_of(Class->methods(), IsQuiet) &&
         llvm::all_of(Class->bases(),
                      [](const CXXBaseSpecifier &Base) {
                        return movesUnnoticed(Base.getType());
                      }) &&
         llvm::all_of(Class->fields(), [](const FieldDecl *Field) {
           return movesUnnoticed(Field->getType());
         });
}

bool Lowerer::resultMovesUnnoticed() const {
  return llvm::all_of(Input.member().Instances,
                      [](const FunctionDecl *Instance) {
                        return movesUnnoticed(Instance->getReturnType());
                      });
}

void Lowerer::lowerReturnValue(const ReturnStmt *Return) {
  const Expr *Value = Return->getRetValue();
  if (!Value)
    return;
  Destination To = {Out ? Out : F->Result, Pattern->getReturnType()};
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
      !Pattern->getReturnType()->isReferenceType() &&
      (Out ||
       (Type->isRecordType() && !isAssignable(Type.getUnqualifiedType())));
  if (!IsMoved)
    return lowerFull(Value, To);
  // Compilers build such a variable in the result's place, which a loop cannot.
  if (Out && !isa<ParmVarDecl>(Local) && Facts.variable(Local).MayBeResult &&
      !resultMovesUnnoticed())
    Refuse(Value->getExprLoc(),
           "returning '" + Local->getName() +
               "' would take one more move and destruction, which have effects",
           "return a temporary, or give the result back through a reference "
           "parameter");
  deliver(To.Var, F->text({"unrecurse::rvalue(", ")"}, plain(Value)),
          /*IsList=*/false);
}

void Lowerer::deliver(ir::Variable *To, const ir::Expr *Value, bool IsList) {
  Value = asArgument(Value);
  if (To != Out)
    return add(ir::Instruction::define(
        To, Value, IsList ? ir::InitStyle::CopyList : ir::InitStyle::Copy));
  // Leaving the loop destroys what is pinned, in the order that returns would.
  ir::Expr Text = *F->text({"if (!", ") return ", ";\n::new (unrecurse::Place{",
                            "}) ", IsList ? "" : "(", IsList ? ";" : ");"},
                           {F->use(Out), Value, F->use(Out), OutType, Value});
  Text.ReadsMemory = Text.HasSideEffects = true;
  add({ir::Instruction::Kind::Verbatim, F->add(std::move(Text))});
}

/// Has the call \p E build its result in \p To, which is pinned or is Out.
void Lowerer::lowerCallInto(const Expr *E, ir::Variable *To) {
  const ir::Expr *Holder = F->add({.Is = ir::Expr::Kind::Holder, .Var = To});
  if (To != Out) {
    To->NeedsDestructor = To->Escapes = true;
    add(ir::Instruction::define(To, nullptr, ir::InitStyle::ByCallee));
  }
  lowerCall(asWritten(E), *asCall(E),
            To == Out ? F->use(Out)
                      : F->text({"", ".place().address"}, Holder));
  if (To != Out)
    add({ir::Instruction::Kind::Evaluate,
         F->text({"", ".constructed(nullptr)"}, Holder)});
}

/// For a call whose context would build the result in a place that we cannot
/// name.
const ir::Expr *Lowerer::lowerCallToTemporary(const Expr *E, bool IsUsed) {
  if (IsUsed && !resultMovesUnnoticed())
    Refuse(E->getExprLoc(),
           "using this call's result would take one more move and destruction, "
           "which have effects",
           "give the result a variable of its own");
  ir::Variable *Var = addIntermediate("returned", Pattern->getReturnType(),
                                      OutType, Facts.result());
  lowerCallInto(E, Var);
  Temporaries.push_back(Var);
  return F->use(Var, /*AsRvalue=*/true);
}

} // namespace unrecurse
