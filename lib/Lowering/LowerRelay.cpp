// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lowers a call that a dispatcher makes. The dispatcher runs as it is, but
/// with a function object that only notes a recursive call. The loop then makes
/// that.

#include "CallLowerer.h"
#include "unrecurse/Analysis/Body/EvaluatedCode.h"
#include "unrecurse/Analysis/Body/SpecialMembers.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace unrecurse {

static bool isFunctor(const CallSite &Case) {
  return !Case.IsLambda && !Case.Edges.front()->LastLambda;
}

/// The variable that holds the lambdas which \p Site hands over, if one does.
static const VarDecl *closureOf(const CallSite &Site, const Subject &S) {
  if (!Site.isRelayed() || isFunctor(Site.Cases.front()))
    return nullptr;
  const Expr *Object =
      S.Names.Expressions.at(S.tokensOf(Site.Edges.front()->FunctionObject));
  return variableNamedBy(asWritten(Object));
}

bool Lowerer::isRelayedClosure(const VarDecl *Var) {
  size_t Uses = llvm::count_if(Facts.calls(), [&](const auto &Call) {
    return closureOf(Call.second, *this) == Var;
  });
  if (Uses == 0)
    return false;
  if (Uses != Names.UsesOf.lookup(Var).size() ||
      !Var->getTypeSourceInfo()->getType()->getContainedAutoType() ||
      Var->getInitStyle() != VarDecl::CInit ||
      Facts.instanceOf(Var)->getInit()->HasSideEffects(Context))
    Refuse(Var->getLocation(),
           "'" + Var->getName() +
               "' recurses, and is more than a name for what a dispatcher is "
               "given",
           "write the lambda in the dispatcher's call");
  TokenRange Tokens = tokensOf(Var->getInit());
  for (BodyLayout::Span &S :
       Source.layout().spansIn({Source.invocationOf(Tokens.First).Begin,
                                Source.invocationOf(Tokens.Last).End}))
    S.IsTaken = true;
  return true;
}

namespace {

/// One call that the dispatcher may choose.
struct Note {
  const CallSite *Case;
  ir::Variable *Handover = nullptr;
  /// For each parameter, the type in which it is noted. Null for a default, and
  /// for a variable that the loop passes by itself.
  SmallVector<QualType> Carried;
  bool CarriesObject = false;

  const CallEdge &edge() const { return *Case->Edges.front(); }
};

struct RelayLowerer : Lowerer {
  ExprLowerer &Full;
  const CallExpr *Call;
  const CallSite &Site;
  const Expr *Given =
      Names.Expressions.at(tokensOf(Site.Edges.front()->FunctionObject));
  const VarDecl *Closure = closureOf(Site, *this);
  /// The text that makes the function object.
  const Expr *Made = Closure && Closure->getInit() ? Closure->getInit() : Given;
  QualType Result = Site.Callee->getReturnType();
  std::vector<Note> Notes;
  SmallVector<const LambdaExpr *> Lambdas;
  const ir::Expr *Functor = nullptr;

  const ir::Expr *name(QualType Type) {
    if (!Layout.canName(Type, Input.Index))
      Refuse(Site.Loc,
             "this call is chosen by the type '" + Type.getAsString() +
                 "', which has no name here",
             "declare that before the function, and outside any other");
    return Types.print(Type.getCanonicalType());
  }

  const LambdaExpr *lambdaAround(unsigned Token) const {
    const auto *Found = llvm::find_if(Lambdas, [&](const LambdaExpr *Lambda) {
      return tokensOf(Lambda).contains({Token, Token});
    });
    return Found == Lambdas.end() ? nullptr : *Found;
  }

