// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Spells the code that initialises and uses variables.

#include "Storage.h"
#include "unrecurse/Emission/Edits.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace unrecurse {

using namespace ir;

std::string NameTable::fresh(const Twine &Hint) {
  // Two underscores in a row would make a reserved name.
  std::string Base =
      GeneratedPrefix.str() + StringRef(Hint.str()).trim('_').str();
  unsigned &Attempt = Attempts[Base];
  for (;;) {
    std::string Name = ++Attempt == 1 ? Base : Base + utostr(Attempt);
    if (!IsTaken(Name) && Given.insert(Name).second)
      return Name;
  }
}

Storage::Storage(const Function &F, NameTable &Names, StringRef Stack)
    : F(F), Names(Names), Stack(Stack) {
  StringMap<unsigned> Meanings;
  for (const Variable &Var : F.variables()) {
    ++Meanings[Var.Name];
    if (Var.Name.empty() && Var.Incoming && !Var.Incoming->Does)
      ++Meanings[print(Var.Incoming)];
  }
  for (const Variable &Var : F.variables()) {
    Form Is = chooseForm(Var, !Var.Name.empty() && Meanings[Var.Name] == 1);
    bool KeepsName =
        Is == Form::OwnName || (Is == Form::InStep && !Var.Name.empty());
    Homes[&Var] = {Is, KeepsName ? Var.Name : Names.fresh(Var.displayName())};
    if ((Is == Form::Pinned || Is == Form::Flexible) && Pins.empty())
      Pins = Names.fresh("pins");
    if (Var.IsCopyIf)
      Outermost[&Var] = Names.fresh("outermost_" + Var.Name);
    if (Is != Form::InStep || !Var.Declarator)
      noteSpelled(&Var);
  }
  if (Record Whole = F.record(); !Whole.Overlaid.empty()) {
    Overlay = Names.fresh("overlay");
    findPaths({.Overlaid = std::move(Whole.Overlaid)}, Overlay + "->");
  }
}

void Storage::findPaths(const Record &Part, const std::string &Path) {
  for (const Variable *Var : Part.Slots)
    Homes[Var].Path = Path;
  while (Scopes.size() < Part.Overlaid.size())
    Scopes.push_back(Names.fresh("scope"));
  for (auto [Index, Member] : enumerate(Part.Overlaid))
    findPaths(Member, Member.isOneSlot() ? Path : Path + Scopes[Index] + ".");
}

void Storage::noteSpelled(const Variable *Var) {
  if (!Spelled.insert(Var).second)
    return;
  noteSpelledIn(Var->Ty.Prefix);
  noteSpelledIn(Var->MadeBy);
}

void Storage::noteSpelledIn(const Expr *E) {
  if (!E)
    return;
  if (E->Var)
    noteSpelled(E->Var);
  for (const Access &A : E->Accesses)
    noteSpelled(A.Where.Var);
  for (const Expr *Operand : E->Operands)
    noteSpelledIn(Operand);
}

