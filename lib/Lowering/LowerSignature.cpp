// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lowers `this`, the result and the parameters to variables.

#include "Lowerer.h"
#include "unrecurse/Analysis/Body/SpecialMembers.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace unrecurse {

using Role = ir::Variable::Role;

/// Whether making an object of \p Method's class, to read its vtable, may have
/// effects in another configuration.
static bool prototypeVaries(const CXXMethodDecl *Method,
                            const Configurations &Configs) {
  const CXXRecordDecl *Class = Method->getParent();
  if (copiesOnlyBytes(Class))
    return Configs.hasOtherSpecialMembers(
        Method->getASTContext().getCanonicalTagType(Class), Method);
  const CXXConstructorDecl *Storing = findStoringConstructor(Class);
  return Storing && Storing->getDefinition() &&
         Configs.hiddenIn(Storing->getDefinition()).Exists;
}

void Lowerer::checkSignature() {
  SourceLocation Loc = Pattern->getLocation();
  if (Names.Unsupported)
    Refuse(Names.Unsupported->first,
           "its body has " + Names.Unsupported->second,
           "move that to a function of its own, or use a fixed-size array");
  if (Pattern->isVariadic())
    Refuse(Loc, "it takes a variable number of arguments",
           "pass them in a struct");
  if (isLambdaCallOperator(Pattern))
    checkLambda();
  if (Layout.rootOf(Input.Index) && !Layout.comparesClasses() &&
      prototypeVaries(cast<CXXMethodDecl>(Pattern), Input.Configs))
    Refuse(Loc,
           "the loop makes an object of its class, which runs other code in "
           "another configuration",
           "keep '#if' out of the class's constructors and destructor");
  if (Names.OwnName.isValid() &&
      (isKeptForConstants(Pattern) || Layout.callsBySignature() ||
       !Names.Lambdas.empty()))
    Refuse(Names.OwnName,
           "its body asks for the function's name, and has to move",
           "write the name as a string");
}

/// Whether \p Call has the form `f(f, ...)`.
static bool passesItself(const Stmt *Call) {
  const auto *Operator = dyn_cast_or_null<CXXOperatorCallExpr>(Call);
  if (!Operator || Operator->getOperator() != OO_Call ||
      Operator->getNumArgs() < 2)
    return false;
  const auto *Called = dyn_cast<DeclRefExpr>(asWritten(Operator->getArg(0))),
             *Passed = dyn_cast<DeclRefExpr>(asWritten(Operator->getArg(1)));
  return Called && Passed && Called->getDecl() == Passed->getDecl();
}

/// The first use in \p S of an object of the closure type that is not `f(f,
/// ...)`.
static const Stmt *findOtherUse(const Stmt *S, const CXXRecordDecl *Closure) {
  const auto *Name = dyn_cast_or_null<DeclRefExpr>(S);
  if (!S || (Name && Name->getType()->getAsCXXRecordDecl() == Closure))
    return S;
  // The callee and the two operands that name the closure come first.
  for (const Stmt *Child :
       llvm::drop_begin(S->children(), passesItself(S) ? 3 : 0))
    if (const Stmt *Found = findOtherUse(Child, Closure))
      return Found;
  return nullptr;
}

/// The loop goes on with the captures that it has, so every call must be made
/// on that very closure or an equal copy.
void Lowerer::checkLambda() {
  SourceLocation Loc = Pattern->getLocation();
  if (Layout.callsBySignature())
    return Refuse(Loc, "it goes through a lambda and another function",
                  "make the lambda a named function");
  for (const FunctionDecl *Instance : Input.member().Instances) {
    const auto *Operator = cast<CXXMethodDecl>(Instance);
    const CXXRecordDecl *Closure = Operator->getParent();
    const auto *Enclosing = dyn_cast<FunctionDecl>(Closure->getDeclContext());
    if (Closure->capture_size() == 0)
      continue;
    if (!Enclosing || findOtherUse(Enclosing->getBody(), Closure) ||
        findOtherUse(Instance->getBody(), Closure) ||
        !(Operator->isConst() ||
          Instance->getParamDecl(0)->getType()->isReferenceType()))
      Refuse(Loc,
             "this lambda has captures, and may be called on another closure "
             "than the one that it is given",
             "call it only as 'f(f, ...)', and pass it on by reference");
  }
}

/// The functions of a local class count as having one.
static bool hasStaticVariable(const Stmt *S, bool CountsConstants) {
  auto IsStatic = [&](const Decl *D) {
    if (const auto *Var = dyn_cast<VarDecl>(D))
      return Var->isStaticLocal() &&
             (CountsConstants || !Var->getType().isConstQualified() ||
              !Var->hasConstantInitialization());
    const auto *Class = dyn_cast<CXXRecordDecl>(D);
    return Class && (CountsConstants || !Class->methods().empty());
  };
  if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(S);
      Declaration && llvm::any_of(Declaration->decls(), IsStatic))
    return true;
  return S && llvm::any_of(S->children(), [&](const Stmt *Child) {
           return hasStaticVariable(Child, CountsConstants);
         });
}

