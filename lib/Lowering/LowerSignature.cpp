// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lowers `this`, the result and the parameters to variables.

#include "Lowerer.h"
#include "unrecurse/Source/Files.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace unrecurse {

namespace {

struct SignatureLowerer : Lowerer {
  /// Hides the view that the rest of lowering has.
  Interface &Sig;

  /// Says what the cycle's calls must know of the function.
  void describeInterface() {
    F->RunsOnHost = runsOnHost(Pattern);
    F->IsInstance = Layout.testForInstance(Input.Index, *F);
    F->IsSpecialMember = isa<CXXConstructorDecl, CXXDestructorDecl>(Pattern);
    F->HasNoEntry = !hasText();
    if (Layout.rootOf(Input.Index))
      F->Overrides = Layout.describeOverride(Input.Index, *F);
    else if ((F->Overrides = Layout.describeAddress(Input.Index, *F)) &&
             Names.LocalNames.contains(Pattern->getName()))
      Refuse(Pattern->getLocation(),
             "it is called through a pointer, and something in it has its name",
             "rename that");
    if (!Layout.callsBySignature())
      return;
    if (Layout.isPerFile() && Pattern->isInlined() &&
        Pattern->isExternallyVisible() &&
        (Layout.facts().OnHost || Input.Build.RelocatableDeviceCode) &&
        mayHaveStatic(/*CountsConstants=*/false))
      Refuse(
          Pattern->getLocation(),
          "each file gets a loop of its own, and would not share this inline "
          "function's static variables",
          "move them into a function that returns a reference");
    F->Callees[Input.Index] = Layout.describe(Input.Index, *F);
    if (Layout.variants())
      F->Assumptions.push_back(F->text(Layout.variants()->isKnown(Pattern)));
  }

  void lowerSelf() {
    const auto *Method = dyn_cast<CXXMethodDecl>(Pattern);
    auto LeavesThis = [](const auto &Call) {
      return llvm::any_of(Call.second.alternatives(), [](const CallSite &Site) {
        const CallEdge &Edge = *Site.Edges.front();
        return Site.Object || Site.IsVirtual ||
               (Edge.Kind == CallKind::Relayed && !Edge.LastLambda &&
                !Site.IsLambda);
      });
    };
    if (!Method || !Method->isImplicitObjectMemberFunction() ||
        !(Layout.callsBySignature() || F->IsSpecialMember ||
          llvm::any_of(Facts.calls(), LeavesThis) ||
          (Layout.cycle().Options.Stack == StackKind::Pool &&
           !isLambdaCallOperator(Pattern))))
      return;
    if (Names.AwkwardCapture.isValid())
      Refuse(Names.AwkwardCapture,
             "this lambda captures 'this', which changes from call to call",
             "capture it as '[this]', '[&]' or '[=]'");

    auto AddPointer = [&](Role Kind, StringRef Hint, const ir::Expr *Type) {
      return F->addVariable(
          {.Kind = Kind,
           .Hint = Hint.str(),
           .Ty = {ir::TypeKind::Pointer, Type, nullptr, sizeof(void *)},
           .Incoming = F->text("this"),
           .AssignablePrefix = Type,
           .NeedsHoisting = true});
    };
    const ir::Expr *Type = Layout.callsBySignature()
                               ? Types.print(Method->getThisType())
                               : F->text("decltype(this)");
    const CXXMethodDecl *Root =
        Layout.callsBySignature() ? Layout.rootOf(Input.Index) : nullptr;
    Sig.Self = AddPointer(Root ? Role::Local : Role::Parameter, "this", Type);
    F->Parameters.push_back(
        Root ? AddPointer(Role::Parameter, "base",
                          Types.print(Layout.objectOf(Root, Input.Index)))
             : Sig.Self);
    if (Root)
      B.define(Sig.Self, F->text({"static_cast<", ">(", ")"},
                                 {Type, F->use(F->Parameters.front())}));
    substituteSelf(Method->getParent());
  }

