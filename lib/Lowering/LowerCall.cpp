// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lowers a recursive call: its object and its arguments, and
/// what to do if it leaves the cycle.

#include "CallLowerer.h"
#include "unrecurse/Analysis/Body/AddedCalls.h"
#include "unrecurse/Analysis/Body/SpecialMembers.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace unrecurse {

SmallVector<const Expr *> CallLowerer::findArguments() {
  SmallVector<const Expr *> Written;
  for (std::optional<TokenRange> Tokens : Site.Arguments) {
    auto It =
        Tokens ? Names.Expressions.find(*Tokens) : Names.Expressions.end();
    const Expr *Argument = It == Names.Expressions.end() ? nullptr : It->second;
    if (Tokens && (!Argument || Argument->containsUnexpandedParameterPack()))
      Refuse(E->getExprLoc(), "this call's arguments come from a pack",
             "pass them one by one");
    Written.push_back(Argument);
  }
  return Written;
}

const ir::Expr *CallLowerer::lowerArgument(const Expr *Argument, unsigned Index,
                                           bool IsKept) {
  if (const Expr *Stepped = steppedReference(Argument)) {
    Full.discard(Argument);
    return Texts.plain(Stepped);
  }
  if (!Full.isConvertedLater(Argument))
    return IsKept ? Full.keep(Argument, E) : Full.lowerValue(Argument);
  // A return converts as a call does, and builds in place.
  const ir::Expr *Source = Full.lowerValue(Argument);
  ir::Variable *Object = Vars.temporaryFor(
      Site, Index,
      Vars.describeType(Site.Callee->getParamDecl(Index)->getType()));
  return Full.store(Object,
                    F->withEffects(F->text({"[&]() -> ", " { return ", "; }()"},
                                           {F->typeOf(Object), Source})));
}

