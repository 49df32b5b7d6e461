// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Tells whether a loop may make a call that its original does not.

#ifndef UNRECURSE_ANALYSIS_BODY_ADDEDCALLS_H
#define UNRECURSE_ANALYSIS_BODY_ADDEDCALLS_H

#include "unrecurse/Source/BuildFacts.h"
#include "clang/AST/Decl.h"

namespace unrecurse {

/// Whether \p Callee is there on each side that runs the loop of \p User. nvcc
/// may compile any other call to nothing, with no warning.
bool mayCall(const clang::FunctionDecl *User, const clang::FunctionDecl *Callee,
             const BuildFacts &Build);
/// The same for the constructors that move \p Type and its parts, or copy them
/// if it is const.
bool mayMove(const clang::FunctionDecl *User, clang::QualType Type,
             const BuildFacts &Build);
bool mayCopy(const clang::FunctionDecl *User, const clang::CXXRecordDecl *Class,
             const BuildFacts &Build);
/// Whether such a move may be made, and has no effects.
bool mayMoveUnnoticed(const clang::FunctionDecl *User, clang::QualType Type,
                      const BuildFacts &Build);

} // namespace unrecurse

#endif // UNRECURSE_ANALYSIS_BODY_ADDEDCALLS_H
