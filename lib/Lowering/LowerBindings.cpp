// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lowers a structured binding to an unnamed object and a reference to each
/// part.

#include "Lowerer.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace unrecurse {

/// The text after the object that selects what \p Binding names, if any does.
static std::optional<std::string> selectorOf(const BindingDecl *Binding,
                                             unsigned Index) {
  const Expr *Part = Binding->getBinding();
  if (isa_and_nonnull<ArraySubscriptExpr>(Part))
    return "[" + std::to_string(Index) + "]";
  if (const auto *Member = dyn_cast_or_null<MemberExpr>(Part);
      Member && !Member->refersToBitField())
    return "." + Member->getMemberDecl()->getName().str();
  // The library's pairs are bound through get(), which gives these members.
  const CXXRecordDecl *Class = Binding->getDecomposedDecl()
                                   ->getType()
                                   .getNonReferenceType()
                                   ->getAsCXXRecordDecl();
  if (Part && Class && Class->getName() == "pair" &&
      Class->getASTContext().getSourceManager().isInSystemHeader(
          Class->getLocation()))
    return Index == 0 ? ".first" : ".second";
  return std::nullopt;
}

void Lowerer::lowerBindings(const DecompositionDecl *Whole,
                            llvm::function_ref<void(Destination)> Initialize,
                            const ir::Expr *Init) {
  const auto *Seen = cast<DecompositionDecl>(Facts.instanceOf(Whole));
  ObjectFacts Object = Facts.variable(Whole);
  QualType Type = Whole->getType();
  bool IsObject = !Type->isReferenceType() || Object.OwnsTemporary;
  if ((Object.OwnsTemporary && Object.RefersElsewhere) ||
      Object.ExtendsOtherTemporary || !Init ||
      (IsObject && Seen->getType()->isArrayType()) ||
      (Type->isDependentType() && (Layout.isSharedWithOtherFiles() ||
                                   Input.member().Instances.size() != 1)))
    return Refuse(Whole->getLocation(),
                  "this structured binding copies an array or depends on "
                  "template arguments",
                  "name the object, and use its members");

  const ir::Expr *Spelling =
      IsObject ? typeOf(Init, "Auto")
               : typeOf(Init, "Referent", /*Parenthesized=*/true);
  bool IsConst = Type.getNonReferenceType().isConstQualified();
  Spelling = F->text({IsConst ? "const " : "", IsObject ? "" : " &"}, Spelling);
  Object.Escapes = IsObject;
  Object.IsReference = false;
  Object.Saving = ir::Savable::Never;
  ir::Variable *Hidden = addIntermediate(
      "bound", IsObject ? Type.getNonReferenceType() : Type, Spelling, Object);
  Initialize({Hidden, Type.getNonReferenceType()});
  enterScope(Hidden);

  for (auto [Index, Binding, Instance] :
       llvm::enumerate(Whole->bindings(), Seen->bindings())) {
    std::optional<std::string> Selector = selectorOf(Instance, Index);
    if (!Selector)
      return Refuse(Binding->getLocation(),
                    "this name is bound to a bit-field or through get()",
                    "name the object, and use its members");
    ir::Variable Made = {
        .Name = Binding->getName().str(),
        .Ty = {ir::TypeKind::Reference,
               typeOf(F->text({"", *Selector}, standIn(Hidden)), "",
                      /*Parenthesized=*/true),
               "", sizeof(void *)},
        .Declarator = F->text("UNRECURSE_MAYBE_UNUSED auto &" +
                              Binding->getName().str())};
    checkSpellable(Made);
    if (auto It = Names.InDecltype.find(Binding); It != Names.InDecltype.end())
      Refuse(It->second, "'decltype' is applied to a structured binding",
             "write the type out here");
    enterScope(Variables[Binding] = F->addVariable(std::move(Made)));
    add(ir::Instruction::define(Innermost->Var,
                                F->text({"", *Selector}, F->use(Hidden))));
  }
}

} // namespace unrecurse
