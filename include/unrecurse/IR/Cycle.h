// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The graph of a whole cycle, which is what the passes work on.

#ifndef UNRECURSE_IR_CYCLE_H
#define UNRECURSE_IR_CYCLE_H

#include "unrecurse/IR/Function.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/Support/Error.h"

namespace unrecurse::ir {

/// How a call hands over its arguments and takes its result.
enum class Convention {
  /// Every call runs the caller itself, so it sets the caller's parameters.
  OwnParameters,
  /// A caller knows only the Signature of the function that it calls.
  Signatures,
};

struct TemplateParameter {
  std::string Name;
  bool IsType = true;
  bool operator==(const TemplateParameter &) const = default;
};

/// For each base, the classes whose overriders call nothing recursive.
using LeafLists = std::map<std::string, std::set<std::string>>;

/// Functions that call one another. The simplest has one, which calls itself.
class Cycle {
public:
  Cycle() = default;
  Cycle(const Cycle &) = delete;
  Cycle &operator=(const Cycle &) = delete;

  Convention Passing = Convention::OwnParameters;
  /// Counts a template once for each instantiation that one recursion passes.
  unsigned Instances = 1;
  /// The template parameters whose arguments all those have in common.
  std::vector<TemplateParameter> TemplateKey;
  /// Some of its functions may be compiled too late to be measured.
  bool HasTemplates = false;
  /// Another file or configuration may have some of the functions only.
  bool IsSplit = false;
  /// Another file's cycle of the same name may run other code.
  bool IsPerFile = false;

  /// The names of the passes that changed it, of those that can be turned off.
  std::set<std::string> Optimizations;

  /// A hash of the graphs as the passes left them, if the linker could mix
  /// them with another file's.
  unsigned Fingerprint = 0;

  Function &addFunction();
  /// By their Index.
  std::deque<Function> &functions() { return Functions; }
  const std::deque<Function> &functions() const { return Functions; }

  /// Whether its loop is in the body of its one function, where a call assigns
  /// to the parameters and jumps.
  bool isInPlace() const;
  /// Whether code may move from step to step in all of its functions.
  bool letsCodeMove() const;

  /// The indices of the functions that \p Call, in \p Caller, may land in.
  llvm::SmallVector<unsigned, 1> targetsOf(const Function &Caller,
                                           const Terminator &Call) const;
  /// By Index, the functions that may run before \p Entry returns.
  llvm::BitVector reachableFrom(const Function &Entry) const;

  /// A copy that shares nothing with it, on which to try a pass.
  std::unique_ptr<Cycle> clone() const;
  /// Gives the first rule of the IR that it breaks, if any.
  llvm::Error verify() const;
  void print(llvm::raw_ostream &OS) const;

private:
  std::deque<Function> Functions;
};

} // namespace unrecurse::ir

#endif // UNRECURSE_IR_CYCLE_H
