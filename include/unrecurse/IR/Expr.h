// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Variables, their types, and expression trees that keep the user's text.

#ifndef UNRECURSE_IR_EXPR_H
#define UNRECURSE_IR_EXPR_H

#include "unrecurse/IR/Operator.h"
#include "unrecurse/Support/Effects.h"
#include "unrecurse/Support/Obstacle.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace unrecurse::ir {

struct Expr;

/// An encoded clang::SourceLocation; zero for none.
using SourceLoc = unsigned;

/// Marks a line break in text that must not be followed by indentation, as in
/// a raw string. Other lines are indented relative to their statement.
inline constexpr char RigidNewline = '\x01';

/// Says that the text after it comes from a line of the original. Emission
/// takes it out, and gives each line of its own text an origin.
inline constexpr char LineMark = '\x02';
inline std::string lineMark(unsigned Line) {
  return LineMark + std::to_string(Line) + LineMark;
}

enum class TypeKind {
  Void,
  Bool,
  Integer,
  Floating,
  Pointer,
  Reference,
  Array,
  Class,
  /// Enumerations, member pointers and the like.
  OtherScalar,
  /// Any of the above, depending on template arguments.
  Dependent,
};

/// A type in the user's words, so that it follows their typedefs and macros.
struct Type {
  TypeKind Kind = TypeKind::Void;
  /// What stands before and after the name in a declaration.
  const Expr *Prefix = nullptr;
  const Expr *Suffix = nullptr;
  /// In the configuration that was parsed. Only guides choices of speed.
  unsigned Bytes = 0;
  unsigned Alignment = sizeof(void *);
  /// Equal for built-in types that are the same; zero for others.
  unsigned Number = 0;
};

using unrecurse::Effect, unrecurse::Effects, unrecurse::Obstacle,
    unrecurse::Savable;

enum class Home {
  /// Passed on unchanged, so never saved.
  Invariant,
  /// Dead at every recursive call.
  Temporary,
  /// Worked out again when a call returns.
  Recomputed,
  /// Pushed at the calls that it outlives.
  Saved,
  /// Built in place on a stack that never moves.
  Pinned,
  /// Saved or pinned, by instantiation.
  Flexible,
};

/// What the passes decide about a variable.
struct Placement {
  Home Lives = Home::Temporary;
  /// Declared before the loop, because more than one step uses it.
  bool IsHoisted = false;
  /// Some resume point works it out again.
  bool IsRecomputed = false;
  /// An invariant that changes when a thread takes over another's frame.
  bool IsHandedOver = false;
  /// The way to a pinned variable's slot: an index into each Record's Overlaid.
  std::vector<unsigned> Overlay;
};

/// All but Placed are facts, which no pass changes.
struct Variable {
  enum class Role {
    Parameter,
    Local,
    /// Holds part of an expression that a call interrupts.
    Intermediate,
    /// What the last call to finish returned.
    Result,
    /// Stands for whatever else a local variable's name means in the function.
    Outer,
  };
  Role Kind = Role::Local;
  /// The name that the user's text knows it by, if any.
  std::string Name;
  /// What a generated name for it is made from.
  std::string Hint;
  Type Ty;
  /// A parameter's value in the outermost call.
  const Expr *Incoming = nullptr;
  /// Its declaration up to the initialiser, for when it stays in one step.
  const Expr *Declarator = nullptr;
  /// Its type without top-level const, if it can be declared before the loop
  /// and assigned to with no change of meaning.
  const Expr *AssignablePrefix = nullptr;

  /// The initialiser of a closure, whose type only a function that makes it can
  /// name.
  const Expr *MadeBy = nullptr;
  /// The `if constexpr` conditions without which its type may be ill-formed.
  const Expr *TypeExistsIf = nullptr;

  /// Text that the graph does not show names it, so no step may declare it.
  bool NeedsHoisting = false;
  /// An outer meaning of a name that no variable of the function has.
  bool IsUnambiguous = false;
  /// Its address may be used at any time until its End.
  bool Escapes = false;
  bool NeedsDestructor = false;
  /// See Primitive::BuildBraced.
  bool NeedsBraces = false;
  /// Its declaration asks for more alignment than its type.
  bool IsOveraligned = false;
  /// Of two variables that are alive, the one built later has the higher rank.
  unsigned Rank = 0;
  /// A class object that can be built elsewhere and copied into place
  /// unnoticed.
  bool IsMovable = false;
  /// A parameter that is an object built by the caller.
  bool IsBuiltByCaller = false;
  /// Of a parameter that refers to the outermost call's argument until it is
  /// given a copy: the flag that says so, which is saved whenever it is.
  Variable *IsCopyIf = nullptr;
  /// Its dependent type may turn out to be a reference.
  bool MayBeReference = false;
  Savable Saving = Savable::IfScalar;
  /// Some instantiation that was seen pins it.
  bool IsSeenPinned = false;
  /// What its dependent type must be, for its home to be right.
  std::optional<Savable> Assumed;
  /// What stops it from leaving its step, or from being bound by reference.
  std::optional<Obstacle> CannotHoist, CannotBind;

