// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lowers a local lambda through which its function recurses. Its body takes
/// the place of each call, and no closure is made.

#include "ExprLowerer.h"

using namespace clang;

namespace unrecurse {

static constexpr StringRef MakeItAFunction = "make the lambda a named function";

/// A template's pattern does not list its implicit captures.
bool capturesByCopy(const LambdaExpr *Lambda, const ValueDecl *Var) {
  for (const LambdaCapture &Capture : Lambda->explicit_captures())
    if (Capture.capturesVariable() && Capture.getCapturedVar() == Var)
      return Capture.getCaptureKind() == LCK_ByCopy;
  return Lambda->getCaptureDefault() == LCD_ByCopy;
}

static bool hasOwnIdentity(const Stmt *S) {
  const auto *Declaration = dyn_cast<DeclStmt>(S);
  return isa<LabelStmt>(S) ||
         (Declaration && llvm::any_of(Declaration->decls(), [](const Decl *D) {
            return isa<TagDecl>(D) ||
                   (isa<VarDecl>(D) && !cast<VarDecl>(D)->hasLocalStorage());
          }));
}

namespace {

struct LambdaInliner : Lowerer {
  ir::Variable *captureCopy(const LambdaExpr *Lambda,
                            const ValueDecl *Captured) {
    ir::Variable *Original = B.Variables.lookup(Captured);
    const auto *Var = dyn_cast<VarDecl>(Captured);
    QualType Type = Var ? Facts.instanceOf(Var)->getType().getNonReferenceType()
                        : QualType();
    if (!Var || Type->isArrayType() || Original->MadeBy ||
        !Type.isTriviallyCopyableType(Context) ||
        Facts.variable(Var).IsNonTrivial ||
        (Var->getType()->isDependentType() &&
         Var->getType()->isReferenceType())) {
      Refuse(Lambda->getBeginLoc(),
             "this lambda recurses, and has a copy of '" + Captured->getName() +
                 "', which is not a plain value",
             "capture it by reference");
      return Original;
    }

    // Nothing has followed the addresses taken through a reference.
    ObjectFacts Object = Facts.variable(Var);
    if (Object.RefersElsewhere) {
      Object = Vars.describeType(Type);
      Object.Escapes = true;
    }
    const ir::Expr *Spelling =
        F->text({"", Lambda->isMutable() ? "" : " const"},
                F->primitive(Primitive::Referent, F->typeOf(Original)));
    ir::Variable *Copy = Vars.addIntermediate(
        "", Var->getType().getNonReferenceType().withConst(), Spelling, Object);
    Copy->Kind = Role::Local;
    Copy->Name = Original->Name;
    Copy->NeedsHoisting = true;
    Copy->Escapes |= Original->Escapes;
    Vars.noteObstacles(*Copy, Var, {});
    B.define(Copy, F->use(Original));
    B.enterScope(Copy);
    return Copy;
  }

  /// For `[name = value]` and `[&name = object]`.
  ir::Variable *captureNew(const LambdaExpr *Lambda, const VarDecl *Var) {
    const Expr *Init = Var->getInit();
    ObjectFacts Object = Facts.variable(Var);
    QualType Type = Facts.instanceOf(Var)->getType();
    if (Var->getInitStyle() != VarDecl::CInit || Object.IsNonTrivial ||
        Object.OwnsTemporary || Object.ExtendsOtherTemporary ||
        Facts.hasCall(tokensOf(Init)) ||
        !Facts
             .findOperands(tokensOf(Init),
                           std::mem_fn(&OperandFacts::isLongLived))
             .empty() ||
        (Var->getType()->isDependentType() &&
         Layout.isSharedWithOtherFiles())) {
      Refuse(Var->getLocation(),
             "this lambda recurses, and captures more than a plain value",
             "declare a variable before the lambda, and capture that");
      return nullptr;
    }
    ir::Variable *Made =
        Type->isReferenceType()
            ? Vars.addReference("", Init)
            : Vars.addIntermediate(
                  "", Var->getType().withConst(),
                  F->text({"", Lambda->isMutable() ? "" : " const"},
                          Types.autoTypeOf(Types.unevaluated(Init))),
                  Object);
    Made->Kind = Role::Local;
    Made->Name = Var->getName();
    Made->NeedsHoisting = true;
    Vars.noteObstacles(*Made, Var, {});
    B.define(Made, Texts.plain(Init));
    return Made;
  }

