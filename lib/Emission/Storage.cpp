// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Spells the code that declares, initialises and uses variables.

#include "Storage.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;

namespace unrecurse {

using namespace ir;

std::string NameTable::fresh(const Twine &Hint) {
  // Two underscores in a row would make a reserved name.
  std::string Base = "ur_" + StringRef(Hint.str()).trim('_').str();
  unsigned &Attempt = Attempts[Base];
  for (;;) {
    std::string Name = ++Attempt == 1 ? Base : Base + utostr(Attempt);
    if (!IsTaken(Name) && Given.insert(Name).second)
      return Name;
  }
}

Storage::Storage(const Function &F, NameTable &Names) : F(F), Names(Names) {
  StringMap<unsigned> Meanings;
  for (const Variable &Var : F.variables()) {
    ++Meanings[Var.Name];
    if (Var.Incoming != Var.Name)
      ++Meanings[Var.Incoming];
  }
  for (const Variable &Var : F.variables()) {
    Form Is = chooseForm(Var, !Var.Name.empty() && Meanings[Var.Name] == 1);
    bool KeepsName =
        Is == Form::OwnName || (Is == Form::InStep && !Var.Name.empty());
    Homes[&Var] = {Is, KeepsName ? Var.Name : Names.fresh(Var.displayName())};
    if ((Is == Form::Pinned || Is == Form::Flexible) && Pins.empty())
      Pins = Names.fresh("pins");
  }
}

Storage::Form Storage::chooseForm(const Variable &Var,
                                  bool IsNameUnique) const {
  if (Var.Kind == Variable::Role::Outer ||
      (Var.Lives == Home::Invariant && !Var.Name.empty()))
    return Form::OwnName;
  if (Var.Lives == Home::Pinned)
    return Form::Pinned;
  if (Var.Lives == Home::Flexible)
    return Form::Flexible;
  if (!Var.IsHoisted)
    return Form::InStep;
  if (!Var.AssignablePrefix)
    return Form::Boxed;
  bool IsConstParameter = Var.Kind == Variable::Role::Parameter &&
                          Var.AssignablePrefix != Var.Ty.Prefix;
  return IsNameUnique && !IsConstParameter ? Form::OwnName : Form::Renamed;
}

bool Storage::needsBinding(const Variable *Var) const {
  return !Var->Name.empty() && form(Var) != Form::InStep &&
         form(Var) != Form::OwnName;
}

std::string Storage::holder(const Variable *Var) const {
  const auto &[Is, Name] = Homes.at(Var);
  if (Is == Form::Pinned)
    return Pins + "->" + Name;
  return Name;
}

std::string Storage::lvalue(const Variable *Var) const {
  return form(Var) >= Form::Boxed ? "*" + holder(Var) : holder(Var);
}

std::string Storage::saved(const Place &P) const {
  const auto &[Is, Name] = Homes.at(P.Var);
  if (Is == Form::Boxed && !P.Path.empty())
    return Name + "->" + P.Path.substr(1);
  return Is == Form::Flexible ? Name + ".saved" : Name + P.Path;
}

std::string Storage::forwarded(const Variable *Var, StringRef Name) {
  if (Var->MayBeReference)
    return "unrecurse::forward<" + type(Var) + ">(" + Name.str() + ")";
  if (Var->Ty.Kind == TypeKind::Reference || Var->AssignablePrefix)
    return Name.str();
  return "unrecurse::rvalue(" + Name.str() + ")";
}

std::string Storage::printVariable(const Expr &E) {
  if (!E.Var->Name.empty() && !E.AsRvalue)
    return E.Var->Name;
  std::string Text = lvalue(E.Var);
  if (E.AsRvalue && E.Var->MayBeReference)
    return forwarded(E.Var, Text);
  if (E.AsRvalue && E.Var->Ty.Kind != TypeKind::Reference)
    return "unrecurse::rvalue(" + Text + ")";
  return form(E.Var) >= Form::Boxed ? "(" + Text + ")" : Text;
}

std::string Storage::printTypeOf(const Expr &E) {
  SetVector<const Variable *> OutOfScope;
  forEachAccess(E.Operands.front(), [&](const Access &A) {
    const Variable *Var = A.Where.Var;
    if (!Var->Name.empty() && Var->Kind != Variable::Role::Parameter &&
        form(Var) != Form::OwnName)
      OutOfScope.insert(Var);
  });
  std::string Type =
      E.Parts.front() + print(E.Operands.front()) + E.Parts.back();
  if (OutOfScope.empty())
    return Type;

  std::vector<std::string> Parameters;
  for (const Variable *Var : OutOfScope)
    Parameters.push_back(declarator(
        Var, (Var->Ty.Kind == TypeKind::Reference ? "" : "&") + Var->Name));
  return "unrecurse::ResultOf<auto(" + join(Parameters, ", ") + ") -> " + Type +
         ">";
}

std::string Storage::print(const Expr *E, ExitPrinter PrintExit) {
  if (E->Is == Expr::Kind::Variable)
    return printVariable(*E);
  if (E->Is == Expr::Kind::TypeOf)
    return printTypeOf(*E);
  if (E->Is == Expr::Kind::TypeOfVariable)
    return type(E->Var);
  if (E->Is == Expr::Kind::Exit)
    return PrintExit(E->Index);

  std::string Text = E->Parts.front();
  for (auto [Operand, After] : zip(E->Operands, drop_begin(E->Parts))) {
    StringRef Line = StringRef(Text).substr(Text.rfind('\n') + 1);
    std::string Indent = Line.take_while(isSpace).str();
    std::string Inner = print(Operand, PrintExit);
    Text += Operand->Is == Expr::Kind::Exit
                ? indentFollowingLines(Inner, Indent)
                : Inner;
    Text += After;
  }
  return Text;
}

std::string Storage::spell(const Variable *Var, const Expr *Prefix,
                           StringRef Name) {
  // A declaration may have been padded to line up with its neighbours.
  SmallVector<StringRef> Words;
  std::string Written = print(Prefix);
  StringRef(Written).split(Words, ' ', -1, /*KeepEmpty=*/false);
  std::string Text = join(Words, " ");
  if (!Name.empty() && !StringRef("*&(").contains(Text.back()))
    Text += ' ';
  return Text + Name.str() + Var->Ty.Suffix;
}

static bool needsAlias(const Expr *E) {
  return E->Is == Expr::Kind::TypeOf || E->NoType ||
         any_of(E->Operands, needsAlias) ||
         any_of(E->Accesses,
                [](const Access &A) { return !A.Where.Var->IsUnambiguous; });
}

std::string Storage::type(const Variable *Var) {
  if (!needsAlias(Var->Ty.Prefix) && Var->Ty.Suffix.empty())
    return spell(Var, Var->Ty.Prefix, "");
  auto [It, IsNew] = Aliases.try_emplace(Var);
  if (IsNew)
    It->second = Names.fresh(Var->displayName() + "_type");
  return It->second;
}

std::string Storage::declarator(const Variable *Var, StringRef Name) {
  std::string Type = type(Var);
  return Type + (StringRef("*&").contains(Type.back()) ? "" : " ") + Name.str();
}

std::string Storage::assign(const Variable *Var, StringRef Value) {
  if (form(Var) >= Form::Boxed)
    return holder(Var) + ".initialize(" + Value.str() + ");";
  return lvalue(Var) + " = " + Value.str() + ";";
}

/// Builds the object in place, since its constructor may keep its address.
std::string Storage::construct(const Instruction &I, StringRef Value) {
  std::string Type = type(I.Var), Arguments = Value.str();
  if (I.Var->Ty.Kind == TypeKind::Array) {
    Type = "unrecurse::Array<" + Type + ">";
    if (I.Value)
      Arguments = "{" + Arguments + "}";
  } else if (I.Style == InitStyle::Copy) {
    Arguments = "(" + Arguments + ")";
  }
  if (I.Var->MayBeReference)
    Type = "unrecurse::Stored<" + Type + ">";

  std::string Holder = holder(I.Var);
  std::string New = "::new (" + Holder + ".place()) " + Type + Arguments;
  if (I.Var->NeedsDestructor || I.Var->Ty.Kind == TypeKind::Dependent)
    return Holder + ".constructed(" + New + ");";
  return New + ";";
}

std::string Storage::define(const Instruction &I) {
  const Variable *Var = I.Var;
  std::string Value = I.Value ? print(I.Value) : "";
  if (form(Var) == Form::InStep) {
    const std::string &Name = Homes.at(Var).Name;
    std::string Head = !Var->Declarator    ? declarator(Var, Name)
                       : Var->Name.empty() ? print(Var->Declarator) + Name
                                           : print(Var->Declarator);
    bool HasEquals =
        I.Style == InitStyle::Copy || I.Style == InitStyle::CopyList;
    return Head + (HasEquals ? " = " : "") + Value + ";";
  }

  TypeKind Kind = Var->Ty.Kind;
  bool IsObject = Kind == TypeKind::Class || Kind == TypeKind::Array ||
                  Kind == TypeKind::Dependent;
  if (form(Var) >= Form::Boxed && Var->Kind != Variable::Role::Result &&
      (IsObject || I.Style == InitStyle::Direct))
    return construct(I, Value);
  return I.Value ? assign(Var, Value) : "";
}

std::string Storage::destroy(const Variable *Var) const {
  return holder(Var) + ".endLifetime();";
}

static StringRef policy(Savable Saving) {
  return Saving == Savable::IfTrivial ? "unrecurse::IsTrivial"
                                      : "unrecurse::IsScalar";
}

std::string Storage::declaration(const Variable *Var) {
  const auto &[Is, Name] = Homes.at(Var);
  bool IsParameter = Var->Kind == Variable::Role::Parameter;
  if (Is == Form::InStep || Is >= Form::Pinned ||
      Var->Kind == Variable::Role::Outer ||
      (IsParameter && Is == Form::OwnName))
    return "";
  if (Is == Form::OwnName || Is == Form::Renamed)
    return spell(Var, Var->AssignablePrefix, Name) + " = " +
           (IsParameter ? Var->Incoming : "{}") + ";";

  std::string Type = type(Var), Box = "unrecurse::Var<" + Type + "> ";
  std::string Arguments = Type + ", " + policy(Var->Saving).str() + "> ";
  if (!IsParameter)
    return Box + Name + ";";
  if (!Var->IsBuiltByCaller)
    return Box + Name + ";\n" +
           assign(Var, Var->MayBeReference ? forwarded(Var, Var->Incoming)
                                           : Var->Incoming);
  if (Var->Ty.Kind == TypeKind::Dependent && Var->Saving != Savable::Never)
    Box = "unrecurse::Parameter<" + Arguments;
  else
    Box = "unrecurse::Var<" + Type + " &> ";
  return Box + Name + ";\n" + assign(Var, Var->Incoming);
}

void Storage::declareVariables(CodeWriter &Out, bool NeedsResult) {
  // A type can only name the types of earlier variables, so going backwards
  // finds every alias before it is due.
  std::vector<std::string> Lines;
  for (const Variable &Var : reverse(F.variables())) {
    if (&Var != F.Result || NeedsResult)
      Lines.push_back(declaration(&Var));
    if (form(&Var) >= Form::Pinned)
      type(&Var);
    if (Aliases.contains(&Var)) {
      std::string Type = spell(&Var, Var.Ty.Prefix, "");
      Lines.push_back("using " + Aliases.at(&Var) + " = " + Type + ";");
    }
  }
  for (const std::string &Line : reverse(Lines))
    if (!Line.empty())
      Out.line(Line);
}

void Storage::declarePinnedSlots(CodeWriter &Out) {
  for (const Variable &Var : F.variables()) {
    const auto &[Is, Name] = Homes.at(&Var);
    if (Is == Form::Pinned)
      Out.line("unrecurse::Slot<" + type(&Var) + "> " + Name + ";");
    else if (Is == Form::Flexible)
      Out.line("unrecurse::Pin<" + type(&Var) + ", " + policy(Var.Saving) +
               "> " + Name + ";");
  }
}

void Storage::declareFlexible(CodeWriter &Out, StringRef Record) {
  for (const Variable &Var : F.variables())
    if (const auto &[Is, Name] = Homes.at(&Var); Is == Form::Flexible)
      Out.line("unrecurse::Flexible<decltype(&" + Record + "::" + Name + ")> " +
               Name + "(" + Pins + ", &" + Record + "::" + Name + ");");
}

void Storage::assertAssumptions(CodeWriter &Out) {
  std::set<std::string> Conditions;
  for (const Variable &Var : F.variables())
    if (Var.Assumed && Var.Lives != Home::Invariant &&
        (Aliases.contains(&Var) || !needsAlias(Var.Ty.Prefix)) &&
        Var.Ty.Suffix.empty())
      Conditions.insert(
          (policy(*Var.Assumed) + "<" + type(&Var) + ">::kValue").str());
  if (!Conditions.empty())
    Out.line("static_assert(" + join(Conditions, " && ") +
             ",\n              \"rewrite the original again for this "
             "instantiation\");");
}

} // namespace unrecurse
