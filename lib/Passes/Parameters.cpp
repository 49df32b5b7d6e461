// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds the parameters that need not be saved.

#include "Rewrites.h"
#include "unrecurse/Passes/Passes.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace unrecurse {

using namespace ir;

namespace {

class InvariantFinder {
public:
  explicit InvariantFinder(Cycle &C) : Functions(C.functions()), C(C) {
    for (const Function &F : Functions)
      Written.insert_range(findWritten(F.Blocks));
  }

  /// The position in each function of the value that the first has at \p First.
  /// Empty unless every call passes it on.
  SmallVector<unsigned> follow(unsigned First) const {
    SmallVector<unsigned> Positions(Functions.size(), Unknown), Reached = {0};
    Positions.front() = First;
    for (size_t Next = 0; Next != Functions.size(); ++Next) {
      if (Next == Reached.size())
        Reached.push_back(guessNext(Positions));
      const Function &F = Functions[Reached[Next]];
      if (Positions[F.Index] >= F.Parameters.size() ||
          is_contained(F.Invariants, Positions[F.Index]))
        return {};
      const Variable *Own = F.Parameters[Positions[F.Index]];
      if (Written.contains(Own) ||
          (F.isPart() && !canKeep(F, Positions[F.Index], First)))
        return {};
      for (const Block *B : callers(F)) {
        auto Targets = C.targetsOf(F, B->Last);
        unsigned At = Positions[Targets.front()];
        ArrayRef<const Expr *> Arguments = B->Last.Arguments;
        auto IsOwn = [&](const Expr *E) { return asVariable(E) == Own; };
        if (At == Unknown)
          At = find_if(Arguments, IsOwn) - Arguments.begin();
        if (At == Arguments.size() ||
            (Arguments[At] && !IsOwn(Arguments[At])) ||
            is_contained(Functions[Targets.front()].Invariants, At))
          return {};
        for (unsigned Target : Targets)
          if (unsigned Was = std::exchange(Positions[Target], At);
              Was == Unknown)
            Reached.push_back(Target);
          else if (Was != At)
            return {};
      }
    }
    return Positions;
  }

  bool isWritten(const Variable *Var) const { return Written.contains(Var); }

private:
  static constexpr unsigned Unknown = -1;

  /// In a family, not every function is reached from the first. Gives one of
  /// the others a position to try, and gives its index.
  unsigned guessNext(MutableArrayRef<unsigned> Positions) const {
    for (const Function &F : Functions)
      for (const Block *B : callers(F))
        if (unsigned At = Positions[calleeOf(F, *B).Index];
            Positions[F.Index] == Unknown && At != Unknown) {
          Positions[F.Index] =
              find(F.Parameters, asVariable(B->Last.Arguments[At])) -
              F.Parameters.begin();
          return F.Index;
        }
    unsigned Index = find(Positions, Unknown) - Positions.begin();
    Positions[Index] = Positions.front();
    return Index;
  }

  /// Whether a parameter of \p F can be a copy of the first function's.
  bool canKeep(const Function &F, unsigned Position, unsigned First) const {
    const Variable *Parameter = F.Parameters[Position];
    ArrayRef<const Expr *> Types = F.signature().Parameters;
    return Position < Types.size() && !Parameter->IsBuiltByCaller &&
           !Parameter->MayBeReference &&
           areSame(Types[Position],
                   Functions.front().signature().Parameters[First]);
  }

  const std::deque<Function> &Functions;
  const Cycle &C;
  DenseSet<const Variable *> Written;
};

} // namespace

