// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// A destructor in a cycle. After an inner call's body, the loop does what the
/// compiler would: it destroys the members and the bases, and frees the memory.

#include "Lowerer.h"
#include "clang/AST/CXXInheritance.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Basic/TargetInfo.h"

using namespace clang;

namespace unrecurse {

void Lowerer::checkMembersAreFixed() {
  // The launcher knows the flags, and a class is the same on host and device.
  if (Input.Build.MarksLines)
    return;
  const CXXRecordDecl *Class = cast<CXXMethodDecl>(Pattern)->getParent();
  SourceLocation From = Class->getBeginLoc();
  auto CheckUpTo = [&](SourceLocation End) {
    if (Input.Configs.hiddenIn({From, End}).Exists)
      Refuse(Class->getLocation(),
             "another configuration may give this class other members",
             "keep '#if' and macros that vary out of its declarations, or "
             "build with the launcher");
  };
  for (const Decl *Member : Class->decls())
    if (Member->getAsFunction() && !Member->isImplicit()) {
      CheckUpTo(
          Source[Source.indexOf(Member->getBeginLoc()) - 1].getLocation());
      From = Member->getEndLoc();
    }
  CheckUpTo(Class->getEndLoc());
}

static unsigned countVtables(const CXXRecordDecl *Class) {
  unsigned Count = 0;
  for (const CXXBaseSpecifier &Base : Class->bases())
    Count += countVtables(Base.getType()->getAsCXXRecordDecl());
  return std::max<unsigned>(Count, Class->isDynamicClass());
}

/// Whether a call on an object can tell if \p Class is its dynamic type.
static bool hasVirtualFunction(const CXXRecordDecl *Class) {
  return llvm::any_of(Class->methods(),
                      [](const CXXMethodDecl *Method) {
                        return Method->isVirtual() &&
                               !isa<CXXDestructorDecl>(Method);
                      }) ||
         llvm::any_of(Class->bases(), [](const CXXBaseSpecifier &Base) {
           return hasVirtualFunction(Base.getType()->getAsCXXRecordDecl());
         });
}

/// Whether Primitive::Deallocate finds the function that \p Edge does.
static bool deallocatesAsUsual(const CallEdge &Edge) {
  const auto *Delete = cast<CXXDeleteExpr>(Edge.Site);
  const auto *Destructor = cast<CXXDestructorDecl>(Edge.Callee);
  const CXXRecordDecl *Class = Destructor->getParent();
  const ASTContext &Context = Class->getASTContext();
  const FunctionDecl *Free = Edge.Kind == CallKind::Virtual
                                 ? Destructor->getOperatorDelete()
                                 : Delete->getOperatorDelete();
  DeclarationName Name = Context.DeclarationNames.getCXXOperatorName(OO_Delete);
  if (!Free || (Delete->isGlobalDelete() && Class->hasMemberName(Name)) ||
      Free->isDestroyingOperatorDelete() ||
      Context.getTypeAlign(Context.getCanonicalTagType(Class)) >
          Context.getTargetInfo().getNewAlign())
    return false;
  if (const auto *Own = dyn_cast<CXXMethodDecl>(Free)) {
    CXXBasePaths Paths;
    return Free->getAccess() == AS_public &&
           (!Class->isDerivedFrom(Own->getParent(), Paths) ||
            Paths.front().Access == AS_public) &&
           (Free->getNumParams() == 1 ||
            (Free->getNumParams() == 2 &&
             !Free->getParamDecl(1)->getType()->isEnumeralType()));
  }
  // Compilers differ in whether they pass the size.
  return llvm::none_of(
      Context.getTranslationUnitDecl()->lookup(Name), [&](NamedDecl *D) {
        const FunctionDecl *Other = D->getAsFunction();
        return Other && Other->getNumParams() == 2 && Other->hasBody() &&
               Other->getParamDecl(1)->getType()->isIntegerType() &&
               !isInSystemHeader(*Other->getDefinition());
      });
}

namespace {

struct DestructionLowerer : Lowerer {
  const CXXRecordDecl *Class = cast<CXXMethodDecl>(Pattern)->getParent();
  const ir::Expr *Self = F->use(Sig.Self);

