// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lowers a recursive call: its object, its arguments and its defaults, and
/// what to do if it leaves the cycle.

#include "Lowerer.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace unrecurse {

/// The object that a parameter is, or refers to, during a call.
ir::Variable *Lowerer::temporaryFor(const CallSite &Site, unsigned Index,
                                    ObjectFacts Object) {
  const ParmVarDecl *Parameter = Site.Callee->getParamDecl(Index);
  QualType Type = Parameter->getType();
  std::string Hint = Parameter->getName().str() + "_value";
  Object.Escapes = true;
  Object.Saving = ir::Savable::Never;
  if (Layout.callsBySignature())
    return addIntermediate(Hint, Type.getNonReferenceType(),
                           print(Type.getNonReferenceType()), Object);

  ir::Variable *Var = ParameterVariables[Index];
  const ir::Expr *Spelling = F->typeOf(Var);
  if (Type->isReferenceType()) {
    Spelling = referentOf(Spelling);
  } else {
    Object = Facts.variable(Pattern->getParamDecl(Index));
    Object.Saving = Var->Saving;
  }
  return addIntermediate(Hint, Type.getNonReferenceType(), Spelling, Object);
}

bool Lowerer::isBuiltByCaller(const CallSite &Site, unsigned Index) const {
  return Layout.isBuiltByCaller(Site.Targets.front(), Index);
}

const CallSite *Lowerer::asCall(const Expr *E) const {
  auto It = Facts.calls().find(tokensOf(asWritten(E)->IgnoreParens()));
  return It == Facts.calls().end() ? nullptr : &It->second;
}

QualType Lowerer::typeAsWritten(const Expr *E) const {
  const CallSite *Site = asCall(E);
  return Site ? Site->Callee->getReturnType().getNonReferenceType()
              : asWritten(E)->getType();
}

static void findGlobalNames(const Stmt *S,
                            SmallVectorImpl<const DeclRefExpr *> &Names) {
  if (const auto *Name = dyn_cast_or_null<DeclRefExpr>(S);
      Name && Name->getDecl()->getIdentifier() &&
      !Name->getLocation().isMacroID() &&
      !Name->getDecl()->isTemplateParameter() &&
      !Name->getDecl()->getDeclContext()->isDependentContext())
    Names.push_back(Name);
  else if (S)
    for (const Stmt *Child : S->children())
      findGlobalNames(Child, Names);
}

/// A default's names were looked up where it was declared. Spells them in full,
/// and says whether the rest of it is sure to mean the same in the body.
bool Lowerer::qualifyNames(const Expr *Default, TokenRange Tokens,
                           const FunctionDecl *Callee,
                           std::vector<Hole> &Holes) {
  SmallVector<const DeclRefExpr *> Globals;
  findGlobalNames(Default, Globals);
  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  for (const DeclRefExpr *Name : Globals) {
    std::string Qualified = "::";
    llvm::raw_string_ostream Out(Qualified);
    Name->getDecl()->printQualifiedName(Out, Policy);
    Holes.push_back({Source.rangeOf({Name->getBeginLoc(), Name->getLocation()}),
                     F->text(Qualified)});
  }
  std::ranges::sort(Holes, {}, &Hole::Tokens);

  bool IsSameScope =
      Callee->getDeclContext()->Equals(Pattern->getDeclContext());
  for (unsigned Token = Tokens.First; Token <= Tokens.Last; ++Token) {
    StringRef Name = Source.unqualifiedName(Token);
    bool IsQualified = llvm::any_of(Holes, [&](const Hole &H) {
      return H.Tokens.contains({Token, Token});
    });
    if (!IsQualified && !Name.empty() &&
        (!IsSameScope || Names.LocalNames.contains(Name)))
      return false;
    if (!Input.Log.expandsAlike(Source[Token].getLocation(),
                                Pattern->getBody()->getBeginLoc()))
      return false;
  }
  return true;
}

