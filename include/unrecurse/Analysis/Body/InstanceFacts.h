// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What a function's instantiations say about its text. A template is lowered
/// once, from its pattern, which has no conversions and no resolved calls; a
/// plain function is its own only instantiation.

#ifndef UNRECURSE_ANALYSIS_BODY_INSTANCEFACTS_H
#define UNRECURSE_ANALYSIS_BODY_INSTANCEFACTS_H

#include "unrecurse/Analysis/Body/AddressTracker.h"
#include "unrecurse/Analysis/Body/BodyInput.h"
#include "unrecurse/Source/BodyTokens.h"
#include "unrecurse/Support/Effects.h"
#include "clang/AST/Type.h"
#include "llvm/ADT/SetVector.h"
#include <set>

namespace clang {
class CXXForRangeStmt;
class LambdaExpr;
class VarDecl;
} // namespace clang

namespace unrecurse {

/// A variable or a temporary, over all instantiations.
struct ObjectFacts {
  bool Escapes = false;
  bool NeedsDestructor = false;
  /// Copying it runs the user's code, in some instantiation.
  bool IsNonTrivial = false;
  bool IsAlwaysScalar = true;
  bool IsQualified = false;
  /// It can be built elsewhere and copied into place unnoticed.
  bool IsMovable = true;
  /// The same, with its move constructor.
  bool MovesUnnoticed = true;
  bool HasExplicitConstructor = false;
  /// See needsBraces().
  bool NeedsBraces = false;
  bool IsOnlyLoaded = true;
  /// Its type is a reference in some instantiation.
  bool IsReference = false;
  /// A reference bound to a temporary of its own type: always, or only at
  /// times.
  bool OwnsTemporary = false, RefersElsewhere = false;
  /// A parameter that owns a copy in all calls but the outermost.
  bool RefersAtFirst = false;
  /// It keeps alive a temporary of another type.
  bool ExtendsOtherTemporary = false;
  Savable Saving = Savable::IfTrivial;
  unsigned Bytes = 0, Alignment = 1;
  /// Other than by a cast to void.
  bool IsEverUsed = false;
  /// Compilers build it in the place of the function's result. A destructor may
  /// reach it after the return, or it may not survive a move.
  bool IsGuardedResult = false, IsFragileResult = false;
  /// Its structured bindings are not plain references to its parts.
  bool HasOddParts = false;
  /// It can be read in a constant expression.
  bool IsConstant = true;
};

/// How the context of an expression takes it, over all instantiations.
struct OperandFacts {
  /// As an object that exists already; as a new temporary; by value.
  bool IsPlace = false, IsTemporary = false, IsValue = false;
  /// Through a constructor, a conversion function, or into another temporary
  /// type than its own.
  bool IsConverted = false;
  /// An object with a destructor that is passed by value to an ordinary call.
  bool IsDestroyedByCaller = false;
  /// An initializer_list that an ordinary call turns into a value.
  bool IsConsumedList = false;
  bool IsOverloadedArrow = false;
  bool IsOverloadedOperator = false;
  /// An existing object that is written as an rvalue, as by `std::move`.
  bool IsExpiring = false;
  /// A variable that `return` takes as an rvalue.
  bool IsMovedFrom = false;
  /// An array that exists already.
  bool IsArray = false;
  /// See valueSource().
  bool IsBitField = false;
  bool HasResultType = true;
  /// After conversions, in the last instantiation.
  clang::QualType Type;
  /// What the user's code then converts the temporary to, if it does.
  clang::QualType ConvertedType;
  ObjectFacts Object;
  /// With its conversions, in each instantiation. Empty unless all are known.
  llvm::SmallSetVector<const clang::Expr *, 1> Instances;

  bool runsConversion() const { return IsConverted || !ConvertedType.isNull(); }
  /// A temporary that a recursive call in the same statement may observe.
  bool isLongLived() const {
    return IsTemporary && (Object.Escapes || Object.NeedsDestructor);
  }
};

struct CallSite {
  /// The function as it is named, and the cycle's members that the call may
  /// run.
  const clang::FunctionDecl *Callee = nullptr;
  std::vector<unsigned> Targets;
  /// The call as each instantiation has it.
  std::vector<const CallEdge *> Edges;
  clang::SourceLocation Loc;
  /// Those that are written out.
  llvm::ArrayRef<clang::TemplateArgumentLoc> TemplateArguments;
  bool IsVirtual = false;
  /// What gives the function, in a call through a pointer. Callee then only has
  /// the pointer's signature, and a member's class.
  std::optional<TokenRange> Pointer;
  /// It calls an inner lambda, and has no targets.
  bool IsLambda = false;
  /// What a relayed call may come to. Callee then only gives the result's type.
  std::vector<CallSite> Cases;
  /// In every instantiation, if there is a pack.
  bool PassesPackOn = true;
  bool IsVoid = true;
  ObjectFacts Result;
  clang::QualType ObjectPointer;
  /// Absent for a free function, and for an implicit `this`.
  std::optional<TokenRange> Object;
  bool IsArrow = false;
  /// The object is an rvalue, and that picks among overloads.
  bool NeedsRvalue = false;
  /// Absent where the default is used.
  std::vector<std::optional<TokenRange>> Arguments;