  /// Whether a parameter or a local called \p Name is plainly in scope at \p
  /// Loc.
  bool namesLocal(DeclarationName Name, SourceLocation Loc) const {
    const SourceManager &SM = Context.getSourceManager();
    auto IsNamed = [&](const Decl *D) {
      const auto *Var = dyn_cast<VarDecl>(D);
      return Var && Var->getDeclName() == Name &&
             SM.isBeforeInTranslationUnit(Var->getLocation(), Loc);
    };
    auto Declares = [&](const Stmt *S) {
      const auto *Group = dyn_cast_or_null<DeclStmt>(S);
      return Group && llvm::any_of(Group->decls(), IsNamed);
    };
    return llvm::any_of(Pattern->parameters(), IsNamed) ||
           anyNode(Pattern->getBody(), [&](const Stmt *Scope) {
             return llvm::any_of(Scope->children(), Declares) &&
                    encloses(Scope->getSourceRange(), Loc, SM);
           });
  }

  void substituteSelf(const CXXRecordDecl *Class) {
    auto Member = [&](const Twine &Name) {
      return F->text({"", ("->" + Name).str()}, F->use(Sig.Self));
    };
    for (const auto &[Token, IsImplicit, IsTemplate] : Names.UsesOfThis)
      Source.substitute(Token, IsImplicit
                                   ? Member((IsTemplate ? "template " : "") +
                                            Source.spelling(Token))
                                   : F->use(Sig.Self));
    // The variable changes, so a closure needs a copy.
    for (unsigned Token : Names.DefaultCaptures)
      Source.substitute(Token, F->text({"&, ", ""}, F->use(Sig.Self)));

    for (const BodyLayout::Word &Word : unparsedWords()) {
      DeclarationName Name = &Context.Idents.get(Word.Text);
      if (Word.Text == "this")
        Source.substitute(Word, F->use(Sig.Self));
      if (Input.Log.isEverMacro(Word.Text) || !Class->hasMemberName(Name) ||
          Name == Class->getDeclName())
        continue;
      if (!Names.LocalNames.contains(Word.Text))
        Source.substitute(Word, Member(Word.Text));
      else if (SourceLocation Loc = Source.layout().locationOf(Word.Offset);
               !namesLocal(Name, Loc))
        Refuse(Loc,
               "in another configuration, '" + Word.Text +
                   "' may be the member or a local of that name",
               "write 'this->" + Word.Text + "', or rename the local");
    }
  }

  /// The compiler sees to both after the outermost call.
  void addDestructorFlags() {
    auto AddFlag = [&](StringRef Hint) {
      ir::Variable *Flag = Vars.addIntermediate(Hint, Context.BoolTy);
      Flag->Kind = Role::Parameter;
      Flag->Incoming = F->text("false");
      return F->Parameters.emplace_back(Flag);
    };
    Sig.IsWhole = AddFlag("is_whole");
    if (Layout.hasDelete())
      Sig.Frees = AddFlag("frees");
  }

  void lowerParameters() {
    if (isa<CXXDestructorDecl>(Pattern))
      return addDestructorFlags();
    for (auto [Index, Parameter] : llvm::enumerate(Pattern->parameters())) {
      if (Parameter->isParameterPack())
        return lowerPack(Parameter);
      StringRef Name = Parameter->getName();
      bool IsBuiltByCaller = Layout.isBuiltByCaller(Input.Index, Index);
      if (Name.empty() && IsBuiltByCaller && Layout.callsBySignature())
        Refuse(Parameter->getBeginLoc(), "this parameter has no name",
               "give it one");
      ir::Variable *Var;
      if (Name.empty()) {
        // It is still given its argument, which may have effects.
        Var = Vars.addIntermediate("unnamed", Parameter->getType());
        Var->AssignablePrefix = nullptr;
        Var->MayBeReference = Parameter->getType()->isRValueReferenceType();
      } else {
        Var = Vars.declareAlone(Parameter);
        Var->Incoming = F->text(Name);
      }
      Var->Kind = Role::Parameter;
      Var->IsBuiltByCaller = IsBuiltByCaller;
      // Another function's arguments are always built on the pinned stack.
      if (Layout.callsBySignature())
        Var->Saving = ir::Savable::Never;
      // Assigning to what nothing reads would draw a warning.
      if (!Facts.variable(Parameter).IsEverUsed)
        Var->AssignablePrefix = nullptr;
      if (!Name.empty() && !Parameter->isReferenced() &&
          !Layout.callsBySignature())
        B.declareBeforeLoop(F->text(("(void)" + Name + ";").str()));
      F->Parameters.push_back(Var);
      Sig.Parameters.push_back(Var);
      if (Facts.variable(Parameter).RefersAtFirst)
        addCopyFlag(Var);
      else if (Var->Escapes && !IsBuiltByCaller && !Name.empty())
        copyToLocal(Parameter, Var);
    }
  }

