// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// A constructor in a cycle. `new` becomes an allocation, a call of the
/// constructor's shell, and a recursive call that runs all that is left.

#include "CallLowerer.h"
#include "unrecurse/Analysis/Body/BlankObjects.h"
#include "unrecurse/Analysis/Body/SpecialMembers.h"
#include "unrecurse/Source/Files.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace unrecurse {

static constexpr StringRef AssignInBody = "assign to the members in the body";

namespace {

class ShellFinder {
public:
  ShellFinder(const LoweringInput &Input, Refusal &Refuse)
      : Input(Input), Refuse(Refuse), Log(Input.Log),
        Pattern(cast<CXXConstructorDecl>(Input.member().Definition)),
        Context(Pattern->getASTContext()), SM(Context.getSourceManager()) {
    for (const CXXCtorInitializer *Init : Pattern->inits())
      if (Init->isWritten())
        Written.push_back(Init);
    std::ranges::sort(Written, {}, &CXXCtorInitializer::getSourceOrder);
  }

  Shell find() {
    for (const CycleMember &Member : Input.Layout.cycle().Members) {
      if (Member.Definition == Pattern)
        break;
      ++Found.Number;
    }
    if (Pattern->isConstexpr() || Pattern->getDescribedTemplate() ||
        Pattern->isDefaulted() || !Pattern->getLocation().isFileID() ||
        !Pattern->getFirstDecl()->getEndLoc().isFileID() ||
        !Pattern->getBody()->getBeginLoc().isFileID())
      Refuse(Pattern->getLocation(),
             "this constructor is constexpr, a template, defaulted, or made by "
             "a macro",
             "move the recursion into a function that it calls");
    if (Pattern->getTemplateSpecializationKind() == TSK_ExplicitSpecialization)
      Refuse(Pattern->getLocation(),
             "this constructor is an explicit specialisation",
             "move the recursion into a function that it calls");
    if (Refuse.reason())
      return Found;
    for (const FunctionDecl *Instance : Input.member().Instances)
      findLate(*cast<CXXConstructorDecl>(Instance));
    if (!Written.empty())
      readList();
    if (!Found.Parameters.empty() && mayTakeAnything())
      Refuse(Pattern->getLocation(),
             "its class has a constructor template that may take the place of "
             "the one that the loop adds",
             "move the recursion into a function that it calls");
    return Found;
  }

private:
  bool recurses(const CXXCtorInitializer *Init) const {
    return llvm::any_of(Input.Layout.edgesFrom(Input.Index), [&](auto *Edge) {
      return Init->isWritten() &&
             encloses(Init->getSourceRange(), Edge->Loc, SM);
    });
  }

  bool mayTakeAnything() const {
    return llvm::any_of(
        Input.member().Instances, [&](const FunctionDecl *Instance) {
          return llvm::any_of(
              Instance->getParent()->lookup(Instance->getDeclName()),
              [](const NamedDecl *Other) {
                const auto *Template =
                    dyn_cast<FunctionTemplateDecl>(Other->getUnderlyingDecl());
                return Template &&
                       Template->getTemplatedDecl()->getNumParams() != 0 &&
                       Template->getTemplatedDecl()
                           ->getParamDecl(0)
                           ->getType()
                           .getNonPackExpansionType()
                           .getNonReferenceType()
                           ->isTemplateTypeParmType();
              });
        });
  }

  bool isBlankByDefault(QualType Type) const {
    const CXXRecordDecl *Class = classOf(Type);
    return !Class ||
           makesBlank(Class, Making::Default, Input.member().Instances.front(),
                      Input.Build, Input.Configs);
  }

  /// Whether \p Init does the same at any time.
  bool isTimeless(const CXXCtorInitializer *Init) const {
    const Expr *Value = Init->getInit();
    if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(Value))
      Value = Default->getExpr();
    QualType Type = Init->getAnyMember()->getType();
    if (Type->isReferenceType()) {
      const VarDecl *Bound = variableNamedBy(Value->IgnoreParenImpCasts());
      return isa_and_nonnull<ParmVarDecl>(Bound) &&
             Bound->getType()->isReferenceType();
    }
    if (const auto *Construct = dyn_cast<CXXConstructExpr>(Value))
      return Construct->getConstructor()->isDefaultConstructor() &&
             llvm::all_of(Construct->arguments(),
                          std::mem_fn(&Expr::isDefaultArgument)) &&
             isBlankByDefault(Type);
    return Value->isEvaluatable(Context) &&
           !Input.Configs.hiddenIn(Value->getSourceRange()).Exists;
  }

