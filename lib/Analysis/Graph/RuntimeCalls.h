// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What the analysis knows of the CUDA runtime, launches and PTX.

#ifndef UNRECURSE_LIB_ANALYSIS_GRAPH_RUNTIMECALLS_H
#define UNRECURSE_LIB_ANALYSIS_GRAPH_RUNTIMECALLS_H

#include "BodyScan.h"
#include <optional>

namespace unrecurse {

class CallGraph;

/// What \p Call does with a kernel passed to it, if it is a known runtime call.
std::optional<KernelUse::Kind>
useOfKernelArguments(const clang::CallExpr &Call,
                     const clang::ASTContext &Context);

/// Whether it tells the host how large a kernel's blocks can be.
bool asksWhatFits(const clang::FunctionDecl &Function);

struct LaunchShape {
  /// Threads per block, if constant.
  std::optional<unsigned> BlockSize;
  bool MayAddSharedMemory = true;
};

LaunchShape readLaunch(const clang::CallExpr &Configuration,
                       const clang::ASTContext &Context);

std::optional<unsigned> launchBound(const clang::FunctionDecl &Kernel);
/// The registers that its `__launch_bounds__` leave to a thread, if not all.
std::optional<unsigned> registerBound(const clang::FunctionDecl &Kernel);

/// Whether \p Call sets `cudaLimitStackSize`, or may.
bool maySetStackLimit(const clang::CallExpr &Call,
                      const clang::ASTContext &Context);

/// The limit that such a call sets, if it is constant.
std::optional<unsigned> stackLimitSetBy(const clang::CallExpr &Call,
                                        const clang::ASTContext &Context);

/// The calls in the user's files that name `cudaLimitStackSize`.
std::vector<StackLimitCall>
findStackLimitCalls(const CallGraph &Graph, const clang::ASTContext &Context);

/// The kernel's name in PTX, as Clang mangles it.
std::string symbolOf(const clang::FunctionDecl &Kernel);

bool isGridBarrier(const clang::FunctionDecl &Function);

/// Whether the compiler or the toolkit supplies this function without a body.
bool isSuppliedByToolkit(const clang::FunctionDecl &Function);

/// Whether the unit defines an OptiX program or callable, or has the API that
/// only those may call.
bool isOptiXModule(const CallGraph &Graph, const clang::ASTContext &Context);

bool declaresSharedMemory(llvm::StringRef PTX);

} // namespace unrecurse

#endif // UNRECURSE_LIB_ANALYSIS_GRAPH_RUNTIMECALLS_H
