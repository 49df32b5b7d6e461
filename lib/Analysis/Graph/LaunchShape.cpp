// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Reads the size of a launch's blocks, through variables that never change.

#include "RuntimeCalls.h"
#include "unrecurse/Source/RawLexer.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace unrecurse {

/// The initialiser of the local variable \p E, if nothing can change that.
static const Expr *lastingValue(const Expr &E, const SkippedCode &Skipped) {
  const VarDecl *Var = variableNamedBy(E.IgnoreParenImpCasts());
  const auto *Function =
      Var ? dyn_cast<FunctionDecl>(Var->getDeclContext()) : nullptr;
  if (!Function || !Var->hasLocalStorage() || isa<ParmVarDecl>(Var) ||
      Var->getType()->isReferenceType() || Skipped.hasBranchIn(*Function) ||
      anyNode(Var->getInit(),
              [&](const Stmt *S) { return variableNamedBy(S) == Var; }))
    return nullptr;
  llvm::DenseSet<const Stmt *> Read;
  llvm::DenseSet<SourceLocation> Parsed = {Var->getLocation()};
  bool MayChange = anyNode(Function->getBody(), [&](const Stmt *S) {
    const Expr *Source = loadedBy(S);
    if (const auto *Copy = dyn_cast<CXXConstructExpr>(S);
        Copy && Copy->getConstructor()->isCopyConstructor() &&
        Copy->getConstructor()->isTrivial())
      Source = Copy->getArg(0)->IgnoreImpCasts();
    if (const auto *Member = dyn_cast_or_null<MemberExpr>(Source))
      Source = Member->getBase();
    Read.insert(Source);
    if (variableNamedBy(S) == Var)
      Parsed.insert(S->getEndLoc());
    return isa<RecoveryExpr>(S) ||
           (variableNamedBy(S) == Var && !Read.contains(S));
  });
  // A macro may drop its argument in the device's pass alone.
  const ASTContext &Context = Var->getASTContext();
  const SourceManager &SM = Context.getSourceManager();
  SourceRange Scope = {Var->getLocation(), Function->getEndLoc()};
  if (!Scope.getBegin().isFileID() || !Scope.getEnd().isFileID())
    return nullptr;
  for (RawLexer Words(Scope, SM, Context.getLangOpts()); Words.next();)
    MayChange |=
        Words.word() == Var->getName() && !Parsed.contains(Words.location());
  return MayChange ? nullptr : Var->getInit();
}

/// Of an `int`, an `unsigned` or a `dim3`.
static std::optional<unsigned> volumeOf(const Expr &Dim3,
                                        const ASTContext &Context,
                                        const SkippedCode &Skipped) {
  // The parse is shown `{x, y}` as `(x | y)`.
  if (const auto *List =
          dyn_cast<BinaryOperator>(Dim3.IgnoreUnlessSpelledInSource());
      List && List->getOpcode() == BO_Or)
    return std::nullopt;
  std::optional<APValue> Value = evaluate(Dim3, Context);
  if (Value && Value->isInt())
    return evaluateUnsigned(Dim3, Context);
  unsigned Volume = 1;
  if (!Value || !Value->isStruct()) {
    const Expr *Plain = Dim3.IgnoreImplicit();
    if (const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(Plain))
      Plain = Cast->getSubExpr();
    const auto *Made = dyn_cast<CXXConstructExpr>(Plain);
    if (!Made || plainName(Made->getConstructor()->getParent()) != "dim3") {
      const Expr *Init = lastingValue(*Plain, Skipped);
      bool IsWhole =
          Plain->getType()->isIntegerType()
              ? Context.getIntWidth(Plain->getType()) >= 16
              : plainName(Plain->getType()->getAsCXXRecordDecl()) == "dim3";
      return Init && IsWhole ? volumeOf(*Init, Context, Skipped) : std::nullopt;
    }
    for (const Expr *Extent : Made->arguments())
      Volume = llvm::SaturatingMultiply(
          Volume, volumeOf(*Extent, Context, Skipped).value_or(0));
    return Volume ? std::optional(Volume) : std::nullopt;
  }
  for (unsigned Axis = 0; Axis < Value->getStructNumFields(); ++Axis) {
    const APValue &Extent = Value->getStructField(Axis);
    if (!Extent.isInt())
      return std::nullopt;
    Volume = llvm::SaturatingMultiply<unsigned>(Volume,
                                                Extent.getInt().getZExtValue());
  }
  return Volume ? std::optional(Volume) : std::nullopt;
}

LaunchShape readLaunch(const CallExpr &Configuration, const ASTContext &Context,
                       const SkippedCode &Skipped) {
  // Launches from the host and from the device both end in these arguments:
  // grid, block, shared memory, stream.
  unsigned Count = Configuration.getNumArgs();
  if (Count < 4)
    return {};
  return {volumeOf(*Configuration.getArg(Count - 3), Context, Skipped),
          evaluateUnsigned(*Configuration.getArg(Count - 2), Context) != 0U};
}

} // namespace unrecurse
