// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lowers a recursive call: its object, its arguments and its defaults, and
/// what to do if it leaves the cycle.

#include "ExprLowerer.h"
#include "unrecurse/Analysis/Body/SpecialMembers.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace unrecurse {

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

/// Whether a part \p S of a default argument would be something else if it were
/// written later: what is local to it, or a function that gets more overloads.
static bool belongsToItsPlace(const Stmt *S) {
  const auto *Name = dyn_cast<DeclRefExpr>(S);
  if (!Name)
    return isa<LambdaExpr>(S);
  const ValueDecl *Named = Name->getDecl();
  const DeclContext *Scope = Named->getDeclContext()->getRedeclContext();
  if (!isa<FunctionDecl>(Named) || !Scope->isFileContext())
    return isa<ParmVarDecl>(Named);
  const SourceManager &SM = Named->getASTContext().getSourceManager();
  return llvm::any_of(Scope->lookup(Named->getDeclName()), [&](NamedDecl *D) {
    SourceLocation Declared = D->getCanonicalDecl()->getLocation();
    return Declared.isValid() && !SM.isInSystemHeader(Declared) &&
           SM.isBeforeInTranslationUnit(Name->getLocation(), Declared);
  });
}

/// Whether `T(Default)` may run another constructor than `T x = Default`.
static bool mayPickExplicit(QualType Object, const Expr *Default) {
  const CXXRecordDecl *Class = Object->getAsCXXRecordDecl();
  return Class && hasExplicitConstructor(Class->getDefinition()) &&
         !ASTContext::hasSameUnqualifiedType(Object,
                                             asWritten(Default)->getType());
}

namespace {

/// Lowers one recursive call.
struct CallLowerer : Lowerer {
  ExprLowerer &Full;
  const Expr *E;
  const CallSite &Site;
  /// Where the callee builds its result, if it does.
  ir::Variable *Into;