  /// Whether a copy of \p Var that the closure holds would stay equal to it.
  bool staysAsCopied(const ValueDecl *Var) const {
    const ir::Variable *Own = B.Variables.lookup(Var);
    return !Own->Escapes && !Own->isIndirect() &&
           llvm::none_of(Names.UsesOf.lookup(Var), [&](unsigned Token) {
             // The dispatcher may write what it is given before its function
             // object.
             return Token >=
                        std::min(tokensOf(Made).First, tokensOf(Call).First) &&
                    Names.ByToken.lookup(Token).MayWrite;
           });
  }

  /// The closure is made last, and at the call.
  void checkCanWait() {
    TokenRange Tokens = tokensOf(Made);
    for (unsigned Token : llvm::seq_inclusive(Tokens.First, Tokens.Last)) {
      const ValueDecl *Var = Names.ByToken.lookup(Token).Decl;
      const LambdaExpr *Lambda = lambdaAround(Token);
      if (Var && B.Variables.contains(Var) &&
          (B.lookUp(Var->getName()) != B.Variables.lookup(Var) ||
           ((!Lambda || capturesByCopy(Lambda, Var)) && !staysAsCopied(Var))))
        Refuse(Source[Token].getLocation(),
               "'" + Var->getName() +
                   "' may change, or be hidden, before this lambda is called",
               "capture it by reference, under a name of its own");
    }
    anyNode(Made, [&](const Stmt *S) {
      const auto *Read = dyn_cast<ImplicitCastExpr>(S);
      if (Read && Read->getCastKind() == CK_LValueToRValue &&
          !lambdaAround(Source.indexOf(Read->getBeginLoc())) &&
          !B.Variables.contains(variableNamedBy(Read->getSubExpr())) &&
          !Read->isEvaluatable(Context))
        Refuse(Read->getExprLoc(),
               "this may change before the function object is used",
               "write the object in the dispatcher's call, after any recursive "
               "call");
      return false;
    });
    for (const LambdaExpr *Lambda : Lambdas)
      if (Lambda->isMutable() ||
          llvm::any_of(Lambda->captures(),
                       [&](auto &C) { return Lambda->isInitCapture(&C); }) ||
          (Closure && mayHaveStatic(/*CountsConstants=*/false)))
        Refuse(Lambda->getBeginLoc(), "this lambda has state of its own",
               "write it in the dispatcher's call, after any recursive call");
  }

  /// Whether the loop can pass the argument \p Index of a generic lambda's call
  /// by itself. The passes then see what is passed on.
  bool isOuterVariable(const CallSite &Case, unsigned Index) const {
    const CallEdge &Edge = *Case.Edges.front();
    ArrayRef<const Expr *> Arguments = invocationOf(Edge.Last).Arguments;
    const Expr *Argument = Arguments[Index];
    if (!Edge.LastLambda || !isa<DeclRefExpr>(asWritten(Argument)) ||
        (Argument->isGLValue() && temporaryOf(Argument)) ||
        !Context.hasSameUnqualifiedType(Argument->getType(),
                                        asWritten(Argument)->getType()) ||
        llvm::any_of(Arguments, [&](const Expr *E) {
          return asWritten(E)->HasSideEffects(Context);
        }))
      return false;
    unsigned Token = tokensOf(Argument).First;
    const ValueDecl *Var = Names.ByToken.lookup(Token).Decl;
    return B.Variables.contains(Var) &&
           (!capturesByCopy(lambdaAround(Token), Var) || staysAsCopied(Var));
  }

