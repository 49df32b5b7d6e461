// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Recognises CUDA runtime calls and reads their constant arguments.

#include "RuntimeCalls.h"
#include "CallGraph.h"
#include "unrecurse/Target/Gpu.h"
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
                                                    const ASTContext &Context) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  StringRef Name = plainName(Callee);
  if (!Name.consume_front("cuda") || !isInSystemHeader(*Callee))
    return std::nullopt;
  if (Name.starts_with("LaunchCooperativeKernel"))
    return KernelUse::Kind::CooperativeLaunch;
  if (Name.starts_with("FuncGet") || Name.starts_with("Occupancy") ||
      Name == "FuncSetCacheConfig" || Name == "FuncSetSharedMemConfig")
    return KernelUse::Kind::Query;
  // Of the attributes, this one fails when static shared memory has grown.
  constexpr unsigned MaxDynamicSharedMemorySize = 8;
  if (Name == "FuncSetAttribute" && Call.getNumArgs() == 3 &&
      evaluateUnsigned(*Call.getArg(1), Context)
              .value_or(MaxDynamicSharedMemorySize) !=
          MaxDynamicSharedMemorySize)
    return KernelUse::Kind::Query;
  return std::nullopt;
}

bool asksWhatFits(const FunctionDecl &Function) {
  StringRef Name = plainName(&Function);
  return Name.starts_with("cudaOccupancy") || Name == "cudaFuncGetAttributes";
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

std::optional<unsigned> registerBound(const FunctionDecl &Kernel) {
  constexpr unsigned Fewest = 32, Most = 255;
  std::optional<unsigned> Threads = launchBound(Kernel), Blocks;
  if (!Threads)
    return std::nullopt;
  if (const Expr *Wanted =
          Kernel.getAttr<CUDALaunchBoundsAttr>()->getMinBlocks())
    Blocks = evaluateUnsigned(*Wanted, Kernel.getASTContext());
  unsigned Each = registersInBlockOf(llvm::SaturatingMultiply<unsigned>(
      llvm::alignTo(*Threads, WarpSize), std::max(Blocks.value_or(1), 1U)));
  return Each < Most ? std::optional(std::max(Each, Fewest)) : std::nullopt;
}

bool maySetStackLimit(const CallExpr &Call, const ASTContext &Context) {
  constexpr unsigned StackSize = 0;
  return llvm::is_contained(
             {"cudaDeviceSetLimit", "cudaThreadSetLimit", "cuCtxSetLimit"},
             plainName(Call.getDirectCallee())) &&
         Call.getNumArgs() == 2 &&
         evaluateUnsigned(*Call.getArg(0), Context).value_or(StackSize) ==
             StackSize;
}

std::optional<unsigned> stackLimitSetBy(const CallExpr &Call,
                                        const ASTContext &Context) {
  if (!evaluateUnsigned(*Call.getArg(0), Context))
    return std::nullopt;
  return evaluateUnsigned(*Call.getArg(1), Context);
}

std::vector<StackLimitCall> findStackLimitCalls(const CallGraph &Graph,
                                                const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  std::vector<StackLimitCall> Found;
  for (const CallNode &Node : Graph.nodes())
    for (const ScannedCall &Site : Node.Body.Calls)
      if (const auto *Call = dyn_cast_or_null<CallExpr>(Site.Site);
          Call && maySetStackLimit(*Call, Context) &&
          evaluateUnsigned(*Call->getArg(0), Context) &&
          !Sources.isInSystemHeader(Call->getBeginLoc()))
        Found.push_back(
            {Sources.getFileLoc(Call->getBeginLoc()).getRawEncoding(),
             stackLimitSetBy(*Call, Context)});
  std::ranges::sort(Found, {}, &StackLimitCall::Loc);
  return Found;
}

std::string symbolOf(const FunctionDecl &Kernel) {
  if (Kernel.isInvalidDecl() || Kernel.isTemplated())
    return "";
  return ASTNameGenerator(Kernel.getASTContext()).getName(&Kernel);
}

bool isGridBarrier(const FunctionDecl &Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  return Method && plainName(Method->getParent()).ends_with("grid_group") &&
         llvm::is_contained({"sync", "barrier_wait"}, plainName(Method));
}

bool isSuppliedByToolkit(const FunctionDecl &Function) {
  return Function.getBuiltinID() || Function.isDefaulted() ||
         plainName(&Function).starts_with("__nv") ||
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

bool declaresSharedMemory(StringRef PTX) {
  // In an instruction such as `ld.shared` it follows a name.
  static const llvm::Regex Declaration("(^|[[:space:];{]|\\.extern)\\.shared");
  return PTX.contains(".shared") && Declaration.match(PTX);
}

} // namespace unrecurse
