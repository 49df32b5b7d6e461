// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lists what one function does at run time that matters to its neighbours.

#ifndef UNRECURSE_LIB_ANALYSIS_GRAPH_BODYSCAN_H
#define UNRECURSE_LIB_ANALYSIS_GRAPH_BODYSCAN_H

#include "unrecurse/Analysis/Graph/Cycles.h"
#include "clang/AST/ExprCXX.h"
#include <cstdint>
#include <vector>

namespace unrecurse {

struct ScannedCall {
  CallKind Kind;
  const clang::Stmt *Site;
  clang::SourceLocation Loc;
  /// The function named; null in a call through a pointer.
  const clang::FunctionDecl *Callee = nullptr;
  /// In a virtual call or one through a pointer to a member, the class that
  /// the object is known to derive from.
  const clang::CXXRecordDecl *Object = nullptr;
  /// In a call through a pointer, the function type pointed to.
  clang::QualType Pointee = {};
};

/// A mention of a kernel.
struct KernelUse {
  enum class Kind {
    Launch,
    CooperativeLaunch,
    /// Handed to a runtime call that more shared memory cannot break.
    Query,
    Address,
  };
  Kind How;
  const clang::FunctionDecl *Kernel;
  /// The call that `<<<>>>` stands for, in a launch.
  const clang::CallExpr *Configuration = nullptr;
  /// In a query that asks for L1 in place of shared memory.
  bool PrefersL1 = false;
};

struct BodyFacts {
  std::vector<ScannedCall> Calls;
  std::vector<const clang::FunctionDecl *> CalledAtCompileTime;
  std::vector<const clang::FunctionDecl *> AddressesTaken;
  std::vector<KernelUse> KernelUses;
  /// Variables with static storage that it names, `__shared__` ones included.
  std::vector<const clang::VarDecl *> Globals;
  /// The sizes of the arrays and class objects that it declares, added up.
  uint64_t LocalBytes = 0;
  /// Its statements and expressions.
  uint64_t CodeSize = 0;
  bool DeclaresSharedInAsm = false;
  /// Clang did not understand all of it, so these lists may be short.
  bool HasErrors = false;
};

/// A call that is not resolved, in a template or after an error, counts as a
/// call of each candidate.
BodyFacts scanBody(const clang::FunctionDecl &Definition,
                   const TargetInfo &Target);
BodyFacts scanInitializer(const clang::VarDecl &Global,
                          const TargetInfo &Target);

} // namespace unrecurse

#endif // UNRECURSE_LIB_ANALYSIS_GRAPH_BODYSCAN_H