const ir::Expr *Lowerer::lowerDefault(const CallSite &Site, unsigned Index,
                                      SourceLocation CallLoc) {
  // The compiler passes this to a postfix operator.
  if (llvm::is_contained({OO_PlusPlus, OO_MinusMinus},
                         Site.Callee->getOverloadedOperator()))
    return F->text("0");
  const ParmVarDecl *Parameter = Site.Callee->getParamDecl(Index);
  for (const FunctionDecl *Other : Site.Callee->redecls())
    if (!Parameter->hasDefaultArg())
      Parameter = Other->getParamDecl(Index);
  const Expr *Default = Parameter->hasUninstantiatedDefaultArg()
                            ? Parameter->getUninstantiatedDefaultArg()
                            : Parameter->getInit();
  std::optional<TokenRange> Tokens =
      Default ? Source.tokensOf(Default) : std::nullopt;
  std::vector<Hole> Holes;
  bool MeansTheSame =
      Tokens && qualifyNames(Default, *Tokens, Site.Callee, Holes);
  if (!MeansTheSame) {
    Refuse(CallLoc,
           "the default argument for '" + Parameter->getName() +
               "' might mean something else in the body",
           "pass the argument explicitly");
    return NoValue;
  }

  ir::Expr Text = Source.render(*Tokens, Holes).Text;
  Text.ReadsMemory = Text.HasSideEffects = !isLocalAndPure(Default);
  const ir::Expr *Value = F->add(std::move(Text));
  QualType Type = Parameter->getType();
  bool BindsTemporary = false;
  for (const Expr *E = Default; E; E = implicitOperand(E))
    BindsTemporary |= Type->isReferenceType() && E->isPRValue();
  if (!BindsTemporary && !isBuiltByCaller(Site, Index))
    return Value;
  QualType Object = Type.getNonReferenceType();
  return store(temporaryFor(Site, Index, describeType(Object)), Value, Default);
}

/// A pointer to the object of a member call. Null for `this` and for none.
const ir::Expr *Lowerer::lowerObject(const CallSite &Site, const Expr *Call,
                                     bool IsKept) {
  if (!Site.Object)
    return nullptr;
  const Expr *Object = Names.Expressions.at(*Site.Object);
  if (cast<CXXMethodDecl>(Site.Callee)->isStatic()) {
    llvm::SaveAndRestore Discarding(InChoice, true);
    lowerInto(Object, {});
    return nullptr;
  }
  const ir::Expr *Value = IsKept ? keep(Object, Call) : lowerValue(Object);
  return !Site.IsArrow || Object->isTypeDependent() ||
                 Facts.operand(*Site.Object).IsOverloadedArrow
             ? objectPointer(Value, Site.IsArrow)
             : Value;
}

const ir::Expr *Lowerer::objectPointer(const ir::Expr *Value, bool IsArrow) {
  return F->primitive(IsArrow ? Primitive::Arrow : Primitive::AddressOf, Value);
}

/// A function that only the loop calls would be unused, or never instantiated.
void Lowerer::keepReferenced(const CallSite &Site, const Expr *Call) {
  unsigned Target = Site.Targets.front();
  if ((!Layout.variants() &&
       (Site.Callee == Pattern || Referenced.contains(Target))) ||
      (Site.Callee->isExternallyVisible() &&
       !Site.Callee->isDependentContext()))
    return;
  // Any one call of a template may be in a branch that is discarded.
  if (!Site.Callee->isDependentContext())
    Referenced.insert(Target);
  ir::Expr Text = withAccesses(Source.render(tokensOf(Call), {}), true);
  for (ir::Access &A : Text.Accesses)
    A.Reads = A.MayWrite = false;
  add({ir::Instruction::Kind::Verbatim,
       F->text({"false ? (void)", " : void(); // Keeps the function in use."},
               F->add(std::move(Text)))});
}