const ir::Expr *CallLowerer::lower() {
  llvm::SaveAndRestore At(B.Here, E->getExprLoc());
  if (isa<CXXNewExpr>(E))
    return lowerNew();
  bool MayLeave = Site.IsVirtual || Site.Pointer ||
                  (Layout.isSplit() && Site.Callee != Pattern);
  SmallVector<const Expr *> Written = findArguments();
  if (Refuse.reason())
    return NoValue;
  // Everything before the last operand that needs statements must be kept.
  size_t Kept = 0;
  for (auto [Index, Argument] : llvm::enumerate(Written)) {
    if (MayLeave && Argument && isBuiltByCaller(Site, Index) &&
        !(Full.isConvertedLater(Argument)
              ? mayMoveUnnoticed(Pattern,
                                 Site.Callee->getParamDecl(Index)->getType(),
                                 Input.Build)
              : factsOf(Argument).Object.MovesUnnoticed))
      Refuse(E->getExprLoc(),
             "this call may leave the loop, which would take one more move of "
             "an argument, with effects",
             "pass it by reference");
    if (Argument
            ? Full.needsSplit(Argument) || steppedReference(Argument)
            : isBuiltByCaller(Site, Index) || Site.Callee->getParamDecl(Index)
                                                  ->getType()
                                                  ->isReferenceType())
      Kept = Index + 1;
  }
  assertSameCallee(Site, Written);
  // The right side of an assignment comes first, overloaded or not.
  const ir::Expr *Right = nullptr;
  if (CXXOperatorCallExpr::isAssignmentOp(
          Site.Callee->getOverloadedOperator()) &&
      isa<CXXOperatorCallExpr, BinaryOperator>(E) && Written.back())
    Right = Full.keep(Written.back(), E);
  std::vector<Hole> Holes;
  bool IsDelete = isa<CXXDeleteExpr>(E);
  const ir::Expr *Object = lowerObject(Kept != 0);
  if (Object && (MayLeave || IsDelete)) {
    const ir::Expr *Type =
        !Pattern->isDependentContext()
            ? Types.print(Site.ObjectPointer)
            : Types.typeOf(objectPointer(
                  Types.unevaluated(Names.Expressions.at(*Site.Object)),
                  Site.IsArrow));
    if (!Full.isStable(Object))
      Object = Full.store(
          Vars.addIntermediate("object", Site.ObjectPointer, Type,
                               Vars.describeType(Site.ObjectPointer)),
          Object);
    Holes.push_back(
        {*Site.Object,
         Site.NeedsRvalue
             ? F->primitive(Primitive::Rvalue, F->text({"*", ""}, Object))
             : F->text({Site.IsArrow ? "(" : "(*", ")"}, Object)});
    if (Site.IsArrow && ir::asVariable(Object))
      Holes.back().Filling = Object;
  }
  const ir::Expr *Pointer = lowerPointer(Holes);
  ir::Block *After = B.newBlock("AfterCall");
  if (IsDelete) {
    ir::Block *Deleting = B.newBlock("Delete");
    B.branch(Object, Deleting, After);
    B.Current = Deleting;
  }
  SmallVector<const ir::Expr *> Values;
  for (auto [Index, Argument] : llvm::enumerate(Written)) {
    bool IsRight = Right && Index + 1 == Written.size();
    Values.push_back(!Argument ? nullptr
                     : IsRight
                         ? Right
                         : lowerArgument(Argument, Index, Index + 1 < Kept));
    if (Argument)
      Holes.push_back({tokensOf(Argument), Full.asOperandOf(E, Values.back())});
  }

  ir::Call Callee = {Site.IsVirtual ? ir::Call::Kind::Virtual
                     : Pointer      ? ir::Call::Kind::Pointer
                                    : ir::Call::Kind::Direct,
                     llvm::to_vector<1>(Site.Targets)};
  auto LowerDefaults = [&] {
    for (auto [Index, Value] : llvm::enumerate(Values))
      if (!Value)
        Value = lowerDefault(Index);
  };
  if (MayLeave) {
    allowLeaves(Object, Holes);
    Callee.Fallback = B.collect([&] {
      callOutsideLoop(F->withEffects(Texts.text(tokensOf(E), Holes)));
    });
    Callee.Defaults = B.collect(LowerDefaults);
  } else {
    keepReferenced();
    LowerDefaults();
  }
  if (!Layout.callsBySignature())
    for (auto [Value, Argument, To] :
         llvm::zip(Values, Written, Sig.Parameters))
      if (Argument && To->Ty.Kind == ir::TypeKind::Reference)
        Value = Vars.asInitializer(Value, Argument, To);
  if (Object && isa<CXXDestructorDecl>(Site.Callee) &&
      Site.ObjectPointer->getPointeeType().hasQualifiers())
    Object = F->primitive(Primitive::Unconst, Object);
  const ir::Expr *Result = suspend(std::move(Callee), Pointer, Object, Values);
  B.continueIn(After);
  return Result;
}

/// Has the ordinary call test for the leaves that the file lists.
void CallLowerer::allowLeaves(const ir::Expr *Object,
                              std::vector<Hole> &Holes) {
  TokenRange Call = tokensOf(E);
  unsigned Target = Site.Targets.front();
  if (!Site.IsVirtual || Pattern->isDependentContext() ||
      !Layout.mayHaveLeaves(Target) || !canRedirect(Call, Site))
    return;
  if (Object)
    Holes.erase(Holes.begin());
  Holes.insert(Holes.begin(),
               {{Call.First, Source.openerOf(Call.Last) - 1},
                F->primitive(Primitive::DirectCallee,
                             {Object ? Object : F->use(Sig.Self),
                              Layout.memberPointer(Target, *F)})});
}