  /// The call that destroys a subobject of \p Type, if that is recursive.
  const CallEdge *callFor(QualType Type) const {
    ArrayRef<const CallEdge *> Edges = Layout.edgesFrom(Input.Index);
    const auto *Found = llvm::find_if(Edges, [&](const CallEdge *Edge) {
      return Edge->Kind == CallKind::Subobject &&
             declaresSameEntity(cast<CXXMethodDecl>(Edge->Callee)->getParent(),
                                classOf(Type));
    });
    return Found == Edges.end() ? nullptr : *Found;
  }

  bool mayHaveDestructor(QualType Type) const {
    if (Type->isDependentType())
      return !Type->getBaseElementTypeUnsafe()->isPointerOrReferenceType();
    return Type.isDestructedType() || Input.Configs.mayGetDestructor(Type);
  }

  /// \p Ordinary is a statement that does the same outside the loop.
  void call(const CallEdge &Edge, const ir::Expr *Object,
            const ir::Expr *Ordinary) {
    unsigned Target = Layout.indexOf(Edge.Callee).value_or(0);
    F->Callees.try_emplace(Target, Layout.describe(Target, *F));
    ir::Terminator Call = {
        .Is = ir::Terminator::Kind::Call,
        .Arguments = {Object, F->text("true")},
        .Callee = {.Targets = {Target}, .Signature = Target}};
    if (Sig.Frees)
      Call.Arguments.push_back(F->text("false"));
    if (Layout.isSplit())
      Call.Callee.Fallback =
          B.collect([&] { B.evaluate(F->withEffects(Ordinary)); });
    else if (Edge.Callee->isTemplateInstantiation() ||
             !Edge.Callee->isExternallyVisible())
      B.verbatim(keptInUse(Ordinary));
    ir::Block *Resume = B.newBlock("Resume");
    Resume->Resumes.emplace();
    Call.Targets = {Resume};
    B.finish(std::move(Call));
    B.Current = Resume;
    B.continueIn(B.newBlock("AfterCall"));
  }

  void callForMember(const CallEdge &Edge, const ir::Expr *Member) {
    call(Edge,
         F->primitive(Primitive::Unconst,
                      F->primitive(Primitive::AddressOf, Member)),
         F->primitive(Primitive::Destroy, Member));
  }

  void callForElements(const CallEdge &Edge, const ir::Expr *Array) {
    ir::Variable *Left =
        Vars.addIntermediate("remaining", Context.UnsignedIntTy);
    B.define(Left, F->text({"unsigned(sizeof(", ") / sizeof(", "[0]))"},
                           {Array, Array}));
    ir::Block *Test = B.newBlock("Elements"), *Next = B.newBlock("Element"),
              *Done = B.newBlock("AfterElements");
    B.continueIn(Test);
    B.branch(F->use(Left), Next, Done);
    B.Current = Next;
    B.define(Left, F->text({"", " - 1"}, F->use(Left)));
    callForMember(Edge, F->text({"", "[", "]"}, {Array, F->use(Left)}));
    B.jump(Test);
    B.Current = Done;
  }

  void destroyMember(const FieldDecl *Field, QualType Seen) {
    if (!Field->getIdentifier() || Field->isBitField() ||
        Seen->isIncompleteArrayType() ||
        (Seen->isConstantArrayType() && Context.getTypeSize(Seen) == 0) ||
        !mayHaveDestructor(Field->getType()))
      return;
    const CXXRecordDecl *Held = classOf(Seen);
    const ArrayType *Array = Seen->getAsArrayTypeUnsafe();
    const CallEdge *Edge = callFor(Seen);
    if ((Held && Held->getDestructor() &&
         Held->getDestructor()->getAccess() != AS_public) ||
        (Edge && Array && Array->getElementType()->isArrayType()))
      Refuse(
          Field->getLocation(),
          "this member is an array of arrays, or its destructor is not public",
          "wrap it in a struct");
    const ir::Expr *Member =
        F->text({"", "->" + Field->getNameAsString()}, Self);
    if (!Edge)
      B.evaluate(F->withEffects(F->primitive(Field->getType()->isDependentType()
                                                 ? Primitive::DestroyDeclared
                                                 : Primitive::Destroy,
                                             Member)));
    else if (Array)
      callForElements(*Edge, Member);
    else
      callForMember(*Edge, Member);
  }

