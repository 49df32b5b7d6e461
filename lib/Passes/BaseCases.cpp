// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Moves the tests at the start of a function to its callers.

#include "Rewrites.h"
#include "unrecurse/Passes/Passes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace unrecurse {

using namespace ir;

namespace {

/// Each is copied to every call.
constexpr unsigned MaxBaseCases = 3, MaxCost = 24, MaxCalls = 16;

/// `if (Condition == WhenTrue) { Leaf; return; }`
struct BaseCase {
  const Expr *Condition;
  bool WhenTrue;
  std::vector<Instruction> Leaf;
  SourceLoc Loc;
};

} // namespace

/// Whether \p E means the same in any function, given the parameters of \p F:
/// it has only those, literals, and operators that need no class to be
/// complete.
static bool isSelfContained(const Expr *E, const Function &F) {
  if (E->Is == Expr::Kind::Variable)
    return is_contained(F.Parameters, E->Var) &&
           is_contained({TypeKind::Bool, TypeKind::Integer, TypeKind::Floating,
                         TypeKind::Pointer},
                        E->Ty);
  if (E->Operands.empty()) {
    StringRef Text = E->Parts.empty() ? "?" : StringRef(E->Parts.front());
    return is_contained({"true", "false", "nullptr"}, Text) ||
           (E->Is == Expr::Kind::Constant && isDigit(Text.front()));
  }
  auto Pointers = count_if(E->Operands, [](const Expr *Operand) {
    return asVariable(Operand) && Operand->Ty == TypeKind::Pointer;
  });
  auto HasWord = [](StringRef Text) {
    return any_of(Text, [](char C) { return isAlnum(C) || C == '_'; });
  };
  return E->Is >= Expr::Kind::Unary && E->Is <= Expr::Kind::Parenthesized &&
         E->Ty != TypeKind::Pointer && Pointers < 2 &&
         none_of(E->Parts, HasWord) &&
         all_of(
             E->Operands,
             [&](const Expr *Operand) { return isSelfContained(Operand, F); });
}

namespace {

/// The base cases of the function F.
class BaseCases {
public:
  explicit BaseCases(Function &F)
      : F(F), Predecessors(F.predecessors()), Body(findCases()) {}

  /// Spares a leaf its frame at the call that ends \p B. F keeps its own tests.
  bool copyTo(Function &Caller, Block &B) {
    // On the host, a leaf may be the call that initialises a static variable.
    if (Cases.empty() || (F.RunsOnHost && !F.Declarations.empty()) ||
        !B.Last.suspends() || B.Last.Callee.Is != Call::Kind::Direct ||
        F.signature().BuildsResult || callsInLoop(Caller, &B) ||
        !canHoldArguments(Caller, B, isTested()))
      return false;
    testAtCall(Caller, B);
    return true;
  }

  /// Tests at all calls of a loop in place, which then enter after the tests.
  bool moveToCalls() {
    std::vector<Block *> Calls = callers(F);
    // A leaf in a loop would cost a turn either way.
    if (Cases.empty() || F.resumePoints().empty() || Calls.size() > MaxCalls ||
        any_of(F.Blocks, [&](Block *B) { return callsInLoop(F, B); }) ||
        any_of(Calls, [&](Block *B) {
          // A caller in a search no longer looks at what a leaf gives.
          return (F.DecidingResult && B->Last.suspends()) ||
                 !canHoldArguments(F, *B, isTested());
        }))
      return false;

    for (Block *Resume : F.resumePoints())
      if (Block *Call = filterPendingCall(Resume))
        erase(Calls, Call);
    for (Block *B : Calls)
      testAtCall(F, *B);
    F.Start = std::exchange(F.Entry, Body);
    Body->Hint = F.Start->Hint;
    F.Start->Hint = "Start";
    return true;
  }

private:
  bool canCopy(const Expr *E) {
    if (F.isPart() && !isSelfContained(E, F))
      return false;
    SmallVector<const Expr *> Arguments;
    for (Variable *Parameter : F.Parameters)
      Arguments.push_back(Parameter->lives(Home::Invariant) ? nullptr
                                                            : F.use(Parameter));
    bool IsParsed = true;
    forEachAccess(E, [&](const Access &A) { IsParsed &= !A.IsUnparsed; });
    Effects Own = effectsOf(E);
    return IsParsed && !writesVariables(E) && !Own.has(Effect::Observable) &&
           Own.Cost <= MaxCost && substitute(E, F, F, Arguments);
  }

  std::optional<std::vector<Instruction>> readLeaf(Block *B) {
    std::vector<Instruction> Leaf;
    B = skipJumps(B);
    if (B == F.Exit)
      return Leaf;
    if (B->Last.Is != Terminator::Kind::Jump || Predecessors[B].size() != 1 ||
        skipJumps(B->Last.Targets.front()) != F.Exit)
      return std::nullopt;
    for (const Instruction &I : B->Instructions) {
      if (I.isComment())
        continue;
      bool SetsResult = I.Is == Instruction::Kind::Define &&
                        I.Var == F.Result && I.Var->AssignablePrefix &&
                        !(F.isPart() && I.Value->Ty == TypeKind::Pointer);
      if (!(SetsResult || I.Is == Instruction::Kind::Accumulate) ||
          !canCopy(I.Value))
        return std::nullopt;
      Leaf.push_back(I);
    }
    return Leaf;
  }

