// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Small questions about the AST that several stages ask.

#ifndef UNRECURSE_SOURCE_SYNTAX_H
#define UNRECURSE_SOURCE_SYNTAX_H

#include "clang/AST/DeclCXX.h"
#include "clang/AST/Expr.h"

namespace unrecurse {

// Declarations.

/// The declaration whose text it was instantiated from, or itself.
const clang::FunctionDecl &writtenForm(const clang::FunctionDecl &Function);
const clang::CXXRecordDecl &writtenForm(const clang::CXXRecordDecl &Class);

/// The outermost function whose text holds it, or itself.
const clang::FunctionDecl &
outermostFunction(const clang::FunctionDecl &Function);

/// With its scopes and template arguments.
std::string fullNameOf(const clang::FunctionDecl &Function);

/// The template that \p Function was made from, or else itself.
const clang::FunctionDecl *patternOf(const clang::FunctionDecl *Function);

/// Whether both are instantiations with the same arguments, or neither is one.
bool haveSameTemplateArguments(const clang::FunctionDecl *A,
                               const clang::FunctionDecl *B);

/// Whether it is written where other translation units may read it.
bool isInHeader(const clang::Decl &D);
/// Whether that holds for any of its declarations.
bool isDeclaredInHeader(const clang::Decl &D);

bool isInSystemHeader(const clang::Decl &D);
/// Whether a system header declares \p D within a namespace of this name.
bool isInLibrary(const clang::Decl &D, llvm::StringRef Namespace);

/// Empty for null, an operator, a constructor and the like.
llvm::StringRef plainName(const clang::NamedDecl *D);

bool isVirtual(const clang::FunctionDecl *Function);

/// Whether the user gave it the attribute, rather than Clang.
template <class Attribute> bool isWritten(const clang::Decl &D) {
  return llvm::any_of(D.specific_attrs<Attribute>(), [](const Attribute *Mark) {
    return !Mark->isImplicit();
  });
}

// Types.

/// The class of \p Type or of its array's elements, or null.
const clang::CXXRecordDecl *classOf(clang::QualType Type);

/// Its direct bases, and then its fields.
llvm::SmallVector<clang::QualType>
subobjectsOf(const clang::CXXRecordDecl &Class);

/// Those in packs too.
llvm::SmallVector<clang::QualType>
typesAmong(llvm::ArrayRef<clang::TemplateArgument> Arguments);

// Statements and expressions.

/// The operand of \p E, if \p E has no text of its own; else null.
const clang::Expr *implicitOperand(const clang::Expr *E);
/// The node that the user wrote.
const clang::Expr *asWritten(const clang::Expr *E);

/// Whether \p E is only a base of what is written, or of a temporary made from
/// that.
bool takesBase(const clang::Expr *E);

/// A unary or binary operator. One with a dependent operand may turn out to be
/// built in, though a template has a call for it if any overload is in sight.
struct WrittenOperator {
  clang::OverloadedOperatorKind Kind = clang::OO_None;
  /// A prefix operator has no Left.
  const clang::Expr *Left = nullptr, *Right = nullptr;

  explicit operator bool() const { return Kind != clang::OO_None; }
  bool isPrefix(clang::OverloadedOperatorKind Wanted) const {
    return Kind == Wanted && !Left;
  }
  bool isLogical() const {
    return Kind == clang::OO_AmpAmp || Kind == clang::OO_PipePipe;
  }
};
WrittenOperator operatorOf(const clang::Stmt *S);

/// The operand whose object gives \p E its value, as `s.x` does in `++s.x` and
/// `(g(), s.x = 1)`; or else \p E.
const clang::Expr *valueSource(const clang::Expr *E);

/// The variable that \p S is the name of, or null.
const clang::VarDecl *variableNamedBy(const clang::Stmt *S);

/// The operand whose value \p S reads, or null.
const clang::Expr *loadedBy(const clang::Stmt *S);

/// The operand that a built-in assignment, `++` or `--` writes, or null.
const clang::Expr *storedBy(const clang::Stmt *S);

/// Whether it names a part of its base: no reference, and nothing static.
bool selectsPart(const clang::MemberExpr *Member);
/// Whether its base is an array, rather than a pointer.
bool selectsPart(const clang::ArraySubscriptExpr *Element);

/// Whether \p S, which may be null, or a node below it \p Matches.
bool anyNode(const clang::Stmt *S,
             llvm::function_ref<bool(const clang::Stmt *)> Matches);

} // namespace unrecurse

#endif // UNRECURSE_SOURCE_SYNTAX_H
