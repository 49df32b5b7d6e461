// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Describes each kernel and each cycle's callers. Every doubt counts against
/// shared memory, which could stop a kernel from compiling or launching.

#include "Launches.h"
#include "RuntimeCalls.h"
#include "unrecurse/Analysis/Graph/FixedValue.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/MemoryBuffer.h"
#include <limits>

using namespace clang;

namespace unrecurse {
namespace {

unsigned saturate(uint64_t Bytes) {
  // Leaves room for the planner to add to it.
  return std::min<uint64_t>(Bytes, std::numeric_limits<int>::max());
}

/// A function that code we cannot see may call, and why.
struct Opening {
  const FunctionDecl *Function = nullptr;
  StringRef Why;
};

class Describer {
public:
  Describer(const ASTContext &Context, const CallGraph &Graph,
            const CycleIndex &CycleOf, const BuildFacts &Build,
            const Options &Opts)
      : Context(Context), Graph(Graph), CycleOf(CycleOf), Build(Build),
        Opts(Opts), Skipped(Context, Build), Launched(Context, Graph, Skipped),
        Below(Graph, CycleOf, Skipped,
              Build.RelocatableDeviceCode &&
                  !(Opts.WholeProgram && Opts.ProgramFiles.size() <= 1)) {
    for (const CallNode &Node : Graph.nodes()) {
      for (const LinkedCall &Call : Node.Calls)
        if (Call.Target == &Node && Call.Site &&
            Call.Site->Kind == CallKind::Direct)
          SelfCalls.insert(Call.Site->Loc);
      if (!Node.Component || !(Node.RunsOn & DeviceSide))
        continue;
      if (Node.IsAddressTaken || isVirtual(Node.Function))
        BelowIndirectTargets.merge(Below.of(Node));
      if (Node.IsAddressTaken || isVirtual(Node.Function) || isExported(Node))
        OpenToOtherFiles |= Below.of(Node).Cycles;
      // A call through a pointer names no function.
      if (Node.Function && !isKernel(*Node.Function) &&
          (Node.IsAddressTaken || Skipped.refersTo(*Node.Function)))
        OpenToSkippedCode |= Below.of(Node).Cycles;
    }
  }

  void describe(CycleAnalysis &Found) {
    ArrayRef<Cycle> Cycles = Found.Cycles;
    Surroundings &Facts = Found.Facts;
    bool IsInOptiX = Build.Target == &TargetInfo::cuda() &&
                     (Build.OptiX || isOptiXModule(Graph, Context));
    Facts.RelocatableDeviceCode = Build.RelocatableDeviceCode;
    Facts.Target = Build.Target;
    Facts.Architecture = Build.Architecture;
    findStackLimits(Graph, Facts);
    Facts.SeesEveryLimit &=
        !Opts.StackLimit &&
        Skipped.usesOf(Build.Target->StackLimitName).empty();
    if (Opts.StackLimit)
      Facts.StackLimit = Opts.StackLimit;
    Facts.Cycles.resize(Cycles.size());
    std::vector<llvm::SparseBitVector<>> Reached(Cycles.size());
    llvm::SparseBitVector<> BelowDeviceCode;
    std::vector<Opening> Openings = findOpenings();
    for (const CallNode &Node : Graph.nodes()) {
      if (!Node.Function || !Node.Component)
        continue;
      if (isMarkedForDevice(*Node.Function))
        BelowDeviceCode |= Below.of(Node).Cycles;
      if (isKernel(*Node.Function)) {
        llvm::SparseBitVector<> Charged = cyclesIn(Below.of(Node));
        // nvcc assumes that an indirect call may go to any of its kind.
        if (Below.of(Node).CallsIndirectly)
          Charged |= BelowIndirectTargets.Cycles;
        for (unsigned Index : Charged)
          Facts.Cycles[Index].Kernels.push_back(Facts.Kernels.size());
        Found.Kernels.push_back(&writtenForm(*Node.Function));
        Facts.Kernels.push_back(describeKernel(Node));
      } else if (auto It = CycleOf.find(Node.Function); It != CycleOf.end()) {
        Reached[It->second] |= cyclesIn(Below.of(Node));
        describeInstance(Node, Openings[*Node.Component],
                         Facts.Cycles[It->second]);
      }
    }
    for (auto [Index, Cycle] : llvm::enumerate(Facts.Cycles)) {
      // Clang lets the device call every lambda and constexpr function.
      Cycle.OnDevice =
          !Cycle.OnHost ||
          llvm::any_of(Cycles[Index].Members, [&](const CycleMember &Member) {
            return isMarkedForDevice(*Member.Definition) ||
                   (!Cycle.Kernels.empty() &&
                    isCallableOnDevice(*Member.Definition));
          });
      // A host stack takes nothing from the memory of those that it reaches.
      for (unsigned Other : Reached[Index])
        if (Other != Index && Cycle.OnDevice)
          Cycle.Reaches.push_back(Other);
      if (Cycle.UnseenCallers.empty() && Cycle.Kernels.empty())
        Cycle.UnseenCallers = "is reached by no kernel in this file";
      Cycle.Target = IsInOptiX ? &TargetInfo::optix() : Build.Target;
      Cycle.HasDeviceCaller = BelowDeviceCode.test(Index);
    }
    findFirstArguments(Cycles, Facts);
  }

