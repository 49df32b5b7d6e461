// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lets pinned variables that are never alive together share their bytes.

#include "Liveness.h"
#include "unrecurse/Passes/Passes.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace unrecurse {

using namespace ir;

namespace {

/// Of unions in unions. Each level lengthens the names of what is in it.
constexpr unsigned MaxNesting = 4;

/// A variable is alive from its first mention, as a jump may pass its
/// declaration, to its End. One whose address does not escape needs no End, and
/// dies when nothing more reads it.
class Overlayer {
public:
  Overlayer(Function &F, std::vector<Variable *> Candidates)
      : F(F), Vars(std::move(Candidates)), None(Vars.size()),
        Meets(Vars.size(), None), Escaping(None) {
    Liveness Live(F, Liveness::Ends::Ignored);
    for (auto [Number, Var] : enumerate(Vars)) {
      Numbers[Var] = Number;
      Escaping[Number] = Var->Escapes;
    }
    for (const Variable &Var : F.variables())
      if (!Numbers.contains(&Var))
        Live.ignore(&Var);
    for (const Block *B : F.Blocks) {
      Blocks[B] = {None, None};
      for (const Place &P : Live.liveInto(B))
        Blocks[B].ReadLater.set(Numbers.at(P.Var));
    }
  }

  void run() {
    for (bool Changed = true; Changed;) {
      Changed = false;
      for (const Block *B : F.Blocks)
        Changed |= visit(*B);
    }
    for (auto [Number, Others] : enumerate(Meets))
      for (unsigned Other : Others.set_bits())
        Meets[Other].set(Number);
    layOut(BitVector(Vars.size(), true), 0);
  }

private:
  struct AtStart {
    BitVector MayBeAlive, ReadLater;
  };

  void add(BitVector &Set, const Variable *Var) const {
    if (auto It = Numbers.find(Var); It != Numbers.end())
      Set.set(It->second);
  }

  BitVector namedIn(ArrayRef<const Expr *> Exprs) const {
    BitVector Named = None;
    for (const Expr *E : Exprs)
      forEachAccess(E, [&](const Access &A) { add(Named, A.Where.Var); });
    return Named;
  }

  void touch(BitVector &Alive, const BitVector &Touched) {
    Alive |= Touched;
    for (unsigned Number : Touched.set_bits())
      Meets[Number] |= Alive;
  }

  /// What each instruction of \p B names, and then what its terminator does.
  std::vector<BitVector> namedIn(const Block &B) const {
    std::vector<BitVector> Named;
    for (const Instruction &I : B.Instructions)
      add(Named.emplace_back(namedIn(I.Value)), I.Var);
    Named.push_back(namedIn(B.Last.Value) |= namedIn(B.Last.Arguments));
    return Named;
  }

  /// Says whether more is alive in its targets than was known.
  bool visit(const Block &B) {
    std::vector<BitVector> Named = namedIn(B), Lasts(Named.size(), Escaping);
    for (const Block *Target : B.Last.Targets)
      Lasts.back() |= Blocks.at(Target).ReadLater;
    for (size_t Index = Named.size() - 1; Index != 0; --Index)
      (Lasts[Index - 1] = Lasts[Index]) |= Named[Index];

    BitVector Alive = Blocks.at(&B).MayBeAlive;
    for (auto [Index, Touched] : enumerate(Named)) {
      if (Index != B.Instructions.size() &&
          B.Instructions[Index].Is == Instruction::Kind::End)
        Alive.reset(Touched);
      else
        touch(Alive, Touched);
      Alive &= Lasts[Index];
    }

    bool Changed = false;
    for (const Block *Target : B.Last.Targets) {
      Changed |= Alive.test(Blocks[Target].MayBeAlive);
      Blocks[Target].MayBeAlive |= Alive;
    }
    return Changed;
  }

  /// Splits \p Rest into the smallest sets of which no two meet.
  std::vector<BitVector> split(BitVector Rest) const {
    std::vector<BitVector> Sets;
    while (Rest.any()) {
      BitVector &Set = Sets.emplace_back(None), Pending = None;
      for (Pending.set(Rest.find_first()); Pending.any();) {
        unsigned Next = Pending.find_first();
        Set.set(Next);
        Rest.reset(Next);
        (Pending |= Meets[Next]) &= Rest;
      }
    }
    return Sets;
  }

  /// Those that meet the most others, as an outer scope's do, get bytes of
  /// their own until the rest come apart.
  void layOut(BitVector Rest, unsigned Nesting) {
    if (Nesting == MaxNesting)
      return;
    std::vector<BitVector> Sets;
    while ((Sets = split(Rest)).size() == 1) {
      std::map<unsigned, SmallVector<unsigned>> ByOthers;
      for (unsigned Number : Rest.set_bits())
        ByOthers[(BitVector(Rest) &= Meets[Number]).count()].push_back(Number);
      for (unsigned Number : ByOthers.rbegin()->second)
        Rest.reset(Number);
    }
    for (auto [Index, Set] : enumerate(Sets)) {
      for (unsigned Number : Set.set_bits())
        Vars[Number]->Placed.Overlay.push_back(Index);
      layOut(Set, Nesting + 1);
    }
  }

  Function &F;
  const std::vector<Variable *> Vars;
  const BitVector None;
  DenseMap<const Variable *, unsigned> Numbers;
  /// For each variable, those that are ever alive together with it.
  std::vector<BitVector> Meets;
  BitVector Escaping;
  DenseMap<const Block *, AtStart> Blocks;
};

} // namespace

void overlayPins(Function &F) {
  std::vector<Variable *> Candidates;
  for (Variable &Var : F.variables())
    if (Var.lives(Home::Pinned) && !Var.NeedsDestructor &&
        Var.Ty.Kind != TypeKind::Dependent)
      Candidates.push_back(&Var);
  if (Candidates.size() > 1)
    Overlayer(F, std::move(Candidates)).run();
}

} // namespace unrecurse
