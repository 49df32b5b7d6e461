// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Legality tests and small edits of the graph.

#include "Rewrites.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace unrecurse {

using namespace ir;

DenseSet<const Variable *> findWritten(ArrayRef<Block *> Blocks) {
  DenseSet<const Variable *> Written;
  for (const Block *B : Blocks)
    B->forEachWrite([&](const Variable *Var) { Written.insert(Var); });
  return Written;
}

std::vector<Block *> callers(const Function &F) {
  std::vector<Block *> Found;
  copy_if(F.Blocks, std::back_inserter(Found),
          [](const Block *B) { return B->Last.isCall(); });
  return Found;
}

bool callsInLoop(const Function &F, const Block *B) {
  return B->Last.pushes() &&
         F.reachableFrom(B->Last.Targets.front()).contains(B);
}

const Function &calleeOf(const Function &F, const Block &B) {
  return F.Parent.functions()[F.Parent.targetsOf(F, B.Last).front()];
}

Block *skipJumps(Block *B) {
  SmallPtrSet<Block *, 4> Passed;
  while (B->onlyJumps() && Passed.insert(B).second)
    B = B->Last.Targets.front();
  return B;
}

bool writesVariables(const Expr *E) {
  return anyAccess(E, std::mem_fn(&Access::MayWrite));
}

bool areSame(const Expr *A, const Expr *B) {
  if (!A || !B)
    return A == B;
  return A->Is == B->Is && A->Var == B->Var && A->Parts == B->Parts &&
         A->Does == B->Does && equal(A->Operands, B->Operands, areSame) &&
         equal(A->Accesses, B->Accesses, [](const Access &X, const Access &Y) {
           return X.Where.Var == Y.Where.Var;
         });
}

std::string spellType(const Expr *Type) {
  if (Type->Does)
    return utostr(unsigned(*Type->Does)) + "<" +
           join(map_range(Type->Operands, spellType), ", ") + ">";
  if (Type->Parts.empty())
    return "decltype(" + Type->Var->Name + ")";
  std::string Text = Type->Parts.front();
  for (auto [Operand, After] : zip(Type->Operands, drop_begin(Type->Parts)))
    Text += spellType(Operand) + After;
  return Text;
}

bool isPlainInteger(const Expr *Type) {
  std::string Text = spellType(Type);
  return all_of(split(Text, ' '), [](StringRef Word) {
    return is_contained(
        {"", "const", "int", "unsigned", "signed", "long", "short", "char"},
        Word);
  });
}

bool canHoldArgument(const Variable *Parameter) {
  return Parameter->AssignablePrefix && !Parameter->IsBuiltByCaller &&
         !Parameter->Assumed;
}

Variable *addArgumentHolder(Function &F, const Variable *Parameter,
                            StringRef Prefix, const Expr *Spelled) {
  Type Ty = Parameter->Ty;
  Ty.Prefix = Spelled ? Spelled : Parameter->AssignablePrefix;
  if (Spelled)
    Ty.Suffix = nullptr;
  return F.addVariable({.Kind = Variable::Role::Intermediate,
                        .Hint = (Prefix + Parameter->displayName()).str(),
                        .Ty = Ty,
                        .AssignablePrefix = Ty.Prefix,
                        .Holds = Parameter});
}

static SmallVector<unsigned>
findArgumentsToHold(const Function &F, const Block &B, ArgumentFilter Wanted) {
  bool HasEffects = any_of(B.Last.Arguments, [](const Expr *E) {
    return E && (effectsOf(E).has(Effect::Observable) || writesVariables(E));
  });
  SmallVector<unsigned> Held;
  for (auto [Index, Parameter, Argument] :
       enumerate(calleeOf(F, B).Parameters, B.Last.Arguments)) {
    const Variable *Already = asVariable(Argument);
    if (!Parameter->lives(Home::Invariant) &&
        !(Already && Already->Holds == Parameter) &&
        (HasEffects || Wanted(Parameter, Argument)))
      Held.push_back(Index);
  }
  return Held;
}

bool canHoldArguments(const Function &F, const Block &B,
                      ArgumentFilter Wanted) {
  return all_of(findArgumentsToHold(F, B, Wanted), [&](unsigned Index) {
    return canHoldArgument(calleeOf(F, B).Parameters[Index]);
  });
}