  /// Gives the block after the last.
  Block *findCases() {
    Block *B = F.Entry;
    while (Cases.size() != MaxBaseCases && B->hasOnlyComments() &&
           B->Last.Is == Terminator::Kind::Branch &&
           Predecessors[F.Entry].empty() && canCopy(B->Last.Value)) {
      bool WhenTrue = readLeaf(B->Last.Targets.front()).has_value();
      auto Leaf = readLeaf(B->Last.Targets[!WhenTrue]);
      Block *Next = B->Last.Targets[WhenTrue];
      if (!Leaf || Next == F.Exit || Predecessors[Next].size() != 1)
        break;
      Cases.push_back({B->Last.Value, WhenTrue, std::move(*Leaf), B->Last.Loc});
      B = Next;
    }
    return B;
  }

  std::function<bool(const Variable *, const Expr *)> isTested() const {
    return [this](const Variable *Parameter, const Expr *Argument) {
      return Argument && any_of(Cases, [&](const BaseCase &Case) {
               return mentions(Case.Condition, Parameter) ||
                      any_of(Case.Leaf, [&](const Instruction &I) {
                        return mentions(I.Value, Parameter);
                      });
             });
    };
  }

  /// Puts \p Tests before the terminator of \p B. A leaf sets \p Result, and
  /// goes on at \p Done.
  void insertTests(ArrayRef<BaseCase> Tests, Function &Caller, Block *B,
                   ArrayRef<const Expr *> Arguments, Block *Done,
                   Variable *Result) {
    for (const BaseCase &Case : Tests) {
      Block *Leaf = Caller.addBlock("Leaf"), *Rest = Caller.addBlock("Call");
      for (Instruction I : Case.Leaf) {
        I.Value = substitute(I.Value, Caller, F, Arguments);
        if (I.Var)
          I.Var = Result;
        Leaf->Instructions.push_back(std::move(I));
      }
      Leaf->Last = Terminator::jump(Done);
      Rest->Last = std::exchange(
          B->Last,
          Terminator::branch(substitute(Case.Condition, Caller, F, Arguments),
                             Case.WhenTrue ? Leaf : Rest,
                             Case.WhenTrue ? Rest : Leaf, Case.Loc));
      B = Rest;
    }
  }

  void testAtCall(Function &Caller, Block &B) {
    holdArguments(Caller, B, isTested());
    Block *Done = Caller.Exit;
    Variable *Result = Caller.Result;
    if (B.Last.suspends()) {
      Block *&Resume = B.Last.Targets.front();
      Done = std::exchange(Resume,
                           addResumePoint(Caller, Terminator::jump(Resume)));
      Resume->Resumes = std::exchange(Done->Resumes, std::nullopt);
      Result = Resume->Resumes->Result;
      Done->Hint = "AfterCall";
    }
    auto Arguments = to_vector(B.Last.Arguments);
    if (&Caller != &F)
      for (auto [Own, Callers] : zip(F.Invariants, Caller.Invariants))
        Arguments[Own] = Caller.use(Caller.Parameters[Callers]);
    insertTests(Cases, Caller, &B, Arguments, Done, Result);
  }

  /// Whether only \p Resume leads to the call, and its frame has the arguments.
  bool isPushedWhole(const PendingCall &Pending, const Block *Resume) {
    return (Pending.Call == Resume ||
            (Pending.Test == Resume &&
             Predecessors[Pending.Call] ==
                 SmallVector<Block *, 2>{Pending.Test})) &&
           all_of(zip(F.Parameters, Pending.Call->Last.Arguments),
                  [](const auto &Pair) {
                    auto [Parameter, Argument] = Pair;
                    return !Argument ||
                           (asVariable(Argument) &&
                            asVariable(Argument)->Holds == Parameter);
                  });
  }

  /// A pending call that is a leaf is done at once, and never pushed. Gives the
  /// call, which then needs no test.
  Block *filterPendingCall(Block *Resume) {
    std::optional<PendingCall> Pending = findPendingCall(Resume, F);
    if (!Pending || !isPushedWhole(*Pending, Resume) ||
        (Pending->Test &&
         effectsOf(Pending->Test->Last.Value).has(Effect::Observable)) ||
        any_of(Predecessors[Resume],
               [](const Block *B) { return B->Last.isCall(); }))
      return nullptr;
    bool IsGuarded = Pending->Test != nullptr;
    std::vector<BaseCase> Early = Cases;
    for (BaseCase &Case : Early) {
      Case.Condition = moveBeforeCall(Case.Condition, F, {IsGuarded});
      if (!Case.Condition)
        return nullptr;
      for (Instruction &I : Case.Leaf) {
        I.Value = moveBeforeCall(I.Value, F);
        if (!I.Value || IsGuarded || I.Is != Instruction::Kind::Accumulate)
          return nullptr;
      }
    }
    for (Block *Push : Predecessors[Resume])
      insertTests(Early, F, Push, Pending->Call->Last.Arguments,
                  Push->Last.Targets.back(), F.Result);
    return Pending->Call;
  }

  Function &F;
  DenseMap<const Block *, SmallVector<Block *, 2>> Predecessors;
  std::vector<BaseCase> Cases;
  Block *Body;
};

} // namespace

bool testBaseCasesInCallers(Cycle &C) {
  std::vector<BaseCases> All(C.functions().begin(), C.functions().end());
  if (C.isInPlace())
    return All.front().moveToCalls();
  bool Changed = false;
  for (Function &F : C.functions())
    if (std::vector<Block *> Calls = callers(F); Calls.size() <= MaxCalls)
      for (Block *B : Calls)
        Changed |= All[calleeOf(F, *B).Index].copyTo(F, *B);
  return Changed;
}

} // namespace unrecurse
