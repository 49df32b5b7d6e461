// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Recognises runtime calls and reads their constant arguments.

#include "RuntimeCalls.h"
#include "CallGraph.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Mangle.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Regex.h"
#include <limits>

using namespace clang;

namespace unrecurse {

std::optional<APValue> evaluate(const Expr &E, const ASTContext &Context) {
  Expr::EvalResult Result;
  if (E.isValueDependent() || !E.EvaluateAsRValue(Result, Context))
    return std::nullopt;
  return Result.Val;
}

std::optional<unsigned> evaluateUnsigned(const Expr &E,
                                         const ASTContext &Context) {
  std::optional<APValue> Value = evaluate(E, Context);
  if (!Value || !Value->isInt())
    return std::nullopt;
  return Value->getInt().getLimitedValue(std::numeric_limits<unsigned>::max());
}

std::optional<KernelUse::Kind> useOfKernelArguments(const CallExpr &Call,
                                                    const TargetInfo &Target) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  RuntimeCall Does = Target.runtimeCall(plainName(Callee));
  if (Does == RuntimeCall::Other || !isInSystemHeader(*Callee))
    return std::nullopt;
  if (Does == RuntimeCall::LaunchesCooperatively)
    return KernelUse::Kind::CooperativeLaunch;
  if (Does == RuntimeCall::Queries || Does == RuntimeCall::AsksWhatFits ||
      Does == RuntimeCall::SetsCacheConfig ||
      (Does == RuntimeCall::SetsAttribute && Call.getNumArgs() == 3 &&
       evaluateUnsigned(*Call.getArg(1), Callee->getASTContext())
               .value_or(Target.DynamicSharedAttribute) !=
           Target.DynamicSharedAttribute))
    return KernelUse::Kind::Query;
  return std::nullopt;
}

std::vector<const FunctionDecl *>
operatorsGivenToApi(const CallExpr &Call, const TargetInfo &Target) {
  std::vector<const FunctionDecl *> Operators;
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || !isInLibrary(*Callee, Target.ApiNamespace))
    return Operators;
  DeclarationName Name =
      Callee->getASTContext().DeclarationNames.getCXXOperatorName(OO_Call);
  auto AddOperators = [&](const CXXRecordDecl *Class) {
    for (const NamedDecl *Operator : Class->lookup(Name))
      if (const auto *Generic = dyn_cast<FunctionTemplateDecl>(Operator))
        llvm::append_range(Operators, Generic->specializations());
      else if (const auto *Plain = dyn_cast<FunctionDecl>(Operator))
        Operators.push_back(Plain);
    return true;
  };
  for (const Expr *Argument : Call.arguments())
    if (const CXXRecordDecl *Class = Argument->getType()->getAsCXXRecordDecl();
        Class && Class->hasDefinition()) {
      AddOperators(Class);
      Class->forallBases(AddOperators);
    }
  return Operators;
}

bool prefersL1(const CallExpr &Call, const TargetInfo &Target) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  RuntimeCall Does = Target.runtimeCall(plainName(Callee));
  auto FromEnd = [&](unsigned Index) -> std::optional<unsigned> {
    if (Index >= Call.getNumArgs())
      return std::nullopt;
    return evaluateUnsigned(*Call.getArg(Call.getNumArgs() - 1 - Index),
                            Callee->getASTContext());
  };
  if (Does == RuntimeCall::SetsCacheConfig)
    return FromEnd(0) == Target.PreferL1Config;
  return Does == RuntimeCall::SetsAttribute &&
         FromEnd(1) == Target.CarveoutAttribute && FromEnd(0) == 0U;
}

std::optional<unsigned> launchBound(const FunctionDecl &Kernel) {
  const auto *Bounds = Kernel.getAttr<CUDALaunchBoundsAttr>();
  if (!Bounds)
    return std::nullopt;
  std::optional<unsigned> Threads =
      evaluateUnsigned(*Bounds->getMaxThreads(), Kernel.getASTContext());
  return Threads == 0U ? std::nullopt : Threads;
}

