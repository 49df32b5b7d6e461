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
           const SkippedCode &Skipped);

  /// The most threads of any launch whose blocks are constant.
  std::optional<unsigned> largestBlock(const clang::FunctionDecl &Kernel) const;
  /// See KernelFacts.
  bool takesBound(const clang::FunctionDecl &Kernel) const;
  bool isLaunchedByAddress(const clang::FunctionDecl &Kernel) const;
  /// Whether a launch that works now could fail if it had more registers.
  bool mayLoseBlockSizes(const clang::FunctionDecl &Kernel) const;
  /// See KernelFacts::SharedMemoryHazard.
  llvm::StringRef sharedMemoryHazard(const clang::FunctionDecl &Kernel) const;

private:
  llvm::ArrayRef<KernelUse> usesOf(const clang::FunctionDecl &Kernel) const;
  bool mayBeLaunchedUnseen(const clang::FunctionDecl &Kernel) const;

  const clang::ASTContext &Context;
  const TargetInfo &Target;
  const SkippedCode &Skipped;
  /// By the kernel's canonical declaration.
  llvm::DenseMap<const clang::FunctionDecl *, std::vector<KernelUse>> Uses;
  /// Whether the user's code asks about the limits of any kernel.
  bool AsksWhatFits = false;
  bool DevicePrefersL1 = false;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_ANALYSIS_GRAPH_LAUNCHES_H
