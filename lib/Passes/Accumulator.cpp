// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Replaces the results of calls by one running total.

#include "Rewrites.h"
#include "unrecurse/Passes/Passes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SparseBitVector.h"

using namespace llvm;

namespace unrecurse {

using namespace ir;

namespace {

/// An instruction as `Target = the Carried values and the Terms, combined`.
struct Update {
  const Variable *Target = nullptr;
  SmallVector<const Variable *, 2> Carried;
  SmallVector<const Expr *, 2> Terms;
  /// False for a declaration with no initialiser.
  bool HasValue = true;
};

/// Which carriers hold a value at some point of the function.
struct Holdings {
  /// On some path, one that is in the total already and so must be returned.
  SparseBitVector<> Owed;
  /// On some path, none.
  SparseBitVector<> Spent;
};

/// A carrier is a variable that the result of a call can get into.
class Accumulator {
public:
  /// All functions of a cycle share the \p Operation that the first one finds.
  Accumulator(Function &F, Operator &Operation, bool ReordersFloats)
      : F(F),
        IsFloat(ReordersFloats && F.Result->Ty.Kind == TypeKind::Floating),
        Operation(Operation) {}

  bool read() {
    findCarriers();
    return all_of(make_first_range(Carriers),
                  [&](const Variable *Var) { return canCarry(Var); }) &&
           readUpdates();
  }

  bool isLegal() const { return isAssociative() && isEachValueReturnedOnce(); }

  void rewrite() {
    for (Block *B : F.Blocks)
      rewrite(*B);
    F.Reduction = Operation;
  }

private:
  using enum Operator;

  /// The variable that \p I assigns to, and nothing else.
  static Variable *targetOf(const Instruction &I) {
    if (I.Is == Instruction::Kind::Define)
      return I.Var;
    return I.Is == Instruction::Kind::Evaluate && I.Value->isAssignment()
               ? asVariable(I.Value->Operands.front())
               : nullptr;
  }

  bool carries(const Expr *E) const {
    return anyAccess(
        E, [&](const Access &A) { return Carriers.contains(A.Where.Var); });
  }

  void findCarriers() {
    Carriers[F.Result] = 0;
    for (bool Grew = true; std::exchange(Grew, false);)
      for (const Block *B : F.Blocks)
        for (const Instruction &I : B->Instructions)
          if (const Variable *Target = targetOf(I); Target && carries(I.Value))
            Grew |= Carriers.try_emplace(Target, Carriers.size()).second;
  }

  static bool isDeduced(const Expr *Type) {
    return Type->Is == Expr::Kind::TypeOf || any_of(Type->Operands, isDeduced);
  }

  /// Whether \p Var has the same type as the result in every configuration.
  bool isSpelledLikeResult(const Variable *Var) const {
    std::string Own = spellType(Var->AssignablePrefix),
                Other = spellType(F.Result->AssignablePrefix);
    return Var->Kind != Variable::Role::Local ||
           isDeduced(Var->AssignablePrefix) ||
           StringRef(Own).trim() == StringRef(Other).trim() ||
           (isPlainInteger(Var->AssignablePrefix) &&
            isPlainInteger(F.Result->AssignablePrefix));
  }

  bool canCarry(const Variable *Var) const {
    return Var->Kind != Variable::Role::Parameter && !Var->Escapes &&
           Var->AssignablePrefix && F.Result->AssignablePrefix &&
           Var->Ty.Kind == (IsFloat ? TypeKind::Floating : TypeKind::Integer) &&
           Var->Ty.Number != 0 && Var->Ty.Number == F.Result->Ty.Number &&
           isSpelledLikeResult(Var);
  }

  bool useOperation(Operator Op) {
    if (Operation == None)
      Operation = Op;
    return Operation == Op;
  }

  /// Integer arithmetic that is wider than the result agrees with it in the
  /// result's bits. A comparison would not.
  bool readOperands(const Expr *Whole, Update &Into) {
    const Expr *E = withoutParentheses(Whole);
    bool IsInteger = E->Ty == TypeKind::Integer || E->Ty == TypeKind::Bool;
    if (!IsInteger && !(IsFloat && E->Ty == TypeKind::Floating))
      return false;
    if (!carries(E))
      return Into.Terms.push_back(Whole), true;
    if (const Variable *Var = asVariable(E))
      return Into.Carried.push_back(Var), true;
    if ((E->Is != Expr::Kind::Binary && E->Is != Expr::Kind::Extremum) ||
        !useOperation(E->Op) || !E->Accesses.empty() ||
        (E->Is == Expr::Kind::Extremum && E->Number != F.Result->Ty.Number))
      return false;
    return all_of(ArrayRef(E->Operands).take_back(2), [&](const Expr *Operand) {
      return readOperands(Operand, Into);
    });
  }