  /// Does what making the closure would.
  void captureVariables(const LambdaExpr *Lambda) {
    bool HasCopies = Lambda->getCaptureDefault() == LCD_ByCopy;
    for (const LambdaCapture &Capture : Lambda->explicit_captures()) {
      HasCopies |= Capture.getCaptureKind() == LCK_ByCopy;
      if (Capture.isPackExpansion() ||
          Capture.getCaptureKind() == LCK_StarThis ||
          (Capture.capturesVariable() &&
           Capture.getCapturedVar()->isParameterPack()))
        Refuse(Capture.getLocation(),
               "this lambda recurses, and captures a pack or a copy of '*this'",
               "declare a variable before the lambda, and capture that");
    }
    TokenRange Body = tokensOf(Lambda->getBody());
    CharRange Chars = {Source.invocationOf(Body.First).Begin,
                       Source.invocationOf(Body.Last).End};
    if (HasCopies &&
        llvm::any_of(Source.layout().unparsedWordsIn(Chars), [&](auto &Word) {
          return B.lookUp(Word.Text) != nullptr;
        }))
      Refuse(Lambda->getBeginLoc(),
             "this lambda recurses, and another configuration may change what "
             "it copies",
             "capture by reference");

    Closure Made = {Chars, B.Variables};
    for (unsigned Token = Body.First; Token != Body.Last; ++Token) {
      const ValueDecl *Var = Names.ByToken.lookup(Token).Decl;
      if (!Var || !capturesByCopy(Lambda, Var) ||
          Lambda->getCallOperator()->Encloses(Var->getDeclContext()))
        continue;
      if (isa<VarDecl>(Var) && asInnerLambda(cast<VarDecl>(Var)->getInit()))
        Refuse(Lambda->getBeginLoc(),
               "this lambda copies another one that recurses",
               "capture it by reference");
      else if (B.Variables.contains(Var) &&
               Made.Variables[Var] == B.Variables[Var])
        Made.Variables[Var] = captureCopy(Lambda, Var);
    }
    for (const LambdaCapture &Capture : Lambda->explicit_captures())
      if (Lambda->isInitCapture(&Capture))
        if (ir::Variable *Var =
                captureNew(Lambda, cast<VarDecl>(Capture.getCapturedVar())))
          B.enterScope(Made.Variables[Capture.getCapturedVar()] = Var);
    Made.InScope = B.Innermost;
    Made.WasInlined = Closures.lookup(Lambda->getCallOperator()).WasInlined;
    Closures[Lambda->getCallOperator()] = std::move(Made);
    // Its comments and the like go with each copy of the body.
    for (BodyLayout::Span &S : Source.layout().spansIn(Chars))
      S.IsTaken = true;
  }

  void checkInnerLambda(const LambdaExpr *Lambda) {
    const CXXMethodDecl *Operator = Lambda->getCallOperator();
    if (Operator->isVariadic() ||
        llvm::any_of(Operator->parameters(), [](const ParmVarDecl *Parameter) {
          return Parameter->getName().empty() || Parameter->isParameterPack() ||
                 Parameter->hasDefaultArg() ||
                 Parameter->getOriginalType() != Parameter->getType();
        }))
      Refuse(Lambda->getBeginLoc(),
             "this lambda recurses, and has a parameter that is unnamed, an "
             "array, a pack or defaulted",
             MakeItAFunction);
    // An exception would pass where it used to end the program.
    if (Operator->getExceptionSpecType() != EST_None && runsOnHost(Pattern))
      Refuse(Lambda->getBeginLoc(), "this lambda recurses, and is noexcept",
             "remove the specifier");
    if (std::exchange(Closures[Operator].WasInlined, true) &&
        anyNode(Lambda->getBody(), hasOwnIdentity))
      Refuse(Lambda->getBeginLoc(),
             "this lambda recurses, is called in several places, and has a "
             "label, a class or a static variable",
             MakeItAFunction);
  }

