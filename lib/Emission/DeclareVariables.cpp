// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Declares what lives outside the steps: variables, their aliases, and the
/// slots of a record.

#include "Storage.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;

namespace unrecurse {

using namespace ir;

static StringRef policy(Savable Saving) {
  return Saving == Savable::IfTrivial ? "unrecurse::IsTrivial"
                                      : "unrecurse::IsScalar";
}

static std::string alignment(const Variable &Var) {
  return Var.IsOveraligned
             ? "alignas(" + utostr(std::max(Var.Ty.Alignment, 4U)) + ") "
             : "";
}

std::string Storage::declaration(const Variable *Var) {
  Form Is = form(Var);
  const std::string &Name = Homes.at(Var).Name;
  bool IsParameter = Var->Kind == Variable::Role::Parameter;
  // In a machine the arguments come through it.
  bool HasIncoming = IsParameter && !F.isPart() && Var->Incoming;
  if (Is == Form::InStep || Is >= Form::Pinned ||
      Var->Kind == Variable::Role::Outer ||
      (HasIncoming && Is == Form::OwnName))
    return "";
  if (Is == Form::OwnName || Is == Form::Renamed)
    return (Var->TypeExistsIf ? declarator(Var, Name)
                              : spell(Var, Var->AssignablePrefix, Name)) +
           " = " + (HasIncoming ? print(Var->Incoming) : "{}") + ";";

  std::string Type = type(Var), Box = "unrecurse::Var<" + Type + "> ";
  std::string Arguments = Type + ", " + policy(Var->Saving).str() + "> ";
  if (Var->IsBuiltByCaller)
    Box = Var->Ty.Kind == TypeKind::Dependent && Var->Saving != Savable::Never
              ? "unrecurse::Parameter<" + Arguments
              : "unrecurse::Var<" + Type + " &> ";
  if (!HasIncoming)
    return Box + Name + ";";
  if (Var->IsCopyIf)
    return Box + Name + ";\nauto &" + Outermost.at(Var) + " = " +
           incoming(Var) + ";";
  return Box + Name + ";\n" + assign(Var, incoming(Var));
}

std::string Storage::incoming(const Variable *Parameter) {
  if (!Parameter->Incoming)
    return "unrecurse::unnamed<" + print(Parameter->Ty.Prefix) + ">()";
  bool Moves = Parameter->MayBeReference && !Parameter->IsBuiltByCaller &&
               !Parameter->Name.empty();
  std::string Text = print(Parameter->Incoming);
  return Moves ? "static_cast<decltype(" + Text + ")>(" + Text + ")" : Text;
}

std::string Storage::declareAlias(const Variable *Var) {
  std::string Alias = "using " + Aliases.at(Var) + " = ";
  if (Var->MadeBy) {
    Alias += print(Var->Ty.Prefix) + "decltype(" + make(Var, /*InType=*/true);
    return "UNRECURSE_MAYBE_UNUSED auto " + Makers.at(Var) + " = [&](" +
           asParameters(namedIn(Var->MadeBy)) + ") { return " +
           print(Var->MadeBy) + "; };\n" + Alias + ");";
  }
  std::string Type = spell(Var, Var->Ty.Prefix, "");
  if (!Var->TypeExistsIf)
    return Alias + Type + ";";
  std::string Picker = Names.fresh("pick_" + Var->displayName());
  return "UNRECURSE_MAYBE_UNUSED auto " + Picker +
         " = [&] {\n  if constexpr (" + print(Var->TypeExistsIf) +
         ") return unrecurse::Identity<" + Type +
         ">();\n  else return unrecurse::Identity<int>();\n};\n" + Alias +
         "typename decltype(" + Picker + "())::Type;";
}

void Storage::declareVariables(CodeWriter &Out, bool NeedsResult,
                               function_ref<unsigned(SourceLoc)> LineOf) {
  // A message about a variable's type belongs where the user declared it.
  DenseMap<const Variable *, SourceLoc> Declared;
  for (const Block *B : F.Blocks)
    for (const Instruction &I : B->Instructions)
      if (I.Is == Instruction::Kind::Define &&
          I.Var->Kind == Variable::Role::Local)
        Declared.try_emplace(I.Var, I.Loc);
  // A type can only name the types of earlier variables, so going backwards
  // finds every alias before it is due.
  std::vector<std::pair<const Variable *, std::string>> Lines;
  for (const Variable &Var : reverse(F.variables())) {
    if (&Var != F.Result || NeedsResult)
      if (std::string Text = declaration(&Var); !Text.empty())
        Lines.emplace_back(&Var, alignment(Var) + Text);
    if (form(&Var) >= Form::Pinned)
      type(&Var);
    if (Aliases.contains(&Var))
      Lines.emplace_back(&Var, declareAlias(&Var));
  }
  for (const auto &[Var, Line] : reverse(Lines)) {
    Out.setOrigin(LineOf(Declared.lookup_or(Var, F.Loc)));
    if (!Line.empty())
      Out.line(Line);
  }
  Out.setOrigin(LineOf(F.Loc));
}

void Storage::declareSlots(CodeWriter &Out, const Record &Part) {
  for (const Variable *Var : Part.Slots) {
    const std::string &Name = Homes.at(Var).Name;
    if (form(Var) == Form::Pinned)
      Out.line(alignment(*Var) + "unrecurse::Slot<" + type(Var) + "> " + Name +
               ";");
    else
      Out.line("unrecurse::Pin<" + type(Var) + ", " + policy(Var->Saving) +
               "> " + Name + ";");
  }
}

void Storage::declareMembers(CodeWriter &Out, ArrayRef<Record> Overlaid) {
  for (auto [Member, Name] : zip(Overlaid, Scopes)) {
    if (Member.isOneSlot()) {
      declareSlots(Out, Member);
      continue;
    }
    Out.open("struct");
    if (!Member.Overlaid.empty()) {
      Out.open("union");
      declareMembers(Out, Member.Overlaid);
      Out.close(";");
    }
    declareSlots(Out, Member);
    Out.close(" " + Name + ";");
  }
}

void Storage::declarePinnedSlots(CodeWriter &Out) {
  // A record that is left with objects in it destroys the last one first. Their
  // destructors may use what is in the union.
  Record Whole = F.record();
  if (!Whole.Overlaid.empty()) {
    std::string Union = Names.fresh("Overlay");
    Out.open("union " + Union);
    declareMembers(Out, Whole.Overlaid);
    Out.close(";");
    Out.line("unrecurse::Slot<" + Union + ", /*kDestroys=*/false> " + Overlay +
             ";");
  }
  declareSlots(Out, Whole);
}

void Storage::declareFlexible(CodeWriter &Out, StringRef Record) {
  for (const Variable &Var : F.variables())
    if (StringRef Name = Homes.at(&Var).Name; form(&Var) == Form::Flexible)
      Out.line("unrecurse::Flexible<decltype(&" + Record + "::" + Name + ")> " +
               Name + "(" + Pins + ", &" + Record + "::" + Name + ");");
}

void Storage::assertAssumptions(CodeWriter &Out) {
  std::set<std::string> Conditions;
  for (const Expr *Condition : F.Assumptions)
    Conditions.insert(print(Condition));
  for (const Variable &Var : F.variables())
    if (Var.Assumed && (F.isPart() || !Var.lives(Home::Invariant)) &&
        (Aliases.contains(&Var) ||
         !(needsAlias(Var.Ty.Prefix) || Var.TypeExistsIf)) &&
        !Var.Ty.Suffix)
      Conditions.insert(
          (policy(*Var.Assumed) + "<" + type(&Var) + ">::kValue").str());
  if (!Conditions.empty())
    Out.line("static_assert(" + join(Conditions, " && ") +
             ",\n              \"rewrite the original again for this "
             "instantiation\");");
}

} // namespace unrecurse