  bool readUpdate(const Instruction &I, Update &Into) {
    if (I.Is == Instruction::Kind::Define) {
      Into.HasValue = I.Value != nullptr;
      return !I.Value ||
             (I.Style == InitStyle::Copy && readOperands(I.Value, Into));
    }
    Operator Op = I.Value->Op;
    if (Op != Assign)
      Into.Carried.push_back(Into.Target);
    if (Op == Increment) {
      Into.Terms.push_back(F.add({.Is = Expr::Kind::Constant, .Parts = {"1"}}));
      return useOperation(Add);
    }
    return Op != Decrement &&
           (Op == Assign || useOperation(arithmeticOf(Op))) &&
           readOperands(I.Value->Operands.back(), Into);
  }

  /// Whether each term of \p Whole can be a statement of its own.
  bool canSeparate(ArrayRef<const Expr *> Terms, const Expr *Whole) const {
    if (Terms.size() <= 1)
      return true;
    auto Writes = [](const Expr *Term) {
      return effectsOf(Term).has(Effect::Observable) || writesVariables(Term);
    };
    // A temporary would end too soon: before its destructor is due, or while a
    // later term can reach it.
    if (effectsOf(Whole).has(Effect::Unknown))
      return false;
    bool HasWritten = false;
    for (const Expr *Term : Terms) {
      if (HasWritten && effectsOf(Term).has(Effect::FollowsPointers))
        return false;
      HasWritten |= Writes(Term);
    }
    // `std::max` takes references, and reads them after the later terms run.
    return (Operation != Min && Operation != Max) ||
           none_of(drop_begin(Terms), Writes);
  }

  /// Fails if anything else looks at a carrier.
  bool readUpdates() {
    for (const Block *B : F.Blocks) {
      for (const Instruction &I : B->Instructions) {
        Update Read = {targetOf(I)};
        if (!Carriers.contains(Read.Target)) {
          if (carries(I.Value) || (I.Var && carries(I.Var->Declarator)))
            return false;
          continue;
        }
        if (!readUpdate(I, Read) || !canSeparate(Read.Terms, I.Value))
          return false;
        Updates[&I] = std::move(Read);
      }
      if (carries(B->Last.Value) ||
          any_of(B->Last.Arguments, [&](const Expr *E) { return carries(E); }))
        return false;
    }
    return true;
  }

  bool isAssociative() const {
    return is_contained({Add, Multiply}, Operation) ||
           (!IsFloat &&
            is_contained({BitAnd, BitOr, BitXor, Min, Max}, Operation));
  }

  bool isIdentity(const Expr *Term) const {
    // A floating-point sum starts from -0.0, and adding 0 changes that.
    return Term->Value &&
           (Operation == Multiply
                ? *Term->Value == 1
                : *Term->Value == 0 && !IsFloat &&
                      is_contained({Add, BitOr, BitXor}, Operation));
  }

  bool apply(const Update &U, Holdings &Now) const {
    bool Owes = !all_of(U.Terms, [&](const Expr *E) { return isIdentity(E); });
    for (const Variable *Var : U.Carried) {
      unsigned Index = Carriers.at(Var);
      if (!Now.Spent.test_and_set(Index))
        return false;
      Owes |= Now.Owed.test(Index);
      Now.Owed.reset(Index);
    }
    unsigned Index = Carriers.at(U.Target);
    if (Now.Owed.test(Index))
      return false;
    if (Owes)
      Now.Owed.set(Index);
    if (U.HasValue)
      Now.Spent.reset(Index);
    return true;
  }