  Note plan(const CallSite &Case) {
    Note Planned = {&Case};
    const CallEdge &Edge = Planned.edge();
    const auto *Method = dyn_cast<CXXMethodDecl>(Edge.Callee);
    Invocation Last = invocationOf(Edge.Last);
    Planned.CarriesObject = Edge.LastLambda && Case.Object;
    if (Last.Arguments.size() != Case.Callee->getNumParams() ||
        (Method && (Method->getRefQualifier() == RQ_RValue ||
                    Method->isExplicitObjectMemberFunction() ||
                    (Planned.CarriesObject &&
                     (Method->isStatic() || Method->isVirtual()))))) {
      Refuse(Edge.Last->getExprLoc(),
             "the loop cannot make this call for a dispatcher",
             "move it into a function, and call that");
      return Planned;
    }
    for (auto [Index, Argument] : llvm::enumerate(Last.Arguments)) {
      QualType Type =
          Edge.Callee->getFirstDecl()->getParamDecl(Index)->getType();
      if (Argument->isDefaultArgument() || isOuterVariable(Case, Index)) {
        Planned.Carried.emplace_back();
        continue;
      }
      bool IsTemporary = Type->isReferenceType() && temporaryOf(Argument);
      if (IsTemporary || !Type->isReferenceType())
        Type = Type.getNonReferenceType().getUnqualifiedType();
      if (!Type->isReferenceType() &&
          (!isPlainValue(Type) || Type->isArrayType() ||
           (IsTemporary && takesBase(Argument))))
        Refuse(
            Argument->getExprLoc(),
            "this argument is not trivially copyable, and must outlast its "
            "dispatcher",
            "make it before the dispatcher's call, and pass it by reference");
      Planned.Carried.push_back(Type);
    }
    return Planned;
  }

  void declareHandover(Note &For) {
    SmallVector<const ir::Expr *> Carried;
    if (For.CarriesObject)
      Carried.push_back(
          Types.print(cast<CXXMethodDecl>(For.edge().Callee)->getThisType()));
    for (QualType Type : For.Carried)
      if (!Type.isNull())
        Carried.push_back(Types.print(Type));
    const ir::Expr *Type = F->primitive(
        Primitive::Handover, {Types.print(Result), F->join(Carried, ", ")});
    For.Handover = F->addVariable({.Kind = Role::Intermediate,
                                   .Hint = "handover",
                                   .Ty = {ir::TypeKind::Class, Type},
                                   .AssignablePrefix = Type});
    B.define(For.Handover, F->withEffects(F->text("{}")),
             ir::InitStyle::CopyList);
  }

  const ir::Expr *written(ir::Variable *Var) {
    ir::Expr Use = *F->use(Var);
    Use.Accesses.front().MayWrite = true;
    return F->add(std::move(Use));
  }

  const ir::Expr *handOver(const Note &To,
                           ArrayRef<const ir::Expr *> Arguments) {
    return F->primitive(Primitive::HandOver,
                        {written(To.Handover), F->join(Arguments, ", ")});
  }

  /// Takes the place of a lambda whose body the loop runs.
  const ir::Expr *stub(const Note &For) {
    SmallVector<const ir::Expr *> Parameters, Arguments;
    for (const ParmVarDecl *Parameter : For.edge().Callee->parameters()) {
      const ir::Expr *Type = Types.print(Parameter->getType()),
                     *Name = F->text(freshName(Parameter->getName()));
      Parameters.push_back(F->text({"", " ", ""}, {Type, Name}));
      Arguments.push_back(Parameter->getType()->isRValueReferenceType()
                              ? F->primitive(Primitive::Rvalue, Name)
                              : Name);
    }
    return F->text({"[&](", ") -> ", " { return ", "; }"},
                   {F->join(Parameters, ", "), Types.print(Result),
                    handOver(For, Arguments)});
  }