  /// A base's destructor starts by making the object one of its own class.
  void resetClass(const CallEdge &Edge, const ir::Expr *Object) {
    const auto *Destructor = cast<CXXMethodDecl>(Edge.Callee);
    const CXXRecordDecl *Base = Destructor->getParent();
    if (!hasVirtualFunction(Base) &&
        !(Base->isPolymorphic() && Layout.facts().OnHost))
      return;
    std::optional<ir::Override> Own = Layout.describePrototype(Destructor, *F);
    if (!Own || countVtables(Base) > 1 ||
        (Own->Definition && Layout.facts().OnHost))
      return Refuse(
          Edge.Loc,
          "the loop cannot give an object the dynamic type of this base",
          "move the recursion out of the base's destructor");
    const ir::Expr *Reset =
        F->primitive(Primitive::SetClass, {Own->Class, Object});
    B.verbatim(F->withEffects(
        Own->Definition
            ? F->text({"{\n", "\n", ";\n}"}, {Own->Definition, Reset})
            : F->text({"", ";"}, Reset)));
  }

  void destroyBase(QualType Written, QualType Seen) {
    if (!mayHaveDestructor(Written))
      return;
    // The destructor may be protected, so the call is made from here.
    std::string Name = freshName("Base");
    B.declareBeforeLoop(
        F->text({"using " + Name + " = ", ";"}, Types.print(Written)));
    // With an arrow, nvcc crashes if the base is dependent.
    const ir::Expr *Ordinary =
        F->text({"(*", ")." + Name + "::~" + Name + "()"}, Self);
    const CallEdge *Edge = callFor(Seen);
    if (!Edge)
      return B.evaluate(F->withEffects(Ordinary));
    const ir::Expr *Object =
        F->text({"static_cast<" + Name + " *>(", ")"}, Self);
    resetClass(*Edge, Object);
    call(*Edge, Object, Ordinary);
  }

  void destroySubobjects() {
    const CXXRecordDecl *Seen =
        cast<CXXMethodDecl>(Input.member().Instances.front())->getParent();
    if (Pattern->isConstexpr() || Seen->getNumVBases() != 0 ||
        llvm::any_of(Class->bases(),
                     std::mem_fn(&CXXBaseSpecifier::isPackExpansion)))
      return Refuse(Pattern->getLocation(),
                    "this destructor is constexpr, or its class has a virtual "
                    "base or a pack of bases",
                    "move the recursion into a function that it calls");
    if (Class->isUnion())
      return;
    SmallVector<const FieldDecl *> Fields(Class->fields()), Own(Seen->fields());
    for (unsigned Index : llvm::reverse(llvm::seq(Fields.size())))
      destroyMember(Fields[Index], Own[Index]->getType());
    for (unsigned Index : llvm::reverse(llvm::seq(Class->getNumBases())))
      destroyBase(Class->bases_begin()[Index].getType(),
                  Seen->bases_begin()[Index].getType());
  }

  void deallocate() {
    bool IsDeleted = false;
    for (const CallEdge &Edge : Layout.cycle().Edges) {
      if (!isa_and_nonnull<CXXDeleteExpr>(Edge.Site) ||
          Layout.indexOf(Edge.Callee) != Input.Index)
        continue;
      IsDeleted = true;
      if (!deallocatesAsUsual(Edge))
        Refuse(Edge.Loc,
               "this 'delete' frees its memory in a way that the loop does not",
               "call the destructor, and then 'operator delete'");
    }
    if (!IsDeleted)
      return B.evaluate(F->text({"(void)", ""}, F->use(Sig.Frees)));
    ir::Block *Free = B.newBlock("Free");
    B.branch(F->use(Sig.Frees), Free, F->Exit);
    B.Current = Free;
    B.evaluate(F->withEffects(F->primitive(Primitive::Deallocate, Self)));
  }
};

} // namespace

void Lowerer::lowerDestruction() {
  llvm::SaveAndRestore At(B.Here, Pattern->getEndLoc());
  checkMembersAreFixed();
  ir::Block *Whole = B.newBlock("Subobjects");
  B.branch(F->use(Sig.IsWhole), Whole, F->Exit);
  B.Current = Whole;
  DestructionLowerer Rest = {*this};
  Rest.destroySubobjects();
  if (Sig.Frees)
    Rest.deallocate();
  B.jump(F->Exit);
}

} // namespace unrecurse