  bool isEachValueReturnedOnce() const {
    DenseMap<const Block *, Holdings> AtStart;
    for (bool Changed = true; std::exchange(Changed, false);) {
      for (const Block *B : F.Blocks) {
        Holdings Now = AtStart[B];
        for (const Instruction &I : B->Instructions)
          if (auto It = Updates.find(&I);
              It != Updates.end() && !apply(It->second, Now))
            return false;
        // A call is a term that goes into the result.
        if (B->Last.isCall()) {
          if (!Now.Owed.test_and_set(0))
            return false;
          Now.Spent.reset(0);
        }
        if (B == F.Exit && (Now.Owed.reset(0), !Now.Owed.empty()))
          return false;
        for (const Block *Target : B->Last.Targets) {
          Changed |= AtStart[Target].Owed |= Now.Owed;
          Changed |= AtStart[Target].Spent |= Now.Spent;
        }
      }
    }
    return true;
  }

  void rewrite(Block &B) const {
    std::vector<Instruction> Rewritten;
    for (const Instruction &I : B.Instructions) {
      auto It = Updates.find(&I);
      if (It == Updates.end()) {
        Rewritten.push_back(I);
        continue;
      }
      for (const Expr *Term : It->second.Terms)
        if (!isIdentity(Term))
          Rewritten.push_back(
              Instruction{Instruction::Kind::Accumulate, Term}.at(I.Loc));
    }
    B.Instructions = std::move(Rewritten);
  }

  Function &F;
  const bool IsFloat;
  Operator &Operation;
  /// Numbered from the result, which is 0.
  DenseMap<const Variable *, unsigned> Carriers;
  DenseMap<const Instruction *, Update> Updates;
};

} // namespace

bool accumulateResults(Cycle &C, bool ReordersFloats) {
  const Function &First = C.functions().front();
  Operator Operation = Operator::None;
  std::vector<Accumulator> All;
  for (Function &F : C.functions())
    if (!F.Result ||
        (&F != &First &&
         !areSame(F.signature().Result, First.signature().Result)) ||
        !All.emplace_back(F, Operation, ReordersFloats).read())
      return false;
  if (!all_of(All, std::mem_fn(&Accumulator::isLegal)))
    return false;
  for (Accumulator &One : All)
    One.rewrite();
  return true;
}

static bool setsResultTo(const Instruction &I, const Function &F, bool Value) {
  return I.Is == Instruction::Kind::Define && I.Var == F.Result &&
         I.Value->Parts.size() == 1 &&
         I.Value->Parts.front() == (Value ? "true" : "false");
}

/// Whether \p B does nothing but return \p Value.
static bool onlyReturns(Block *B, const Function &F, bool Value) {
  B = skipJumps(B);
  return B->Last.Is == Terminator::Kind::Jump && !B->hasOnlyComments() &&
         skipJumps(B->Last.Targets.front()) == F.Exit &&
         all_of(B->Instructions, [&](const Instruction &I) {
           return I.isComment() || setsResultTo(I, F, Value);
         });
}

static bool endSearchAt(Function &F, bool Deciding) {
  DenseSet<Block *> Tests;
  for (Block *Resume : F.resumePoints()) {
    Block *Next = skipJumps(Resume);
    if (Next == F.Exit)
      continue;
    if (Next != Resume || !Next->hasOnlyComments() ||
        Next->Last.Is != Terminator::Kind::Branch ||
        asVariable(Next->Last.Value) != F.Result ||
        !onlyReturns(Next->Last.Targets[!Deciding], F, Deciding))
      return false;
    Tests.insert(Next);
  }
  bool IsReadElsewhere = false;
  for (Block *B : F.Blocks)
    if (!Tests.contains(B))
      B->forEachExpr(
          [&](const Expr *E) { IsReadElsewhere |= mentions(E, F.Result); });
  if (Tests.empty() || IsReadElsewhere)
    return false;

  for (Block *B : F.Blocks) {
    if (Tests.contains(B)) {
      // It may be about to go away.
      if (Block *Decided = B->Last.Targets[!Deciding]; Decided != F.Exit)
        moveComments(*Decided, *B);
      B->Last = Terminator::jump(B->Last.Targets[Deciding]);
    }
  }
  // While any call runs, the result is still the other value.
  for (Block *B : F.Blocks)
    erase_if(B->Instructions, [&](const Instruction &I) {
      return setsResultTo(I, F, !Deciding);
    });
  F.DecidingResult = Deciding;
  return true;
}

bool endSearchesEarly(Function &F) {
  return F.Result && F.Result->Ty.Kind == TypeKind::Bool &&
         F.Result->AssignablePrefix &&
         (endSearchAt(F, true) || endSearchAt(F, false));
}

} // namespace unrecurse