  /// Whether a generic lambda's text is compiled for the instantiation \p Edge.
  const ir::Expr *testFor(const CallEdge &Edge) {
    const FunctionDecl *Written =
        Edge.LastLambda->getPrimaryTemplate()->getTemplatedDecl();
    SmallVector<const ir::Expr *> Own, Seen;
    bool AreNamed = Written->getNumParams() == Edge.LastLambda->getNumParams();
    for (auto [Parameter, Instance] :
         llvm::zip(Written->parameters(), Edge.LastLambda->parameters()))
      if (Parameter->getType()->isDependentType() &&
          Parameter->getIdentifier()) {
        AreNamed &= !Parameter->isParameterPack();
        Own.push_back(
            F->text(("decltype(" + Parameter->getName() + ")").str()));
        Seen.push_back(name(Instance->getType()));
      }
    for (auto [Parameter, Argument] :
         llvm::zip(*Written->getDescribedTemplateParams(),
                   Edge.LastLambda->getTemplateSpecializationArgs()->asArray()))
      if (!Parameter->isImplicit() && Parameter->getIdentifier() &&
          (AreNamed &= Argument.getKind() == TemplateArgument::Type)) {
        Own.push_back(F->text(Parameter->getName()));
        Seen.push_back(name(Argument.getAsType()));
      }
    if (!AreNamed)
      Refuse(Written->getLocation(),
             "this lambda takes a pack, or a value as a template argument",
             "give it one 'auto' parameter for each argument");
    return F->primitive(Primitive::SameTypes,
                        {F->join(Own, ", "), F->join(Seen, ", ")});
  }

  /// One instantiation's version of the statement that has its call.
  const ir::Expr *branchFor(const Note &For) {
    const CallEdge &Edge = For.edge();
    const auto *Return = dyn_cast<ReturnStmt>(Edge.LastStatement);
    const Expr *Value =
        Return ? Return->getRetValue() : cast<Expr>(Edge.LastStatement);
    if (asWritten(Value)->IgnoreParens() != Edge.Last)
      Refuse(Edge.Last->getExprLoc(),
             "this call is in a generic lambda, and is not all that it returns",
             "write it as an if statement");
    SmallVector<const ir::Expr *> Arguments;
    if (For.CarriesObject)
      Arguments.push_back(
          objectPointer(Texts.text(*For.Case->Object), For.Case->IsArrow));
    for (auto [Type, Tokens] : llvm::zip(For.Carried, For.Case->Arguments))
      if (!Type.isNull())
        Arguments.push_back(Texts.text(*Tokens));
    // It also keeps the lambda's parameters and captures in use.
    return F->text(
        {"if constexpr (", ") {\n  ", Return ? "\n  return " : "\n  ",
         ";\n} else "},
        {testFor(Edge),
         keptInUse(F->text({"(", ")"}, Texts.text(tokensOf(Edge.Last)))),
         handOver(For, Arguments)});
  }

  void editGenericLambdas(std::vector<Hole> &Holes) {
    std::map<TokenRange, SmallVector<const ir::Expr *>> Branches;
    std::map<unsigned, SmallVector<const ir::Expr *>> Captures;
    for (const Note &For : Notes) {
      if (!For.edge().LastLambda)
        continue;
      TokenRange Statement = tokensOf(For.edge().LastStatement);
      Branches[Statement].push_back(branchFor(For));
      if (const LambdaExpr *Lambda = lambdaAround(Statement.First);
          Lambda->getCaptureDefault() != LCD_ByRef)
        Captures[Source.indexOf(Lambda->getIntroducerRange().getEnd())]
            .push_back(F->text({"&", ""}, written(For.Handover)));
    }
    for (const auto &[Statement, Tests] : Branches)
      Holes.push_back(
          {Statement, F->text({"{\n", "{\n  ", "\n}\n}"},
                              {F->join(Tests), Texts.text(Statement)})});
    for (const auto &[Bracket, Added] : Captures)
      Holes.push_back(
          {{Bracket, Bracket},
           F->text({Source[Bracket - 1].is(tok::l_square) ? "" : ", ", "]"},
                   F->join(Added, ", "))});
  }