  const ir::Expr *lower() {
    llvm::SaveAndRestore At(B.Here, E->getExprLoc());
    bool MayLeave = Site.IsVirtual || Site.Pointer ||
                    (Layout.isSplit() && Site.Callee != Pattern);
    // Everything before the last operand that needs statements must be kept.
    SmallVector<const Expr *> Written;
    size_t Kept = 0;
    for (auto [Index, Tokens] : llvm::enumerate(Site.Arguments)) {
      auto It =
          Tokens ? Names.Expressions.find(*Tokens) : Names.Expressions.end();
      const Expr *Argument =
          It == Names.Expressions.end() ? nullptr : It->second;
      if (Tokens &&
          (!Argument || Argument->containsUnexpandedParameterPack())) {
        Refuse(E->getExprLoc(), "this call's arguments come from a pack",
               "pass them one by one");
        return NoValue;
      }
      if (MayLeave && Tokens && isBuiltByCaller(Site, Index) &&
          !Facts.operand(*Tokens).Object.MovesUnnoticed)
        Refuse(
            E->getExprLoc(),
            "this call may leave the loop, which would take one more move of "
            "an argument, with effects",
            "pass it by reference");
      if (Argument
              ? Full.needsSplit(Argument) || steppedReference(Argument)
              : isBuiltByCaller(Site, Index) || Site.Callee->getParamDecl(Index)
                                                    ->getType()
                                                    ->isReferenceType())
        Kept = Index + 1;
      Written.push_back(Argument);
    }

    assertSameCallee(Site, Written);
    // The right side of an assignment comes first, overloaded or not.
    const ir::Expr *Right = nullptr;
    if (CXXOperatorCallExpr::isAssignmentOp(
            Site.Callee->getOverloadedOperator()) &&
        isa<CXXOperatorCallExpr, BinaryOperator>(E) && Written.back())
      Right = Full.keep(Written.back(), E);
    std::vector<Hole> Holes;
    const ir::Expr *Pointer = lowerPointer(Holes);
    const ir::Expr *Object = lowerObject(Kept != 0);
    if (Object && MayLeave) {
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
    SmallVector<const ir::Expr *> Values;
    for (auto [Index, Argument] : llvm::enumerate(Written)) {
      bool IsRight = Right && Index + 1 == Written.size();
      const Expr *Stepped =
          Argument && !IsRight ? steppedReference(Argument) : nullptr;
      if (Stepped)
        Full.discard(Argument);
      Values.push_back(!Argument          ? nullptr
                       : IsRight          ? Right
                       : Stepped          ? Texts.plain(Stepped)
                       : Index + 1 < Kept ? Full.keep(Argument, E)
                                          : Full.lowerValue(Argument));
      if (Argument)
        Holes.push_back(
            {tokensOf(Argument), Full.asOperandOf(E, Values.back())});
    }

    ir::Variable *Result = resultOf(Site);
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
    suspend(std::move(Callee), Pointer, Object, Values);
    Vars.restorePack();
    B.continueIn(B.newBlock("AfterCall"));
    if (!Result)
      return NoValue;
    return F->use(Result, Result->Ty.Kind == ir::TypeKind::Class ||
                              Result->MayBeReference);
  }

  /// Has the ordinary call test for the leaves that the file lists.
  void allowLeaves(const ir::Expr *Object, std::vector<Hole> &Holes) {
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
  const Expr *steppedReference(const Expr *Argument) const {
    const auto *Step = dyn_cast<UnaryOperator>(Argument);
    if (!Step || !Step->isPrefix() || Step->isTypeDependent() ||
        !Step->getBeginLoc().isFileID() || !Step->getEndLoc().isFileID())
      return nullptr;
    const auto *Name = dyn_cast<DeclRefExpr>(Step->getSubExpr());
    OperandFacts Use = factsOf(Argument);
    return Name && Name->getDecl()->getType()->isReferenceType() &&
                   Use.IsPlace &&
                   !(Use.IsValue || Use.IsTemporary || Use.IsConverted)
               ? Name
               : nullptr;
  }

  /// A default's names were looked up where it was declared. Spells them in
  /// full, and says whether the rest of it is sure to mean the same in the
  /// body.
  bool qualifyNames(const Expr *Default, TokenRange Tokens,
                    std::vector<Hole> &Holes) {
    SmallVector<const DeclRefExpr *> Globals;
    findGlobalNames(Default, Globals);
    PrintingPolicy Policy = Context.getPrintingPolicy();
    Policy.SuppressUnwrittenScope = true;
    for (const DeclRefExpr *Name : Globals) {
      std::string Qualified = "::";
      llvm::raw_string_ostream Out(Qualified);
      Name->getDecl()->printQualifiedName(Out, Policy);
      Holes.push_back(
          {Source.rangeOf({Name->getBeginLoc(), Name->getLocation()}),
           F->text(Qualified)});
    }
    std::ranges::sort(Holes, {}, &Hole::Tokens);

    bool IsSameScope =
        Site.Callee->getDeclContext()->Equals(Pattern->getDeclContext());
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

  const ir::Expr *lowerDefault(unsigned Index) {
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
    QualType Type = Parameter->getType();
    bool MeansTheSame = Tokens && !anyNode(Default, belongsToItsPlace) &&
                        !mayPickExplicit(Type.getNonReferenceType(), Default) &&
                        llvm::none_of(Site.Callee->redecls(),
                                      std::mem_fn(&Decl::isLocalExternDecl)) &&
                        qualifyNames(Default, *Tokens, Holes);
    if (!MeansTheSame) {
      Refuse(E->getExprLoc(),
             "the default argument for '" + Parameter->getName() +
                 "' might mean something else in the body",
             "pass the argument explicitly");
      return NoValue;
    }

    ir::Expr Text = Source.render(*Tokens, Holes).Text;
    Text.ReadsMemory = Text.HasSideEffects = !Texts.isLocalAndPure(Default);
    const ir::Expr *Value = F->add(std::move(Text));
    bool BindsTemporary = false;
    for (const Expr *Part = Default; Part; Part = implicitOperand(Part))
      BindsTemporary |= Type->isReferenceType() && Part->isPRValue();
    if (!BindsTemporary && !isBuiltByCaller(Site, Index))
      return Value;
    QualType Object = Type.getNonReferenceType();
    return Full.store(Vars.temporaryFor(Site, Index, Vars.describeType(Object)),
                      Value, Default);
  }

  /// Evaluates the function of a call through a pointer once, before the
  /// arguments. Null for other calls.
  const ir::Expr *lowerPointer(std::vector<Hole> &Holes) {
    if (!Site.Pointer)
      return nullptr;
    QualType Type =
        cast<CallExpr>(E)->getCallee()->getType().getUnqualifiedType();
    // The signature is written before anything that the body declares.
    std::string Signature = printType(Site.Callee->getType(), Context);
    SmallVector<StringRef> Words;
    llvm::SplitString(Signature, Words, " <>()[]*&,");
    for (StringRef Word : Words)
      if (Names.LocalNames.contains(Word.split(':').first))
        Refuse(E->getExprLoc(),
               "the type of this function pointer names the local '" + Word +
                   "'",
               "declare that outside the function");
    const ir::Expr *Value =
        Full.lowerValue(Names.Expressions.at(*Site.Pointer));
    if (!ir::asVariable(Value) || !Full.isStable(Value))
      Value =
          Full.store(Vars.addIntermediate("function", Type, Types.print(Type),
                                          Vars.describeType(Type)),
                     Value);
    Holes.push_back({*Site.Pointer, Value});
    return Value;
  }

  /// A pointer to the object of a member call. Null for `this` and for none.
  const ir::Expr *lowerObject(bool IsKept) {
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

  /// A function that only the loop calls would be unused, or never
  /// instantiated.
  void keepReferenced() {
    unsigned Target = Site.Targets.front();
    if ((!Layout.variants() &&
         (Site.Callee == Pattern || Referenced.contains(Target))) ||
        (Site.Callee->isExternallyVisible() &&
         !Site.Callee->isDependentContext()))
      return;
    // Any one call of a template may be in a branch that is discarded.
    if (!Site.Callee->isDependentContext())
      Referenced.insert(Target);
    ir::Expr Text = Texts.withAccesses(Source.render(tokensOf(E), {}), true);
    for (ir::Access &A : Text.Accesses)
      A.Reads = A.MayWrite = false;
    B.verbatim(
        F->text({"false ? (void)", " : void(); // Keeps the function in use."},
                F->add(std::move(Text))));
  }

  void callOutsideLoop(const ir::Expr *Value) {
    if (Into && Into != Sig.Out)
      B.evaluate(Vars.buildAt(F->primitive(Primitive::PlaceIn, F->holder(Into)),
                              F->typeOf(Into), Value, Into->NeedsBraces));
    else if (ir::Variable *To = Into ? Into : resultOf(Site))
      Vars.deliver(To, Value);
    else
      B.evaluate(Value);
  }

  /// Gives the key of the signature that it calls.
  unsigned addCallee() {
    auto &Callees = F->Callees;
    ir::Signature Called = Layout.describe(
        Site.Targets.front(), *F, Site.Pointer ? Site.Callee : nullptr);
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
    return Callees.try_emplace(Callees.rbegin()->first + 1, Called)
        .first->first;
  }

  void suspend(ir::Call Callee, const ir::Expr *Pointer, const ir::Expr *Object,
               ArrayRef<const ir::Expr *> Values) {
    ir::Terminator Call = {.Is = ir::Terminator::Kind::Call,
                           .Callee = std::move(Callee)};
    Call.Value = !Site.IsVirtual ? Pointer : Object ? Object : F->use(Sig.Self);
    const auto *Method = dyn_cast<CXXMethodDecl>(Site.Callee);
    // The class of a variable is known even where it is named as its base.
    if (Object && !Site.IsVirtual && Method->isVirtual()) {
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
          (Site.Callee->getParamDecl(Index)
               ->getType()
               ->isLValueReferenceType() &&
           !Facts.variable(Site.Callee->getParamDecl(Index)).OwnsTemporary);
      Call.Arguments.push_back(TakesLvalue &&
                                       Value->Is == ir::Expr::Kind::Variable &&
                                       Value->AsRvalue
                                   ? F->use(Value->Var)
                                   : Value);
    }
    if (Sig.PackValues)
      Call.Arguments.push_back(lowerPackArguments());
    if (Into)
      Call.Arguments.push_back(
          Into == Sig.Out
              ? F->use(Sig.Out)
              : F->primitive(Primitive::AddressIn, F->holder(Into)));
    ir::Block *Resume = B.newBlock("Resume");
    Resume->Resumes = ir::Frame{.Result = resultOf(Site)};
    Call.Targets = {Resume};
    B.finish(std::move(Call));
    B.Current = Resume;
  }

  /// The arguments that the call has for the pack; null if it passes the pack
  /// on.
  const ir::Expr *lowerPackArguments() {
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
};

} // namespace

const ir::Expr *ExprLowerer::lowerCall(const Expr *E, ir::Variable *Into) {
  return CallLowerer{*this, *this, asWritten(E), *asCall(E), Into}.lower();
}

/// Has the call \p E build its result in \p To.
void ExprLowerer::lowerCallInto(const Expr *E, Destination To) {
  const CallSite &Site = *asCall(E);
  if (Site.IsLambda)
    return inlineLambda(E, Site, To);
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
  if (!IsUsed && Site.IsLambda)
    B.evaluate(F->text({"(void)", ""}, F->use(Var)));
  return F->use(Var, /*AsRvalue=*/!Type->isScalarType());
}

} // namespace unrecurse
