// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// How the program launches each kernel.

#ifndef UNRECURSE_LIB_ANALYSIS_GRAPH_LAUNCHES_H
#define UNRECURSE_LIB_ANALYSIS_GRAPH_LAUNCHES_H

#include "Reach.h"

namespace unrecurse {

class Launches {
public:
  Launches(const clang::ASTContext &Context, const CallGraph &Graph,
           const CycleIndex &CycleOf, const SkippedCode &Skipped,
           const Options &Opts);

  /// The most threads of any launch whose blocks are constant.
  std::optional<unsigned> largestBlock(const clang::FunctionDecl &Kernel) const;
  /// Whether a launch that works now could fail if it had more registers.
  bool mayLoseBlockSizes(const clang::FunctionDecl &Kernel) const;
  /// See KernelFacts::SharedMemoryHazard.
  llvm::StringRef sharedMemoryHazard(const clang::FunctionDecl &Kernel) const;
  /// Empty unless these are all its launches, and each can be edited.
  std::vector<LaunchGrid> plainGrids(const clang::FunctionDecl &Kernel) const;

private:
  struct Use : KernelUse {
    /// Null in a global's initialiser.
    const clang::FunctionDecl *In;
  };

  llvm::ArrayRef<Use> usesOf(const clang::FunctionDecl &Kernel) const;
  bool mayBeLaunchedUnseen(const clang::FunctionDecl &Kernel) const;
  std::optional<LaunchGrid> plainGrid(const Use &Launch) const;

  const clang::ASTContext &Context;
  const CycleIndex &CycleOf;
  const SkippedCode &Skipped;
  const Options &Opts;
  /// By the kernel's canonical declaration.
  llvm::DenseMap<const clang::FunctionDecl *, std::vector<Use>> Uses;
  /// Whether the user's code asks about the limits of any kernel.
  bool AsksWhatFits = false;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_ANALYSIS_GRAPH_LAUNCHES_H
