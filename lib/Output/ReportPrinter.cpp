// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The two forms of the report. The JSON is a stable interface, described in
/// docs/report.md.

#include "unrecurse/Output/ReportPrinter.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace unrecurse {

/// Raised when a field goes away or changes its meaning, not when one is added.
constexpr int JsonVersion = 1;

static StringRef statusName(ReportEntry::Status Status) {
  switch (Status) {
  case ReportEntry::Status::Rewritten:
    return "rewritten";
  case ReportEntry::Status::Refused:
    return "refused";
  case ReportEntry::Status::Skipped:
    return "skipped";
  }
  llvm_unreachable("unknown status");
}

static StringRef stackName(const CycleReport &Plan) {
  return Plan.Stack ? toString(*Plan.Stack) : "none";
}

static raw_ostream &field(raw_ostream &OS, StringRef Name) {
  return OS << "  " << left_justify(Name.str() + ":", 12);
}

static void printPlanText(raw_ostream &OS, const CycleReport &Plan) {
  field(OS, "calls") << Plan.Calls << " (" << Plan.TailCalls
                     << " in tail position)\n";
  field(OS, "stack") << stackName(Plan);
  if (!Plan.StackReason.empty())
    OS << " (" << Plan.StackReason << ')';
  OS << '\n';
  if (Plan.MaxDepth)
    field(OS, "max depth") << *Plan.MaxDepth << '\n';
  if (Plan.ProvenDepth)
    field(OS, "proven") << "at most " << *Plan.ProvenDepth << " frames\n";
  field(OS, "frame") << Plan.FrameBytes << " bytes";
  if (Plan.PinnedFrameBytes)
    OS << ", and " << Plan.PinnedFrameBytes << " pinned";
  OS << '\n';
  if (Plan.OnDevice)
    field(OS, "memory") << Plan.SharedBytesPerBlock
                        << " bytes shared per block, "
                        << Plan.LocalBytesPerThread << " local per thread, "
                        << Plan.ArenaBytes + Plan.LargeArenaBytes << " arena\n";
  if (Plan.LentBytesPerThread)
    field(OS, "lent") << Plan.LentBytesPerThread
                      << " bytes per thread, added to the stack limit\n";
  if (Plan.OnHost && Plan.Stack)
    field(OS, "host") << Plan.LocalBytesPerThread
                      << " bytes of the thread's stack, then the heap\n";

  MapVector<StringRef, std::vector<StringRef>> NamesByHome;
  for (const VariableReport &Variable : Plan.Variables)
    NamesByHome[Variable.Home].push_back(Variable.Name);
  for (const auto &[Home, Names] : NamesByHome)
    field(OS, Home) << join(Names, ", ") << '\n';
  if (!Plan.Optimizations.empty())
    field(OS, "passes") << join(Plan.Optimizations, ", ") << '\n';
}

static void printText(raw_ostream &OS, const ReportEntry &Entry) {
  OS << Entry.Where.File << ':' << Entry.Where.Line << ':' << Entry.Where.Column
     << ": " << join(Entry.Functions, ", ") << ": " << statusName(Entry.Outcome)
     << '\n';
  if (const ChoiceReport &Chosen = Entry.Chosen; !Chosen.Settings.empty())
    field(OS, "choice") << Chosen.Settings << " (" << Chosen.Where.File << ':'
                        << Chosen.Where.Line << ")\n";
  if (Entry.Outcome == ReportEntry::Status::Rewritten)
    printPlanText(OS, Entry.Plan);
  if (Entry.Outcome == ReportEntry::Status::Refused) {
    field(OS, "reason") << Entry.Reason << '\n';
    field(OS, "remedy") << Entry.Remedy << '\n';
  }
}

static void printCompiledText(raw_ostream &OS, const KernelOnGpu &Figures) {
  const CompiledKernel &Before = *Figures.Before, &After = *Figures.After;
  OS << formatv("  {0,-32}{1,8}{2,8}\n", "from ptxas:", "before", "after");
  auto Row = [&](StringRef Name, unsigned CompiledKernel::*Figure) {
    OS << formatv("    {0,-30}{1,8}{2,8}\n", Name, Before.*Figure,
                  After.*Figure);
  };
  Row("registers", &CompiledKernel::Registers);
  Row("spill store bytes", &CompiledKernel::SpillStores);
  Row("spill load bytes", &CompiledKernel::SpillLoads);
  Row("local bytes", &CompiledKernel::LocalBytes);
  Row("shared bytes", &CompiledKernel::SharedBytes);
  OS << formatv("    {0,-30}{1,8:P0}{2,8:P0}\n",
                "occupancy in blocks of " + utostr(Figures.BlockSize),
                Before.Occupancy, After.Occupancy);
}

