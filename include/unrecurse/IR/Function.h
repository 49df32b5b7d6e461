// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// A recursive function as a control-flow graph. Only constructs that contain
/// a recursive call are broken into blocks.

#ifndef UNRECURSE_IR_FUNCTION_H
#define UNRECURSE_IR_FUNCTION_H

#include "unrecurse/IR/Expr.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include <deque>
#include <map>
#include <set>
#include <vector>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace unrecurse::ir {

struct Block;
class Cycle;

/// How a declaration gives its variable a value.
enum class InitStyle {
  /// `T x;`
  Default,
  /// `T x = e;`, and every assignment that the tool makes.
  Copy,
  /// `T x = {...};`
  CopyList,
  /// `T x(...);` or `T x{...};`
  Direct,
  /// The next call builds it, as its result.
  ByCallee,
};

struct Instruction {
  enum class Kind {
    /// Text on lines of its own; a blank line if empty.
    Comment,
    TrailingComment,
    /// Value is an expression.
    Evaluate,
    /// Value is whole statements, which no jump leaves.
    Verbatim,
    /// Starts the life of Var, with Value in the given Style.
    Define,
    /// Ends the life of a Var that escapes or has a destructor.
    End,
    /// Folds Value into the result, by the function's Reduction.
    Accumulate,
  };
  Kind Is;
  const Expr *Value = nullptr;
  Variable *Var = nullptr;
  InitStyle Style = InitStyle::Copy;
  std::string Text;
  /// Where the user's code that it does starts.
  SourceLoc Loc = 0;

  bool isComment() const {
    return Is == Kind::Comment || Is == Kind::TrailingComment;
  }

  Instruction at(SourceLoc Where) && {
    Loc = Where;
    return std::move(*this);
  }

  static Instruction define(Variable *Var, const Expr *Value,
                            InitStyle Style = InitStyle::Copy) {
    return {Kind::Define, Value, Var, Style};
  }
};

/// Which function a recursive call runs.
struct Call {
  enum class Kind {
    Direct,
    /// By the class of the object that its terminator's Value points to.
    Virtual,
    /// By the pointer that its terminator's Value is.
    Pointer,
  };
  Kind Is = Kind::Direct;
  /// The functions of the cycle that it may land in, by their Index.
  llvm::SmallVector<unsigned, 1> Targets;
  /// Its key in the caller's Callees.
  unsigned Signature = 0;

  // Empty once expandDispatch() has run.
  /// The ordinary call to make instead, if it may land in none of the Targets.
  std::vector<Instruction> Fallback;
  /// Builds default arguments, which the Fallback makes for itself.
  std::vector<Instruction> Defaults;
};

struct Terminator {
  enum class Kind {
    Jump,
    /// On Value, to the first target if true.
    Branch,
    /// On Value, to the target whose label in Cases matches.
    Switch,
    /// Value is whole statements. They end at the first target, or leave
    /// through an Exit.
    Escape,
    /// A recursive call, which resumes at the target; a tail call has none.
    Call,
    /// Pushes a frame that resumes at the first target, and goes on at the
    /// second,
    /// which leads to a tail call.
    Defer,
    /// Ends the running call. Only the function's Exit block has it.
    Return,
  };
  Kind Is = Kind::Return;
  const Expr *Value = nullptr;
  llvm::SmallVector<Block *, 2> Targets;
  std::vector<std::string> Cases;
  /// `if constexpr`.
  bool IsConstant = false;
  /// One for each parameter; null where it is passed on unchanged.
  llvm::SmallVector<const Expr *, 4> Arguments;

  Call Callee;
  SourceLoc Loc = 0;

  bool isCall() const { return Is == Kind::Call; }
  bool isTailCall() const { return isCall() && Targets.empty(); }
  bool suspends() const { return isCall() && !Targets.empty(); }

  bool pushes() const { return suspends() || Is == Kind::Defer; }

  static Terminator branch(const Expr *Condition, Block *True, Block *False,
                           SourceLoc Loc) {
    return {.Is = Kind::Branch,
            .Value = Condition,
            .Targets = {True, False},
            .Loc = Loc};
  }
  static Terminator defer(Block *Resume, Block *Next, SourceLoc Loc) {
    return {.Is = Kind::Defer, .Targets = {Resume, Next}, .Loc = Loc};
  }
  static Terminator jump(Block *Target) {
    return {Kind::Jump, nullptr, {Target}};
  }
};

/// What a suspended call keeps, and so what resuming it takes back.
struct Frame {
  std::vector<Place> Saved;
  /// A pinned object outlives the call, so the callee needs its own record.
  bool KeepsPins = false;
  /// Receives what the call returns.
  Variable *Result = nullptr;
};