  void checkLate(const CXXCtorInitializer *Init) {
    const FieldDecl *Field = Init->getMember();
    std::string Name = "'" + Init->getAnyMember()->getNameAsString() + "'";
    if (!Init->isWritten())
      return Refuse(Init->getAnyMember()->getLocation(),
                    Name + " is initialised after a recursive call, by code "
                           "that the constructor does not have",
                    "declare it before the members that recurse");
    if (!Field || Field->isBitField() || Field->getType()->isReferenceType() ||
        !isBlankByDefault(Field->getType()) || needsBraces(Field->getType()))
      return Refuse(Init->getSourceLocation(),
                    Name + " must wait for a recursive call, and cannot be "
                           "left empty until then",
                    "declare it before the members that recurse, or give its "
                    "class a default constructor that does nothing");
    if (Field->hasAttr<PackedAttr>() ||
        Field->getParent()->hasAttr<PackedAttr>() ||
        Field->getParent()->hasAttr<MaxFieldAlignmentAttr>())
      Refuse(Init->getSourceLocation(),
             Name + " must wait for a recursive call, and is packed",
             AssignInBody);
    // All the elements are evaluated before the first is stored.
    if (const auto *List =
            dyn_cast<InitListExpr>(Init->getInit()->IgnoreImplicit());
        List && List->getNumInits() > 1 && recurses(Init) &&
        anyNode(List, llvm::IsaPred<CXXThisExpr>))
      Refuse(Init->getSourceLocation(),
             "this list recurses, and may look at its own elements",
             AssignInBody);
  }

  void findLate(const CXXConstructorDecl &Instance) {
    std::vector<const CXXCtorInitializer *> Late;
    for (const CXXCtorInitializer *Init : Instance.inits()) {
      if (!recurses(Init) && (Late.empty() || isTimeless(Init)))
        continue;
      if (!Init->isAnyMemberInitializer())
        return Refuse(Init->getSourceLocation(),
                      "it recurses before its bases are built",
                      "move the recursion into the body");
      checkLate(Init);
      if (Init->isWritten())
        Late.push_back(*llvm::find_if(Written, [&](auto *Own) {
          return Own->getSourceLocation() == Init->getSourceLocation();
        }));
      if (Refuse.reason())
        return;
    }
    if (!Late.empty() && Input.Layout.cycle().IsByInstance &&
        Pattern->isDependentContext())
      Refuse(Late.front()->getSourceLocation(),
             "this initialiser may recurse in only some instantiations",
             AssignInBody);
    if (&Instance != Input.member().Instances.front() && Late != Found.Late)
      Refuse(Pattern->getLocation(),
             "its instantiations initialise their members in different ways",
             AssignInBody);
    Found.Late = std::move(Late);
  }

  void noteParameters(const CXXCtorInitializer *Init) {
    std::optional<unsigned> First = Log.find(Init->getSourceLocation()),
                            Last = Log.find(Init->getRParenLoc());
    const llvm::StringSet<> &Hidden =
        Input.Configs.hiddenIn(Init->getSourceRange()).Words;
    for (auto [Index, Parameter] : llvm::enumerate(Pattern->parameters())) {
      bool IsNamed = Hidden.contains(Parameter->getName());
      for (unsigned At = First.value_or(0) + 1; At < Last; ++At) {
        const Token &Word = Log.tokens()[At];
        if (Word.is(tok::kw_decltype))
          Refuse(Word.getLocation(), "an initialiser has 'decltype'",
                 "write the type out");
        IsNamed |= Word.is(tok::identifier) &&
                   Word.getIdentifierInfo() == Parameter->getIdentifier() &&
                   !Log.tokens()[At - 1].isOneOf(tok::period, tok::arrow);
      }
      if (IsNamed && Parameter->isParameterPack())
        Refuse(Init->getSourceLocation(), "this initialiser uses a pack",
               AssignInBody);
      if (IsNamed && !llvm::is_contained(Found.Parameters, Index))
        Found.Parameters.push_back(Index);
    }
  }

