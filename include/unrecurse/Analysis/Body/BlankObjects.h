// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Tells whether an object that is never destroyed can be made unnoticed,
/// though its constructor has effects at other times, as a counted pointer's
/// does.

#ifndef UNRECURSE_ANALYSIS_BODY_BLANKOBJECTS_H
#define UNRECURSE_ANALYSIS_BODY_BLANKOBJECTS_H

#include "unrecurse/Source/Configurations.h"

namespace clang {
class CXXConstructorDecl;
class CXXRecordDecl;
} // namespace clang

namespace unrecurse {

/// The first two start from an object whose bytes are all zero.
enum class Making { Copy, Move, Default };

/// Whether making a \p Class in \p User touches nothing but those objects.
bool makesBlank(const clang::CXXRecordDecl *Class, Making How,
                const clang::FunctionDecl *User, const BuildFacts &Build,
                const Configurations &Configs);

/// A public constructor that does so if it is given zeros, or null.
const clang::CXXConstructorDecl *
findBlankConstructor(const clang::CXXRecordDecl *Class,
                     const clang::FunctionDecl *User, const BuildFacts &Build,
                     const Configurations &Configs);

} // namespace unrecurse

#endif // UNRECURSE_ANALYSIS_BODY_BLANKOBJECTS_H