void Lowerer::callOutsideLoop(const CallSite &Site, ir::Expr Call,
                              ir::Variable *Into) {
  Call.ReadsMemory = Call.HasSideEffects = true;
  const ir::Expr *Value = F->add(std::move(Call));
  if (Into && Into != Out)
    add({ir::Instruction::Kind::Evaluate,
         F->text({"::new (", ") ", "(", ")"},
                 {F->primitive(Primitive::PlaceIn, F->holder(Into)),
                  F->typeOf(Into), Value})});
  else if (ir::Variable *To = Into ? Into : resultOf(Site))
    deliver(To, Value, /*IsList=*/false);
  else
    add({ir::Instruction::Kind::Evaluate, Value});
}

const ir::Expr *Lowerer::lowerCall(const Expr *E, const CallSite &Site,
                                   ir::Variable *Into) {
  llvm::SaveAndRestore At(Here, E->getExprLoc());
  bool MayLeave =
      Site.IsVirtual || (Layout.isSplit() && Site.Callee != Pattern);
  // Everything before the last operand that needs statements must be kept.
  SmallVector<const Expr *> Written;
  size_t Kept = 0;
  for (auto [Index, Tokens] : llvm::enumerate(Site.Arguments)) {
    auto It =
        Tokens ? Names.Expressions.find(*Tokens) : Names.Expressions.end();
    const Expr *Argument = It == Names.Expressions.end() ? nullptr : It->second;
    if (Tokens && (!Argument || Argument->containsUnexpandedParameterPack())) {
      Refuse(E->getExprLoc(), "this call's arguments come from a pack",
             "pass them one by one");
      return NoValue;
    }
    if (MayLeave && Tokens && isBuiltByCaller(Site, Index) &&
        !Facts.operand(*Tokens).Object.MovesUnnoticed)
      Refuse(E->getExprLoc(),
             "this call may leave the loop, which would take one more move of "
             "an argument, with effects",
             "pass it by reference");
    if (Argument
            ? needsSplit(Argument)
            : isBuiltByCaller(Site, Index) || Site.Callee->getParamDecl(Index)
                                                  ->getType()
                                                  ->isReferenceType())
      Kept = Index + 1;
    Written.push_back(Argument);
  }

  assertSameCallee(Site, Written);
  SmallVector<Hole> Holes;
  const ir::Expr *Object = lowerObject(Site, E, Kept != 0);
  if (Object && MayLeave) {
    const ir::Expr *Type =
        !Pattern->isDependentContext()
            ? print(Site.ObjectPointer)
            : typeOf(
                  objectPointer(unevaluated(Names.Expressions.at(*Site.Object)),
                                Site.IsArrow));
    if (!isStable(Object))
      Object = store(addIntermediate("object", Site.ObjectPointer, Type,
                                     describeType(Site.ObjectPointer)),
                     Object);
    Holes.push_back(
        {*Site.Object,
         Site.NeedsRvalue
             ? F->primitive(Primitive::Rvalue, F->text({"*", ""}, Object))
             : F->text({Site.IsArrow ? "(" : "(*", ")"}, Object)});
    if (Site.IsArrow && ir::asVariable(Object))
      Holes.back().Filling = Object;
  }
  SmallVector<const ir::Expr *> Values;
  for (auto [Index, Argument] : llvm::enumerate(Written)) {
    Values.push_back(!Argument          ? nullptr
                     : Index + 1 < Kept ? keep(Argument, E)
                                        : lowerValue(Argument));
    if (Argument)
      Holes.push_back({tokensOf(Argument), asOperandOf(E, Values.back())});
  }

  ir::Variable *Result = resultOf(Site);
  ir::Call Callee = {Site.IsVirtual ? ir::Call::Kind::Virtual
                                    : ir::Call::Kind::Direct,
                     llvm::to_vector<1>(Site.Targets)};
  auto LowerDefaults = [&] {
    for (auto [Index, Value] : llvm::enumerate(Values))
      if (!Value)
        Value = lowerDefault(Site, Index, E->getExprLoc());
  };
  if (MayLeave) {
    Callee.Fallback = collect(
        [&] { callOutsideLoop(Site, *text(tokensOf(E), Holes), Into); });
    Callee.Defaults = collect(LowerDefaults);
  } else {
    keepReferenced(Site, E);
    LowerDefaults();
  }
  suspend(E, Site, std::move(Callee), Object, Values, Into);
  restorePack();
  continueIn(newBlock("AfterCall"));
  if (!Result)
    return NoValue;
  return F->use(Result, Result->Ty.Kind == ir::TypeKind::Class ||
                            Result->MayBeReference);
}