  const ir::Expr *lowerLambdas() {
    std::vector<Hole> Holes;
    editGenericLambdas(Holes);
    // The loop makes the captures of a lambda that it runs before the others'.
    for (const LambdaExpr *Lambda : Lambdas)
      if (Lambdas.size() > 1 && Lambda->HasSideEffects(Context))
        Refuse(Lambda->getBeginLoc(),
               "this lambda is one of several, and its captures have effects",
               "give what it captures a variable first");
    for (const Note &For : Notes)
      if (For.Case->IsLambda) {
        const LambdaExpr *Lambda = Names.Lambdas.lookup(For.Case->Callee);
        Full.makeClosure(Lambda);
        Holes.push_back({tokensOf(Lambda), stub(For)});
      }
    std::ranges::sort(Holes, {}, &Hole::Tokens);
    const ir::Expr *Text = Texts.text(tokensOf(Made), Holes);
    return Closure ? F->primitive(Primitive::Lvalue, Text) : Text;
  }

  /// What tells the call of \p For from the functor's others.
  const ir::Expr *routeTo(const Note &For) {
    const CallExpr *Last = For.edge().Last;
    SmallVector<const ir::Expr *> Chosen, Arguments;
    if (const auto *Member =
            dyn_cast<MemberExpr>(Last->getCallee()->IgnoreParenImpCasts()))
      for (const TemplateArgumentLoc &Written : Member->template_arguments()) {
        if (Written.getArgument().getKind() == TemplateArgument::Type &&
            Chosen.empty())
          Chosen.push_back(name(Written.getArgument().getAsType()));
        else
          Refuse(Written.getLocation(),
                 "the function object is given more template arguments than "
                 "one type",
                 "pass the others as arguments");
      }
    for (const Expr *Argument : invocationOf(Last).Arguments)
      if (const Expr *Written = asWritten(Argument);
          !Argument->isDefaultArgument())
        Arguments.push_back(F->text(
            {", ", ""},
            name(Written->isLValue()
                     ? Context.getLValueReferenceType(Written->getType())
                     : Context.getRValueReferenceType(Written->getType()))));
    return F->primitive(
        Primitive::Route,
        {F->join(Chosen, ", "), F->join(Arguments), written(For.Handover)});
  }

  /// The object that the dispatcher would call, which outlasts it.
  const ir::Expr *keepFunctor(QualType Type) {
    const Expr *Passed = Site.Edges.front()->FunctionObject;
    bool IsOwn = Passed->isPRValue() || temporaryOf(Passed);
    if (IsOwn && classOf(Type)->isEmpty() && isPlainValue(Type) &&
        !Passed->HasSideEffects(Context)) {
      Full.forgetTemporaries(tokensOf(Given));
      B.evaluate(F->text({"(void)", ""}, Texts.plain(Given)));
      return F->primitive(Primitive::Unused,
                          Types.print(Context.getLValueReferenceType(Type)));
    }
    if (!Passed->isPRValue())
      return Full.keep(Given, Call);
    if (!isPlainValue(Type))
      Refuse(
          Given->getExprLoc(),
          "this function object is passed by value, and not trivially copyable",
          "give the dispatcher a lambda that returns a call of it");
    ObjectFacts Copy = Vars.describeType(Type);
    Copy.Escapes = true;
    return Full.store(
        Vars.addIntermediate("functor", Type, Types.print(Type), Copy),
        Full.lowerValue(Given), Given);
  }

  QualType functorType() const {
    return asWritten(invocationOf(Notes.front().edge().Last).Object)
        ->getType()
        .getCanonicalType();
  }

  const ir::Expr *pointToFunctor() {
    QualType Class = functorType();
    return Full.store(
        Vars.addIntermediate("functor", Context.getPointerType(Class)),
        F->primitive(Primitive::AddressOf,
                     keepFunctor(Class.getUnqualifiedType())));
  }

