// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Plans the project from its summaries, has the text emitted, and says what
/// the plans mean for the user.

#include "Summary.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace unrecurse {

static std::vector<UnitPlan> plan(ArrayRef<UnitSummary> Units,
                                  const Options &Opts) {
  std::vector<UnitRequest> Requests;
  for (const UnitSummary &Unit : Units) {
    UnitRequest &Request =
        Requests.emplace_back(UnitRequest{Unit.Result.Facts});
    for (const CycleSummary &Cycle : Unit.Cycles) {
      Request.Cycles.push_back(Cycle.Request);
      if (!(Cycle.Chosen ? *Cycle.Chosen : Cycle).isRewritten())
        Request.Cycles.back().Shape.reset();
    }
    for (const KernelSite &Kernel : Unit.Kernels)
      Request.Kernels.push_back(Kernel.Request);
  }
  return planProject(Requests, Opts);
}

namespace {

struct Rewriter {
  const Session &Settings;
  /// Of all units, as one include serves them all.
  IncludeMacros Includes;
  /// For each main file, what all the units that compile it need.
  std::map<EditSite, FileEnding> Endings;

  void include(const std::optional<EditSite> &Site,
               std::vector<FileEdit> &Edits) const;
  void emit(CycleSummary &Cycle, const StackPlan &Plan) const;
  void checkFiles(CycleResult &Cycle, const UnitSummary &Unit) const;
  void planEnding(const UnitSummary &Unit, const UnitPlan &Plan);
  void editKernels(UnitSummary &Unit, const UnitPlan &Plan) const;
};

} // namespace

void Rewriter::include(const std::optional<EditSite> &Site,
                       std::vector<FileEdit> &Edits) const {
  if (Site)
    Edits.push_back(includeRuntime(*Site, llvm::to_vector(Includes.at(*Site))));
}

/// All of a cycle's functions are rewritten, or none.
void Rewriter::emit(CycleSummary &Cycle, const StackPlan &Plan) const {
  CycleResult &Result = Cycle.Result;
  if (!Cycle.IR) {
    for (const std::optional<EditSite> &Site : Cycle.Includes)
      include(Site, Result.Edits);
    return;
  }
  for (auto [Site, Include] : llvm::zip_equal(Cycle.Bodies, Cycle.Includes)) {
    auto Body = replaceBody(*Cycle.IR, Plan, Site);
    if (const auto *Why = std::get_if<ir::Obstacle>(&Body))
      return Result.refuse(
          {SourceLocation::getFromRawEncoding(Why->Loc), Why->Why},
          Why->Remedy);
    llvm::append_range(Result.Edits, std::get<BodyEdits>(Body).Edits);
    if (std::get<BodyEdits>(Body).UsesRuntime)
      include(Include, Result.Edits);
  }
  for (const EntrySite &Site : Cycle.Entries) {
    Result.Edits.push_back(
        mergeFirstCalls(*Cycle.IR, Plan, Cycle.Bodies, Site));
    include(Site.Include, Result.Edits);
  }
  Result.Plan = describe(llvm::to_vector_of<const ir::Function *>(
                             llvm::make_pointer_range(Cycle.IR->functions())),
                         Plan);
}

/// Refuses \p Cycle if it changes a file that must not or cannot change.
void Rewriter::checkFiles(CycleResult &Cycle, const UnitSummary &Unit) const {
  std::string MainFile = realPath(Unit.Input->File);
  for (const auto &[File, Edit] : Cycle.Edits) {
    if (File == MainFile)
      continue;
    std::string Name = llvm::sys::path::filename(File).str();
    // A C++ file may include one that is also compiled as C. The main file's
    // language is settled before the parse.
    if (File.ends_with(".c") && !Settings.EditsCopies)
      return Cycle.refuse(
          {{}, "'" + Name + "' is a C file, and the rewrite is C++"},
          "rename the file, or build with the launcher, which "
          "leaves it as it is");
    if (Settings.Rewriting.MainFileOnly)
      return Cycle.refuse(
          {{},
           "the header '" + Name + "' must change, but " + Settings.OutputName +
               " holds only one file"},
          "use -i, --out-dir or --diff, which can change headers");
  }
}

/// NVRTC cannot restore a macro.
static void checkMacros(CycleResult &Cycle, const UnitSummary &Unit) {
  if (Unit.Input->Flags.Dialect != CompilerKind::Nvrtc)
    return;
  for (const FileEdit &Own : Cycle.Edits)
    if (StringRef Macro = findHiddenMacro(Own.Edit.Text); !Macro.empty())
      return Cycle.refuse(
          {{},
           "the macro '" + Macro.str() +
               "' has a name that the runtime uses, and NVRTC cannot hide it"},
          "rename the macro");
}

void Rewriter::planEnding(const UnitSummary &Unit, const UnitPlan &Plan) {
  if (!Unit.End)
    return;
  auto &[Limit, LentBytes, Leaves] = Endings[*Unit.End];
  for (auto [Cycle, Stack] : llvm::zip_equal(Unit.Cycles, Plan.Stacks)) {
    if (std::optional<unsigned> Planned = Stack.PlannedStackLimit)
      Limit = std::min(*Planned, Limit.value_or(*Planned));
    LentBytes = std::max(LentBytes, Stack.LentBytes);
    // One list serves all of a base's functions.
    for (const auto &[Base, Classes] : Cycle.Leaves)
      llvm::set_intersect(Leaves.try_emplace(Base, Classes).first->second,
                          Classes);
  }
}

