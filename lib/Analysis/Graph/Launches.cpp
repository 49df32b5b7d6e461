// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Sums up the mentions of each kernel. One that is not understood may launch
/// it in any way.

#include "Launches.h"
#include "RuntimeCalls.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace unrecurse {

bool isExcluded(SourceLocation Loc, const SourceManager &Sources,
                const Options &Opts) {
  OptionalFileEntryRef File = Sources.getFileEntryRefForID(
      Sources.getFileID(Sources.getExpansionLoc(Loc)));
  return File &&
         (Opts.excludes(File->getName()) ||
          Opts.excludes(Sources.getFileManager().getCanonicalName(*File)));
}

bool mayEdit(SourceLocation Loc, const SourceManager &Sources,
             const Options &Opts) {
  Loc = Sources.getExpansionLoc(Loc);
  return !Sources.isInSystemHeader(Loc) && !isExcluded(Loc, Sources, Opts) &&
         (!Opts.MainFileOnly || Sources.isWrittenInMainFile(Loc));
}

Launches::Launches(const ASTContext &Context, const CallGraph &Graph,
                   const SkippedCode &Skipped)
    : Context(Context), Target(Graph.target()), Skipped(Skipped) {
  for (const CallNode &Node : Graph.nodes()) {
    for (const KernelUse &Mention : Node.Body.KernelUses)
      Uses[Mention.Kernel->getCanonicalDecl()].push_back(Mention);
    for (const ScannedCall &Call : Node.Body.Calls) {
      AsksWhatFits |= Target.runtimeCall(plainName(Call.Callee)) ==
                          RuntimeCall::AsksWhatFits &&
                      Node.Function && !isInSystemHeader(*Node.Function);
      if (const auto *Written = dyn_cast_or_null<CallExpr>(Call.Site))
        DevicePrefersL1 |=
            Written->getNumArgs() == 1 && prefersL1(*Written, Target);
    }
  }
}

ArrayRef<KernelUse> Launches::usesOf(const FunctionDecl &Kernel) const {
  auto Found = Uses.find(Kernel.getCanonicalDecl());
  return Found == Uses.end() ? ArrayRef<KernelUse>() : ArrayRef(Found->second);
}

std::optional<unsigned>
Launches::largestBlock(const FunctionDecl &Kernel) const {
  std::optional<unsigned> Largest;
  for (const KernelUse &Mention : usesOf(Kernel))
    if (Mention.Configuration)
      Largest = std::max(
          Largest,
          readLaunch(*Mention.Configuration, Context, Skipped).BlockSize);
  return Largest;
}

bool Launches::mayBeLaunchedUnseen(const FunctionDecl &Kernel) const {
  bool IsOffered = Kernel.isExternallyVisible() && !isInHeader(Kernel) &&
                   isDeclaredInHeader(Kernel);
  return IsOffered || Skipped.refersTo(Kernel) ||
         llvm::none_of(usesOf(Kernel),
                       std::mem_fn(&KernelUse::Configuration)) ||
         isLaunchedByAddress(Kernel);
}

bool Launches::isLaunchedByAddress(const FunctionDecl &Kernel) const {
  return llvm::any_of(usesOf(Kernel), [](const KernelUse &Mention) {
    return !Mention.Configuration && Mention.How != KernelUse::Kind::Query;
  });
}

bool Launches::takesBound(const FunctionDecl &Kernel) const {
  auto IsLaunch = std::mem_fn(&KernelUse::Configuration);
  // A library's generic kernel, whose host code asks what will fit.
  bool IsGeneric = AsksWhatFits && isInHeader(Kernel) &&
                   Kernel.isTemplateInstantiation() &&
                   !llvm::all_of(usesOf(Kernel), IsLaunch) &&
                   largestBlock(Kernel) <= Target.BlockThatAlwaysFits;
  return !launchBound(Kernel) && !IsGeneric && !isInSystemHeader(Kernel);
}

bool Launches::mayLoseBlockSizes(const FunctionDecl &Kernel) const {
  if (!takesBound(Kernel))
    return false;
  return mayBeLaunchedUnseen(Kernel) ||
         llvm::any_of(usesOf(Kernel), [&](const KernelUse &Mention) {
           return !Mention.Configuration ||
                  readLaunch(*Mention.Configuration, Context, Skipped)
                          .BlockSize.value_or(Target.LargestBlock) >
                      Target.BlockThatAlwaysFits;
         });
}

StringRef Launches::sharedMemoryHazard(const FunctionDecl &Kernel) const {
  bool IsLaunched = false;
  for (const KernelUse &Mention : usesOf(Kernel)) {
    if (Mention.How == KernelUse::Kind::CooperativeLaunch)
      return "is launched cooperatively";
    if (Mention.How == KernelUse::Kind::Address)
      return "has its address taken";
    if (Mention.PrefersL1 || DevicePrefersL1)
      return "prefers L1 to shared memory";
    if (Mention.How == KernelUse::Kind::Query)
      continue;
    if (!Mention.Configuration ||
        readLaunch(*Mention.Configuration, Context, Skipped).MayAddSharedMemory)
      return "is launched with dynamic shared memory";
    IsLaunched = true;
  }
  if (Skipped.refersTo(Kernel))
    return "is named in code that was not parsed";
  return IsLaunched ? "" : "is not launched in this file";
}

} // namespace unrecurse
