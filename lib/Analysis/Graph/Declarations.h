// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds the declarations of the user's code, where the analysis starts.

#ifndef UNRECURSE_LIB_ANALYSIS_GRAPH_DECLARATIONS_H
#define UNRECURSE_LIB_ANALYSIS_GRAPH_DECLARATIONS_H

#include "unrecurse/Analysis/Graph/Cycles.h"
#include "clang/AST/DeclCXX.h"
#include <vector>

namespace unrecurse {

/// What is declared outside system headers.
struct UserDeclarations {
  /// Every declaration of a function in the text, templates included.
  std::vector<const clang::FunctionDecl *> Written;
  /// Definitions with all types known: no templates, but their instantiations.
  std::vector<const clang::FunctionDecl *> Definitions;
  /// Classes in the text that have smart pointers and an implicit destructor.
  std::vector<const clang::CXXRecordDecl *> Classes;
  /// Variables with static storage and an initialiser.
  std::vector<const clang::VarDecl *> Globals;
};

UserDeclarations findUserDeclarations(clang::ASTContext &Context);

/// The call operator that a lambda's conversion to a pointer leads to.
const clang::FunctionDecl *operatorBehind(const clang::CXXMethodDecl &Invoker);

bool isKernel(const clang::FunctionDecl &Function);

/// Whether the user marked it for the device. Clang also lets the device call
/// lambdas, constexpr functions and implicit members.
bool isMarkedForDevice(const clang::FunctionDecl &Function);

/// Whether it is offered to other files' device code, as by `SYCL_EXTERNAL`.
bool isMarkedExternal(const clang::FunctionDecl &Function);

/// Whether device code may call it at run time.
bool isCallableOnDevice(const clang::FunctionDecl &Function);

/// Whether host code may call it at run time.
bool isCallableOnHost(const clang::FunctionDecl &Function);

/// Absent if its type is incomplete, dependent or in error.
std::optional<uint64_t> sizeInBytes(const clang::VarDecl &Variable);

/// Whether \p A comes before \p B. Unknown locations come first.
bool isBefore(clang::SourceLocation A, clang::SourceLocation B,
              const clang::SourceManager &Sources);

} // namespace unrecurse

#endif // UNRECURSE_LIB_ANALYSIS_GRAPH_DECLARATIONS_H
