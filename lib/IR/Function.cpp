// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Building and ordering a function's graph.

#include "unrecurse/IR/Function.h"
#include "unrecurse/Target/TargetInfo.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace unrecurse::ir {

void Block::forEachExpr(function_ref<void(const Expr *)> Fn) const {
  for (const Instruction &I : Instructions)
    if (I.Value)
      Fn(I.Value);
  if (Last.Value)
    Fn(Last.Value);
  for (const Expr *Argument : Last.Arguments)
    if (Argument)
      Fn(Argument);
}

bool Block::hasOnlyComments() const {
  return all_of(Instructions,
                [](const Instruction &I) { return I.isComment(); });
}

bool Block::onlyJumps() const {
  return Last.Is == Terminator::Kind::Jump && hasOnlyComments();
}

void Block::forEachWrite(function_ref<void(const Variable *)> Fn) const {
  forEachExpr([&](const Expr *E) {
    forEachAccess(E, [&](const Access &A) {
      if (A.MayWrite)
        Fn(A.Where.Var);
    });
  });
  for (const Instruction &I : Instructions)
    if (I.Is == Instruction::Kind::Define)
      Fn(I.Var);
}

Function::Function(Cycle &Parent, unsigned Index) : Member{Parent, Index} {
  Entry = addBlock("Enter");
  Exit = addBlock("Return");
}

Block *Function::addBlock(StringRef Hint) {
  return &AllBlocks.emplace_back(Block{.Hint = Hint.str()});
}

Variable *Function::addVariable(Variable Var) {
  return &Variables.emplace_back(std::move(Var));
}

const Expr *Function::add(Expr E) { return &Exprs.emplace_back(std::move(E)); }

const Expr *Function::text(StringRef Text) { return text({Text}, {}); }

const Expr *Function::text(ArrayRef<StringRef> Parts,
                           ArrayRef<const Expr *> Operands) {
  assert(Parts.size() == Operands.size() + 1);
  Expr E;
  for (StringRef Part : Parts)
    E.Parts.push_back(Part.str());
  E.Operands.assign(Operands);
  return add(std::move(E));
}

const Expr *Function::join(ArrayRef<const Expr *> Operands,
                           StringRef Separator) {
  SmallVector<StringRef> Gaps(Operands.size() + 1, Separator);
  Gaps.front() = Gaps.back() = "";
  return text(Gaps, Operands);
}

const Expr *Function::primitive(Primitive Does,
                                ArrayRef<const Expr *> Operands) {
  return add({.Does = Does, .Operands = to_vector<2>(Operands)});
}

const Expr *Function::withEffects(const Expr *E) {
  Expr Copy = *E;
  Copy.ReadsMemory = Copy.HasSideEffects = true;
  return add(std::move(Copy));
}

const Expr *Function::use(Variable *Var, bool AsRvalue) {
  bool IsIndirect = Var->isIndirect() || Var->MayBeReference;
  return add({.Is = Expr::Kind::Variable,
              .Ty = Var->Ty.Kind,
              .Bytes = Var->Ty.Bytes,
              .Var = Var,
              .AsRvalue = AsRvalue,
              .Accesses = {{{Var, "", Var->Ty.Bytes}}},
              .ReadsMemory = IsIndirect || Var->Escapes});
}

const Expr *Function::holder(Variable *Var) {
  return add({.Is = Expr::Kind::Holder, .Var = Var});
}

const Expr *Function::typeOf(Variable *Var) {
  return add({.Is = Expr::Kind::TypeOfVariable, .Var = Var});
}

std::vector<Block *> postOrder(Block *Root, DenseSet<Block *> &Seen) {
  std::vector<Block *> Blocks;
  Seen.insert(Root);
  std::vector<std::pair<Block *, size_t>> Path = {
      {Root, Root->Last.Targets.size()}};
  while (!Path.empty()) {
    auto &[Current, Remaining] = Path.back();
    if (Remaining == 0) {
      Blocks.push_back(Current);
      Path.pop_back();
    } else if (Block *Next = Current->Last.Targets[--Remaining];
               Seen.insert(Next).second) {
      Path.emplace_back(Next, Next->Last.Targets.size());
    }
  }
  return Blocks;
}

void Function::reorder() {
  Blocks.clear();
  DenseSet<Block *> Seen;
  for (Block *Root : {Entry, Start})
    if (Root)
      append_range(Blocks, reverse(postOrder(Root, Seen)));
}

DenseSet<const Block *>
Function::reachableFrom(ArrayRef<const Block *> Roots) const {
  DenseSet<const Block *> Reached(Roots.begin(), Roots.end());
  SmallVector<const Block *> Pending(Roots);
  while (!Pending.empty())
    for (const Block *Target : Pending.pop_back_val()->Last.Targets)
      if (Reached.insert(Target).second)
        Pending.push_back(Target);
  return Reached;
}

const Expr *Function::copyOfBody(const Expr *Callee) {
  return primitive(Primitive::BodyCopy,
                   {Copies.Head, Copies.Name, Callee, Copies.Body});
}

bool Function::isLinear() const {
  std::vector<Block *> Resumes = resumePoints();
  return !isPart() && !Resumes.empty() &&
         none_of(reachableFrom(Resumes),
                 [](const Block *B) { return B->Last.isCall(); });
}

void Function::countCalls() {
  Calls = count_if(Blocks, [](const Block *B) { return B->Last.isCall(); });
  TailCalls =
      count_if(Blocks, [](const Block *B) { return B->Last.isTailCall(); });
}

unsigned Function::frameBytes(const Frame &Kept) const {
  unsigned End = !IsTagged ? 0 : HasNarrowTag ? 1 : WordBytes;
  for (const Place &P : Kept.Saved) {
    if (P.Var->lives(Home::Flexible) && P.Var->IsSeenPinned)
      continue;
    unsigned Bytes = P.Var->IsBuiltByCaller && P.Var->IsSeenPinned
                         ? sizeof(void *)
                         : P.Bytes;
    End = alignTo(End, Bytes == 1 || Bytes == 2 ? Bytes : WordBytes) + Bytes;
  }
  return std::max<unsigned>(alignTo(End, WordBytes), WordBytes);
}

unsigned Function::largestFrame() const {
  unsigned Largest = 0;
  for (const Block *Resume : resumePoints())
    Largest = std::max(Largest, frameBytes(*Resume->Resumes));
  return Largest;
}

Record Function::record() const {
  std::vector<const Variable *> Ranked;
  for (const Variable &Var : Variables)
    if (Var.lives(Home::Pinned) || Var.lives(Home::Flexible))
      Ranked.push_back(&Var);
  std::ranges::sort(Ranked, {}, &Variable::Rank);
  Record Whole;
  for (const Variable *Var : Ranked) {
    Record *Part = &Whole;
    for (unsigned Index : Var->Placed.Overlay) {
      if (Index >= Part->Overlaid.size())
        Part->Overlaid.resize(Index + 1);
      Part = &Part->Overlaid[Index];
    }
    Part->Slots.push_back(Var);
  }
  return Whole;
}

DenseMap<const Block *, SmallVector<Block *, 2>>
Function::predecessors() const {
  DenseMap<const Block *, SmallVector<Block *, 2>> Predecessors;
  for (Block *B : Blocks)
    for (const Block *Target : B->Last.Targets)
      Predecessors[Target].push_back(B);
  return Predecessors;
}

std::vector<Block *> Function::resumePoints() const {
  std::vector<Block *> Points;
  copy_if(Blocks, std::back_inserter(Points),
          [](const Block *B) { return B->Resumes.has_value(); });
  return Points;
}

} // namespace unrecurse::ir
