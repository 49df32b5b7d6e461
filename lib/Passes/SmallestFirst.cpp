// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Sorts the calls at the end of a function by their size. The largest becomes
/// a tail call, so the others are at most half of their caller.

#include "Rewrites.h"
#include "unrecurse/Passes/Passes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace unrecurse {

using namespace ir;

namespace {

/// The variables that hold a call, first of them whether it is made.
struct HeldCall {
  Variable *IsMade = nullptr;
  SmallVector<const Expr *> Arguments;
  SourceLoc Loc = 0;
};

} // namespace

/// The calls from the end of \p B on, if the function does nothing else there.
static SmallVector<PendingCall> findFinalCalls(Block *B, const Function &F) {
  SmallVector<PendingCall> Calls;
  DenseSet<Block *> Seen;
  while (B != F.Exit) {
    bool IsGuarded = B->Last.Is == Terminator::Kind::Branch;
    Block *Call = IsGuarded ? skipJumps(B->Last.Targets.front()) : B;
    if (!Seen.insert(B).second || !Call->Last.isCall() ||
        (!Calls.empty() && !B->hasOnlyComments()) ||
        (IsGuarded && !Call->hasOnlyComments()))
      return {};
    Block *Next =
        Call->Last.suspends() ? skipJumps(Call->Last.Targets.front()) : F.Exit;
    if (IsGuarded && Next != skipJumps(B->Last.Targets.back()))
      return {};
    Calls.push_back({IsGuarded ? B : nullptr, Call});
    B = Next;
  }
  return Calls;
}

Expected<const Expr *> readSize(Function &F, StringRef Text) {
  Expr Size = {
      .Ty = TypeKind::Integer, .Parts = {Text.str()}, .Summary = Effects()};
  int Brackets = 0;
  auto IsWord = [](char C) { return isAlnum(C) || C == '_'; };
  for (StringRef Rest = Text; !Rest.empty() && Brackets >= 0;) {
    StringRef Before = Text.drop_back(Rest.size()),
              Word = Rest.take_while(IsWord);
    if (Word.empty()) {
      if (!StringRef("+-*/%()[].,<>:?&|").contains(Rest.front()))
        return createStringError("it cannot have '" + Rest.take_front() + "'");
      Brackets += StringRef("([").contains(Rest.front()) -
                  StringRef(")]").contains(Rest.front());
      Rest = Rest.drop_front();
      continue;
    }
    Rest = Rest.drop_front(Word.size());
    if (isDigit(Word.front()) || Before.ends_with(".") ||
        Before.ends_with("->") || Before.ends_with("::") ||
        Rest.starts_with("(") || Rest.starts_with("::"))
      continue;
    auto Named = find_if(F.Parameters,
                         [&](const Variable *P) { return P->Name == Word; });
    if (Named == F.Parameters.end())
      return createStringError("'" + Word + "' is not a parameter");
    Size.Accesses.push_back({{*Named, "", (*Named)->Ty.Bytes}});
  }
  if (Brackets != 0 || Size.Accesses.empty() ||
      !(IsWord(Text.back()) || StringRef(")]").contains(Text.back())))
    return createStringError("it is not an expression of the parameters");
  return F.add(std::move(Size));
}

/// Evaluates \p Final at the end of \p B, which moves on past that.
static HeldCall hold(Function &F, const PendingCall &Final, bool NeedsFlag,
                     StringRef Prefix, Block *&B) {
  HeldCall Held = {.Loc = Final.Call->Last.Loc};
  Block *Into = B;
  if (NeedsFlag) {
    const Expr *Bool = F.text("bool");
    Held.IsMade = F.addVariable({.Kind = Variable::Role::Intermediate,
                                 .Hint = (Prefix + "made").str(),
                                 .Ty = {TypeKind::Bool, Bool, nullptr, 1},
                                 .AssignablePrefix = Bool});
    B->Instructions.push_back(
        Instruction::define(Held.IsMade,
                            Final.Test ? F.text({"static_cast<bool>(", ")"},
                                                Final.Test->Last.Value)
                                       : F.text("true"))
            .at(Held.Loc));
    Into = F.addBlock("Hold");
  }
  for (auto [Parameter, Argument] :
       zip(F.Parameters, Final.Call->Last.Arguments)) {
    if (Parameter->lives(Home::Invariant)) {
      Held.Arguments.push_back(nullptr);
      continue;
    }
    Variable *Holder = addArgumentHolder(F, Parameter, Prefix);
    Into->Instructions.push_back(
        Instruction::define(Holder, Argument ? Argument : F.use(Parameter))
            .at(Held.Loc));
    if (NeedsFlag)
      B->Instructions.push_back(
          Instruction::define(Holder, F.use(Parameter)).at(Held.Loc));
    Held.Arguments.push_back(F.use(Holder));
  }
  if (NeedsFlag) {
    Block *After = F.addBlock("Held");
    Into->Last = Terminator::jump(After);
    std::exchange(B, After)->Last =
        Terminator::branch(F.use(Held.IsMade), Into, After, Held.Loc);
  }
  return Held;
}