bool findInvariants(Cycle &C) {
  InvariantFinder Finder(C);
  Function &First = C.functions().front();
  for (size_t Index = 0; Index != First.Parameters.size(); ++Index) {
    SmallVector<unsigned> Positions = Finder.follow(Index);
    for (auto [F, Position] : zip(C.functions(), Positions)) {
      F.Parameters[Position]->Placed.Lives = Home::Invariant;
      F.Invariants.push_back(Position);
    }
  }

  for (Function &F : C.functions())
    for (Block *B : callers(F)) {
      auto &Arguments = B->Last.Arguments;
      for (auto [Argument, Parameter] :
           zip(Arguments, calleeOf(F, *B).Parameters)) {
        // A later argument could change it after it was passed.
        bool IsSettled = !Finder.isWritten(Parameter) ||
                         none_of(Arguments, [](const Expr *E) {
                           return E && hasSideEffects(E);
                         });
        if (Parameter->lives(Home::Invariant) ||
            (C.isInPlace() && asVariable(Argument) == Parameter && IsSettled))
          Argument = nullptr;
      }
    }
  return !First.Invariants.empty();
}

/// What a variable that holds \p Argument was given in \p F, or else \p
/// Argument.
static const Expr *sourceOf(const Expr *Argument, const Function &F) {
  const Variable *Holder = asVariable(Argument);
  if (!Holder || !Holder->Holds)
    return Argument;
  const Expr *Source = nullptr;
  unsigned Writes = 0;
  for (const Block *B : F.Blocks) {
    B->forEachWrite([&](const Variable *Var) { Writes += Var == Holder; });
    for (const Instruction &I : B->Instructions)
      if (I.Var == Holder)
        Source = I.Value;
  }
  return Writes == 1 ? Source : Argument;
}

/// Whether \p Argument is `Parameter + constant` or `Parameter - constant`.
static bool isOffset(const Expr *Argument, const Variable *Parameter) {
  const Expr *E = withoutParentheses(Argument);
  if (E->Is != Expr::Kind::Binary ||
      (E->Op != Operator::Add && E->Op != Operator::Subtract))
    return false;
  const Expr *Amount = E->Operands.back();
  // A narrowed sum may have wrapped, and changing it back could overflow.
  return E->Ty == TypeKind::Integer && E->Bytes == Parameter->Ty.Bytes &&
         asVariable(E->Operands.front()) == Parameter &&
         Amount->Is == Expr::Kind::Constant && Amount->Accesses.empty();
}

/// Gives the parameter its value back, from the \p Offset that it was passed.
static const Expr *undo(const Expr *Offset, const Variable *Parameter,
                        Function &F) {
  Expr Undo = *withoutParentheses(Offset);
  bool Adds = Undo.Op == Operator::Subtract;
  Undo.Op = Adds ? Operator::Add : Operator::Subtract;
  if (Undo.Operands.back()->Value && isPlainInteger(Parameter->Ty.Prefix)) {
    Undo.Parts = {"", Adds ? " + " : " - ", ""};
    Undo.Does.reset();
  } else {
    // This does not compile where they are floating-point, and would round.
    Undo.Parts.clear();
    Undo.Does = Adds ? Primitive::WrappingAdd : Primitive::WrappingSubtract;
  }
  return F.add(std::move(Undo));
}

bool recomputeCounters(Function &F) {
  DenseSet<const Variable *> Written = findWritten(F.Blocks);
  for (auto [Index, Parameter] : enumerate(F.Parameters)) {
    if (Parameter->lives(Home::Invariant) || Written.contains(Parameter) ||
        Parameter->Ty.Kind != TypeKind::Integer ||
        !all_of(callers(F), [&](const Block *B) {
          const Expr *Argument = B->Last.Arguments[Index];
          return !Argument || (B->Last.suspends() &&
                               isOffset(sourceOf(Argument, F), Parameter));
        }))
      continue;

    Parameter->Placed.Lives = Home::Recomputed;
    for (Block *B : callers(F)) {
      if (!B->Last.Arguments[Index])
        continue;
      const Expr *Undo =
          undo(sourceOf(B->Last.Arguments[Index], F), Parameter, F);
      auto &Resumed = B->Last.Targets.front()->Instructions;
      Resumed.insert(Resumed.begin(),
                     Instruction::define(Parameter, Undo).at(B->Last.Loc));
    }
  }
  return any_of(F.Parameters, [](const Variable *Parameter) {
    return Parameter->lives(Home::Recomputed);
  });
}

} // namespace unrecurse