  const ir::Expr *lowerFunctor() {
    QualType Class = functorType();
    SmallVector<const ir::Expr *> Routes;
    for (const Note &For : Notes) {
      if (!Context.hasSameType(
              Class,
              asWritten(invocationOf(For.edge().Last).Object)->getType()))
        Refuse(
            Site.Loc,
            "the dispatcher calls its function object as const only at times",
            "give it a lambda that returns a call of the object");
      Routes.push_back(routeTo(For));
    }

    const ir::Expr *Relay = F->primitive(
        Primitive::Relay, {Types.print(Class), Functor, F->join(Routes, ", ")});
    return asWritten(Given)->isLValue() ? F->primitive(Primitive::Lvalue, Relay)
                                        : Relay;
  }

  /// Whether the two calls are noted alike, and go to one function.
  bool isSame(const Note &One, const Note &Other) {
    const CallEdge &A = One.edge(), &Z = Other.edge();
    if (A.Callee != Z.Callee || A.LastLambda || Z.LastLambda)
      return false;
    auto AreSame = [&](QualType X, QualType Y) {
      return X == Y ||
             (!X.isNull() && !Y.isNull() && Context.hasSameType(X, Y));
    };
    if (!llvm::equal(One.Carried, Other.Carried, AreSame))
      Refuse(Z.Last->getExprLoc(),
             "the dispatcher passes a temporary here, and an object elsewhere",
             "take the parameter by value");
    return One.Case->IsLambda ||
           llvm::equal(
               invocationOf(A.Last).Arguments, invocationOf(Z.Last).Arguments,
               [&](const Expr *X, const Expr *Y) {
                 return AreSame(asWritten(X)->getType(),
                                asWritten(Y)->getType()) &&
                        asWritten(X)->isLValue() == asWritten(Y)->isLValue();
               });
  }

  void findNotes() {
    std::function<void(const Stmt *)> Find = [&](const Stmt *S) {
      if (const auto *Lambda = dyn_cast_or_null<LambdaExpr>(S))
        Lambdas.push_back(Lambda);
      else if (S)
        llvm::for_each(S->children(), Find);
    };
    Find(Made);
    for (const CallSite &Case : Site.Cases) {
      const CallEdge &Edge = *Case.Edges.front();
      const FunctionDecl *Operator =
          Edge.LastLambda ? Edge.LastLambda : Edge.Callee;
      if (isFunctor(Case) != isFunctor(Site.Cases.front()) ||
          (!isFunctor(Case) &&
           !lambdaAround(Source.indexOf(Operator->getBody()->getBeginLoc()))))
        return Refuse(Given->getExprLoc(),
                      "what this dispatcher calls is not all written here",
                      "give it one lambda that returns a call");
      Note Planned = plan(Case);
      if (llvm::none_of(
              Notes, [&](const Note &Known) { return isSame(Known, Planned); }))
        Notes.push_back(std::move(Planned));
    }
  }

  const ir::Expr *lowerDispatch() {
    bool HasFunctor = isFunctor(Site.Cases.front());
    SmallVector<const Expr *> Operands =
        operandsInOrder(Call).value_or(SmallVector<const Expr *>());
    if (!HasFunctor)
      Full.forgetTemporaries(tokensOf(Given));
    size_t Kept = 0;
    bool Waits = Closure;
    for (auto [Index, Operand] : llvm::enumerate(Operands)) {
      bool IsGiven = tokensOf(Operand) == tokensOf(Given);
      if (IsGiven || Full.needsSplit(Operand))
        Kept = Index;
      Waits |= !IsGiven && Full.needsSplit(Operand);
    }
    if (Waits && !HasFunctor)
      checkCanWait();

    std::vector<Hole> Holes;
    for (auto [Index, Operand] : llvm::enumerate(Operands)) {
      Hole &Next = Holes.emplace_back(Hole{tokensOf(Operand)});
      if (Next.Tokens != tokensOf(Given))
        Next.Filling =
            Full.asOperandOf(Call, Index < Kept ? Full.keep(Operand, Call)
                                                : Full.lowerValue(Operand));
      else if (HasFunctor)
        Functor = pointToFunctor();
    }
    for (Note &For : Notes)
      declareHandover(For);
    std::ranges::find(Holes, nullptr, &Hole::Filling)->Filling =
        HasFunctor ? lowerFunctor() : lowerLambdas();
    std::ranges::sort(Holes, {}, &Hole::Tokens);
    return F->withEffects(Texts.text(tokensOf(Call), Holes));
  }

