// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Recognises the standard smart pointers, and arrays and containers of them.

#ifndef UNRECURSE_ANALYSIS_GRAPH_LINKTYPE_H
#define UNRECURSE_ANALYSIS_GRAPH_LINKTYPE_H

#include "clang/AST/DeclTemplate.h"
#include <optional>

namespace unrecurse {

/// A use of a template of the standard library, which may be dependent.
struct StdType {
  const clang::TemplateDecl *Template = nullptr;
  llvm::ArrayRef<clang::TemplateArgument> Arguments;

  /// Matches nothing for other types, and for the user's own specialisations.
  static StdType of(clang::QualType Type);

  bool is(std::initializer_list<llvm::StringRef> Names) const;
  clang::QualType argument(unsigned Index) const {
    return Arguments[Index].getAsType();
  }
  /// Whether its first argument is \p Class, or a `const` one.
  bool isFor(const clang::CXXRecordDecl &Class) const;
};

/// A type that holds smart pointers, as `releaseLinks` finds them at run time.
struct LinkType {
  /// A `unique_ptr` or a `shared_ptr`.
  StdType Pointer;
  bool IsConst = false, HasCustomAllocator = false;
  /// What else its containers hold: keys, comparators and hashes.
  llvm::SmallVector<clang::QualType> Others;

  static std::optional<LinkType> of(clang::QualType Type,
                                    const clang::ASTContext &Context);

  bool isShared() const { return Pointer.is({"shared_ptr"}); }
};

bool hasCustomDeleter(const StdType &Pointer);

/// Whether a member of \p Class has a LinkType.
bool hasSmartPointers(const clang::CXXRecordDecl &Class);

} // namespace unrecurse

#endif // UNRECURSE_ANALYSIS_GRAPH_LINKTYPE_H