void Rewriter::editKernels(UnitSummary &Unit, const UnitPlan &Plan) const {
  ArrayRef<KernelPlan> Plans = Plan.Kernels;
  llvm::StringSet<> WarnedOf;
  for (auto [Cycle, Facts, Stack] :
       llvm::zip_equal(Unit.Cycles, Unit.Result.Facts.Cycles, Plan.Stacks)) {
    if (!Cycle.isRewritten())
      continue;
    std::vector<FileEdit> &Edits = Cycle.Result.CallerEdits;
    if ((Stack.PlannedStackLimit || Stack.LentBytes || !Cycle.Leaves.empty()) &&
        Unit.End && !Facts.Kernels.empty() && Facts.Target->IsTuned)
      if (auto Edit =
              addEnding(*Unit.End, Unit.EndsLine, Endings.at(*Unit.End)))
        Edits.push_back(std::move(*Edit));
    for (unsigned K : Facts.Kernels) {
      const KernelSite &Kernel = Unit.Kernels[K];
      if (!Plans[K].BlockThreads)
        continue;
      if (Kernel.Head) {
        Edits.push_back(
            boundKernel(*Kernel.Head, Plans[K], *Unit.Result.Facts.Target));
        include(Kernel.Include, Edits);
      } else if (Unit.Result.Facts.Kernels[K].MayLoseBlockSizes &&
                 WarnedOf.insert(Kernel.Request.Key).second) {
        Unit.Result.Warnings.push_back(
            {Kernel.Loc,
             llvm::formatv("loops may give '{0}' too many registers for large "
                           "blocks, and it cannot be bound, as {1}; give it "
                           "__launch_bounds__({2})",
                           Kernel.Name, Kernel.Obstacle,
                           Plans[K].BlockThreads)});
      }
    }
  }
}

static void comment(const CycleSummary &Cycle, const StackPlan &Plan,
                    UnitResult &Unit) {
  const CycleResult &Result = Cycle.Result;
  for (SourceLocation Loc : Cycle.OpenOrders)
    Unit.Warnings.push_back(
        {Loc, "one operand here changes what another uses; the loop takes "
              "them from left to right, and g++ may not, so give the first "
              "a statement of its own"});
  if (StringRef Why =
          Cycle.IR ? Cycle.IR->functions().front().Copies.WhyNot : "";
      Cycle.Request.Options.CopiedLevels && !Why.empty() && !Result.IsRepeat)
    Unit.Warnings.push_back(
        {Result.Loc, "'" + Result.Functions.front() +
                         "' gets no copied levels, because it " + Why.str()});
  if (Result.IsRepeat || !Result.Plan.Stack || !Plan.ServesDevice)
    return;
  if (StackKind Asked = Cycle.Request.Options.Stack;
      Asked != StackKind::Auto && Plan.Kind != Asked)
    Unit.Warnings.push_back({Result.Loc, "'" + Result.Functions.front() +
                                             "' gets a local stack, because " +
                                             Plan.Reason});
  if (Plan.BetterStackLimit)
    Unit.Remarks.push_back(
        {Cycle.FirstCall,
         llvm::formatv(
             "few frames of '{0}' fit on the stack beside virtual or indirect "
             "calls, and the rest are several times slower; if its calls nest, "
             "set {1} to {2} and run unrecurse again",
             Result.Functions.front(), Unit.Facts.Target->StackLimitName,
             *Plan.BetterStackLimit)});
}

/// Moves the cycles of \p Unit into its result, and adds up what they cost.
static void finish(UnitSummary &Unit) {
  UnitResult &Result = Unit.Result;
  for (auto [Index, Cycle] : llvm::enumerate(Unit.Cycles)) {
    if (Cycle.IsDone)
      continue;
    Cycle.Result.Index = Index;
    setPositions(Cycle.Result, Result.Sources->get());
    Result.Cycles.push_back(std::move(Cycle.Result));
  }
  Result.Kernels = describeKernels(
      Result, llvm::sys::path::remove_leading_dotslash(Unit.Input->File));
  llvm::append_range(Result.Remarks, adviseOnStackLimits(Result));
}

void rewriteProject(MutableArrayRef<UnitSummary> Units,
                    const Session &Settings) {
  Rewriter Writer = {Settings};
  for (const UnitSummary &Unit : Units)
    for (const auto &[Site, Macros] : Unit.Includes)
      Writer.Includes[Site].insert(Macros.begin(), Macros.end());

  std::vector<UnitPlan> Plans = plan(Units, Settings.Rewriting);
  for (auto [Unit, Plan] : llvm::zip_equal(Units, Plans)) {
    Writer.planEnding(Unit, Plan);
    for (auto [Cycle, Stack] : llvm::zip_equal(Unit.Cycles, Plan.Stacks))
      if (Cycle.isRewritten() && !Cycle.Chosen && !Unit.Result.IsUnfit) {
        Writer.emit(Cycle, Stack);
        Writer.checkFiles(Cycle.Result, Unit);
        checkMacros(Cycle.Result, Unit);
      }
  }
  for (auto [Unit, Plan] : llvm::zip_equal(Units, Plans)) {
    for (auto [Cycle, Stack] : llvm::zip_equal(Unit.Cycles, Plan.Stacks)) {
      if (Cycle.Chosen) {
        Cycle.Result.Outcome = Cycle.Chosen->Result.Outcome;
        Cycle.Result.Plan = Cycle.Chosen->Result.Plan;
        Cycle.Result.Edits.clear();
      }
      if (Cycle.isRewritten())
        comment(Cycle, Stack, Unit.Result);
    }
    Writer.editKernels(Unit, Plan);
  }
  llvm::for_each(Units, finish);
}

} // namespace unrecurse
