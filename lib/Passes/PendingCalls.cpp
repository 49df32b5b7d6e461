// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Pushes the arguments of a function's last call, in place of what they are
/// made from.

#include "Liveness.h"
#include "Rewrites.h"
#include "unrecurse/Passes/Passes.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace unrecurse {

using namespace ir;

namespace {

/// Of an argument for a call that may never be made.
constexpr unsigned MaxWastedCost = 8;

class PendingCalls {
public:
  PendingCalls(Function &F, bool Merges)
      : F(F), Merges(Merges), Live(F, Liveness::Ends::Ignored) {}

  bool run() {
    bool Changed = false;
    for (Block *B : F.Blocks)
      if (B->Last.pushes())
        Changed |= convert(*B);
    for (auto &[Resume, Sites] : SitesOf)
      if (Sites.size() > 1)
        mergeSites(Resume, Sites);
    return Changed;
  }

private:
  static bool isSaved(const Variable *Var) {
    return !Var->lives(Home::Invariant) && Var->Kind != Variable::Role::Outer;
  }

  bool isSmaller(const PendingCall &Pending, const Block *Resume) const {
    unsigned Before = 0, After = 0;
    for (const Place &P : Live.liveInto(Resume))
      Before += isSaved(P.Var) ? P.Bytes : 0;
    for (const Variable *Parameter : F.Parameters)
      After += isSaved(Parameter) ? Parameter->Ty.Bytes : 0;
    DenseSet<const Variable *> Counted;
    forEachAccess(Pending.Test ? Pending.Test->Last.Value : nullptr,
                  [&](const Access &A) {
                    if (isSaved(A.Where.Var) &&
                        Counted.insert(A.Where.Var).second)
                      After += A.Where.Bytes;
                  });
    return After <= Before;
  }

  /// The pending call's arguments, in a form that can be evaluated early.
  std::optional<SmallVector<const Expr *>>
  earlyArguments(const PendingCall &Pending) {
    SmallVector<const Expr *> Early;
    for (auto [Parameter, Argument] :
         zip(F.Parameters, Pending.Call->Last.Arguments)) {
      const Expr *Value = Argument ? Argument : F.use(Parameter);
      if (!isSaved(Parameter)) {
        Early.push_back(nullptr);
        continue;
      }
      if (!canHoldArgument(Parameter) || writesVariables(Value) ||
          (Pending.Test && effectsOf(Value).Cost > MaxWastedCost))
        return std::nullopt;
      Value = moveBeforeCall(
          Value, F, {.IsGuarded = Pending.Test != nullptr, .Into = Parameter});
      if (!Value)
        return std::nullopt;
      Early.push_back(Value);
    }
    return Early;
  }

  Variable *holderFor(MapVector<const Variable *, Variable *> &Holders,
                      const Variable *Parameter, StringRef Prefix) {
    Variable *&Holder = Holders[Parameter];
    if (!Holder)
      Holder = addArgumentHolder(F, Parameter, Prefix);
    return Holder;
  }

  Block *resumeFor(const PendingCall &Pending) {
    Terminator Call = Pending.Call->Last;
    for (auto [Parameter, Argument] : zip(F.Parameters, Call.Arguments))
      if (isSaved(Parameter))
        Argument = F.use(Pushed[Parameter]);
    const Expr *Condition = Pending.Test ? Pending.Test->Last.Value : nullptr;
    bool CallsIfTrue =
        Condition && skipJumps(Pending.Test->Last.Targets.front()) != F.Exit;
    for (Block *Made : make_first_range(SitesOf))
      if (Merges && areSame(Made->Last.Value, Condition) &&
          (!Condition || (Made->Last.Targets.back() == F.Exit) == CallsIfTrue))
        return Made;
    if (!Condition)
      return addResumePoint(F, std::move(Call));
    Block *Taken = F.addBlock("Call");
    Taken->Last = std::move(Call);
    return addResumePoint(F, Terminator::branch(Condition,
                                                CallsIfTrue ? Taken : F.Exit,
                                                CallsIfTrue ? F.Exit : Taken,
                                                Pending.Test->Last.Loc));
  }

  bool convert(Block &B) {
    Block *Resume = B.Last.Targets.front();
    std::optional<PendingCall> Pending = findPendingCall(Resume, F);
    if (!Pending || !isSmaller(*Pending, Resume))
      return false;
    auto None = [](const Variable *, const Expr *) { return false; };
    std::optional<SmallVector<const Expr *>> Early = earlyArguments(*Pending);
    if (!Early || (B.Last.isCall() && !canHoldArguments(F, B, None)))
      return false;

    if (B.Last.isCall())
      holdArguments(F, B, None);
    for (Block *From : {Resume, Pending->Test, Pending->Call})
      if (From)
        moveComments(*From, B);
    for (auto [Parameter, Value] : zip(F.Parameters, *Early))
      if (Value)
        B.Instructions.push_back(
            Instruction::define(holderFor(Pushed, Parameter, "pending_"), Value)
                .at(Pending->Call->Last.Loc));
    Block *Next =
        B.Last.isCall() ? splitOffTailCall(F, B) : B.Last.Targets.back();
    B.Last =
        Terminator::defer(resumeFor(*Pending), Next, Pending->Call->Last.Loc);
    SitesOf[B.Last.Targets.front()].push_back(&B);
    return true;
  }

  /// Lanes that took different branches then push together.
  void mergeSites(Block *Resume, ArrayRef<Block *> Sites) {
    MapVector<const Variable *, Variable *> Holders;
    Block *Push = F.addBlock("Push"), *Call = F.addBlock("Call");
    Push->Last = Terminator::defer(Resume, Call, Sites.front()->Last.Loc);
    for (Block *Site : Sites) {
      Call->Last = Site->Last.Targets.back()->Last;
      for (auto [Parameter, Argument] :
           zip(F.Parameters, Call->Last.Arguments)) {
        if (!isSaved(Parameter))
          continue;
        Variable *Holder = holderFor(Holders, Parameter, "next_");
        Site->Instructions.push_back(
            Instruction::define(Holder, Argument ? Argument : F.use(Parameter))
                .at(Call->Last.Loc));
        Argument = F.use(Holder);
      }
      Site->Last = Terminator::jump(Push);
    }
  }

  Function &F;
  const bool Merges;
  const Liveness Live;
  MapVector<const Variable *, Variable *> Pushed;
  MapVector<Block *, SmallVector<Block *, 2>> SitesOf;
};

} // namespace

bool pushPendingCalls(Function &F, bool Merges) {
  return PendingCalls(F, Merges).run();
}

} // namespace unrecurse