  /// Declares a variable for each parameter, and gives it its argument.
  SmallVector<ir::Variable *> passArguments(ExprLowerer &Full,
                                            const CallSite &Site,
                                            TokenRange Call,
                                            ArrayRef<const ir::Expr *> Values,
                                            const VariableMap &Captured) {
    SmallVector<ir::Variable *> Made;
    for (auto [Index, Parameter] : llvm::enumerate(Site.Callee->parameters())) {
      ir::Variable *Var;
      {
        llvm::SaveAndRestore InLambda(B.Variables, Captured);
        llvm::SaveAndRestore NotYet(B.Innermost);
        Var = Vars.declareAlone(Parameter);
      }
      if (!Facts.variable(Parameter).IsEverUsed)
        Var->AssignablePrefix = nullptr;
      Made.push_back(Var);
      if (!Values.empty()) {
        Vars.deliver(Var, Values[Index]);
        Full.addTemporary(Var);
        continue;
      }
      std::optional<TokenRange> Tokens = Site.Arguments[Index];
      const Expr *Argument = Names.Expressions.at(*Tokens);
      // A declaration in place would hide what its own initialiser names.
      for (unsigned Token = Tokens->First; Token <= Call.Last; ++Token)
        Var->NeedsHoisting |= Source.unqualifiedName(Token) == Var->Name;

      if (Var->Ty.Kind != ir::TypeKind::Reference) {
        Full.lowerInto(Argument, {Var, Parameter->getType()});
      } else {
        const ir::Expr *Value = Full.lowerValue(Argument);
        if (Value->Is == ir::Expr::Kind::Variable && !Var->MayBeReference &&
            Value->AsRvalue)
          Value = F->use(Value->Var);
        Vars.deliver(Var, Vars.asInitializer(Value, Argument, Var));
      }
      Full.addTemporary(Var);
    }
    return Made;
  }
};

} // namespace

void Lowerer::declareClosure(const VarDecl *Var, const LambdaExpr *Lambda) {
  for (unsigned Token : Names.Unqualified.lookup(Var->getName())) {
    if (Names.ByToken.lookup(Token).Decl != Var)
      continue;
    bool IsCalled = Source[Token + 1].is(tok::l_paren) &&
                    Facts.calls().contains({Token, Source.closerOf(Token + 1)});
    bool IsCaptured = llvm::any_of(Facts.calls(), [&](const auto &Call) {
      const LambdaExpr *Other = Names.Lambdas.lookup(Call.second.Callee);
      return Other && Source.rangeOf(Other->getIntroducerRange())
                          .contains({Token, Token});
    });
    if (!IsCalled && !IsCaptured)
      Refuse(Source[Token].getLocation(),
             "the lambda '" + Var->getName() +
                 "' recurses, and is used here other than by calling it",
             MakeItAFunction);
  }
  LambdaInliner{*this}.captureVariables(Lambda);
}

void ExprLowerer::makeClosure(const LambdaExpr *Lambda) {
  const Scope *Outer = B.Innermost;
  LambdaInliner{*this}.captureVariables(Lambda);
  for (; B.Innermost != Outer; B.Innermost = B.Innermost->Outer)
    Temporaries.push_back(B.Innermost->Var);
}

void ExprLowerer::inlineLambda(const Expr *E, const CallSite &Site,
                               Destination To) {
  const auto *Call = cast<CallExpr>(asWritten(E)->IgnoreParens());
  const Expr *Object =
      isa<CXXOperatorCallExpr>(Call) ? Call->getArg(0) : Call->getCallee();
  if (asInnerLambda(Object))
    makeClosure(Names.Lambdas.lookup(Site.Callee));
  if (!Closures.contains(Site.Callee) ||
      !(asInnerLambda(Object) || isa<DeclRefExpr>(asWritten(Object))))
    return Refuse(
        E->getBeginLoc(),
        "this lambda recurses, and is neither called at once nor held in "
        "an 'auto' variable",
        MakeItAFunction);
  runLambda(Site, tokensOf(E), {}, To);
}

void ExprLowerer::runLambda(const CallSite &Site, TokenRange Call,
                            ArrayRef<const ir::Expr *> Values, Destination To) {
  const LambdaExpr *Lambda = Names.Lambdas.lookup(Site.Callee);
  LambdaInliner Inliner = {*this};
  Inliner.checkInnerLambda(Lambda);
  if (Refuse.reason())
    return;

  Closure Called = Closures[Site.Callee];
  SmallVector<ir::Variable *> Parameters =
      Inliner.passArguments(*this, Site, Call, Values, Called.Variables);
  llvm::SaveAndRestore Captured(B.Variables, Called.Variables);
  llvm::SaveAndRestore AtDefinition(B.Innermost, Called.InScope);
  for (auto [Parameter, Var] : llvm::zip(Site.Callee->parameters(), Parameters))
    B.enterScope(Var, Parameter);

  ir::Block *Join = B.newBlock("AfterLambda");
  Texts.replay(Called.Body, [&] {
    lowerBody(Lambda->getBody(),
              {To, {Join, B.Innermost}, Site.Result.IsNonTrivial});
  });
  B.continueIn(Join);
}

} // namespace unrecurse