  /// The classes that a kernel of this file may build.
  llvm::DenseSet<const CXXRecordDecl *> findBuiltClasses() const {
    llvm::SetVector<const CallNode *> Reached;
    for (const CallNode &Node : Graph.nodes())
      if (Node.Function && isKernel(*Node.Function))
        Reached.insert(&Node);
    llvm::DenseSet<const CXXRecordDecl *> Built;
    for (size_t Next = 0; Next != Reached.size(); ++Next) {
      const CallNode *Node = Reached[Next];
      if (const auto *Made =
              dyn_cast_or_null<CXXConstructorDecl>(Node->Function))
        Built.insert(Made->getParent());
      for (const LinkedCall &Call : Node->Calls)
        if (Call.Target->Function)
          Reached.insert(Call.Target);
    }
    return Built;
  }

  /// To name another class would bring in code that may not link, or not fit.
  void findLeaves(MutableArrayRef<Cycle> Cycles) const {
    llvm::DenseSet<const CXXRecordDecl *> Built = findBuiltClasses();
    for (const CallNode &Node : Graph.nodes()) {
      auto Own = CycleOf.find(Node.Function);
      if (Own == CycleOf.end() || !(Node.RunsOn & DeviceSide))
        continue;
      for (const LinkedCall &Call : Node.Calls)
        if (Call.Site->Kind == CallKind::Virtual &&
            Call.Target->Component == Node.Component)
          for (const LinkedCall &Target : Call.Target->Calls)
            if (const auto *Leaf = cast<CXXMethodDecl>(Target.Target->Function);
                Below.of(*Target.Target).Cycles.empty() &&
                Built.contains(Leaf->getParent()))
              Cycles[Own->second].Leaves.insert(
                  {Leaf, saturate(Below.of(*Target.Target).CodeSize)});
    }
  }

private:
  bool isExported(const CallNode &Node) const {
    return Build.RelocatableDeviceCode && Node.Function &&
           !isKernel(*Node.Function) && Node.Function->isExternallyVisible() &&
           (Build.Target->HasQualifiers || isMarkedExternal(*Node.Function) ||
            Node.Function->isInlined() ||
            Node.Function->isTemplateInstantiation()) &&
           !isClosed(*Node.Function);
  }

  /// Whether `--whole-program` shows that no other file calls \p Function.
  bool isClosed(const FunctionDecl &Function) const {
    if (!Opts.WholeProgram || Opts.ProgramFiles.size() <= 1)
      return Opts.WholeProgram;
    if (!Function.getIdentifier() || isDeclaredInHeader(Function))
      return false;
    return llvm::count_if(Opts.ProgramFiles, [&](StringRef Path) {
             auto Text = llvm::MemoryBuffer::getFile(Path);
             return !Text || (*Text)->getBuffer().contains(Function.getName());
           }) == 1;
  }