/// The `text` of an argument `++text`, if the callee gets that very object.
/// With the step apart, the passes see a reference that is passed on.
const Expr *CallLowerer::steppedReference(const Expr *Argument) const {
  const auto *Step = dyn_cast<UnaryOperator>(Argument);
  if (!Step || !Step->isPrefix() || Step->isTypeDependent() ||
      !Step->getBeginLoc().isFileID() || !Step->getEndLoc().isFileID())
    return nullptr;
  const auto *Name = dyn_cast<DeclRefExpr>(Step->getSubExpr());
  OperandFacts Use = factsOf(Argument);
  return Name && Name->getDecl()->getType()->isReferenceType() && Use.IsPlace &&
                 !(Use.IsValue || Use.IsTemporary || Use.IsConverted)
             ? Name
             : nullptr;
}

/// Evaluates the function of a call through a pointer once, before the
/// arguments. Null for other calls.
const ir::Expr *CallLowerer::lowerPointer(std::vector<Hole> &Holes) {
  if (!Site.Pointer)
    return nullptr;
  const Expr *Callee = cast<CallExpr>(Site.Edges.front()->Site)->getCallee();
  if (Callee->hasPlaceholderType(BuiltinType::BoundMember))
    Callee = cast<BinaryOperator>(Callee->IgnoreParens())->getRHS();
  QualType Type = Callee->getType().getUnqualifiedType();
  // The signature is written before anything that the body declares.
  std::string Signature = printType(Site.Callee->getType(), Context);
  SmallVector<StringRef> Words;
  llvm::SplitString(Signature, Words, " <>()[]*&,");
  for (StringRef Word : Words)
    if (Names.LocalNames.contains(Word.split(':').first))
      Refuse(E->getExprLoc(),
             "the type of this function pointer names the local '" + Word + "'",
             "declare that outside the function");
  const ir::Expr *Value = Full.lowerValue(Names.Expressions.at(*Site.Pointer));
  if (!ir::asVariable(Value) || !Full.isStable(Value))
    Value = Full.store(Vars.addIntermediate("function", Type, Types.print(Type),
                                            Vars.describeType(Type)),
                       Value);
  Holes.push_back({*Site.Pointer, Value});
  return Value;
}

/// A pointer to the object of a member call. Null for `this` and for none.
const ir::Expr *CallLowerer::lowerObject(bool IsKept) {
  if (!Site.Object)
    return nullptr;
  const Expr *Object = Names.Expressions.at(*Site.Object);
  if (cast<CXXMethodDecl>(Site.Callee)->isStatic()) {
    Full.discard(Object);
    return nullptr;
  }
  const ir::Expr *Value =
      IsKept ? Full.keep(Object, E) : Full.lowerValue(Object);
  if (Facts.operand(*Site.Object).IsOverloadedArrow)
    return F->withEffects(objectPointer(Value, Site.IsArrow));
  return !Site.IsArrow || Object->isTypeDependent()
             ? objectPointer(Value, Site.IsArrow)
             : Value;
}

bool CallLowerer::needsReference() const {
  unsigned Target = Site.Targets.front();
  return (Layout.variants() ||
          (Target != Input.Index && !Referenced.contains(Target))) &&
         (!Site.Callee->isExternallyVisible() ||
          Site.Callee->isDependentContext() ||
          Site.Callee->isTemplateInstantiation());
}

/// A function that only the loop calls would be unused, or never instantiated.
void CallLowerer::keepReferenced() {
  if (!needsReference())
    return;
  // Any one call of a template may be in a branch that is discarded.
  if (!Site.Callee->isDependentContext())
    Referenced.insert(Site.Targets.front());
  ir::Expr Text = Texts.withAccesses(Source.render(tokensOf(E), {}), true);
  for (ir::Access &A : Text.Accesses)
    A.Reads = A.MayWrite = false;
  B.verbatim(keptInUse(F->add(std::move(Text))));
}