bool Lowerer::mayHaveStatic(bool CountsConstants) {
  return hasStaticVariable(Pattern->getBody(), CountsConstants) ||
         llvm::any_of(Source.layout().unparsedWordsIn({0, UINT_MAX}),
                      [](const BodyLayout::Word &Word) {
                        return llvm::is_contained(
                            {"static", "thread_local", "__shared__"},
                            Word.Text);
                      });
}

/// Says what the cycle's calls must know of the function.
void Lowerer::describeInterface() {
  F->RunsOnHost = runsOnHost(Pattern);
  if (Layout.rootOf(Input.Index))
    F->Overrides = Layout.describeOverride(Input.Index, *F);
  if (!Layout.callsBySignature())
    return;
  if (Layout.isPerFile() && Pattern->isInlined() &&
      Pattern->isExternallyVisible() &&
      (Layout.facts().OnHost || Input.Build.RelocatableDeviceCode) &&
      mayHaveStatic(/*CountsConstants=*/false))
    Refuse(Pattern->getLocation(),
           "each file gets a loop of its own, and would not share this inline "
           "function's static variables",
           "move them into a function that returns a reference");
  F->Callees[Input.Index] = Layout.describe(Input.Index, *F);
  if (Layout.variants())
    F->Assumptions.push_back(F->text(Layout.variants()->isKnown(Pattern)));
}

void Lowerer::lowerSelf() {
  const auto *Method = dyn_cast<CXXMethodDecl>(Pattern);
  auto LeavesThis = [](const auto &Call) {
    return Call.second.Object || Call.second.IsVirtual;
  };
  if (!Method || !Method->isImplicitObjectMemberFunction() ||
      !(Layout.callsBySignature() || llvm::any_of(Facts.calls(), LeavesThis) ||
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
                             ? print(Method->getThisType())
                             : F->text("decltype(this)");
  const CXXMethodDecl *Root =
      Layout.callsBySignature() ? Layout.rootOf(Input.Index) : nullptr;
  Self = AddPointer(Root ? Role::Local : Role::Parameter, "this", Type);
  F->Parameters.push_back(
      Root ? AddPointer(Role::Parameter, "base", print(Root->getThisType()))
           : Self);
  if (Root)
    add(ir::Instruction::define(
        Self, F->text({"static_cast<", ">(", ")"},
                      {Type, F->use(F->Parameters.front())})));
  substituteSelf(Method->getParent());
}

void Lowerer::substituteSelf(const CXXRecordDecl *Class) {
  auto Member = [&](const Twine &Name) {
    return F->text({"", ("->" + Name).str()}, F->use(Self));
  };
  for (const auto &[Token, IsImplicit, IsTemplate] : Names.UsesOfThis)
    Source.substitute(Token, IsImplicit
                                 ? Member((IsTemplate ? "template " : "") +
                                          Source.spelling(Token))
                                 : F->use(Self));
  // The variable changes, so a closure needs a copy.
  for (unsigned Token : Names.DefaultCaptures)
    Source.substitute(Token, F->text({"&, ", ""}, F->use(Self)));

  for (const BodyLayout::Word &Word :
       Source.layout().unparsedWordsIn({0, UINT_MAX})) {
    DeclarationName Name = &Context.Idents.get(Word.Text);
    if (Word.Text == "this")
      Source.substitute(Word, F->use(Self));
    else if (!Names.LocalNames.contains(Word.Text) &&
             !Input.Log.isEverMacro(Word.Text) && Class->hasMemberName(Name) &&
             Name != Class->getDeclName())
      Source.substitute(Word, Member(Word.Text));
  }
}

/// A parameter with no name is still given its argument, which may have
/// effects.
ir::Variable *Lowerer::declareUnnamed(const ParmVarDecl *Parameter) {
  QualType Type = Parameter->getType();
  ir::Variable *Var =
      addIntermediate("unnamed", Type, print(Type), describeType(Type));
  Var->AssignablePrefix = nullptr;
  Var->MayBeReference = Type->isRValueReferenceType();

  return Var;
}

void Lowerer::lowerParameters() {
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
      Var = declareUnnamed(Parameter);
    } else {
      Declarator Parts = splitDeclaration(Parameter, Parameter);
      Parts.Style = ir::InitStyle::Copy;
      Var = declare(Parameter, Parts, nullptr);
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
    F->Parameters.push_back(Var);
    ParameterVariables.push_back(Var);
    if (Var->Escapes && !IsBuiltByCaller && !Name.empty())
      copyToLocal(Parameter, Var);
  }
}

/// Each call needs an object of its own at an address that stays put, so the
/// parameter's name goes to a local copy.
void Lowerer::copyToLocal(const ParmVarDecl *Parameter, ir::Variable *Var) {
  ir::Variable Copy = *Var;
  Copy.Kind = Role::Local;
  Copy.Incoming = nullptr;
  Copy.NeedsHoisting = true;
  Var->Hint = std::exchange(Var->Name, "") + "_argument";
  Var->Escapes = false;
  enterScope(Variables[Parameter] = F->addVariable(std::move(Copy)));
  add(ir::Instruction::define(
      Innermost->Var, F->use(Var, Var->Ty.Kind == ir::TypeKind::Class)));
}

} // namespace unrecurse