/// The pinned variables of one call, or some of them.
struct Record {
  /// These share their bytes, and come before the Slots.
  std::vector<Record> Overlaid;
  /// In the order of their Rank.
  std::vector<const Variable *> Slots;

  /// Such a member of a union needs no struct around it.
  bool isOneSlot() const { return Overlaid.empty() && Slots.size() == 1; }
};

struct Block {
  /// What a step that starts here is called: "Loop", "Join", a label.
  std::string Hint;
  std::vector<Instruction> Instructions;
  Terminator Last;
  /// Set if calls resume here. Nothing else leads to such a block.
  std::optional<Frame> Resumes;
  /// Its text goes inside an opaque statement, whose names it may use.
  bool IsInsideStatement = false;
  /// The `if constexpr` conditions under which it is compiled.
  const Expr *CompiledIf = nullptr;
  /// Starts a step. Other blocks are nested in their one predecessor.
  bool IsStep = false;
  /// Where all arms of its branch meet, if that is no step.
  Block *Join = nullptr;
  bool IsJoin = false;

  /// Visits every expression that the block evaluates, in order.
  void forEachExpr(llvm::function_ref<void(const Expr *)> Fn) const;
  /// Visits the variable of each definition, and of each use that may write.
  void forEachWrite(llvm::function_ref<void(const Variable *)> Fn) const;
  bool hasOnlyComments() const;
  bool onlyJumps() const;
};

/// The blocks that \p Root leads to and that are not yet \p Seen, and then
/// itself. Later targets come first, so that the reverse follows the source.
std::vector<Block *> postOrder(Block *Root, llvm::DenseSet<Block *> &Seen);

/// A function of the cycle, as its callers see it.
struct Signature {
  unsigned Index = 0;
  std::string Hint;
  /// Its types, as any caller can spell them. The object's pointer comes first.
  const Expr *Result = nullptr;
  llvm::SmallVector<const Expr *> Parameters;
  /// It takes one more argument, which says where to build the result.
  bool BuildsResult = false;
  /// A constant expression that tells it from the cycle's other instances.
  std::string Number;
  /// What a virtual call looks up in its object's vtable, if one can land here.
  const Expr *Slot = nullptr;
};

/// Where to look a function up, for indirect calls to compare their targets
/// with. For calls through pointers there is only the Target.
struct Override {
  /// A class whose vtable has the function, and the member pointer for it.
  const Expr *Class = nullptr, *Slot = nullptr;
  /// The definition of that class, unless it is the user's.
  const Expr *Definition = nullptr;
  /// What the look-up gives. Made by expandDispatch().
  const Expr *Target = nullptr;
};

/// A body for outermost calls, which enters the loop only when a virtual call
/// nests. Between the pieces of its text go the Redirects.
struct NativeBody {
  /// Takes the place of `object->name`.
  struct Redirect {
    /// A key in Callees.
    unsigned Signature;
    /// The functions for which it enters the loop.
    std::vector<unsigned> Targets;
    const Expr *Object;
    /// As overflow messages give it.
    std::string Name;
  };
  std::vector<std::string> Pieces;
  std::vector<Redirect> Redirects;
  /// How many such bodies may be on the native stack when the loop starts.
  unsigned Depth = 1;
};

/// What it takes to run copies of the original body beside a loop in place.
struct LevelCopies {
  /// The original, with its braces. Null if there can be no copies.
  const Expr *Body = nullptr;
  /// Then why not, as in "it <is a template>".
  llvm::StringRef WhyNot;
  /// How many of the first levels are copies.
  unsigned Levels = 0;
  /// The function's name and type, a lambda's parameters and result for it, and
  /// the names of those parameters.
  const Expr *Name = nullptr, *Type = nullptr, *Head = nullptr,
             *Arguments = nullptr;
};

/// A function's place in its cycle, which assigning to it does not change.
struct Member {
  Cycle &Parent;
  const unsigned Index;

  Member &operator=(const Member &) { return *this; }
};

class Function : public Member {
public:
  Function(Cycle &Parent, unsigned Index);
  Function(const Function &) = delete;

  /// As overflow messages give it.
  std::string Name;
  /// `this` comes first if it changes from call to call.
  std::vector<Variable *> Parameters;
  /// Null in a void function.
  Variable *Result = nullptr;
  /// The outermost call returns where its result is made, not from the Exit.
  bool ReturnsDirectly = false;
  /// Types, constants and static variables, which go before the loop.
  std::vector<Instruction> Declarations;
  /// Conditions on template arguments, without which the loop would be wrong.
  std::vector<const Expr *> Assumptions;