void holdArguments(Function &F, Block &B, ArgumentFilter Wanted) {
  ArrayRef<const Expr *> Types;
  if (F.isPart())
    Types = F.Callees.at(B.Last.Callee.Signature).Parameters;
  for (unsigned Index : findArgumentsToHold(F, B, Wanted)) {
    Variable *Parameter = calleeOf(F, B).Parameters[Index];
    Variable *Holder = addArgumentHolder(
        F, Parameter, "next_", Index < Types.size() ? Types[Index] : nullptr);
    const Expr *&Argument = B.Last.Arguments[Index];
    B.Instructions.push_back(
        Instruction::define(Holder, Argument ? Argument : F.use(Parameter))
            .at(B.Last.Loc));
    Argument = F.use(Holder);
  }
}

Block *splitOffTailCall(Function &F, Block &B) {
  Block *Call = F.addBlock("Call");
  Call->Last = std::exchange(B.Last, Terminator::jump(Call));
  Call->Last.Targets.clear();
  return Call;
}

Block *addResumePoint(Function &F, Terminator Then) {
  Block *Resume = F.addBlock("Resume");
  Resume->Resumes = Frame{.Result = F.Result};
  Resume->Last = std::move(Then);
  return Resume;
}

void moveComments(Block &From, Block &To) {
  for (Instruction &I : From.Instructions)
    if (I.isComment() && !I.Text.empty())
      To.Instructions.push_back({.Is = Instruction::Kind::Comment,
                                 .Text = std::move(I.Text),
                                 .Loc = I.Loc});
  erase_if(From.Instructions,
           [](const Instruction &I) { return I.isComment(); });
}

static bool mayDeclare(const Expr *E) {
  return E->MayDeclare || any_of(E->Operands, mayDeclare);
}

std::optional<PendingCall> findPendingCall(Block *Resume, const Function &F) {
  PendingCall Found = {nullptr, skipJumps(Resume)};
  if (Block *Test = Found.Call; Test->Last.Is == Terminator::Kind::Branch) {
    if (!Test->hasOnlyComments() || writesVariables(Test->Last.Value) ||
        mayDeclare(Test->Last.Value))
      return std::nullopt;
    Block *Then = skipJumps(Test->Last.Targets.front()),
          *Else = skipJumps(Test->Last.Targets.back());
    if (Then != F.Exit && Else != F.Exit)
      return std::nullopt;
    Found = {Test, Then == F.Exit ? Else : Then};
  }
  if (!Found.Call->hasOnlyComments() || !Found.Call->Last.isTailCall())
    return std::nullopt;
  return Found;
}

/// Replaces the parameters that are nodes of their own, and adds those that
/// opaque text names to \p Named.
static const Expr *
replaceParameters(const Expr *E, Function &F,
                  function_ref<const Expr *(const Variable *)> ArgumentFor,
                  SetVector<Variable *> &Named) {
  if (E->Is == Expr::Kind::Variable)
    return ArgumentFor(E->Var) ? ArgumentFor(E->Var) : E;
  Expr Copy = *E;
  for (const Expr *&Operand : Copy.Operands)
    Operand = replaceParameters(Operand, F, ArgumentFor, Named);
  erase_if(Copy.Accesses, [&](const Access &A) {
    if (ArgumentFor(A.Where.Var))
      Named.insert(A.Where.Var);
    return ArgumentFor(A.Where.Var);
  });
  return F.add(std::move(Copy));
}

const Expr *substitute(const Expr *E, Function &F, const Function &Callee,
                       ArrayRef<const Expr *> Arguments) {
  auto ArgumentFor = [&](const Variable *Var) -> const Expr * {
    auto It = find(Callee.Parameters, Var);
    return It == Callee.Parameters.end()
               ? nullptr
               : Arguments[It - Callee.Parameters.begin()];
  };
  SetVector<Variable *> Named;
  const Expr *Replaced = replaceParameters(E, F, ArgumentFor, Named);
  if (Named.empty())
    return Replaced;
  if (!is_contained({TypeKind::Bool, TypeKind::Integer, TypeKind::Floating,
                     TypeKind::Pointer},
                    E->Ty))
    return nullptr;

  // The text stays as it is, in a lambda that gives its names their new values.
  // All of it goes in: a part would come out as a copy, and not as a bit-field.
  Expr Lambda = {.Ty = E->Ty,
                 .Bytes = E->Bytes,
                 .Parts = {"[&]("},
                 .Summary = effectsOf(E)};
  auto Append = [&](const Expr *Operand, const Twine &After) {
    Lambda.Operands.push_back(Operand);
    Lambda.Parts.push_back(After.str());
  };
  for (Variable *Var : Named)
    Append(F.typeOf(Var),
           " " + Var->Name + (Var == Named.back() ? ") { return " : ", "));
  Append(Replaced, "; }(");
  for (const Variable *Var : Named)
    Append(ArgumentFor(Var), Var == Named.back() ? ")" : ", ");
  return F.add(std::move(Lambda));
}

} // namespace unrecurse