void CallLowerer::callOutsideLoop(const ir::Expr *Value) {
  if (Into && Into != Sig.Out)
    B.evaluate(Vars.buildAt(F->primitive(Primitive::PlaceIn, F->holder(Into)),
                            F->typeOf(Into), Value, Into->NeedsBraces));
  else if (ir::Variable *To = Into ? Into : resultOf(Site))
    Vars.deliver(To, Value);
  else
    B.evaluate(Value);
}

/// Gives the key of the signature that it calls.
unsigned CallLowerer::addCallee() {
  auto &Callees = F->Callees;
  ir::Signature Called = Layout.describe(Site.Targets.front(), *F,
                                         Site.Pointer ? Site.Callee : nullptr);
  // A pointer's types may part from its target's in another configuration.
  if (Site.Pointer) {
    unsigned Key = std::max<unsigned>(Callees.rbegin()->first + 1,
                                      Layout.cycle().Members.size());
    Called.Hint = "Target";
    return Callees.try_emplace(Key, Called).first->first;
  }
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
    B.verbatim(
        F->text({"static_assert(int(",
                 ") == " + Varying->calleeValue(Pattern, Site.Loc, Index) +
                     ", \"rewrite the original again\");"},
                Texts.text(Source.rangeOf(
                    Site.TemplateArguments[Position].getSourceRange()))));
  }
  Called.Number = Varying->calleeNumber(Pattern, Site.Loc);
  for (const auto &[Key, Known] : Callees)
    if (Known.Number == Called.Number && Known.Index == Called.Index)
      return Key;
  return Callees.try_emplace(Callees.rbegin()->first + 1, Called).first->first;
}

