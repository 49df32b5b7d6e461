// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lowers `this`, the result and the parameters to variables.

#include "Lowerer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace unrecurse {

using Role = ir::Variable::Role;

void Lowerer::checkSignature() {
  SourceLocation Loc = Pattern->getLocation();
  if (Names.Unsupported)
    Refuse(Names.Unsupported->first,
           "its body has " + Names.Unsupported->second,
           "move that to a function of its own, or use a fixed-size array");
  if (Pattern->isConstexpr())
    Refuse(Loc, "it is constexpr", "remove 'constexpr' if nothing needs it");
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Pattern);
      Method && Method->getParent()->isLambda())
    Refuse(Loc, "it is a lambda", "make it a named function");
  if (Pattern->isVariadic() ||
      llvm::any_of(Pattern->parameters(),
                   [](const ParmVarDecl *P) { return P->isParameterPack(); }))
    Refuse(Loc, "it takes a variable number of arguments",
           "pass them in a struct");
  if (Facts.result().IsNonTrivial)
    Refuse(Loc, "its result is not trivially copyable",
           "give the result back through a reference parameter");
  if (Layout.needsMachine() && Names.OwnName.isValid())
    Refuse(Names.OwnName,
           "its body asks for the function's name, and has to move",
           "write the name as a string");
}

void Lowerer::joinMachine() {
  F->Machine = {.Index = Input.Index,
                .Parts = unsigned(Layout.cycle().Members.size()),
                .IsSplit = Layout.isSplit(),
                .RunsOnHost = runsOnHost(Pattern),
                .TemplateKey = Layout.templateKey()};
  F->Machine->Callees[Input.Index] = Layout.describe(Input.Index);
  if (Layout.rootOf(Input.Index))
    F->Machine->VirtualTarget =
        "unrecurse::targetIn<" +
        printType(Context.getCanonicalTagType(
                      cast<CXXMethodDecl>(Pattern)->getParent()),
                  Context) +
        ">(" + Layout.memberPointer(Input.Index) + ")";
}

void Lowerer::lowerSelf() {
  const auto *Method = dyn_cast<CXXMethodDecl>(Pattern);
  auto LeavesThis = [](const auto &Call) {
    return Call.second.Object || Call.second.IsVirtual;
  };
  if (!Method || !Method->isImplicitObjectMemberFunction() ||
      !(F->Machine || llvm::any_of(Facts.calls(), LeavesThis)))
    return;
  if (Names.AwkwardCapture.isValid())
    Refuse(Names.AwkwardCapture,
           "this lambda captures 'this', which changes from call to call",
           "capture '[this]' and each variable by name");

  auto AddPointer = [&](Role Kind, StringRef Hint, const ir::Expr *Type) {
    return F->addVariable(
        {.Kind = Kind,
         .Hint = Hint.str(),
         .Ty = {ir::TypeKind::Pointer, Type, "", sizeof(void *)},
         .Incoming = "this",
         .AssignablePrefix = Type,
         .IsHoisted = true});
  };
  const ir::Expr *Type =
      F->Machine ? print(Method->getThisType()) : F->text("decltype(this)");
  const CXXMethodDecl *Root = F->Machine ? Layout.rootOf(Input.Index) : nullptr;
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

ir::Variable *Lowerer::addResult(QualType Type, const ir::Expr *Spelled,
                                 const ObjectFacts &Object) {
  ir::TypeKind Kind = kindOf(Type);
  ir::Variable *Var = F->addVariable(
      {.Kind = Role::Result,
       .Hint = "result",
       .Ty = {Kind, Spelled, "",
              std::max<unsigned>(Object.Bytes, sizeof(void *))},
       .AssignablePrefix = isAssignable(Type) ? Spelled : nullptr,
       .MayBeReference =
           Type->isRValueReferenceType() || Kind == ir::TypeKind::Dependent});
  settle(*Var, Object, Type);
  if (Var->Ty.Kind == ir::TypeKind::Dependent)
    Var->Assumed = ir::Savable::IfTrivial;
  return Var;
}

void Lowerer::lowerResults() {
  if (!llvm::all_of(Layout.cycle().Members[Input.Index].Instances,
                    [](const FunctionDecl *Instance) {
                      return Instance->getReturnType()->isVoidType();
                    }))
    F->Result =
        addResult(Pattern->getReturnType(), spellResultType(), Facts.result());
  for (const auto &[Tokens, Site] : Facts.calls()) {
    QualType Type = Site.Callee->getReturnType();
    if (!F->Machine || Type->isVoidType() ||
        Context.hasSameType(Type, Pattern->getReturnType()))
      continue;
    ir::Variable *&Var = OtherResults[Type.getCanonicalType().getAsOpaquePtr()];
    if (!Var)
      Var = addResult(Type, print(Type), describeType(Type));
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
  if (F->Machine)
    Var->Incoming = "unrecurse::unnamed<" + printType(Type, Context) + ">()";
  return Var;
}

void Lowerer::lowerParameters() {
  for (auto [Index, Parameter] : llvm::enumerate(Pattern->parameters())) {
    StringRef Name = Parameter->getName();
    bool IsBuiltByCaller = Layout.isBuiltByCaller(Input.Index, Index);
    if (Name.empty() && IsBuiltByCaller && F->Machine)
      Refuse(Parameter->getBeginLoc(), "this parameter has no name",
             "give it one");
    ir::Variable *Var;
    if (Name.empty()) {
      Var = declareUnnamed(Parameter);
    } else {
      Declarator Parts = splitDeclaration(Parameter, Parameter);
      Parts.Style = ir::InitStyle::Copy;
      Var = declare(Parameter, Parts, nullptr);
      Var->Incoming = Name;
    }
    Var->Kind = Role::Parameter;
    Var->IsBuiltByCaller = IsBuiltByCaller;
    // Another function's arguments are always built on the pinned stack.
    if (F->Machine)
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
  Copy.Incoming.clear();
  Copy.IsHoisted = true;
  Var->Hint = std::exchange(Var->Name, "") + "_argument";
  Var->Escapes = false;
  enterScope(Variables[Parameter] = F->addVariable(std::move(Copy)));
  add(ir::Instruction::define(
      Innermost->Var, F->use(Var, Var->Ty.Kind == ir::TypeKind::Class)));
}

} // namespace unrecurse
