// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Sums up the mentions of each kernel. One that is not understood may launch
/// it in any way.

#include "Launches.h"
#include "RuntimeCalls.h"
#include "unrecurse/Target/Gpu.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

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
                   const CycleIndex &CycleOf, const SkippedCode &Skipped,
                   const Options &Opts)
    : Context(Context), CycleOf(CycleOf), Skipped(Skipped), Opts(Opts) {
  for (const CallNode &Node : Graph.nodes()) {
    for (const KernelUse &Mention : Node.Body.KernelUses)
      Uses[Mention.Kernel->getCanonicalDecl()].push_back(
          {Mention, Node.Function});
    for (const CallSite &Call : Node.Body.Calls)
      AsksWhatFits |= Call.Callee && asksWhatFits(*Call.Callee) &&
                      Node.Function && !isInSystemHeader(*Node.Function);
  }
}

ArrayRef<Launches::Use> Launches::usesOf(const FunctionDecl &Kernel) const {
  auto Found = Uses.find(Kernel.getCanonicalDecl());
  return Found == Uses.end() ? ArrayRef<Use>() : ArrayRef(Found->second);
}

std::optional<unsigned>
Launches::largestBlock(const FunctionDecl &Kernel) const {
  std::optional<unsigned> Largest;
  for (const Use &Mention : usesOf(Kernel))
    if (Mention.Configuration)
      Largest = std::max(Largest,
                         readLaunch(*Mention.Configuration, Context).BlockSize);
  return Largest;
}

bool Launches::mayBeLaunchedUnseen(const FunctionDecl &Kernel) const {
  bool IsOffered = Kernel.isExternallyVisible() && !isInHeader(Kernel) &&
                   llvm::any_of(Kernel.redecls(), [](const FunctionDecl *D) {
                     return isInHeader(*D);
                   });
  return IsOffered || Skipped.refersTo(Kernel) ||
         llvm::none_of(usesOf(Kernel), std::mem_fn(&Use::Configuration)) ||
         llvm::any_of(usesOf(Kernel), [](const Use &Mention) {
           return !Mention.Configuration &&
                  Mention.How != KernelUse::Kind::Query;
         });
}

bool Launches::mayLoseBlockSizes(const FunctionDecl &Kernel) const {
  auto IsLaunch = std::mem_fn(&Use::Configuration);
  // A library's generic kernel, whose host code asks what will fit.
  bool IsGeneric = AsksWhatFits && isInHeader(Kernel) &&
                   Kernel.isTemplateInstantiation() &&
                   !llvm::all_of(usesOf(Kernel), IsLaunch) &&
                   largestBlock(Kernel) <= BlockThatAlwaysFits;
  if (launchBound(Kernel) || IsGeneric || isInSystemHeader(Kernel))
    return false;
  return mayBeLaunchedUnseen(Kernel) ||
         llvm::any_of(usesOf(Kernel), [&](const Use &Mention) {
           return !IsLaunch(Mention) ||
                  readLaunch(*Mention.Configuration, Context)
                          .BlockSize.value_or(LargestBlock) >
                      BlockThatAlwaysFits;
         });
}

StringRef Launches::sharedMemoryHazard(const FunctionDecl &Kernel) const {
  bool IsLaunched = false;
  for (const Use &Mention : usesOf(Kernel)) {
    if (Mention.How == KernelUse::Kind::CooperativeLaunch)
      return "is launched cooperatively";
    if (Mention.How == KernelUse::Kind::Address)
      return "has its address taken";
    if (Mention.How == KernelUse::Kind::Query)
      continue;
    if (!Mention.Configuration ||
        readLaunch(*Mention.Configuration, Context).MayAddSharedMemory)
      return "is launched with dynamic shared memory";
    IsLaunched = true;
  }
  if (Skipped.refersTo(Kernel))
    return "is named in code that was not parsed";
  return IsLaunched ? "" : "is not launched in this file";
}

std::optional<LaunchGrid> Launches::plainGrid(const Use &Launch) const {
  const SourceManager &Sources = Context.getSourceManager();
  const CallExpr &Call = *Launch.Configuration;
  if (!Launch.In || Call.getNumArgs() != 4 || !Call.getEndLoc().isFileID() ||
      !mayEdit(Call.getEndLoc(), Sources, Opts))
    return std::nullopt;
  for (const DeclContext *Scope = Launch.In; Scope; Scope = Scope->getParent())
    if (const auto *Function = dyn_cast<FunctionDecl>(Scope);
        Function && (isMarkedForDevice(*Function) || isKernel(*Function) ||
                     CycleOf.contains(Function)))
      return std::nullopt;
  CharSourceRange Text = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Call.getArg(0)->getSourceRange()), Sources,
      Context.getLangOpts());
  if (Text.isInvalid())
    return std::nullopt;
  return LaunchGrid{&writtenForm(*Launch.In), Text};
}

std::vector<LaunchGrid> Launches::plainGrids(const FunctionDecl &Kernel) const {
  if (mayBeLaunchedUnseen(Kernel))
    return {};
  std::vector<LaunchGrid> Grids;
  for (const Use &Mention : usesOf(Kernel)) {
    if (!Mention.Configuration)
      continue;
    std::optional<LaunchGrid> Grid = plainGrid(Mention);
    if (!Grid)
      return {};
    Grids.push_back(*Grid);
  }
  return Grids;
}

} // namespace unrecurse
