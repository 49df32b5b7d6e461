// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lowers a structured binding to an unnamed object and a reference to each
/// part.

#include "VariableMaker.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace unrecurse {

/// Text with one hole, for the object, that names one of its parts.
const ir::Expr *VariableMaker::selectPart(const DecompositionDecl *Whole,
                                          unsigned Index) {
  const Expr *Part = Whole->bindings()[Index]->getBinding();
  if (isa_and_nonnull<ArraySubscriptExpr>(Part))
    return F->text({"", "[" + llvm::utostr(Index) + "]"}, NoValue);
  if (const auto *Member = dyn_cast_or_null<MemberExpr>(Part))
    return F->text({"", "." + Member->getMemberDecl()->getName().str()},
                   NoValue);

  // Only another binding can tell what the parts are.
  StringRef Name = Whole->bindings()[Index]->getName();
  std::string Getter = freshName(("get_" + Name).str()),
              Object = freshName("whole");
  std::string Parts = llvm::join(
      llvm::map_range(Whole->bindings(), std::mem_fn(&BindingDecl::getName)),
      ", ");
  B.declareBeforeLoop(
      F->primitive(Primitive::PartGetter, {F->text(Getter), F->text(Object),
                                           F->text(Parts), F->text(Name)}));
  return F->text({"*" + Getter + "(", ")"}, NoValue);
}

void VariableMaker::declareBindings(
    const DecompositionDecl *Whole,
    llvm::function_ref<void(Destination)> Initialize, const ir::Expr *Init) {
  ObjectFacts Object = Facts.variable(Whole);
  QualType Type = Whole->getType();
  bool IsObject = !Type->isReferenceType() || Object.OwnsTemporary;
  if ((Object.OwnsTemporary && Object.RefersElsewhere) ||
      Object.ExtendsOtherTemporary || !Init || Object.HasOddParts ||
      (Type->isDependentType() && Layout.isSharedWithOtherFiles()))
    return Refuse(Whole->getLocation(),
                  "this structured binding is to a copied array, a bit-field, "
                  "a get() of the program's, or a type that is not known",
                  "name the object, and use its members");

  const ir::Expr *Spelling =
      IsObject ? Types.autoTypeOf(Init)
               : F->primitive(Primitive::Referent,
                              Types.typeOf(Init, /*Parenthesized=*/true));
  bool IsConst = Type.getNonReferenceType().isConstQualified();
  Spelling = F->text({IsConst ? "const " : "", IsObject ? "" : " &"}, Spelling);
  Object.Escapes = IsObject;
  Object.IsReference = false;
  Object.Saving = ir::Savable::Never;
  ir::Variable *Hidden = addIntermediate(
      "bound", IsObject ? Type.getNonReferenceType() : Type, Spelling, Object);
  Initialize({Hidden, Type.getNonReferenceType()});
  B.enterScope(Hidden);

  for (auto [Index, Binding] : llvm::enumerate(Whole->bindings())) {
    auto Select = [Selector = *selectPart(Whole, Index),
                   this](const ir::Expr *From) {
      return F->text({Selector.Parts.front(), Selector.Parts.back()}, From);
    };
    ir::Variable Made = {.Name = Binding->getName().str(),
                         .Ty = {ir::TypeKind::Reference,
                                Types.typeOf(Select(Types.standIn(Hidden)),
                                             /*Parenthesized=*/true),
                                nullptr, sizeof(void *)},
                         .Declarator =
                             F->primitive(Primitive::BindingDeclarator,
                                          F->text(Binding->getName()))};
    Types.guardType(Made, Binding->getType().isNull() ? Context.DependentTy
                                                      : Binding->getType());
    Types.checkSpellable(Made);
    if (auto It = Names.InDecltype.find(Binding); It != Names.InDecltype.end())
      Refuse(It->second, "'decltype' is applied to a structured binding",
             "write the type out here");
    B.define(B.enterScope(F->addVariable(std::move(Made)), Binding),
             Select(F->use(Hidden)));
  }
}

} // namespace unrecurse