  void makeCall(const Note &For, Destination To) {
    const CallSite &Case = *For.Case;
    CallLowerer Calling = {*this, Full, Call, Case};
    unsigned Taken = 0;
    auto Take = [&] {
      return F->withEffects(
          F->primitive(Primitive::Take,
                       {F->use(For.Handover), F->text(llvm::utostr(Taken++))}));
    };
    const ir::Expr *Object = For.CarriesObject ? Take() : Functor;
    SmallVector<const ir::Expr *> Values;
    for (auto [Index, Type] : llvm::enumerate(For.Carried)) {
      const Expr *Argument = invocationOf(For.edge().Last).Arguments[Index];
      if (Argument->isDefaultArgument() && !Case.IsLambda) {
        Values.push_back(Calling.lowerDefault(Index));
        continue;
      }
      const ir::Expr *Value =
          Type.isNull() && For.edge().LastLambda
              ? Texts.plain(Names.Expressions.at(tokensOf(Argument)))
              : Take();
      bool IsReference =
          For.edge().Callee->getParamDecl(Index)->getType()->isReferenceType();
      if (Type.isNull() ? !Case.IsLambda && isBuiltByCaller(Case, Index)
                        : IsReference && !Type->isReferenceType()) {
        QualType Own = Argument->getType().getUnqualifiedType();
        ObjectFacts Lasting = Vars.describeType(Own);
        Lasting.Escapes = true;
        Value =
            F->use(Full.store(Vars.addIntermediate("argument", Own,
                                                   Types.print(Own), Lasting),
                              Value)
                       ->Var,
                   /*AsRvalue=*/Argument->isXValue());
      }
      Values.push_back(Value);
    }
    if (Case.IsLambda)
      return Full.runLambda(Case, tokensOf(Call), Values, To);
    const ir::Expr *Value = Calling.suspend({.Targets = {Case.Targets.front()}},
                                            nullptr, Object, Values);
    B.continueIn(B.newBlock("AfterCall"));
    if (To.Var && ir::asVariable(Value) != To.Var)
      Vars.deliver(To.Var, Value);
  }

  void lower(Destination To) {
    llvm::SaveAndRestore At(B.Here, Call->getExprLoc());
    checkRelay(Site);
    findNotes();
    if (Refuse.reason())
      return;
    const ir::Expr *Chosen = lowerDispatch();
    if (To.Var) {
      ir::Variable *Returned = Vars.addIntermediate("dispatched", Result);
      Returned->MayBeReference = Result->isRValueReferenceType();
      B.define(Returned, Chosen);
      Chosen = F->use(Returned, /*AsRvalue=*/!Result->isScalarType());
    } else {
      B.evaluate(Chosen);
    }

    ir::Block *Join = B.newBlock("AfterDispatch");
    for (const Note &For : Notes) {
      ir::Block *Noted = B.newBlock("Relayed"),
                *Other = B.newBlock("Dispatched");
      B.branch(F->primitive(Primitive::IsHandedOver, F->use(For.Handover)),
               Noted, Other);
      B.Current = Noted;
      makeCall(For, To);
      B.jump(Join);
      B.Current = Other;
    }
    if (To.Var)
      Vars.deliver(To.Var, Chosen);
    B.continueIn(Join);
  }
};

} // namespace

void ExprLowerer::lowerRelayedCall(const Expr *E, const CallSite &Site,
                                   Destination To) {
  RelayLowerer{*this, *this, cast<CallExpr>(asWritten(E)->IgnoreParens()), Site}
      .lower(To);
}

} // namespace unrecurse