static void printText(raw_ostream &OS, const KernelReport &Kernel,
                      const std::optional<Gpu> &Device) {
  OS << "kernel " << Kernel.Name << " in " << Kernel.File << '\n';
  if (!Kernel.Rewritten.empty())
    field(OS, "loops") << join(Kernel.Rewritten, ", ") << '\n';
  if (!Kernel.LeftRecursive.empty())
    field(OS, "native") << join(Kernel.LeftRecursive, ", ") << '\n';
  field(OS, "shared") << Kernel.SharedBytes << " bytes per block, "
                      << Kernel.SharedStackBytes << " of them for stacks\n";
  field(OS, "local") << Kernel.LocalBytes << " bytes per thread, "
                     << Kernel.LocalStackBytes << " of them for stacks\n";
  field(OS, "global") << Kernel.ArenaBytes << " bytes of arena\n";
  if (!Kernel.OnGpu)
    return;
  const KernelOnGpu &Figures = *Kernel.OnGpu;
  field(OS, "reserved") << formatv(
      "{0} of local memory on {1}, for {2} threads: the kernel needs {3}, the "
      "stack limit of {4} takes {5}\n",
      formatBytes(Figures.reserved()), Device->Name, Figures.ResidentThreads,
      formatBytes(Figures.ReservedByKernel), formatBytes(Kernel.StackLimit),
      formatBytes(Figures.ReservedByStackLimit));
  if (Figures.Before && Figures.After)
    printCompiledText(OS, Figures);
}

static void printText(raw_ostream &OS, const Verdict &Likely) {
  // Both in the order of the enumerators.
  static constexpr StringRef Outlooks[] = {"likely gain", "about even",
                                           "likely loss", "unknown"};
  static constexpr StringRef Caveats[] = {
      " (from the plan alone, with no compiler figures)",
      " (no compiler figures for the original)", ""};
  field(OS, "verdict") << Outlooks[unsigned(Likely.Is)] << ": " << Likely.Reason
                       << Caveats[unsigned(Likely.From)] << '\n';
}

