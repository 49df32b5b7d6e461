// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds the cycles of the call graph and the facts around them.

#ifndef UNRECURSE_ANALYSIS_GRAPH_CYCLES_H
#define UNRECURSE_ANALYSIS_GRAPH_CYCLES_H

#include "unrecurse/Source/BuildFacts.h"
#include "unrecurse/Source/Syntax.h"
#include "unrecurse/Support/Linkage.h"
#include "unrecurse/Support/Options.h"
#include "unrecurse/Target/Surroundings.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include <string>
#include <vector>

namespace unrecurse {

enum class CallKind {
  Direct,
  Virtual,
  Pointer,
  /// Made by a dispatcher, to which the caller hands a function object.
  Relayed,
  /// A destructor's call for one of its members or bases.
  Subobject,
  /// Any other that is not written in the caller, such as a local's destructor
  /// or one in a default argument.
  Implicit,
};

inline bool isIndirect(CallKind Kind) {
  return Kind == CallKind::Virtual || Kind == CallKind::Pointer;
}

struct CallEdge {
  /// Definitions; instantiations rather than templates.
  const clang::FunctionDecl *Caller;
  const clang::FunctionDecl *Callee;
  /// A CallExpr, a CXXNewExpr or a CXXDeleteExpr, unless the call is implicit.
  const clang::Stmt *Site;
  clang::SourceLocation Loc;
  CallKind Kind;

  // Of a relayed call.

  /// The Site's argument that is the function object.
  const clang::Expr *FunctionObject = nullptr;
  /// The call that runs the Callee.
  const clang::CallExpr *Last = nullptr;
  /// The generic lambda that makes it, if one does, and the statement there.
  const clang::FunctionDecl *LastLambda = nullptr;
  const clang::Stmt *LastStatement = nullptr;
};

/// A function as the user wrote it.
struct CycleMember {
  /// The definition whose text gets rewritten: a template's pattern.
  const clang::FunctionDecl *Definition;
  /// Its bodies with all types known: the definition itself, or every
  /// instantiation of it, including those that do not recurse.
  std::vector<const clang::FunctionDecl *> Instances;
  /// The call operators of the lambdas in its text that the cycle goes through.
  std::vector<const clang::FunctionDecl *> InnerLambdas;
};

/// A statement outside a cycle whose arms each end in a call of it. Nothing
/// that the statement declares is needed once a call has its arguments.
struct Alternatives {
  struct Arm {
    /// The call alone, or with `return` or the left of an assignment before it.
    const clang::Stmt *Statement;
    const clang::CallExpr *Call;
  };
  const clang::FunctionDecl *Caller;
  /// An `if` or a `switch`, or the caller's body if the arms return.
  const clang::Stmt *Region;
  std::vector<Arm> Arms;
};

/// The most places at which one caller may enter a family's loop, each with
/// only its own lanes.
constexpr unsigned MaxFamilyEntries = 2;

/// Functions that call each other. Instantiations of a template that each
/// recurse make one cycle, since they share their text.
struct Cycle {
  /// In source order. Functions of system headers appear only in the edges.
  std::vector<CycleMember> Members;
  /// Every call that stays within a strongly connected component, or a family.
  std::vector<CallEdge> Edges;
  /// The calls of the functions that relayed calls go through.
  std::vector<CallEdge> Hops;
  /// How many components share its text, and the direct calls between them.
  unsigned Components = 1;
  std::vector<CallEdge> Crossings;
  /// Each member is one instantiation, and several may have one definition.
  bool IsByInstance = false;
  /// The defaults, overridden by the members' directives.
  CycleOptions Options;
  /// It is several cycles that hand over to each other, and share one loop.
  bool IsFamily = false;
  std::vector<Alternatives> Entries;
  /// What else its virtual calls may land in, of the functions that reach no
  /// cycle; each with the size of its code.
  llvm::MapVector<const clang::CXXMethodDecl *, unsigned> Leaves;

  /// Whether every edge is a direct call of a function by itself.
  bool isSelfRecursion() const;
};

/// A directive that cannot be understood.
struct DirectiveError {
  clang::SourceLocation Loc;
  std::string Message;
};

struct CycleAnalysis {
  /// In source order; parallel to Facts.Cycles.
  std::vector<Cycle> Cycles;
  /// As written; parallel to Facts.Kernels.
  std::vector<const clang::FunctionDecl *> Kernels;
  Surroundings Facts;
  /// Empty unless BuildFacts::HasOtherUnits.
  Linkage Links;
  std::vector<DirectiveError> DirectiveErrors;
  /// Templates that seem to call themselves but are never instantiated.
  std::vector<const clang::FunctionDecl *> UninstantiatedTemplates;
};

using FunctionSet = llvm::DenseSet<const clang::FunctionDecl *>;

/// The functions that are \p Apart join no family.
CycleAnalysis analyzeCycles(clang::ASTContext &Context, const BuildFacts &Build,
                            const Options &Opts, const FunctionSet &Apart = {});

/// Whether the output has room for the file of \p Loc, and the user allows it.
bool mayEdit(clang::SourceLocation Loc, const clang::SourceManager &Sources,
             const Options &Opts);
bool isExcluded(clang::SourceLocation Loc, const clang::SourceManager &Sources,
                const Options &Opts);

} // namespace unrecurse

#endif // UNRECURSE_ANALYSIS_GRAPH_CYCLES_H
