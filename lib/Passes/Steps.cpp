// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Cuts the graph into steps. A step is a tree of blocks, so it prints as
/// nested ifs. Lanes of a warp that take different steps meet again after each.

#include "unrecurse/Passes/Passes.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include <map>

using namespace llvm;

namespace unrecurse {

using namespace ir;

namespace {

/// Keeps the output readable, and far from compilers' limits on nesting.
constexpr unsigned MaxNesting = 10;

/// Flattening scopes into a step must not make a name mean two things in it.
/// Starts a new step wherever it would.
class NameSeparator {
public:
  explicit NameSeparator(Function &F) : F(F) {}

  void run() {
    copy_if(F.Blocks, std::back_inserter(Pending),
            [&](const Block *B) { return B->IsStep || B == F.Start; });
    while (!Pending.empty())
      visit(Pending.pop_back_val(), {}, 0);
    F.reorder();
  }

private:
  using Meanings = std::map<StringRef, const Variable *>;

  static bool adopt(Meanings &Names, const Variable *Var) {
    if (!Var || Var->Name.empty())
      return true;
    if (Var->Kind == Variable::Role::Outer)
      return !Names.contains(Var->Name);
    return Names.try_emplace(Var->Name, Var).first->second == Var;
  }

  static bool adopt(Meanings &Names, const Expr *E) {
    bool Fits = true;
    forEachAccess(E,
                  [&](const Access &A) { Fits &= adopt(Names, A.Where.Var); });
    return Fits;
  }

  static bool adopt(Meanings &Names, const Instruction &I) {
    if (I.Is != Instruction::Kind::Define)
      return adopt(Names, I.Value);
    return adopt(Names, I.Var->Declarator) && adopt(Names, I.Value) &&
           adopt(Names, I.Var);
  }

  /// What the blocks inside an opaque statement name must be settled before it.
  static bool adopt(Meanings &Names, const Terminator &T) {
    bool Fits = adopt(Names, T.Value);
    for (const Expr *Argument : T.Arguments)
      Fits &= adopt(Names, Argument);
    for (const Block *Target : T.Targets)
      if (Target->IsInsideStatement)
        Target->forEachExpr([&](const Expr *E) { Fits &= adopt(Names, E); });
    return Fits;
  }

  void splitBefore(Block *B, size_t Index) {
    Block *Rest = F.addBlock("Scope");
    Rest->Instructions.assign(B->Instructions.begin() + ptrdiff_t(Index),
                              B->Instructions.end());
    B->Instructions.resize(Index);
    // The rest may reach these through their addresses alone.
    for (const Instruction &I : B->Instructions)
      if (I.Is == Instruction::Kind::Define)
        I.Var->Placed.IsHoisted |= I.Var->Escapes;
    Rest->Last = std::exchange(B->Last, Terminator::jump(Rest));
    Rest->CompiledIf = B->CompiledIf;
    startStep(Rest);
  }

  void startStep(Block *B) {
    B->IsStep = true;
    Pending.push_back(B);
  }

  void visit(Block *B, Meanings Names, unsigned Nesting) {
    for (size_t Index = 0, End = B->Instructions.size(); Index <= End;
         ++Index) {
      // A clash within one piece of text is the user's own shadowing.
      bool IsFirst = Names.empty();
      bool Fits = Index == End ? adopt(Names, B->Last)
                               : adopt(Names, B->Instructions[Index]);
      if (!Fits && !IsFirst)
        return splitBefore(B, Index);
    }
    for (Block *Target : B->Last.Targets) {
      if (Target->IsStep || Target->IsInsideStatement || Target->Resumes ||
          Target == F.Exit)
        continue;
      bool Nests = B->Last.Is == Terminator::Kind::Branch ||
                   B->Last.Is == Terminator::Kind::Switch;
      if (Nests && Nesting == MaxNesting)
        startStep(Target);
      else
        visit(Target, Names, Nesting + Nests);
    }
  }

