// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Decides which variables are pinned and which are saved.

#include "Liveness.h"
#include "unrecurse/Passes/Passes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace unrecurse {

using namespace ir;

/// Beyond this, copying an object out and back costs more than it gains to have
/// the object in registers.
static constexpr unsigned MaxSavedBytes = 64;
/// With more values than this live across more calls than this, to save each at
/// each call would take quadratic text and time.
static constexpr unsigned Many = 32;

static bool isLocal(const Variable &Var) {
  return Var.Kind == Variable::Role::Local ||
         Var.Kind == Variable::Role::Intermediate;
}

static bool isOnPinnedStack(const Variable &Var) {
  return Var.lives(Home::Pinned) || Var.lives(Home::Flexible);
}

/// A pointer with no name may stand for `this`, which types can mention before
/// there is a record.
static bool mayPinAtWill(const Variable &Var) {
  return Var.Ty.Kind != TypeKind::Reference &&
         (!Var.Name.empty() || Var.Ty.Kind != TypeKind::Pointer);
}

/// An End that has no destructor to run has told what it knows.
static void dropSilentEnds(Function &F) {
  for (Block *B : F.Blocks) {
    SmallPtrSet<const Variable *, 4> DefinedHere;
    erase_if(B->Instructions, [&](const Instruction &I) {
      if (I.Is == Instruction::Kind::Define)
        DefinedHere.insert(I.Var);
      if (I.Is != Instruction::Kind::End || isOnPinnedStack(*I.Var))
        return false;
      // Its address must outlast the step that declares it.
      I.Var->Placed.IsHoisted |= !DefinedHere.contains(I.Var);
      return true;
    });
  }
}

void pinVariables(Function &F) {
  for (Variable &Var : F.variables()) {
    if (!isLocal(Var))
      continue;
    if (Var.Ty.Kind == TypeKind::Dependent)
      Var.Placed.Lives =
          Var.Saving == Savable::Never ? Home::Pinned : Home::Flexible;
    else if (Var.NeedsDestructor)
      Var.Placed.Lives = Home::Pinned;
  }

  Liveness Live(F, Liveness::Ends::Read);
  auto ResumePoints = F.resumePoints();
  for (const Block *B : ResumePoints) {
    std::vector<Place> Places = Live.liveInto(B);
    bool IsCrowded = Places.size() > Many && ResumePoints.size() > Many;
    for (const Place &P : Places) {
      if (isLocal(*P.Var) && !isOnPinnedStack(*P.Var) &&
          (P.Var->Escapes || P.Bytes > MaxSavedBytes ||
           (IsCrowded && mayPinAtWill(*P.Var))))
        P.Var->Placed.Lives = Home::Pinned;
      if (isOnPinnedStack(*P.Var))
        Live.ignore(P.Var);
    }
  }
  dropSilentEnds(F);
}

void layOutFrames(Function &F) {
  Liveness Pins(F, Liveness::Ends::Read), Read(F, Liveness::Ends::Ignored);
  for (const Variable &Var : F.variables())
    if (!isOnPinnedStack(Var))
      Pins.ignore(&Var);
    else if (Var.lives(Home::Pinned))
      Read.ignore(&Var);
  for (Block *B : F.resumePoints()) {
    Frame Kept = *B->Resumes;
    Kept.KeepsPins = Pins.isAnyLiveInto(B);
    for (const Place &P : Read.liveInto(B)) {
      Home &Lives = P.Var->Placed.Lives;
      if (Lives == Home::Temporary)
        Lives = Home::Saved;
      if (Lives == Home::Saved || Lives == Home::Flexible)
        Kept.Saved.push_back(P);
      if (Variable *Flag = P.Var->IsCopyIf) {
        Flag->Placed.Lives = Home::Saved;
        Kept.Saved.push_back({Flag, "", Flag->Ty.Bytes});
      }
    }
    B->Resumes = std::move(Kept);
  }

  for (Block *B : F.Blocks)
    erase_if(B->Instructions, [](const Instruction &I) {
      return I.Is == Instruction::Kind::End && !I.Var->NeedsDestructor &&
             I.Var->Ty.Kind != TypeKind::Dependent;
    });
}

} // namespace unrecurse
