// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What the analysis knows of launches and the target's runtime.

#ifndef UNRECURSE_LIB_ANALYSIS_GRAPH_RUNTIMECALLS_H
#define UNRECURSE_LIB_ANALYSIS_GRAPH_RUNTIMECALLS_H

#include "BodyScan.h"
#include "unrecurse/Source/SkippedCode.h"

namespace unrecurse {

class CallGraph;

std::optional<clang::APValue> evaluate(const clang::Expr &E,
                                       const clang::ASTContext &Context);
std::optional<unsigned> evaluateUnsigned(const clang::Expr &E,
                                         const clang::ASTContext &Context);

/// What \p Call does with a kernel passed to it, if it is a known runtime call.
std::optional<KernelUse::Kind> useOfKernelArguments(const clang::CallExpr &Call,
                                                    const TargetInfo &Target);

/// The call operators of the function objects that \p Call hands to the
/// dialect's library.
std::vector<const clang::FunctionDecl *>
operatorsGivenToApi(const clang::CallExpr &Call, const TargetInfo &Target);

/// Whether \p Call asks for L1 in place of shared memory.
bool prefersL1(const clang::CallExpr &Call, const TargetInfo &Target);

struct LaunchShape {
  /// Threads per block, if constant.
  std::optional<unsigned> BlockSize;
  bool MayAddSharedMemory = true;
};

LaunchShape readLaunch(const clang::CallExpr &Configuration,
                       const clang::ASTContext &Context,
                       const SkippedCode &Skipped);

std::optional<unsigned> launchBound(const clang::FunctionDecl &Kernel);
/// The registers that its `__launch_bounds__` leave to a thread, if not all.
std::optional<unsigned> registerBound(const clang::FunctionDecl &Kernel,
                                      const TargetInfo &Target);

/// Fills in what the program does about the limit of the native stack.
void findStackLimits(const CallGraph &Graph, Surroundings &Facts);

/// The kernel's name in PTX, as Clang mangles it.
std::string symbolOf(const clang::FunctionDecl &Kernel);

/// Whether the compiler or the toolkit supplies this function without a body.
bool isSuppliedByToolkit(const clang::FunctionDecl &Function,
                         const TargetInfo &Target);

/// Whether the unit defines an OptiX program or callable, or has the API that
/// only those may call.
bool isOptiXModule(const CallGraph &Graph, const clang::ASTContext &Context);

} // namespace unrecurse

#endif // UNRECURSE_LIB_ANALYSIS_GRAPH_RUNTIMECALLS_H