/// Gives the key of the signature that \p Site calls.
unsigned Lowerer::addCallee(const CallSite &Site) {
  auto &Callees = F->Callees;
  ir::Signature Called = Layout.describe(Site.Targets.front(), *F);
  const std::optional<Variants> &Varying = Layout.variants();
  if (!Varying)
    return Callees.try_emplace(Called.Index, Called).first->first;

  // Another configuration may compute other arguments.
  for (auto [Index, Position] : llvm::enumerate(Varying->positions())) {
    if (Position >= Site.TemplateArguments.size()) {
      Refuse(Site.Loc, "a template argument changes, and is not written here",
             "write it out");
      break;
    }
    add({ir::Instruction::Kind::Verbatim,
         F->text({"static_assert(int(",
                  ") == " + Varying->calleeValue(Pattern, Site.Loc, Index) +
                      ", \"rewrite the original again\");"},
                 text(Source.rangeOf(
                     Site.TemplateArguments[Position].getSourceRange())))});
  }
  Called.Number = Varying->calleeNumber(Pattern, Site.Loc);
  for (const auto &[Key, Known] : Callees)
    if (Known.Number == Called.Number && Known.Index == Called.Index)
      return Key;
  return Callees.try_emplace(Callees.rbegin()->first + 1, Called).first->first;
}

void Lowerer::suspend(const Expr *E, const CallSite &Site, ir::Call Callee,
                      const ir::Expr *Object, ArrayRef<const ir::Expr *> Values,
                      ir::Variable *Into) {
  ir::Terminator Call = {.Is = ir::Terminator::Kind::Call,
                         .Callee = std::move(Callee)};
  if (Site.IsVirtual)
    Call.Value = Object ? Object : F->use(Self);
  const auto *Method = dyn_cast<CXXMethodDecl>(Site.Callee);
  if (Layout.callsBySignature()) {
    Call.Callee.Signature = addCallee(Site);
    if (Method && Method->isImplicitObjectMemberFunction())
      Call.Arguments.push_back(Object ? Object : F->use(Self));
  } else if (Self) {
    if (Object && Site.IsVirtual)
      Object = F->text({"static_cast<", ">(", ")"}, {F->typeOf(Self), Object});
    Call.Arguments.push_back(Object);
  }

  for (auto [Index, Value] : llvm::enumerate(Values)) {
    if (!Layout.callsBySignature() && Facts.isForwarded(Index)) {
      Call.Arguments.push_back(nullptr);
      continue;
    }
    assumeSameInstance(Site, Index);
    // The parameter is that very object, or is bound to it.
    bool TakesLvalue =
        isBuiltByCaller(Site, Index) ||
        (Site.Callee->getParamDecl(Index)->getType()->isLValueReferenceType() &&
         !Facts.variable(Site.Callee->getParamDecl(Index)).OwnsTemporary);
    Call.Arguments.push_back(
        TakesLvalue && Value->Is == ir::Expr::Kind::Variable && Value->AsRvalue
            ? F->use(Value->Var)
            : Value);
  }
  if (PackValues)
    Call.Arguments.push_back(lowerPackArguments(E, Site));
  if (Into)
    Call.Arguments.push_back(
        Into == Out ? F->use(Out)
                    : F->primitive(Primitive::AddressIn, F->holder(Into)));
  ir::Block *Resume = newBlock("Resume");
  Resume->Resumes = ir::Frame{.Result = resultOf(Site)};
  Call.Targets = {Resume};
  finish(std::move(Call));
  Current = Resume;
}

} // namespace unrecurse
