// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Checks the rules that the passes and Emission rely on.

#include "unrecurse/IR/Cycle.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace unrecurse::ir {
namespace {

class Verifier {
public:
  explicit Verifier(const Function &F)
      : F(F), Blocks(from_range, F.Blocks), Steps(from_range, F.Steps),
        Variables(from_range, make_pointer_range(F.variables())),
        Predecessors(F.predecessors()) {}

  Error run() {
    for (const Block *B : F.Blocks) {
      check(*B);
      if (Broken)
        return createStringError("in block '" + B->Hint + "' of '" + F.Name +
                                 "', " + Broken);
    }
    return Error::success();
  }

private:
  bool require(bool Holds, const char *Otherwise) {
    if (!Holds && !Broken)
      Broken = Otherwise;
    return Holds;
  }

  bool check(const Variable *Var) {
    return require(Variables.contains(Var), "a variable is not the function's");
  }

  void checkWrite(const Variable *Var) {
    if (check(Var))
      require(!Var->lives(Home::Invariant), "an invariant is written");
  }

  void check(const Expr *E, size_t Exits) {
    using enum Expr::Kind;
    for (const Access &A : E->Accesses)
      A.MayWrite ? checkWrite(A.Where.Var) : void(check(A.Where.Var));
    if (is_contained({Variable, TypeOfVariable, Holder}, E->Is))
      check(E->Var);
    else if (E->Is == Exit)
      require(E->Index != 0 && E->Index < Exits, "an exit has no target");
    else if (E->Is != Stack && !E->Does)
      require(E->Parts.size() == E->Operands.size() + 1,
              "an expression's text does not surround its operands");
    require((E->Op != Operator::None) ==
                is_contained({Unary, Binary, Extremum}, E->Is),
            "an operator does not fit its expression");
    if (E->Is == Unary || E->Is == Binary)
      require(E->Operands.size() == (E->Op < Operator::Add ? 1 : 2),
              "an operator has the wrong number of operands");
    // A type may name variables that it neither reads nor writes.
    if (E->Is != TypeOf)
      for (const Expr *Operand : E->Operands)
        check(Operand, Exits);
  }

  void check(const Instruction &I) {
    using enum Instruction::Kind;
    require(I.Loc || I.isComment(), "an instruction has no location");
    if (I.Is == Define || I.Is == End)
      checkWrite(I.Var);
    else
      require(I.Value || I.isComment(), "an instruction has no value");
    require(I.Is != Accumulate || F.accumulates(), "a term has no total");
  }

  static bool hasRightTargets(const Terminator &T) {
    switch (size_t Count = T.Targets.size(); T.Is) {
      using enum Terminator::Kind;
    case Jump:
      return Count == 1;
    case Branch:
    case Defer:
      return Count == 2;
    case Switch:
      return Count == T.Cases.size();
    case Escape:
      return Count > 1;
    case Call:
      return Count <= 1;
    case Return:
      return Count == 0;
    }
    llvm_unreachable("unknown terminator");
  }

  void check(const Terminator &T) {
    using enum Terminator::Kind;
    require(hasRightTargets(T), "the number of targets is wrong");
    require(bool(T.Value) == is_contained({Branch, Switch, Escape}, T.Is),
            "a terminator's value is missing or stray");
    require(T.Loc || T.Is == Jump || T.Is == Return,
            "a terminator has no location");
    for (auto [Index, Target] : enumerate(T.Targets))
      if (require(Blocks.contains(Target), "a target is not among the blocks"))
        require(Target->Resumes.has_value() == (T.pushes() && Index == 0),
                "resume points and pushes do not match");
    if (!T.isCall())
      return;
    for (unsigned Index : F.Parent.targetsOf(F, T))
      if (require(Index < F.Parent.functions().size(), "a callee is unknown"))
        require(T.Arguments.size() ==
                    F.Parent.functions()[Index].Parameters.size(),
                "a call has the wrong number of arguments");
  }

  void check(const Block &B) {
    for (const Instruction &I : B.Instructions)
      check(I);
    check(B.Last);
    B.forEachExpr([&](const Expr *E) { check(E, B.Last.Targets.size()); });
    require((B.Last.Is == Terminator::Kind::Return) == (&B == F.Exit),
            "only the exit may return, and it must");
    if (B.Resumes)
      for (const Place &P : B.Resumes->Saved)
        if (check(P.Var))
          require(P.Var->lives(Home::Saved) || P.Var->lives(Home::Flexible),
                  "a frame holds a variable that lives elsewhere");
    require(B.IsStep == Steps.contains(&B), "the list of steps is stale");
    if (!Steps.empty() && !B.IsStep && !B.IsJoin && &B != F.Exit)
      require(Predecessors[&B].size() <= 1, "a step is no tree");
  }

  const Function &F;
  const DenseSet<const Block *> Blocks, Steps;
  const DenseSet<const Variable *> Variables;
  DenseMap<const Block *, SmallVector<Block *, 2>> Predecessors;
  const char *Broken = nullptr;
};

} // namespace

Error Cycle::verify() const {
  for (const Function &F : Functions)
    if (Error Broken = Verifier(F).run())
      return Broken;
  return Error::success();
}

} // namespace unrecurse::ir