  bool isRelayed() const { return !Cases.empty(); }
  /// Its cases, or else itself.
  llvm::ArrayRef<CallSite> alternatives() const {
    return isRelayed() ? llvm::ArrayRef(Cases) : *this;
  }
};

class InstanceFacts {
public:
  InstanceFacts(const BodyInput &Input, const BodyTokens &Source,
                Refusal &Refuse);

  /// These assume the worst of text that no instantiation has.
  ObjectFacts variable(const clang::VarDecl *Var) const;
  AddressUse use(clang::SourceLocation Reference) const;
  OperandFacts operand(TokenRange Tokens) const;
  ObjectFacts iterator(const clang::CXXForRangeStmt *Loop) const;

  /// \p Var as the last instantiation has it.
  const clang::VarDecl *instanceOf(const clang::VarDecl *Var) const;

  const std::map<TokenRange, CallSite> &calls() const { return Calls; }
  bool hasCall(TokenRange Tokens) const;
  /// Whether \p Inner is in the body of an inner lambda within \p Outer.
  bool isInLambda(TokenRange Inner, TokenRange Outer) const;
  llvm::ArrayRef<TokenRange> lambdaBodies() const { return LambdaBodies; }
  /// Leaves out the bodies of inner lambdas.
  std::vector<TokenRange>
  findOperands(TokenRange Tokens,
               llvm::function_ref<bool(const OperandFacts &)> Matches) const;
  /// Whether the name that starts at \p Token is a member of `*this`.
  bool isImplicitMember(unsigned Token) const {
    return ImplicitMembers.contains(Token);
  }
  /// See findForwarded().
  bool isForwarded(unsigned Parameter) const { return Forwarded[Parameter]; }
  const ObjectFacts &result() const { return Result; }
  /// The facts hold only where these branches are skipped too.
  llvm::ArrayRef<clang::SourceRange> excludedBranches() const {
    return Excluded;
  }

private:
  void addCall(const CallEdge &Edge);
  void addRelayedCall(const CallEdge &Edge, CallSite &Site);
  void addCallee(const CallEdge &Edge, CallSite &Site);
  void addOperands(const CallEdge &Edge, const clang::Expr *Call,
                   CallSite &Site);
  void addInstance(llvm::function_ref<bool(const clang::Expr *)> IsSplit);
  bool findKeptTemporaries();
  void visit(const clang::Stmt *S, AddressTracker &Tracker);
  void keepTrivial(clang::QualType Type);
  void checkUnwrittenSteps(const clang::Expr *E);
  void visitLambda(const clang::LambdaExpr *Lambda, AddressTracker &Tracker);
  void addUnboundTemporaries(const clang::Expr *Parent);
  void addVariable(const clang::VarDecl *Var, ObjectFacts &Facts,
                   AddressTracker &Tracker);
  void addOperand(const clang::Expr *E, TokenRange Tokens,
                  AddressTracker &Tracker);
  void addObject(ObjectFacts &Facts, clang::QualType Type, bool Escapes,
                 AddressTracker &Tracker) const;

  const BodyInput Input;
  const BodyTokens &Source;
  Refusal &Refuse;
  const clang::FunctionDecl *Instance = nullptr;
  bool IsInExpression = false, IsInCallingExpression = false;
  llvm::DenseSet<const clang::Stmt *> Sites;
  /// As AddressTracker takes them.
  llvm::DenseSet<const clang::Stmt *> Suspending;
  llvm::DenseSet<const clang::CXXRecordDecl *> RelayingClosures;

  std::map<TokenRange, CallSite> Calls;
  /// Full expressions that have calls, and their long-lived temporaries.
  std::set<TokenRange> CallingExpressions, KeptTemporaries;
  std::vector<TokenRange> LambdaBodies;
  std::map<TokenRange, OperandFacts> Operands;
  llvm::DenseMap<clang::SourceLocation, ObjectFacts> Variables, Iterators;
  llvm::DenseMap<clang::SourceLocation, AddressUse> Uses;
  llvm::DenseSet<unsigned> ImplicitMembers;
  llvm::DenseMap<clang::SourceLocation, const clang::VarDecl *> Declarations;
  ObjectFacts Result;
  std::vector<clang::SourceRange> Excluded;
  /// Parameters: see Copies and findForwarded().
  llvm::SmallBitVector Copied, CopiedOnEntry, Forwarded;
};

} // namespace unrecurse

#endif // UNRECURSE_ANALYSIS_BODY_INSTANCEFACTS_H
