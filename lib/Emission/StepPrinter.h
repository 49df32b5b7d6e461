// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Prints the loop: one `if` for each step, tried in order.

#ifndef UNRECURSE_LIB_EMISSION_STEPPRINTER_H
#define UNRECURSE_LIB_EMISSION_STEPPRINTER_H

#include "RuntimeTypes.h"
#include "llvm/ADT/MapVector.h"

namespace unrecurse {

/// The names that the loop and the declarations before it share.
struct LoopNames {
  LoopNames(const ir::Function &F, NameTable &Names);

  std::string Step, Stack;
  llvm::DenseMap<const ir::Block *, std::string> Steps;
  /// In a machine, the alias for each function, by its index.
  std::map<unsigned, std::string> Parts;
};

class StepPrinter {
public:
  StepPrinter(const ir::Function &F, NameTable &Table, const LoopNames &Loop,
              Storage &Variables, const BodyStyle &Style);

  /// \p IsGated if the stack has a say in when a lane returns.
  /// \p HasTwoLoops gives a linear function a loop down and a loop up.
  std::string printLoop(bool IsGated, bool HasTwoLoops);

  /// Names the frames of the printed loop.
  void declareFrames(CodeWriter &Before) const;
  /// A type as large as any of them.
  std::string frameType();

  bool usesResult() const { return UsesResult; }
  bool mentions(const ir::Variable *Var) const {
    return Mentioned.contains(Var);
  }
  const std::optional<ir::Obstacle> &failure() const { return Failure; }

private:
  /// The variables whose names are bound at some point of a step.
  using Bound = llvm::SmallPtrSet<const ir::Variable *, 8>;

  void printStart();
  std::string gate() const;
  void printStep(const ir::Block *Step, bool IsGated);
  void printReturnStep();
  /// The variable that a call keeps, or a name for several.
  std::string saved(const ir::Block *Resume);
  /// The same after \p Tag, if the function has other resume points.
  std::string frameContents(const ir::Block *Resume, llvm::StringRef Tag);
  void printRestore(const ir::Block *Resume);
  void printBlock(const ir::Block *B, Bound Names);
  void printInstruction(const ir::Instruction &I, Bound &Names);
  void printTerminator(const ir::Block *B, Bound &Names);
  void printEdge(const ir::Block *Target, const Bound &Names);
  void printBranch(const ir::Terminator &T, const Bound &Names);
  void printSwitch(const ir::Terminator &T, const Bound &Names);
  void printCall(const ir::Terminator &T);
  void printPartCall(const ir::Terminator &T, Bound &Names);
  void printPush(const ir::Terminator &T);
  bool canFinish(const ir::Block *B) const;
  bool printsNothing(const ir::Block *Target) const;
  bool isWayIn(const ir::Block *Step) const;
  bool goesBack() const;
  std::string total();
  void printEntry();
  void printReturn();
  std::string printExit(const ir::Block *Inside, const Bound &Names);
  void bind(llvm::ArrayRef<const ir::Expr *> Exprs, Bound &Names);
  bool needsBindings(const ir::Expr *E, const Bound &Names) const;

  const ir::Function &F;
  NameTable &Table;
  const LoopNames &Loop;
  Storage &Variables;
  const BodyStyle &Style;
  CodeWriter Out;
  std::vector<ir::Block *> Resumes;

  /// The value that the step variable has in the step being printed.
  const ir::Block *Running = nullptr;
  /// The label after that step, once something jumps to it.
  std::string StepEnd;
  /// Where a parameter's next value waits until the old one has been used.
  llvm::DenseMap<const ir::Variable *, std::string> NextNames;
  /// Each list of saved variables, and its name.
  llvm::MapVector<std::string, std::string, llvm::StringMap<unsigned>> Frames;
  bool UsesResult = false;
  llvm::DenseSet<const ir::Variable *> Mentioned;
  std::optional<ir::Obstacle> Failure;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_EMISSION_STEPPRINTER_H