  void addCopyFlag(ir::Variable *Parameter) {
    Parameter->IsCopyIf =
        Vars.addIntermediate(Parameter->Name + "_is_copy", Context.BoolTy,
                             F->text("bool"), {.Bytes = 1});
    Parameter->IsCopyIf->NeedsHoisting = true;
  }

  /// Each call needs an object of its own at an address that stays put, so the
  /// parameter's name goes to a local copy.
  void copyToLocal(const ParmVarDecl *Parameter, ir::Variable *Var) {
    ir::Variable Copy = *Var;
    Copy.Kind = Role::Local;
    Copy.Incoming = nullptr;
    Copy.NeedsHoisting = true;
    Var->Hint = std::exchange(Var->Name, "") + "_argument";
    Var->Escapes = false;
    B.define(B.enterScope(F->addVariable(std::move(Copy)), Parameter),
             F->use(Var, Var->Ty.Kind == ir::TypeKind::Class));
  }

  /// Its elements stay the function's own parameters, since no other variables
  /// can be expanded under its name.
  void lowerPack(const ParmVarDecl *Pack) {
    ObjectFacts Object = Facts.variable(Pack);
    QualType Element = Pack->getType().getNonPackExpansionType();
    bool IsByValue = !Element->isReferenceType();
    bool IsWritten = llvm::any_of(Names.ByToken, [&](const auto &Entry) {
      return Entry.second.Decl == Pack && Entry.second.MayWrite;
    });
    bool Changes = llvm::any_of(Facts.calls(), [](const auto &Call) {
      return !Call.second.PassesPackOn && !Call.second.IsLambda;
    });
    bool AreAssignable =
        llvm::all_of(Input.member().Instances, [&](auto *Instance) {
          return llvm::all_of(
              Instance->parameters().drop_front(std::min(
                  Instance->getNumParams(), Pattern->getNumParams() - 1)),
              [&](auto *P) { return Vars.isAssignable(P->getType()); });
        });
    std::string Name = Pack->getName().str();
    if (Layout.callsBySignature() || Pack != Pattern->parameters().back() ||
        (IsByValue && (IsWritten || Object.Escapes || Object.IsNonTrivial)) ||
        (Changes && (!IsByValue || !AreAssignable || Element.hasQualifiers() ||
                     Name.empty() || !Names.Lambdas.empty())))
      return Refuse(Pack->getLocation(),
                    "the pack '" + Name +
                        "' is not just passed on, and is not of plain values "
                        "that are only read",
                    "put its elements in a struct");
    // Empty packs do not show what a call does with the elements.
    if (Layout.isSharedWithOtherFiles() &&
        llvm::all_of(Input.member().Instances, [&](auto *Instance) {
          return Instance->getNumParams() < Pattern->getNumParams();
        }))
      return Refuse(Pack->getLocation(),
                    "the pack '" + Name + "' is always empty in this file",
                    "give a file that passes something in it");
    std::string Elements = "decltype(" + Name + ")...";
    if (IsByValue)
      assume(Primitive::AreTrivial, Elements);
    if (!Changes)
      return B.declareBeforeLoop(F->text("(void)sizeof...(" + Name + ");"));

    // One object carries the values, and the pack is set from it.
    unsigned Bytes = 0;
    for (const FunctionDecl *Instance : Input.member().Instances)
      Bytes = std::max(Bytes, Object.Bytes * (Instance->getNumParams() + 1 -
                                              Pattern->getNumParams()));
    const ir::Expr *Type = F->primitive(Primitive::PackType, F->text(Elements));
    Sig.PackValues =
        F->addVariable({.Kind = Role::Parameter,
                        .Hint = Name,
                        .Ty = {ir::TypeKind::Class, Type, nullptr, Bytes},
                        .Incoming = F->primitive(Primitive::MakePack,
                                                 {Type, F->text(Name + "...")}),
                        .AssignablePrefix = Type});
    F->Parameters.push_back(Sig.PackValues);
    F->HasChangingPack = true;
    Vars.restorePack();
  }

