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

static std::optional<APValue> evaluate(const Expr &E,
                                       const ASTContext &Context) {
  Expr::EvalResult Result;
  if (E.isValueDependent() || !E.EvaluateAsRValue(Result, Context))
    return std::nullopt;
  return Result.Val;
}

static std::optional<unsigned> evaluateUnsigned(const Expr &E,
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
      (Does == RuntimeCall::SetsAttribute && Call.getNumArgs() == 3 &&
       evaluateUnsigned(*Call.getArg(1), Callee->getASTContext())
               .value_or(Target.DynamicSharedAttribute) !=
           Target.DynamicSharedAttribute))
    return KernelUse::Kind::Query;
  return std::nullopt;
}

static std::optional<unsigned> volumeOf(const Expr &Dim3,
                                        const ASTContext &Context) {
  // The parse is shown `{x, y}` as `(x | y)`.
  if (const auto *List =
          dyn_cast<BinaryOperator>(Dim3.IgnoreUnlessSpelledInSource());
      List && List->getOpcode() == BO_Or)
    return std::nullopt;
  std::optional<APValue> Value = evaluate(Dim3, Context);
  if (!Value || !Value->isStruct())
    return std::nullopt;
  unsigned Volume = 1;
  for (unsigned Axis = 0; Axis < Value->getStructNumFields(); ++Axis) {
    const APValue &Extent = Value->getStructField(Axis);
    if (!Extent.isInt())
      return std::nullopt;
    Volume = llvm::SaturatingMultiply<unsigned>(Volume,
                                                Extent.getInt().getZExtValue());
  }
  return Volume ? std::optional(Volume) : std::nullopt;
}

LaunchShape readLaunch(const CallExpr &Configuration,
                       const ASTContext &Context) {
  // Launches from the host and from the device both end in these arguments:
  // grid, block, shared memory, stream.
  unsigned Count = Configuration.getNumArgs();
  if (Count < 4)
    return {};
  return {volumeOf(*Configuration.getArg(Count - 3), Context),
          evaluateUnsigned(*Configuration.getArg(Count - 2), Context) != 0U};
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
