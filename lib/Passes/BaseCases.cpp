// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Moves the tests at the start of a function to its callers.

#include "Rewrites.h"
#include "Speculation.h"
#include "unrecurse/Passes/Passes.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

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

class BaseCases {
public:
  explicit BaseCases(Function &F) : F(F), Predecessors(F.predecessors()) {}

  bool run() {
    Block *Body = findCases();
    std::vector<Block *> Calls = callers(F);
    if (Cases.empty() || F.resumePoints().empty() || Calls.size() > MaxCalls ||
        any_of(F.Blocks, [&](Block *B) { return isInLoop(B); }) ||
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
      testAtCall(*B);
    F.Start = std::exchange(F.Entry, Body);
    Body->Hint = F.Start->Hint;
    F.Start->Hint = "Start";
    return true;
  }

private:
  bool canCopy(const Expr *E) {
    SmallVector<const Expr *> Arguments;
    for (Variable *Parameter : F.Parameters)
      Arguments.push_back(Parameter->lives(Home::Invariant) ? nullptr
                                                            : F.use(Parameter));
    bool IsParsed = true;
    forEachAccess(E, [&](const Access &A) { IsParsed &= !A.IsUnparsed; });
    Effects Own = effectsOf(E);
    return IsParsed && !writesVariables(E) && !Own.has(Effect::Observable) &&
           Own.Cost <= MaxCost && substitute(E, F, Arguments);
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
                        I.Var == F.Result && I.Var->AssignablePrefix;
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

  /// A leaf there would cost a turn of the loop either way.
  bool isInLoop(const Block *Call) const {
    return Call->Last.pushes() &&
           F.reachableFrom(Call->Last.Targets.front()).contains(Call);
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

  /// Puts \p Tests before the terminator of \p B. A leaf goes on at \p Done.
  void insertTests(ArrayRef<BaseCase> Tests, Block *B,
                   ArrayRef<const Expr *> Arguments, Block *Done) {
    for (const BaseCase &Case : Tests) {
      Block *Leaf = F.addBlock("Leaf"), *Rest = F.addBlock("Call");
      for (Instruction I : Case.Leaf) {
        I.Value = substitute(I.Value, F, Arguments);
        Leaf->Instructions.push_back(std::move(I));
      }
      Leaf->Last = Terminator::jump(Done);
      Rest->Last = std::exchange(
          B->Last, Terminator::branch(substitute(Case.Condition, F, Arguments),
                                      Case.WhenTrue ? Leaf : Rest,
                                      Case.WhenTrue ? Rest : Leaf, Case.Loc));
      B = Rest;
    }
  }

  void testAtCall(Block &B) {
    holdArguments(F, B, isTested());
    Block *Done = F.Exit;
    if (B.Last.suspends()) {
      Block *&Resume = B.Last.Targets.front();
      Done = Resume;
      Done->Resumes.reset();
      Done->Hint = "AfterCall";
      Resume = addResumePoint(F, Terminator::jump(Done));
    }
    insertTests(Cases, &B, to_vector(B.Last.Arguments), Done);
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
      insertTests(Early, Push, Pending->Call->Last.Arguments,
                  Push->Last.Targets.back());
    return Pending->Call;
  }

  Function &F;
  DenseMap<const Block *, SmallVector<Block *, 2>> Predecessors;
  std::vector<BaseCase> Cases;
};

} // namespace

bool testBaseCasesInCallers(Function &F) { return BaseCases(F).run(); }

} // namespace unrecurse