/// Swaps the calls if the second is the smaller, or is not made.
static void order(Function &F, const HeldCall &First, const HeldCall &Second,
                  const Expr *Size, Block *&B) {
  Block *Swap = F.addBlock("Swap"), *After = F.addBlock("Sorted");
  auto Exchange = [&](Variable *Left, Variable *Right) {
    Expr Text = *F.primitive(Primitive::Swap, {F.use(Left), F.use(Right)});
    for (Variable *Var : {Left, Right})
      Text.Accesses.push_back(
          {.Where = {Var, "", Var->Ty.Bytes}, .MayWrite = true});
    Swap->Instructions.push_back(
        Instruction{Instruction::Kind::Evaluate, F.add(std::move(Text))}.at(
            First.Loc));
  };
  for (auto [Left, Right] : zip(First.Arguments, Second.Arguments))
    if (Left)
      Exchange(Left->Var, Right->Var);
  const Expr *IsLarger =
      F.text({"", " >\n    ", ""}, {substitute(Size, F, F, First.Arguments),
                                    substitute(Size, F, F, Second.Arguments)});
  if (First.IsMade) {
    Exchange(First.IsMade, Second.IsMade);
    IsLarger = F.text({"", " && (!", " ||\n    ", ")"},
                      {F.use(First.IsMade), F.use(Second.IsMade), IsLarger});
  }
  Swap->Last = Terminator::jump(After);
  std::exchange(B, After)->Last =
      Terminator::branch(IsLarger, Swap, After, First.Loc);
}

static void sortCalls(Function &F, Block *B, ArrayRef<PendingCall> Calls,
                      const Expr *Size) {
  bool NeedsFlags = any_of(Calls, [](const PendingCall &C) { return C.Test; });
  // The first call's block gets another ending.
  Block Start = {.Last = B->Last};
  SmallVector<HeldCall> Held;
  Block *End = B;
  for (auto [Index, Call] : enumerate(Calls)) {
    PendingCall Own = {Call.Test == B ? &Start : Call.Test,
                       Call.Call == B ? &Start : Call.Call};
    for (Block *From : {Own.Test, Own.Call})
      if (From)
        moveComments(*From, *End);
    Held.push_back(
        hold(F, Own, NeedsFlags, "call" + utostr(Index + 1) + "_", End));
  }
  for (size_t Unsorted = Held.size(); Unsorted > 1; --Unsorted)
    for (size_t Index = 1; Index != Unsorted; ++Index)
      order(F, Held[Index - 1], Held[Index], Size, End);

  for (const HeldCall &Call : Held) {
    Block *Next = F.addBlock("Next");
    if (Call.IsMade) {
      Block *Made = F.addBlock("Call");
      std::exchange(End, Made)->Last =
          Terminator::branch(F.use(Call.IsMade), Made, Next, Call.Loc);
    }
    End->Last = {.Is = Terminator::Kind::Call,
                 .Targets = {addResumePoint(F, Terminator::jump(Next))},
                 .Loc = Call.Loc};
    End->Last.Arguments.assign(Call.Arguments);
    End = Next;
  }
  End->Last = Terminator::jump(F.Exit);
}

std::optional<Obstacle> runSmallestFirst(Function &F, const Expr *Size) {
  auto Refuse = [&](const Twine &Why, StringRef Remedy) {
    return Obstacle{F.Loc, ("'smallest-first' " + Why).str(), Remedy.str()};
  };
  if (!F.Parent.isInPlace() || !F.Parent.letsCodeMove() ||
      (F.Result && !F.accumulates()))
    return Refuse(
        "needs a function that calls only itself, and returns nothing "
        "or an integer reduction",
        "remove the directive");
  for (const Variable *Parameter : F.Parameters)
    if (!Parameter->lives(Home::Invariant) && !canHoldArgument(Parameter))
      return Refuse("cannot set aside an argument for '" +
                        Parameter->displayName() + "'",
                    "pass a number, a pointer or a plain struct by value");

  bool Sorted = false;
  DenseSet<const Block *> Done;
  for (Block *B : F.Blocks) {
    SmallVector<PendingCall> Calls =
        Done.contains(B) ? SmallVector<PendingCall>() : findFinalCalls(B, F);
    if (Calls.size() < 2)
      continue;
    for (const PendingCall &Call : Calls)
      Done.insert_range(std::array{Call.Test, Call.Call});
    sortCalls(F, B, Calls, Size);
    Sorted = true;
  }
  if (!Sorted)
    return Refuse("finds no calls in a row at the end of the function",
                  "end it with them, each alone or under an 'if'");
  return std::nullopt;
}

} // namespace unrecurse
