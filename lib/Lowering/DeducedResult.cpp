// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Spells a return type that is deduced. In a template it must follow the
/// arguments, so it is spelled from the return statement that decides it.

#include "TypeSpeller.h"

using namespace clang;

namespace unrecurse {

/// Collects returns up to the first that every instantiation has, and says
/// whether there is one.
static bool findReturns(const Stmt *S, bool MayBeDiscarded,
                        SmallVectorImpl<const ReturnStmt *> &Found) {
  if (!S || isa<LambdaExpr>(S))
    return false;
  if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    Found.push_back(Return);
    return !MayBeDiscarded;
  }
  const auto *If = dyn_cast<IfStmt>(S);
  return llvm::any_of(S->children(), [&](const Stmt *Child) {
    return findReturns(Child, MayBeDiscarded || (If && If->isConstexpr()),
                       Found);
  });
}

/// A return whose value has the deduced type in every instantiation, or null.
const ReturnStmt *TypeSpeller::findDeducingReturn(const Stmt *Body) const {
  SmallVector<const ReturnStmt *> Returns;
  findReturns(Body, /*MayBeDiscarded=*/false, Returns);
  if (Returns.empty() || !Returns.front()->getRetValue())
    return nullptr;
  QualType Type = Returns.front()->getRetValue()->getType();
  auto Agrees = [&](const ReturnStmt *Return) {
    const Expr *Value = Return->getRetValue();
    // The function cannot call itself until its type is deduced.
    return Value &&
           ((Body == Pattern->getBody() && Facts.hasCall(tokensOf(Value))) ||
            (Type != Context.DependentTy && !Type->getContainedDeducedType() &&
             Context.hasSameUnqualifiedType(Type, Value->getType())));
  };
  return llvm::all_of(llvm::drop_begin(Returns), Agrees) ? Returns.front()
                                                         : nullptr;
}

/// Collects the declaration statements that are in scope at \p Target.
static bool findInScope(const Stmt *S, const Stmt *Target,
                        SmallVectorImpl<const DeclStmt *> &Found) {
  if (!S || S == Target)
    return S != nullptr;
  size_t Outer = Found.size();
  for (const Stmt *Child : S->children()) {
    if (findInScope(Child, Target, Found))
      return true;
    if (isa<CompoundStmt>(S) && isa<DeclStmt>(Child))
      Found.push_back(cast<DeclStmt>(Child));
  }
  Found.truncate(Outer);
  return false;
}

/// The text of the local declarations that \p Value needs, one to a line.
/// Absent if copies of them would not mean the same.
std::optional<std::string> TypeSpeller::declarationsFor(const Expr *Value) {
  llvm::StringSet<> Needed;
  auto Need = [&](TokenRange Tokens) {
    for (unsigned Token = Tokens.First; Token <= Tokens.Last; ++Token)
      if (StringRef Name = Source.unqualifiedName(Token);
          Names.LocalNames.contains(Name) &&
          !isOwnParameter(Names.ByToken.lookup(Token).Decl))
        Needed.insert(Name);
  };
  Need(tokensOf(Value));

  SmallVector<const DeclStmt *> InScope;
  findInScope(Pattern->getBody(), Value, InScope);
  std::string Text;
  for (const DeclStmt *S : llvm::reverse(InScope)) {
    SmallVector<StringRef> Declared;
    for (const Decl *D : S->decls())
      if (const auto *Named = dyn_cast<NamedDecl>(D);
          Named && Named->getIdentifier())
        Declared.push_back(Named->getName());
    if (llvm::none_of(Declared, [&](auto N) { return Needed.contains(N); }))
      continue;
    if (llvm::any_of(S->decls(), llvm::IsaPred<TagDecl>) ||
        llvm::any_of(Declared,
                     [&](auto N) { return Names.LocalNames.lookup(N) != 1; }))
      return std::nullopt;
    Need(tokensOf(S));
    Text.insert(0, "  " + Source.renderAsWritten(tokensOf(S)) + "\n");
    for (StringRef Name : Declared) {
      Needed.erase(Name);
      if (!S->isSingleDecl() &&
          llvm::all_of(S->decls(), llvm::IsaPred<VarDecl>))
        Text += "  (void)" + Name.str() + ";\n";
    }
  }
  return Needed.empty() ? std::optional(Text) : std::nullopt;
}

const ir::Expr *TypeSpeller::spellDeducedResult() {
  const ReturnStmt *First = findDeducingReturn(Pattern->getBody());
  const auto *Auto =
      dyn_cast<AutoType>(Pattern->getDeclaredReturnType().getTypePtr());
  const Expr *Value = First ? First->getRetValue() : nullptr;
  std::optional<std::string> Declarations;
  if (Value && Auto && !Auto->isDecltypeAuto() &&
      !Facts.hasCall(tokensOf(Value)))
    Declarations = declarationsFor(Value);
  if (!Declarations) {
    Refuse(Pattern->getLocation(),
           "it is a template, and its deduced return type cannot be spelled",
           "write the return type out");
    return F->text("auto");
  }
  if (Declarations->empty())
    return autoTypeOf(unevaluated(Value));

  // The locals do not exist yet, so a lambda that is never called has its own.
  const ir::Expr *Deducer = F->text(freshName("deduce")),
                 *Alias = F->text(freshName("Result"));
  B.declareBeforeLoop(
      F->primitive(Primitive::DeducedAlias,
                   {Deducer, F->text(*Declarations),
                    F->text(Source.renderAsWritten(tokensOf(Value))), Alias}));
  return Alias;
}

/// Null if it returns nothing.
const ir::Expr *TypeSpeller::spellLambdaResult(const CallSite &Site) {
  QualType Type = Site.Callee->getReturnType();
  if (Site.IsVoid)
    return nullptr;
  if (!Type->getContainedDeducedType())
    return print(Type);
  if (!Site.Callee->isDependentContext())
    return print(Type.getDesugaredType(Context));

  const ReturnStmt *First = findDeducingReturn(Site.Callee->getBody());
  const Expr *Value = First ? First->getRetValue() : nullptr;
  const auto *Auto = dyn_cast<AutoType>(Type.getTypePtr());
  if (Value && Auto && !Auto->isDecltypeAuto()) {
    if (asCall(Value))
      return autoTypeOf(unevaluated(Value));
    if (!Value->isTypeDependent())
      return F->primitive(Primitive::Decayed, print(Value->getType()));
  }
  Refuse(Site.Callee->getLocation(),
         "this lambda recurses in a template, and its return type is deduced",
         "write the return type out");
  return F->text("auto");
}

} // namespace unrecurse