  /// All the values that a parameter has in outermost calls, if they are known.
  std::vector<int> FirstValues;
  /// The parameter that it holds an argument for.
  const Variable *Holds = nullptr;

  Placement Placed;

  bool lives(Home Where) const { return Placed.Lives == Where; }
  /// Whether its name may stand for an object that is not its own.
  bool isIndirect() const {
    return Ty.Kind == TypeKind::Reference || IsBuiltByCaller || IsCopyIf;
  }
  llvm::StringRef displayName() const { return Name.empty() ? Hint : Name; }
};

/// A variable, or one of its members.
struct Place {
  Variable *Var = nullptr;
  /// As in ".left.x"; empty for the whole.
  std::string Path;
  unsigned Bytes = 0;

  bool contains(const Place &Other) const;
};

/// One occurrence of a variable's name.
struct Access {
  Place Where;
  bool Reads = true;
  bool MayWrite = false;
  /// Sets the whole variable on every path through its expression.
  bool Overwrites = false;
  /// In text that only another configuration compiles.
  bool IsUnparsed = false;
};

enum class Primitive {
#define PRIMITIVE(Name) Name,
#include "unrecurse/IR/Primitives.def"
};

struct Expr {
  enum class Kind {
    Variable,
    /// Known at compile time, though perhaps different in each configuration.
    Constant,
    /// Built-in scalar operations. Op names the first two, and an Extremum.
    Unary,
    Binary,
    Conditional,
    Parenthesized,
    /// `min` or `max` of its last two operands, which are integers.
    Extremum,
    /// The user's text, known only by its effects.
    Opaque,
    /// `decltype` of its operand.
    TypeOf,
    /// The type of Var.
    TypeOfVariable,
    /// The slot that Var is in.
    Holder,
    /// The stack, or the machine that has it.
    Stack,
    /// A jump out of an opaque statement, to its terminator's target Index.
    Exit,
  };
  Kind Is = Kind::Opaque;
  TypeKind Ty = TypeKind::Void;
  /// Of an integer value.
  unsigned Bytes = 0;
  /// As in Type.
  unsigned Number = 0;
  /// Of a small constant that is the same in every configuration.
  std::optional<int> Value;
  Operator Op = Operator::None;
  Variable *Var = nullptr;
  /// A stored value that stands where the user's text had a prvalue.
  bool AsRvalue = false;
  unsigned Index = 0;

  /// The text around the operands: one more part than there are operands.
  llvm::SmallVector<std::string, 1> Parts;
  /// What is done with the operands, in place of such text.
  std::optional<Primitive> Does;
  llvm::SmallVector<const Expr *, 2> Operands;

  // Effects of its own text, not counting its operands.
  llvm::SmallVector<Access, 1> Accesses;
  bool ReadsMemory = false;
  /// Writes anything, synchronises, or calls code that might.
  bool HasSideEffects = false;
  /// It may declare a static variable or a type, of which a copy of the text
  /// would have another.
  bool MayDeclare = false;
  /// Why it cannot be part of a type that is spelled before the loop.
  std::optional<Obstacle> NoType;
  /// Of all of it, and of what it calls. See effectsOf().
  std::optional<Effects> Summary;

  bool isAssignment() const { return ir::isAssignment(Op); }
};

/// Visits the accesses of \p E and of its operands, but not of types.
void forEachAccess(const Expr *E, llvm::function_ref<void(const Access &)> Fn);
bool anyAccess(const Expr *E, llvm::function_ref<bool(const Access &)> Matches);
bool mentions(const Expr *E, const Variable *Var);
bool hasSideEffects(const Expr *E);
/// Text that Lowering could not look into may do anything.
Effects effectsOf(const Expr *E);
/// Whether only the variables that \p E reads decide its value.
bool isPure(const Expr *E);
const Expr *withoutParentheses(const Expr *E);
/// The variable that \p E is, or null.
Variable *asVariable(const Expr *E);

} // namespace unrecurse::ir

#endif // UNRECURSE_IR_EXPR_H