Storage::Form Storage::chooseForm(const Variable &Var,
                                  bool IsNameUnique) const {
  if (Var.Kind == Variable::Role::Outer ||
      (Var.lives(Home::Invariant) && !F.isPart() && !Var.Name.empty() &&
       !Var.Placed.IsHandedOver))
    return Form::OwnName;
  if (Var.lives(Home::Pinned))
    return Form::Pinned;
  if (Var.lives(Home::Flexible))
    return Form::Flexible;
  if (!Var.Placed.IsHoisted)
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

bool Storage::hidesParameter() const {
  return any_of(F.Parameters,
                [&](const Variable *Var) { return needsBinding(Var); });
}

std::string Storage::holder(const Variable *Var) const {
  const auto &[Is, Name, Path] = Homes.at(Var);
  if (Is == Form::Pinned)
    return Pins + "->" + Path + Name;
  return Name;
}

std::string Storage::lvalue(const Variable *Var) const {
  if (Var->IsCopyIf)
    return "(" + holder(Var->IsCopyIf) + " ? *" + holder(Var) + " : " +
           Outermost.at(Var) + ")";
  return form(Var) >= Form::Boxed ? "*" + holder(Var) : holder(Var);
}

std::string Storage::saved(const Place &P) const {
  Form Is = form(P.Var);
  const std::string &Name = Homes.at(P.Var).Name;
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

std::vector<const Variable *> Storage::namedIn(const Expr *E) const {
  SetVector<const Variable *, std::vector<const Variable *>> Named;
  forEachAccess(E, [&](const Access &A) {
    if (!A.Where.Var->Name.empty() &&
        A.Where.Var->Kind != Variable::Role::Outer)
      Named.insert(A.Where.Var);
  });
  return Named.takeVector();
}

/// A parameter list that brings the names of \p Vars into scope.
std::string Storage::asParameters(ArrayRef<const Variable *> Vars) {
  std::vector<std::string> Parameters;
  // In a template's host code, nvcc 13.0 drops the name of a parameter whose
  // type is just a local alias: `decltype(x + 1)` becomes `decltype(+1)`.
  for (const Variable *Var : Vars)
    Parameters.push_back("unrecurse::Referent<" + type(Var) + "> &" +
                         Var->Name);
  return join(Parameters, ", ");
}

std::string Storage::printTypeOf(const Expr &E) {
  std::vector<const Variable *> OutOfScope = namedIn(E.Operands.front());
  erase_if(OutOfScope, [&](const Variable *Var) {
    return Var->Kind == Variable::Role::Parameter || form(Var) == Form::OwnName;
  });
  std::string Type =
      E.Parts.front() + print(E.Operands.front()) + E.Parts.back();
  if (OutOfScope.empty())
    return Type;
  return "unrecurse::ResultOf<auto(" + asParameters(OutOfScope) + ") -> " +
         Type + ">";
}

/// A call of the lambda that makes the closure \p Var.
std::string Storage::make(const Variable *Var, bool InType) {
  auto [It, IsNew] = Makers.try_emplace(Var);
  if (IsNew)
    It->second = Names.fresh("make_" + Var->Name);
  std::string Maker = It->second;
  std::vector<std::string> Arguments;
  for (const Variable *Named : namedIn(Var->MadeBy))
    Arguments.push_back(InType ? "unrecurse::resultOf<unrecurse::Referent<" +
                                     type(Named) + "> &>()"
                               : Named->Name);
  return Maker + "(" + join(Arguments, ", ") + ")";
}

std::string Storage::print(const Expr *E, ExitPrinter PrintExit) {
  if (E->Is == Expr::Kind::Variable)
    return printVariable(*E);
  if (E->Is == Expr::Kind::TypeOf)
    return printTypeOf(*E);
  if (E->Is == Expr::Kind::TypeOfVariable)
    return type(E->Var);
  if (E->Is == Expr::Kind::Holder)
    return holder(E->Var);
  if (E->Is == Expr::Kind::Stack)
    return Stack.str();
  if (E->Is == Expr::Kind::Exit)
    return PrintExit(E->Index);

  if (E->Does)
    return unrecurse::spell(
        *E->Does, map_to_vector(E->Operands, [&](const Expr *Operand) {
          return print(Operand, PrintExit);
        }));

  std::string Text = E->Parts.front();
  for (auto [Operand, After] : zip(E->Operands, drop_begin(E->Parts))) {
    // An exit's opening brace goes on the line of its `if` or `else`.
    if (StringRef Before = StringRef(Text).rtrim();
        Operand->Is == Expr::Kind::Exit &&
        (Before.ends_with(")") || Before.ends_with("else")) &&
        Before.substr(Before.rfind('\n') + 1).find_first_of("/#") ==
            StringRef::npos)
      Text = Before.str() + " ";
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
  return Text + Name.str() + (Var->Ty.Suffix ? print(Var->Ty.Suffix) : "");
}

bool Storage::needsAlias(const Expr *E) {
  return E->Is == Expr::Kind::TypeOf || E->NoType ||
         any_of(E->Operands, needsAlias) ||
         any_of(E->Accesses,
                [](const Access &A) { return !A.Where.Var->IsUnambiguous; });
}

std::string Storage::type(const Variable *Var) {
  if (!needsAlias(Var->Ty.Prefix) && !Var->Ty.Suffix && !Var->MadeBy &&
      !Var->TypeExistsIf)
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
    return holder(Var) + ".initialize(" + Value.str() + ");" +
           (Var->IsCopyIf ? "\n" + assign(Var->IsCopyIf, "true") : "");
  // Assigning a variable to itself would draw a warning.
  return Value == lvalue(Var) ? "" : lvalue(Var) + " = " + Value.str() + ";";
}

/// Builds the object in place, since its constructor may keep its address.
std::string Storage::construct(const Instruction &I, StringRef Value) {
  std::string Type = type(I.Var), Arguments = Value.str();
  if (I.Var->Ty.Kind == TypeKind::Array) {
    Type = "unrecurse::Array<" + Type + ">";
    if (I.Value)
      Arguments = "{" + Arguments + "}";
  } else if (I.Style == InitStyle::Copy && I.Var->NeedsBraces &&
             !I.Var->MayBeReference) {
    Type = "unrecurse::Braced<" + Type + ">";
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

/// The comments in a declaration that is not printed, each with a line break.
static std::string commentsIn(const Expr *Declarator) {
  std::string Comments;
  for (StringRef Rest : Declarator->Parts)
    for (size_t At; (At = std::min(Rest.find("/*"), Rest.find("//"))) !=
                    StringRef::npos;) {
      Rest = Rest.drop_front(At);
      size_t End = Rest[1] == '*' ? Rest.find("*/", 2) : Rest.find('\n');
      if (End == StringRef::npos)
        break;
      End += Rest[1] == '*' ? 2 : 0;
      Comments += Rest.take_front(End).str() + "\n";
      Rest = Rest.drop_front(End);
    }
  for (const Expr *Operand : Declarator->Operands)
    Comments += commentsIn(Operand);
  return Comments;
}

std::string Storage::define(const Instruction &I) {
  std::string Text = initialize(I);
  if (!I.Var->Declarator || form(I.Var) == Form::InStep)
    return Text;
  return StringRef(commentsIn(I.Var->Declarator) + Text).rtrim().str();
}

std::string Storage::initialize(const Instruction &I) {
  const Variable *Var = I.Var;
  if (I.Style == InitStyle::ByCallee)
    return "";
  std::string Value = I.Value ? print(I.Value) : "";
  // A second copy of a lambda's text would have another type.
  if (Var->MadeBy && Spelled.contains(Var)) {
    type(Var); // Its alias declares the maker.
    Value = make(Var, /*InType=*/false);
  }
  if (form(Var) == Form::InStep) {
    const std::string &Name = Homes.at(Var).Name;
    // Only its value can give the type of what has a lambda in it.
    bool IsDeduced = Var->CannotHoist && I.Style == InitStyle::Copy &&
                     Var->Ty.Prefix->Is != Expr::Kind::TypeOfVariable;
    StringRef Auto = Var->Ty.Kind == TypeKind::Reference ? "auto &&" : "auto ";
    std::string Head = !Var->Declarator    ? (IsDeduced ? Auto.str() + Name
                                                        : declarator(Var, Name))
                       : Var->Name.empty() ? print(Var->Declarator) + Name
                                           : print(Var->Declarator);
    bool HasEquals =
        I.Style == InitStyle::Copy || I.Style == InitStyle::CopyList;
    return Head + (HasEquals ? " = " : "") + Value + ";";
  }

  TypeKind Kind = Var->Ty.Kind;
  bool IsCopiedIn = Var->IsMovable && I.Value && I.Style == InitStyle::Copy;
  bool IsObject = (Kind == TypeKind::Class && !IsCopiedIn) ||
                  Kind == TypeKind::Array || Kind == TypeKind::Dependent;
  if (form(Var) >= Form::Boxed && Var->Kind != Variable::Role::Result &&
      (IsObject || I.Style == InitStyle::Direct))
    return construct(I, Value);
  return I.Value ? assign(Var, Value) : "";
}

std::string Storage::destroy(const Variable *Var) const {
  return holder(Var) + ".endLifetime();";
}

} // namespace unrecurse