std::optional<unsigned> registerBound(const FunctionDecl &Kernel,
                                      const TargetInfo &Target) {
  std::optional<unsigned> Threads = launchBound(Kernel), Blocks;
  if (!Threads)
    return std::nullopt;
  if (const Expr *Wanted =
          Kernel.getAttr<CUDALaunchBoundsAttr>()->getMinBlocks())
    Blocks = evaluateUnsigned(*Wanted, Kernel.getASTContext());
  unsigned Each = Target.registersInBlockOf(llvm::SaturatingMultiply<unsigned>(
      llvm::alignTo(*Threads, Target.Lanes), std::max(Blocks.value_or(1), 1U)));
  return Each < Target.MostRegisters
             ? std::optional(std::max(Each, Target.FewestRegisters))
             : std::nullopt;
}

void findStackLimits(const CallGraph &Graph, Surroundings &Facts) {
  const TargetInfo &Target = Graph.target();
  Facts.SeesEveryLimit = Graph.hasMain();
  // An unknown limit comes before all others.
  std::vector<std::optional<unsigned>> Limits;
  for (const CallNode &Node : Graph.nodes())
    for (const ScannedCall &Site : Node.Body.Calls) {
      const FunctionDecl *Callee = Site.Callee;
      if (Callee && !Callee->isDefined() &&
          !isSuppliedByToolkit(*Callee, Target) && !Callee->isPureVirtual() &&
          isCallableOnHost(*Callee))
        Facts.SeesEveryLimit = false;

      const auto *Call = dyn_cast_or_null<CallExpr>(Site.Site);
      if (!Call || Call->getNumArgs() != 2 ||
          Target.runtimeCall(plainName(Call->getDirectCallee())) !=
              RuntimeCall::SetsLimit)
        continue;
      const ASTContext &Context = Call->getDirectCallee()->getASTContext();
      const SourceManager &Sources = Context.getSourceManager();
      std::optional<unsigned> Which =
          evaluateUnsigned(*Call->getArg(0), Context);
      if (Which && Which != Target.StackLimitNumber)
        continue;
      Limits.push_back(Which ? evaluateUnsigned(*Call->getArg(1), Context)
                             : std::nullopt);
      if (Which && !Sources.isInSystemHeader(Call->getBeginLoc()))
        Facts.StackLimitCalls.push_back(
            {Sources.getFileLoc(Call->getBeginLoc()).getRawEncoding(),
             Limits.back()});
    }
  if (!Limits.empty()) {
    Facts.StackLimit = *llvm::min_element(Limits);
    Facts.SeesEveryLimit &= Facts.StackLimit && llvm::all_equal(Limits);
  }
  std::ranges::sort(Facts.StackLimitCalls, {}, &StackLimitCall::Loc);
}

std::string symbolOf(const FunctionDecl &Kernel) {
  if (Kernel.isInvalidDecl() || Kernel.isTemplated())
    return "";
  return ASTNameGenerator(Kernel.getASTContext()).getName(&Kernel);
}

bool isSuppliedByToolkit(const FunctionDecl &Function,
                         const TargetInfo &Target) {
  return Function.getBuiltinID() || Function.isDefaulted() ||
         Target.isReserved(plainName(&Function)) ||
         llvm::any_of(Function.redecls(), [](const FunctionDecl *D) {
           return D->isImplicit() || isInSystemHeader(*D);
         });
}

bool isOptiXModule(const CallGraph &Graph, const ASTContext &Context) {
  static const llvm::Regex Prefix(
      "^__(raygen|intersection|anyhit|closesthit|miss|exception|"
      "direct_callable|continuation_callable)__");
  bool HasKernel = false;
  for (const CallNode &Node : Graph.nodes()) {
    if (StringRef Name = plainName(Node.Function);
        Name.starts_with("__") && Prefix.match(Name))
      return true;
    HasKernel |= Node.Function && isKernel(*Node.Function);
  }
  return !HasKernel &&
         Context.Idents.find("optixGetLaunchIndex") != Context.Idents.end();
}

} // namespace unrecurse
