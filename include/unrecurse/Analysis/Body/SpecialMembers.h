// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Tells which constructors and destructors do nothing that a program can see,
/// and so may run once more, or a little sooner.

#ifndef UNRECURSE_ANALYSIS_BODY_SPECIALMEMBERS_H
#define UNRECURSE_ANALYSIS_BODY_SPECIALMEMBERS_H

namespace clang {
class CXXConstructorDecl;
class CXXRecordDecl;
class QualType;
} // namespace clang

namespace unrecurse {

/// Moving an object, and destroying what is left of it.
bool movesUnnoticed(clang::QualType Type);
bool diesUnnoticed(clang::QualType Type);

/// The constructor that moves an object, unless that is the compiler's.
const clang::CXXConstructorDecl *findMover(const clang::CXXRecordDecl *Class,
                                           bool IsConst);

/// Whether it is sure to stay whole if it is moved, though that may have
/// effects. What is moved member by member may be freed twice, or point back.
bool survivesMove(clang::QualType Type);

/// Whether it is made only of a library's classes, with no pointer to keep its
/// address in, and no destructor to take that back from elsewhere.
bool isLibraryValue(clang::QualType Type);
/// Whether it holds a library's class with a destructor. Those keep their
/// address, but know how to move.
bool hasLibraryOwner(clang::QualType Type);

/// Whether \p Type is trivially copyable, and `T copy = object` does just that.
bool isPlainValue(clang::QualType Type);

/// False for null.
bool hasExplicitConstructor(const clang::CXXRecordDecl *Record);

/// Whether it has a destructor and no constructor, so that nvcc's
/// `new T(value)` makes one more object.
bool needsBraces(clang::QualType Type);

/// Whether copying an object of \p Class only copies bytes, so that it is safe
/// on any bytes.
bool copiesOnlyBytes(const clang::CXXRecordDecl *Class);

/// A constructor that takes scalars and only stores them, or null.
const clang::CXXConstructorDecl *
findStoringConstructor(const clang::CXXRecordDecl *Class);

} // namespace unrecurse

#endif // UNRECURSE_ANALYSIS_BODY_SPECIALMEMBERS_H