  void readList() {
    SourceLocation Colon =
        Log.tokens()[Log.find(Written.front()->getSourceRange().getBegin())
                         .value_or(1) -
                     1]
            .getLocation();
    SourceRange List = {Colon, Pattern->getBody()->getBeginLoc()};
    auto IsInList = [&](SourceLocation Use) { return encloses(List, Use, SM); };
    if (Colon.isMacroID() || *SM.getCharacterData(Colon) != ':')
      return Refuse(Pattern->getLocation(), "a macro starts its initialisers",
                    "write the colon out");
    StringRef Text = Input.Build.OriginalText(SM.getFileID(Colon));
    Found.Begin = SM.getFileOffset(Colon) + 1;
    Found.End = SM.getFileOffset(List.getEnd());
    if (Text.slice(Found.Begin, Found.End).contains('#') ||
        Text.slice(Found.Begin, Found.End).contains("__PRETTY_FUNCTION__") ||
        llvm::any_of(Log.usesOf("__LINE__"), IsInList) ||
        llvm::any_of(Log.usesOf("__COUNTER__"), IsInList))
      Refuse(Colon,
             "its initialisers have a directive, or depend on their place",
             AssignInBody);

    unsigned Copied = Found.Begin;
    for (const CXXCtorInitializer *Init : Written) {
      if (!llvm::is_contained(Found.Late, Init)) {
        noteParameters(Init);
        continue;
      }
      if (Init->getLParenLoc().isMacroID() || Init->getRParenLoc().isMacroID())
        return Refuse(Init->getSourceLocation(),
                      "a macro writes this initialiser", AssignInBody);
      Found.Initializers +=
          Text.slice(Copied, SM.getFileOffset(Init->getLParenLoc())).str() +
          "()";
      Copied = SM.getFileOffset(Init->getRParenLoc()) + 1;
    }
    Found.Initializers += Text.slice(Copied, Found.End);
  }

  const LoweringInput &Input;
  Refusal &Refuse;
  const PreprocessorLog &Log;
  const CXXConstructorDecl *Pattern;
  const ASTContext &Context;
  const SourceManager &SM;
  /// In the order of the text.
  SmallVector<const CXXCtorInitializer *> Written;
  Shell Found;
};

} // namespace

Shell findShell(const LoweringInput &Input, Refusal &Refuse) {
  return ShellFinder(Input, Refuse).find();
}

void Lowerer::lowerInitializers(const Shell &Opening) {
  // The shell gets the caller's variable, and the body a copy of that.
  auto CheckEscape = [&](const Stmt *S) {
    const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(variableNamedBy(S));
    if (Parameter && isOwnParameter(Parameter) &&
        !Parameter->getType()->isReferenceType() &&
        !Layout.isBuiltByCaller(Input.Index,
                                Parameter->getFunctionScopeIndex()) &&
        Facts.use(S->getBeginLoc()).Escapes)
      Refuse(S->getBeginLoc(),
             "this initialiser may keep the address of '" +
                 Parameter->getName() + "'",
             "pass it by reference");
    return false;
  };
  for (const CXXCtorInitializer *Init :
       cast<CXXConstructorDecl>(Pattern)->inits())
    if (!llvm::is_contained(Opening.Late, Init))
      anyNode(Init->getInit(), CheckEscape);
  if (Opening.Late.empty())
    return;
  checkMembersAreFixed();
  // Another file's class might notice that it is built early.
  const FieldDecl *First = Opening.Late.front()->getMember();
  for (const FieldDecl *Field : First->getParent()->fields())
    if (QualType Type = Context.getBaseElementType(Field->getType());
        Layout.isSharedWithOtherFiles() && Type->isDependentType() &&
        !Type->isPointerOrReferenceType() &&
        Field->getFieldIndex() >= First->getFieldIndex())
      assume(Primitive::IsScalar, printType(Type, Context));

  for (const CXXCtorInitializer *Init : Opening.Late) {
    llvm::SaveAndRestore At(B.Here, Init->getSourceLocation());
    const FieldDecl *Field = Init->getMember();
    const ir::Expr *Member =
        F->text({"", "->" + Field->getNameAsString()}, F->use(Sig.Self));
    const ir::Expr *Type = F->text({"decltype(", ")"}, Member);

    const Expr *E = Init->getInit();
    TokenRange Brackets =
        Source.rangeOf({Init->getLParenLoc(), Init->getRParenLoc()});
    std::optional<ExprLowerer> Full;
    SmallVector<Hole, 1> Holes;
    if (Facts.hasCall(Brackets))
      Holes.push_back({tokensOf(E), Full.emplace(*this, E).lowerValue(E)});
    const ir::Expr *Value = Texts.text(Brackets, Holes);
    const ir::Expr *Place =
        F->primitive(Primitive::PlaceAt,
                     F->primitive(Primitive::Unconst,
                                  F->primitive(Primitive::AddressOf, Member)));
    B.evaluate(F->withEffects(
        Field->getType()->isArrayType()
            ? F->primitive(Primitive::BuildBraced, {Place, Type, Value})
            : F->text({"::new (", ") ", "", ""}, {Place, Type, Value})));
  }
}