  void lowerResults() {
    if (Layout.buildsResultInPlace(Input.Index)) {
      // Only the function that was entered can return, so the result moves out.
      if (Layout.callsBySignature() && !Facts.result().MovesUnnoticed)
        Refuse(Pattern->getLocation(),
               "its cycle has several functions, so its result would take one "
               "more move and destruction, which have effects",
               "give the result back through a reference parameter");
      const ir::Expr *Type = F->text("void *");
      Sig.Out = F->addVariable(
          {.Kind = Role::Parameter,
           .Hint = "out",
           .Ty = {ir::TypeKind::Pointer, Type, nullptr, sizeof(void *)},
           .Incoming = F->text("nullptr"),
           .AssignablePrefix = Type});
      F->Parameters.push_back(Sig.Out);
      F->ReturnsDirectly = !Layout.callsBySignature();
      Sig.OutType = Types.spellResultType();
    } else if (!llvm::all_of(Input.member().Instances, [](auto *Instance) {
                 return Instance->getReturnType()->isVoidType();
               })) {
      F->Result =
          Vars.addResult(resultType(), Types.spellResultType(), Facts.result());
      if (QualType Own = Input.member().Instances.front()->getReturnType();
          Layout.rootOf(Input.Index) && !resultType()->isDependentType() &&
          !Context.hasSameType(Own, resultType()))
        F->CovariantResult = Types.print(Own);
    }
    for (const CallSite &Call : llvm::make_second_range(Facts.calls()))
      for (const CallSite &Site : Call.alternatives()) {
        QualType Type = resultType(Site);
        if (Type->isVoidType() || sharesResult(Site) ||
            buildsResultInPlace(Site))
          continue;
        ir::Variable *&Var = Sig.OtherResults[printType(Type, Context)];
        if (!Var)
          Var =
              Vars.addResult(Type, Types.print(Type), Vars.describeType(Type));
      }
  }

  /// Tells the passes what only the AST shows about the function as a whole.
  void describeFunction() {
    F->Name = Pattern->getQualifiedNameAsString();
    F->Loc = Pattern->getLocation().getRawEncoding();
    F->Body = Texts.Scanner.ofBody();
    const auto *Method = dyn_cast<CXXMethodDecl>(Pattern);
    bool IsLambda = isLambdaCallOperator(Pattern);
    F->HasHiddenArguments =
        IsLambda ||
        (Method && Method->isImplicitObjectMemberFunction() && !Sig.Self) ||
        llvm::any_of(Pattern->parameters(),
                     std::mem_fn(&ParmVarDecl::isParameterPack));
    if (IsLambda || Layout.cycle().IsByInstance ||
        Sig.Parameters.size() != Pattern->getNumParams())
      return;
    for (auto [Var, Values] :
         llvm::zip(Sig.Parameters, Layout.facts().FirstArguments))
      Var->FirstValues = Values;
  }
};

} // namespace

void Lowerer::lowerSignature(Interface &Into) {
  SignatureLowerer Parts = {*this, Into};
  Parts.describeInterface();
  assumeQuietCopy();
  Parts.lowerSelf();
  Parts.lowerParameters();
  Parts.lowerResults();
  Parts.describeFunction();
}

} // namespace unrecurse
