// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Turns a cycle into IR, or says why it cannot.

#ifndef UNRECURSE_LOWERING_LOWER_H
#define UNRECURSE_LOWERING_LOWER_H

#include "unrecurse/Analysis/Body/BodyInput.h"
#include "unrecurse/Lowering/CycleLayout.h"
#include "unrecurse/Source/PreprocessorLog.h"
#include "unrecurse/Source/Refusal.h"
#include "llvm/ADT/StringSet.h"
#include <variant>

namespace unrecurse {

/// The invocation of a macro that defines a function, and its expansion: up to
/// the body's brace, between the braces, and from there on.
struct MacroExpansion {
  unsigned Offset, Length;
  std::string Before, Body, After;
};

/// A constructor that does what another does before it first recurses. The loop
/// builds objects with it, and then runs the rest of that other.
struct Shell {
  unsigned Number = 0;
  /// The parameters that it needs.
  std::vector<unsigned> Parameters;
  /// The text between the colon and the body.
  std::string Initializers;
  /// The initialisers that the loop runs, in their order. The shell gives their
  /// members a value that owns nothing.
  std::vector<const clang::CXXCtorInitializer *> Late;
  /// The offsets of the original's Initializers.
  unsigned Begin = 0, End = 0;
};

struct LoweredFunction {
  const ir::Function *IR;
  /// The `#if` conditions under which the body reads as it was parsed.
  std::vector<std::string> Conditions;
  /// Skipped branches outside it that the loop would not suit.
  std::vector<clang::SourceRange> ExcludedBranches;
  /// Every word in the body, before and after macros are expanded.
  llvm::StringSet<> Words;
  std::optional<MacroExpansion> Expansion;
  std::optional<Shell> Opening;
  std::vector<std::string> ForwardDeclarations;
};

struct LoweredCycle {
  std::unique_ptr<ir::Cycle> IR;
  std::vector<LoweredFunction> Functions;
};

struct LoweringInput {
  const CycleLayout &Layout;
  /// Which of the cycle's members to lower.
  unsigned Index;
  const PreprocessorLog &Log;
  const BuildFacts &Build;
  const Configurations &Configs;

  const CycleMember &member() const { return Layout.cycle().Members[Index]; }
  operator BodyInput() const { return {Layout, Index, Build, Configs}; }
};

/// Whether \p Function needs its recursive body for constant evaluation.
bool isKeptForConstants(const clang::FunctionDecl *Function);
/// Whether the host compiles \p Function too.
bool runsOnHost(const clang::FunctionDecl *Function);

/// Of the member that \p Input names, which is a constructor.
Shell findShell(const LoweringInput &Input, Refusal &Refuse);

std::variant<LoweredCycle, ir::Obstacle>
lowerCycle(const CycleLayout &Layout, const PreprocessorLog &Log,
           const BuildFacts &Build, const Configurations &Configs);

} // namespace unrecurse

#endif // UNRECURSE_LOWERING_LOWER_H