  /// Those that it calls, and itself, under Convention::Signatures.
  std::map<unsigned, Signature> Callees;
  /// Set if a virtual call can land here.
  std::optional<Override> Overrides;
  std::optional<NativeBody> Outermost;
  LevelCopies Copies;
  /// What the template's arguments must be, if it stands for one instantiation.
  const Expr *IsInstance = nullptr;
  /// It is a constructor or a destructor, which returns no expression.
  bool IsSpecialMember = false;
  /// Only the loop calls it, as it stands for a destructor that has no text.
  bool HasNoEntry = false;
  /// What its outermost call returns, if the loop gives a base of that.
  const Expr *CovariantResult = nullptr;
  bool RunsOnHost = false;
  SourceLoc Loc = 0;
  /// Of one call, not counting the recursive calls that it makes.
  Effects Body;
  /// It uses a `this`, captures or a pack that are not among its Parameters.
  bool HasHiddenArguments = false;
  /// Its text reads a pack that changes unseen at each entry and resume point.
  bool HasChangingPack = false;

  // Decided by the passes.
  /// Positions in Parameters. The same entry of each function has one value.
  llvm::SmallVector<unsigned> Invariants;
  /// The operation by which the result accumulates, if it does.
  Operator Reduction = Operator::None;
  /// A result that ends the whole search.
  std::optional<bool> DecidingResult;
  /// Other threads may take over its frames.
  bool SharesCalls = false;
  /// Frames say where they resume, perhaps in one byte.
  bool IsTagged = true, HasNarrowTag = false;
  std::optional<unsigned> ProvenDepth;
  /// In the source, as of countCalls().
  unsigned Calls = 0, TailCalls = 0;

  Block *Entry, *Exit;
  /// What only the outermost call runs before the Entry, if anything.
  Block *Start = nullptr;
  /// The reachable blocks in reverse post-order, as of the last reorder().
  std::vector<Block *> Blocks;
  /// In the order in which the loop tries them.
  std::vector<Block *> Steps;

  Block *addBlock(llvm::StringRef Hint);
  Variable *addVariable(Variable Var);
  const Expr *add(Expr E);
  const Expr *text(llvm::StringRef Text);
  /// Generated text around \p Operands.
  const Expr *text(llvm::ArrayRef<llvm::StringRef> Parts,
                   llvm::ArrayRef<const Expr *> Operands);
  const Expr *join(llvm::ArrayRef<const Expr *> Operands,
                   llvm::StringRef Separator = "");
  const Expr *primitive(Primitive Does,
                        llvm::ArrayRef<const Expr *> Operands = {});
  /// \p E, as something that may read and write any memory.
  const Expr *withEffects(const Expr *E);
  const Expr *use(Variable *Var, bool AsRvalue = false);
  const Expr *typeOf(Variable *Var);
  const Expr *holder(Variable *Var);
  /// A lambda with the original body, whose recursive calls go to \p Callee.
  const Expr *copyOfBody(const Expr *Callee);

  std::deque<Variable> &variables() { return Variables; }
  const std::deque<Variable> &variables() const { return Variables; }

  /// Whether it has no loop of its own, but is a part of its cycle's.
  bool isPart() const;

  void reorder();
  /// Each block's predecessors, once for each edge.
  llvm::DenseMap<const Block *, llvm::SmallVector<Block *, 2>>
  predecessors() const;
  /// The blocks where calls resume.
  std::vector<Block *> resumePoints() const;

  llvm::DenseSet<const Block *>
  reachableFrom(llvm::ArrayRef<const Block *> Roots) const;
  /// Whether a loop in place only descends, and then only returns.
  bool isLinear() const;
  /// As its callers see it, under Convention::Signatures.
  const Signature &signature() const { return Callees.at(Index); }
  bool accumulates() const { return Reduction != Operator::None; }
  void countCalls();
  /// As the runtime lays it out, in the configuration that was parsed.
  unsigned frameBytes(const Frame &Kept) const;
  unsigned largestFrame() const;
  /// The pinned and flexible variables, as they are laid out.
  Record record() const;

  void print(llvm::raw_ostream &OS) const;

private:
  friend class Cloner;
  /// Leaves the copy pointing into the original.
  Function &operator=(const Function &) = default;

  std::deque<Block> AllBlocks;
  std::deque<Variable> Variables;
  std::deque<Expr> Exprs;
};

} // namespace unrecurse::ir

#endif // UNRECURSE_IR_FUNCTION_H