  void findFirstArguments(ArrayRef<Cycle> Cycles, Surroundings &Facts) const {
    llvm::DenseMap<unsigned, std::vector<const ScannedCall *>> Entries;
    llvm::DenseSet<unsigned> Open;
    for (const CallNode &Node : Graph.nodes()) {
      auto From = CycleOf.find(Node.Function);
      if (From != CycleOf.end() && !whyOpen(Node).empty())
        Open.insert(From->second);
      for (const ScannedCall &Site : Node.Body.Calls)
        if (auto To = CycleOf.find(Site.Callee ? Site.Callee->getDefinition()
                                               : nullptr);
            To != CycleOf.end() &&
            (From == CycleOf.end() || From->second != To->second))
          Entries[To->second].push_back(&Site);
    }
    for (const auto &[Index, Sites] : Entries) {
      CycleFacts &Cycle = Facts.Cycles[Index];
      const CycleMember &First = Cycles[Index].Members.front();
      // A call that names its base is not among the entries.
      if (llvm::any_of(First.Instances, isVirtual))
        continue;
      std::vector<SourceLocation> Names;
      for (const ScannedCall *Site : Sites)
        if (const auto *Call = dyn_cast_or_null<CallExpr>(Site->Site))
          Names.push_back(
              Call->getCallee()->IgnoreParenImpCasts()->getExprLoc());
      if (!Skipped.isNamedOnlyAt(*First.Definition, Names))
        continue;
      if (Cycles[Index].Members.size() == 1 && !Cycle.SharedWithOtherFiles &&
          !Open.contains(Index) && !Cycle.MayBeReentered && !Cycle.OnHost)
        for (unsigned Parameter : llvm::seq(First.Definition->getNumParams()))
          Cycle.FirstArguments.push_back(fixedArguments(Sites, Parameter));
    }
  }

  std::vector<int> fixedArguments(ArrayRef<const ScannedCall *> Sites,
                                  unsigned Parameter) const {
    std::vector<int> Values;
    for (const ScannedCall *Site : Sites) {
      const auto *Call = dyn_cast_or_null<CallExpr>(Site->Site);
      std::optional<int> Value;
      if (Call && Site->Kind == CallKind::Direct &&
          !isa<CXXOperatorCallExpr>(Call) &&
          !Site->Callee->hasCXXExplicitFunctionObjectParameter() &&
          Parameter < Call->getNumArgs())
        Value = fixedValue(Call->getArg(Parameter), Context, Build);
      if (!Value)
        return {};
      Values.push_back(*Value);
    }
    return Values;
  }

  /// Includes the cycles that another file can call back.
  llvm::SparseBitVector<> cyclesIn(const Reach &Effects) const {
    return Effects.CallsOtherFile ? Effects.Cycles | OpenToOtherFiles
                                  : Effects.Cycles;
  }

  StringRef whyOpen(const CallNode &Node) const {
    if (!Node.Function || isKernel(*Node.Function) ||
        !(Node.RunsOn & DeviceSide))
      return "";
    if (Node.IsAddressTaken)
      return "has its address taken";
    if (isExported(Node))
      return "is visible to other files under -rdc";
    if (Skipped.refersTo(*Node.Function))
      return "is named in code that was not parsed";
    return "";
  }

  /// For each component, an opening in it or above it.
  std::vector<Opening> findOpenings() const {
    std::vector<Opening> Openings(Graph.components().size());
    for (size_t Index = Openings.size(); Index-- > 0;) {
      const Component &Group = Graph.components()[Index];
      for (const CallNode *Node : Group.Nodes)
        if (StringRef Why = whyOpen(*Node); !Why.empty())
          Openings[Index] = {Node->Function, Why};
      if (Openings[Index].Function)
        for (const CallNode *Node : Group.Nodes)
          for (const LinkedCall &Call : Node->Calls)
            Openings[Call.Target->Component.value()] = Openings[Index];
    }
    return Openings;
  }

  void describeInstance(const CallNode &Node, const Opening &Above,
                        CycleFacts &Facts) const {
    const FunctionDecl &Written = writtenForm(*Node.Function);
    bool InHeader = isInHeader(Written) && !isClosed(Written);
    Facts.SharedWithOtherFiles |=
        InHeader ||
        (isExported(Node) && (Written.isInlined() || Written.isTemplated()));
    Facts.OnHost |= (Node.RunsOn & HostSide) != 0;
    (isVirtual(Node.Function) || Node.IsAddressTaken ? Facts.HasIndirectEntry
                                                     : Facts.HasDirectEntry) =
        true;
    Facts.HasUnknownCalls |=
        Below.of(Node).CallsIndirectly || Below.of(Node).CallsOtherFile;
    Facts.MayBeReentered |= mayReenter(Node);
    if (InHeader)
      Facts.UnseenCallers = "is defined in a header";
    else if (Above.Function == Node.Function)
      Facts.UnseenCallers = Above.Why;
    else if (Above.Function && Facts.UnseenCallers.empty())
      Facts.UnseenCallers = "is reached from '" + fullNameOf(*Above.Function) +
                            "', which " + Above.Why.str();
  }

