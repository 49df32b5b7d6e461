// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Builds small cycles over `int` by hand, as Lowering would.

#ifndef UNRECURSE_UNITTESTS_CYCLETEST_H
#define UNRECURSE_UNITTESTS_CYCLETEST_H

#include "unrecurse/Passes/Passes.h"
#include "llvm/Support/raw_ostream.h"
#include "gtest/gtest.h"

namespace unrecurse::ir {

/// Adds code to the end of `int Name(int n, int k)`.
class FunctionBuilder {
public:
  FunctionBuilder(Cycle &C, llvm::StringRef Name) : F(C.addFunction()) {
    F.Name = Name;
    F.Result = addVariable(Variable::Role::Result, "");
    F.Result->Hint = "result";
    F.Parameters = {N, K};
    declareCallee(F.Index);
  }

  const Expr *number(int Value) {
    return F.add({.Is = Expr::Kind::Constant,
                  .Ty = TypeKind::Integer,
                  .Value = Value,
                  .Parts = {std::to_string(Value)}});
  }
  const Expr *apply(const Expr *Left, Operator Op, const Expr *Right) {
    return F.add({.Is = Expr::Kind::Binary,
                  .Ty = TypeKind::Integer,
                  .Bytes = sizeof(int),
                  .Op = Op,
                  .Parts = {"", " " + spelling(Op).str() + " ", ""},
                  .Operands = {Left, Right}});
  }
  const Expr *n() { return F.use(N); }
  const Expr *k() { return F.use(K); }
  const Expr *nMinus(int Amount) {
    return apply(n(), Operator::Subtract, number(Amount));
  }

  void define(Variable *Var, const Expr *Value) {
    Current->Instructions.push_back(Instruction::define(Var, Value).at(Loc));
  }
  void returns(const Expr *Value) {
    define(F.Result, Value);
    Current->Last = Terminator::jump(F.Exit);
  }
  void returnsIf(const Expr *Condition, const Expr *Value) {
    Block *Then = F.addBlock("Then"), *Else = F.addBlock("Else");
    std::exchange(Current, Then)->Last =
        Terminator::branch(Condition, Then, Else, Loc);
    returns(Value);
    Current = Else;
  }
  /// Gives the result, which the next call overwrites.
  const Expr *call(unsigned Callee, const Expr *ForN, const Expr *ForK) {
    declareCallee(Callee);
    Block *Resume = F.addBlock("Resume");
    Resume->Resumes = Frame{.Result = F.Result};
    std::exchange(Current, Resume)->Last = {
        .Is = Terminator::Kind::Call,
        .Targets = {Resume},
        .Arguments = {ForN, ForK},
        .Callee = {.Targets = {Callee}, .Signature = Callee},
        .Loc = Loc};
    return F.use(F.Result);
  }

  /// `if (n < 1) return 1; return Callee(n - 1, ForK) Op k;`
  void descends(unsigned Callee, Operator Op, const Expr *ForK) {
    returnsIf(apply(n(), Operator::Less, number(1)), number(1));
    returns(apply(call(Callee, nMinus(1), ForK), Op, k()));
  }

  static constexpr SourceLoc Loc = 1;
  Function &F;
  const Expr *Int = F.text("int");
  Variable *N = addVariable(Variable::Role::Parameter, "n");
  Variable *K = addVariable(Variable::Role::Parameter, "k");

private:
  Variable *addVariable(Variable::Role Kind, llvm::StringRef Name) {
    return F.addVariable({.Kind = Kind,
                          .Name = Name.str(),
                          .Ty = {.Kind = TypeKind::Integer,
                                 .Prefix = Int,
                                 .Bytes = sizeof(int),
                                 .Number = 1},
                          .AssignablePrefix = Int});
  }
  void declareCallee(unsigned Index) {
    F.Callees[Index] = {
        .Index = Index, .Result = Int, .Parameters = {Int, Int}};
  }

  Block *Current = F.Entry;
};

/// Has the one function `f`, until a test adds another.
class CycleTest : public testing::Test {
protected:
  FunctionBuilder addFunction(llvm::StringRef Name) {
    C.Passing = Convention::Signatures;
    return {C, Name};
  }

  std::optional<Obstacle> runAllBut(const std::set<Pass> &Disabled) {
    return runPasses(C, {Options, Disabled, /*MayUseWarp=*/false});
  }
  /// Whether \p Wanted changes the cycle, with no other pass that can be off.
  bool runOnly(Pass Wanted) {
    std::set<Pass> Disabled;
    for (llvm::StringRef Name : passNames())
      Disabled.insert(*parsePass(Name));
    Disabled.erase(Wanted);
    EXPECT_FALSE(runAllBut(Disabled));
    return !C.Optimizations.empty();
  }

  static std::string print(const Cycle &Printed) {
    std::string Text;
    llvm::raw_string_ostream OS(Text);
    Printed.print(OS);
    return Text;
  }
  testing::AssertionResult has(llvm::StringRef Text) const {
    return testing::AssertionResult(llvm::StringRef(print(C)).contains(Text))
           << print(C);
  }

  Cycle C;
  FunctionBuilder First{C, "f"};
  CycleOptions Options;
};

} // namespace unrecurse::ir

#endif // UNRECURSE_UNITTESTS_CYCLETEST_H