/// A path need not be UTF-8, but JSON must.
static std::string utf8(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

static void printNamesJson(json::OStream &Json, StringRef Key,
                           ArrayRef<std::string> Names) {
  Json.attributeArray(Key, [&] {
    for (const std::string &Name : Names)
      Json.value(utf8(Name));
  });
}

static void printPositionJson(json::OStream &Json, const Position &Where) {
  Json.attribute("file", utf8(Where.File));
  Json.attribute("line", Where.Line);
  Json.attribute("column", Where.Column);
}

static void printPlanJson(json::OStream &Json, const CycleReport &Plan) {
  Json.attribute("device", Plan.OnDevice);
  Json.attribute("host", Plan.OnHost);
  Json.attribute("calls", Plan.Calls);
  Json.attribute("tail_calls", Plan.TailCalls);
  Json.attribute("stack", stackName(Plan));
  Json.attribute("stack_reason", utf8(Plan.StackReason));
  Json.attribute("max_depth", Plan.MaxDepth);
  Json.attribute("frame_bytes", Plan.FrameBytes);
  Json.attribute("pinned_frame_bytes", Plan.PinnedFrameBytes);
  Json.attribute("shared_bytes_per_block", Plan.SharedBytesPerBlock);
  Json.attribute("local_bytes_per_thread", Plan.LocalBytesPerThread);
  Json.attribute("lent_bytes_per_thread", Plan.LentBytesPerThread);
  Json.attribute("arena_bytes", Plan.ArenaBytes + Plan.LargeArenaBytes);
  Json.attributeArray("variables", [&] {
    for (const VariableReport &Variable : Plan.Variables)
      Json.object([&] {
        Json.attribute("name", utf8(Variable.Name));
        Json.attribute("home", Variable.Home);
      });
  });
  Json.attribute("proven_depth", Plan.ProvenDepth);
  printNamesJson(Json, "passes", Plan.Optimizations);
}

static void printJson(json::OStream &Json, const ReportEntry &Entry) {
  printNamesJson(Json, "functions", Entry.Functions);
  printPositionJson(Json, Entry.Where);
  Json.attribute("status", statusName(Entry.Outcome));
  if (Entry.Outcome == ReportEntry::Status::Rewritten)
    printPlanJson(Json, Entry.Plan);
  if (Entry.Outcome == ReportEntry::Status::Refused)
    Json.attributeObject("refusal", [&] {
      printPositionJson(Json, Entry.ReasonWhere);
      Json.attribute("reason", utf8(Entry.Reason));
      Json.attribute("remedy", utf8(Entry.Remedy));
    });
  if (!Entry.Chosen.Settings.empty())
    Json.attributeObject("choice", [&] {
      Json.attribute("file", utf8(Entry.Chosen.Where.File));
      Json.attribute("line", Entry.Chosen.Where.Line);
      Json.attribute("settings", utf8(Entry.Chosen.Settings));
    });
}

static void printCompiledJson(json::OStream &Json, StringRef Key,
                              const std::optional<CompiledKernel> &Kernel) {
  if (!Kernel)
    return;
  Json.attributeObject(Key, [&] {
    Json.attribute("registers", Kernel->Registers);
    Json.attribute("spill_store_bytes", Kernel->SpillStores);
    Json.attribute("spill_load_bytes", Kernel->SpillLoads);
    Json.attribute("local_bytes_per_thread", Kernel->LocalBytes);
    Json.attribute("shared_bytes_per_block", Kernel->SharedBytes);
    Json.attribute("occupancy", Kernel->Occupancy);
  });
}

static void printJson(json::OStream &Json, const Verdict &Likely) {
  // Both in the order of the enumerators.
  static constexpr StringRef Outlooks[] = {"gain", "even", "loss", "unknown"};
  static constexpr StringRef Figures[] = {"none", "after", "both"};
  Json.attribute("likely", Outlooks[unsigned(Likely.Is)]);
  Json.attribute("reason", utf8(Likely.Reason));
  Json.attribute("figures", Figures[unsigned(Likely.From)]);
}

static void printJson(json::OStream &Json, const KernelReport &Kernel) {
  Json.attribute("name", utf8(Kernel.Name));
  Json.attribute("file", utf8(Kernel.File));
  printNamesJson(Json, "rewritten", Kernel.Rewritten);
  printNamesJson(Json, "left_recursive", Kernel.LeftRecursive);
  Json.attribute("block_size", Kernel.BlockSize);
  Json.attribute("shared_bytes_per_block", Kernel.SharedBytes);
  Json.attribute("shared_stack_bytes", Kernel.SharedStackBytes);
  Json.attribute("local_bytes_per_thread", Kernel.LocalBytes);
  Json.attribute("local_stack_bytes", Kernel.LocalStackBytes);
  Json.attribute("arena_bytes", Kernel.ArenaBytes);
  Json.attribute("stack_limit", Kernel.StackLimit);
  Json.attributeObject("verdict", [&] { printJson(Json, Kernel.Likely); });
  if (!Kernel.OnGpu)
    return;
  Json.attribute("reserved_bytes", Kernel.OnGpu->reserved());
  Json.attribute("reserved_by_kernel", Kernel.OnGpu->ReservedByKernel);
  Json.attribute("reserved_by_stack_limit", Kernel.OnGpu->ReservedByStackLimit);
  printCompiledJson(Json, "before", Kernel.OnGpu->Before);
  printCompiledJson(Json, "after", Kernel.OnGpu->After);
}

static void printJson(json::OStream &Json, const Gpu &Device) {
  Json.attribute("name", Device.Name);
  Json.attribute("architecture", "sm_" + utostr(Device.Each.Architecture));
  Json.attribute("multiprocessors", Device.Multiprocessors);
  Json.attribute("resident_threads", Device.residentThreads());
}

void printReport(raw_ostream &OS, const ReportContents &Report,
                 ReportFormat Format) {
  if (Format == ReportFormat::Text) {
    for (const ReportEntry &Entry : Report.Cycles)
      printText(OS, Entry);
    for (const KernelReport &Kernel : Report.Kernels) {
      printText(OS, Kernel, Report.Device);
      printText(OS, Kernel.Likely);
    }
    if (Report.IsPartial)
      OS << "a file could not be examined, and may have recursion\n";
    else if (Report.Cycles.empty())
      OS << "no recursion found\n";
    return;
  }
  json::OStream Json(OS, /*IndentSize=*/2);
  Json.object([&] {
    Json.attribute("version", JsonVersion);
    Json.attributeArray("cycles", [&] {
      for (const ReportEntry &Entry : Report.Cycles)
        Json.object([&] { printJson(Json, Entry); });
    });
    Json.attributeArray("kernels", [&] {
      for (const KernelReport &Kernel : Report.Kernels)
        Json.object([&] { printJson(Json, Kernel); });
    });
    if (Report.Device)
      Json.attributeObject("gpu", [&] { printJson(Json, *Report.Device); });
  });
  OS << '\n';
}

} // namespace unrecurse