  bool mayReenter(const CallNode &Node) const {
    unsigned Cycle = CycleOf.lookup(Node.Function);
    if ((Below.of(Node).CallsOtherFile && OpenToOtherFiles.test(Cycle)) ||
        (Below.of(Node).HasSkippedCode && OpenToSkippedCode.test(Cycle)))
      return true;
    return llvm::any_of(Node.Calls, [&](const LinkedCall &Call) {
      bool IsOwnCall = Call.Target->Component == Node.Component &&
                       Call.Site->Kind != CallKind::Implicit;
      // A family's loop has the direct calls between its components too.
      IsOwnCall |= Call.Site->Kind == CallKind::Direct &&
                   !Node.Function->isTemplateInstantiation() &&
                   CycleOf.lookup_or(Call.Target->Function, -1) == Cycle;
      // A call that is recursive in one instantiation stays in the loop in all.
      IsOwnCall |= SelfCalls.contains(Call.Site->Loc);
      return !IsOwnCall && Below.of(*Call.Target).Cycles.test(Cycle);
    });
  }

  KernelFacts describeKernel(const CallNode &Node) const {
    const FunctionDecl &Kernel = *Node.Function;
    Reach Effects = Below.of(Node);
    KernelFacts Facts;
    Facts.Name = fullNameOf(Kernel);
    Facts.Symbol = symbolOf(Kernel);
    Facts.LocalBytes = saturate(Effects.LocalBytes);
    Facts.CodeSize = saturate(Effects.CodeSize);
    Facts.HasUnknownCalls = Effects.CallsIndirectly || Effects.CallsOtherFile;
    // nvcc assumes that an indirect call may go to any of its kind.
    if (Effects.CallsIndirectly)
      Effects.merge(BelowIndirectTargets);
    Facts.StaticSharedBytes =
        saturate(Below.sharedBytes(Effects.SharedVariables));
    Facts.SharedMemoryHazard = hazardOf(Kernel, Effects);
    Facts.BlockSize = Launched.largestBlock(Kernel);
    Facts.MayLoseBlockSizes = Launched.mayLoseBlockSizes(Kernel);
    Facts.TakesBound = Launched.takesBound(Kernel);
    Facts.IsLaunchedByAddress = Launched.isLaunchedByAddress(Kernel);
    if (Build.RelocatableDeviceCode)
      Facts.MaxRegisters = registerBound(Kernel, *Build.Target);
    if (!Facts.BlockSize)
      Facts.BlockSize = launchBound(Kernel);
    return Facts;
  }

  StringRef hazardOf(const FunctionDecl &Kernel, const Reach &Effects) const {
    if (!Effects.Hazard.empty())
      return Effects.Hazard;
    if (Effects.CallsOtherFile)
      return "may call device code in another file";
    return Launched.sharedMemoryHazard(Kernel);
  }

  const ASTContext &Context;
  const CallGraph &Graph;
  const CycleIndex &CycleOf;
  const BuildFacts &Build;
  const Options &Opts;
  SkippedCode Skipped;
  Launches Launched;
  ReachTable Below;
  Reach BelowIndirectTargets;
  llvm::DenseSet<SourceLocation> SelfCalls;
  llvm::SparseBitVector<> OpenToOtherFiles, OpenToSkippedCode;
};

} // namespace

void describeSurroundings(const ASTContext &Context, const CallGraph &Graph,
                          const BuildFacts &Build, const Options &Opts,
                          CycleAnalysis &Found) {
  CycleIndex CycleOf;
  for (auto [Index, Cycle] : llvm::enumerate(Found.Cycles))
    for (const CycleMember &Member : Cycle.Members)
      for (const FunctionDecl *Instance : Member.Instances)
        CycleOf[Instance] = Index;
  Describer Reader(Context, Graph, CycleOf, Build, Opts);
  Reader.describe(Found);
  Reader.findLeaves(Found.Cycles);
}

} // namespace unrecurse