const ir::Expr *CallLowerer::suspend(ir::Call Callee, const ir::Expr *Pointer,
                                     const ir::Expr *Object,
                                     ArrayRef<const ir::Expr *> Values) {
  ir::Terminator Call = {.Is = ir::Terminator::Kind::Call,
                         .Callee = std::move(Callee)};
  Call.Value = !Site.IsVirtual ? Pointer : Object ? Object : F->use(Sig.Self);
  const auto *Method = dyn_cast<CXXMethodDecl>(Site.Callee);
  // The class of a variable is known even where it is named as its base.
  if (Site.Object && !Site.IsVirtual && Method->isVirtual() &&
      !Site.Edges.front()->Last) {
    QualType Named = asWritten(Names.Expressions.at(*Site.Object))->getType();
    if (const CXXRecordDecl *Class = Site.IsArrow
                                         ? Named->getPointeeCXXRecordDecl()
                                         : Named->getAsCXXRecordDecl();
        Class && Method->getParent()->isDerivedFrom(Class))
      Object = F->text({"static_cast<", ">(", ")"},
                       {Types.print(Method->getThisType()), Object});
  }
  if (Layout.callsBySignature()) {
    Call.Callee.Signature = addCallee();
    if (Layout.takesWholeObject(Site.Targets.front()))
      Object = Site.IsVirtual ? F->primitive(Primitive::TopOf, Call.Value)
                              : F->text({"static_cast<", ">(", ")"},
                                        {Types.print(Method->getThisType()),
                                         Object ? Object : F->use(Sig.Self)});
    if (Method && Method->isImplicitObjectMemberFunction())
      Call.Arguments.push_back(Object ? Object : F->use(Sig.Self));
  } else if (Sig.Self) {
    if (Object && Site.IsVirtual)
      Object =
          F->text({"static_cast<", ">(", ")"}, {F->typeOf(Sig.Self), Object});
    Call.Arguments.push_back(Object);
  }

  for (auto [Index, Value] : llvm::enumerate(Values)) {
    if (!Layout.callsBySignature() && Facts.isForwarded(Index)) {
      Call.Arguments.push_back(nullptr);
      continue;
    }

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
  if (isa<CXXDestructorDecl>(Site.Callee)) {
    Call.Arguments.push_back(F->text("true"));
    if (Layout.hasDelete())
      Call.Arguments.push_back(
          F->text(isa<CXXDeleteExpr>(E) ? "true" : "false"));
  }
  if (Sig.PackValues)
    Call.Arguments.push_back(lowerPackArguments());
  if (Into)
    Call.Arguments.push_back(
        Into == Sig.Out ? F->use(Sig.Out)
                        : F->primitive(Primitive::AddressIn, F->holder(Into)));
  ir::Block *Resume = B.newBlock("Resume");
  ir::Variable *Result = resultOf(Site);
  Resume->Resumes = ir::Frame{.Result = Result};
  Call.Targets = {Resume};
  B.finish(std::move(Call));
  B.Current = Resume;
  Vars.restorePack();
  if (!Result)
    return NoValue;
  const ir::Expr *Value = F->use(
      Result, Result->Ty.Kind == ir::TypeKind::Class || Result->MayBeReference);
  QualType Named = Site.Callee->getReturnType();
  return resultType(Site) == Named ? Value
                                   : F->text({"static_cast<", ">(", ")"},
                                             {Types.print(Named), Value});
}

/// The arguments that the call has for the pack; null if it passes the pack
/// on.
const ir::Expr *CallLowerer::lowerPackArguments() {
  if (Site.PassesPackOn)
    return nullptr;
  unsigned Close = tokensOf(E).Last;
  std::optional<TokenRange> Before =
      Site.Arguments.empty() ? TokenRange{0, Source.openerOf(Close) - 1}
                             : Site.Arguments.back();
  TokenRange Tokens = {Before.value_or(TokenRange()).Last + 2, Close - 1};
  if (!Before || Source[Close].isNot(tok::r_paren) ||
      Tokens.First > Tokens.Last || Facts.hasCall(Tokens)) {
    Refuse(E->getExprLoc(),
           "a recursive call or a default is among the arguments for a pack",
           "give each of them a variable first");
    return nullptr;
  }
  return F->withEffects(F->primitive(
      Primitive::MakePack, {F->typeOf(Sig.PackValues), Texts.text(Tokens)}));
}

const ir::Expr *ExprLowerer::lowerCall(const Expr *E, ir::Variable *Into) {
  return CallLowerer{*this, *this, asWritten(E), *asCall(E), Into}.lower();
}

/// Has the call \p E build its result in \p To.
void ExprLowerer::lowerCallInto(const Expr *E, Destination To) {
  const CallSite &Site = *asCall(E);
  if (Site.IsLambda)
    return inlineLambda(E, Site, To);
  if (Site.isRelayed())
    return lowerRelayedCall(E, Site, To);
  if (To.Var == Sig.Out)
    return void(lowerCall(E, Sig.Out));
  To.Var->NeedsDestructor = To.Var->Escapes = true;
  B.define(To.Var, nullptr, ir::InitStyle::ByCallee);
  lowerCall(E, To.Var);
  // It is built after its arguments.
  B.noteBuilt(To.Var);
  B.evaluate(F->primitive(Primitive::MarkBuilt, F->holder(To.Var)));
}

/// For a call whose context would build the result in a place that we cannot
/// name.
const ir::Expr *ExprLowerer::lowerCallToTemporary(const Expr *E, bool IsUsed) {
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
  ir::Variable *Var = Vars.addIntermediate(
      "returned", Type, Types.resultTypeOf(Site),
      Type->isReferenceType() ? Vars.describeType(Type) : Site.Result);
  Var->MayBeReference = Type->isRValueReferenceType();
  // Assigning to what nothing reads would draw a warning.
  if (!IsUsed)
    Var->AssignablePrefix = nullptr;
  lowerCallInto(E, {Var, Type});
  Temporaries.push_back(Var);
  if (!IsUsed && (Site.IsLambda || Site.isRelayed()))
    B.evaluate(F->text({"(void)", ""}, F->use(Var)));
  return F->use(Var, /*AsRvalue=*/!Type->isScalarType());
}

} // namespace unrecurse