static void checkNew(const CXXNewExpr &Written, const CallSite &Site,
                     const Subject &S) {
  QualType Type = Written.getAllocatedType();
  const CXXRecordDecl *Class = cast<CXXMethodDecl>(Site.Callee)->getParent();
  if (Type.hasQualifiers() || Type->getContainedDeducedType() ||
      cast<CXXNewExpr>(Site.Edges.front()->Site)->passAlignment())
    S.Refuse(Written.getBeginLoc(),
             "this 'new' makes an object that is const, over-aligned, or of a "
             "deduced type",
             "allocate first, and give that memory to 'new'");
  if (S.Layout.isSharedWithOtherFiles() && Type->isDependentType() &&
      (Class->hasAnyDependentBases() ||
       !declaresSameEntity(Type->getAsCXXRecordDecl(), Class)))
    S.Refuse(Written.getBeginLoc(),
             "in another file, this may make another class",
             "name the class itself, and give it no dependent base");
}

const ir::Expr *CallLowerer::lowerNew() {
  const auto *New = cast<CXXNewExpr>(E);
  const FunctionDecl *Allocator =
      cast<CXXNewExpr>(Site.Edges.front()->Site)->getOperatorNew();
  checkNew(*New, Site, *this);
  Shell Opening = findShell(
      {Layout, Site.Targets.front(), Input.Log, Input.Build, Input.Configs},
      Refuse);
  SmallVector<const Expr *> Written = findArguments();
  if (Refuse.reason())
    return NoValue;
  assertSameCallee(Site, Written);

  const ir::Expr *Class = Types.print(New->getAllocatedType());
  SmallVector<const ir::Expr *> Request = {F->text({"sizeof(", ")"}, Class)};
  for (const Expr *Argument : New->placement_arguments())
    if (!Argument->isDefaultArgument())
      Request.push_back(Full.keep(Argument, E));
  const ir::Expr *Object = Full.store(
      Vars.addIntermediate("object", Context.VoidPtrTy,
                           F->text({"", " *"}, Class),
                           Vars.describeType(Context.VoidPtrTy)),
      F->withEffects(
          F->text({"static_cast<", " *>(", "::operator new(", "))"},
                  {Class, isa<CXXMethodDecl>(Allocator) ? Class : F->text(""),
                   F->join(Request, ", ")})));
  // On the device, `new` gives null when the heap is full.
  ir::Block *Allocated = B.newBlock("Allocated"),
            *After = B.newBlock("AfterCall");
  B.branch(Object, Allocated, After);
  B.Current = Allocated;

  SmallVector<const ir::Expr *> Values;
  for (auto [Index, Argument] : llvm::enumerate(Written)) {
    const ParmVarDecl *Parameter = Site.Callee->getParamDecl(Index);
    const ir::Expr *Value =
        Argument ? lowerArgument(Argument, Index, /*IsKept=*/true)
                 : lowerDefault(Index);
    // The shell may change it, and must come after it.
    if (!Parameter->getType()->isReferenceType() &&
        !isBuiltByCaller(Site, Index) &&
        (!Argument || llvm::is_contained(Opening.Parameters, Index)))
      Value = Full.store(
          Vars.addIntermediate(
              Parameter->getName().str() + "_value", Parameter->getType(),
              Layout.callsBySignature() ? Types.print(Parameter->getType())
                                        : F->typeOf(Sig.Parameters[Index]),
              Parameter->getType()->isDependentType() && Site.Callee == Pattern
                  ? Facts.variable(Parameter)
                  : Vars.describeType(Parameter->getType())),
          Value, Argument);
    // A member of a temporary that is kept reads as an rvalue.
    if (Parameter->getType()->isLValueReferenceType() && !Value->Var &&
        Argument && asWritten(Argument)->isXValue())
      Value = F->primitive(Primitive::Lvalue, Value);
    Values.push_back(Value);
  }

  SmallVector<const ir::Expr *> Given = {
      F->primitive(Primitive::ShellTag, F->text(llvm::utostr(Opening.Number)))};
  for (unsigned Index : Opening.Parameters) {
    ir::Expr Passed = *Values[Index];
    Passed.AsRvalue = false;
    if (Passed.Var && !Passed.Var->isIndirect() && Passed.Var->Name.empty())
      Passed.Accesses.front().MayWrite = true;
    const ir::Expr *Value = F->add(std::move(Passed));
    Given.push_back(Value->Var ? Value
                               : F->primitive(Primitive::Lvalue, Value));
  }
  B.evaluate(F->withEffects(F->text({"::new (", ") ", "(", ")"},
                                    {F->primitive(Primitive::PlaceAt, Object),
                                     Class, F->join(Given, ", ")})));
  keepReferenced();
  suspend({.Targets = {Site.Targets.front()}}, nullptr, Object, Values);
  B.continueIn(After);
  return Object;
}

} // namespace unrecurse
