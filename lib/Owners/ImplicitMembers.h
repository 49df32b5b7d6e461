// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// A declared destructor takes away the implicit moves, and declaring those
/// takes away the copies and the default constructor.

#ifndef UNRECURSE_LIB_OWNERS_IMPLICITMEMBERS_H
#define UNRECURSE_LIB_OWNERS_IMPLICITMEMBERS_H

#include "unrecurse/Source/Refusal.h"
#include <string>
#include <vector>

namespace clang {
class CXXRecordDecl;
} // namespace clang

namespace unrecurse {

/// What \p Class must declare as `= default` along with a destructor, so that
/// it and its \p Instances are built, copied and moved as before.
std::vector<std::string>
membersToKeep(const clang::CXXRecordDecl &Class,
              llvm::ArrayRef<const clang::CXXRecordDecl *> Instances,
              Refusal &Refuse);

} // namespace unrecurse

#endif // UNRECURSE_LIB_OWNERS_IMPLICITMEMBERS_H