  Function &F;
  SmallVector<Block *> Pending;
};

/// Hoists each variable that is used where its declaration is not in scope.
class Hoister {
public:
  void visit(const Block *B) {
    size_t Outer = InScope.size();
    if (B->Resumes)
      for (const Place &P : B->Resumes->Saved)
        P.Var->Placed.IsHoisted = true;
    for (const Instruction &I : B->Instructions) {
      if (I.Is == Instruction::Kind::Define) {
        I.Var->Placed.IsHoisted |=
            !Defined.insert(I.Var).second || B->IsInsideStatement;
        InScope.push_back(I.Var);
        use(I.Var->Declarator);
      }
      use(I.Value);
    }
    use(B->Last.Value);
    for (const Expr *Argument : B->Last.Arguments)
      use(Argument);
    for (const Block *Target : B->Last.Targets)
      if (!Target->IsStep && !Target->Resumes && !Target->IsJoin)
        visit(Target);
    if (B->Join)
      visit(B->Join);
    InScope.resize(Outer);
  }

private:
  void use(const Expr *E) {
    forEachAccess(E, [&](const Access &A) {
      Variable *Var = A.Where.Var;
      if (Var->Kind != Variable::Role::Outer && !Var->Placed.IsHoisted)
        Var->Placed.IsHoisted = !is_contained(InScope, Var);
    });
  }

  std::vector<const Variable *> InScope;
  DenseSet<const Variable *> Defined;
};

} // namespace

static void markSteps(Function &F) {
  auto Predecessors = F.predecessors();
  F.Entry->IsStep = true;
  for (Block *B : drop_begin(F.Blocks)) {
    const auto &From = Predecessors[B];
    B->IsStep =
        B != F.Exit && B != F.Start &&
        (B->Resumes || From.size() > 1 || From.front()->IsInsideStatement);
  }
}

/// Steps that can only follow a call's entry come before the return, and those
/// that can follow a return after it. So each time round the loop, every lane
/// can enter a call, return from it, and get on with its caller.
static void orderSteps(Function &F) {
  std::vector<Block *> Resumes = F.resumePoints();
  DenseSet<const Block *> FollowsReturn = F.reachableFrom(Resumes);

  F.Steps = {F.Entry};
  for (Block *B : drop_begin(F.Blocks))
    if (B->IsStep && !FollowsReturn.contains(B))
      F.Steps.push_back(B);
  if (Resumes.empty())
    return;

  // Reverse post-order from the resume points puts a loop's latch before its
  // header.
  DenseSet<Block *> Seen = {F.Entry, F.Exit};
  Seen.insert_range(Resumes);
  std::vector<Block *> Later;
  for (Block *Resume : reverse(Resumes))
    for (Block *B : postOrder(Resume, Seen))
      if (B->IsStep && !B->Resumes)
        Later.push_back(B);
  append_range(F.Steps, Resumes);
  append_range(F.Steps, reverse(Later));
}

void formSteps(Function &F) {
  markSteps(F);
  NameSeparator(F).run();
  findJoins(F);
  orderSteps(F);

  Hoister Hoist;
  for (const Block *Step : F.Steps)
    Hoist.visit(Step);
  if (F.Start)
    Hoist.visit(F.Start);
  for (Variable &Var : F.variables())
    Var.Placed.IsHoisted |= Var.NeedsHoisting || !Var.lives(Home::Temporary) ||
                            Var.Kind == Variable::Role::Parameter ||
                            Var.Kind == Variable::Role::Result;
}

void addReturnStep(Function &F) {
  F.IsTagged = F.resumePoints().size() > 1;
  auto First = find_if(F.Steps, [](const Block *B) { return B->Resumes; });
  F.Exit->IsStep = First != F.Steps.end();
  if (F.Exit->IsStep)
    F.Steps.insert(First, F.Exit);
}

std::optional<Obstacle> checkHoisting(const Function &F) {
  for (const Variable &Var : F.variables())
    if (Var.Placed.IsHoisted && Var.CannotHoist)
      return Var.CannotHoist;
  return std::nullopt;
}

} // namespace unrecurse
