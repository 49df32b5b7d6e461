// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The two forms of the report. The JSON is a stable interface, described in
/// docs/command-line.md.

#include "unrecurse/Output/ReportPrinter.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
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
  field(OS, "frame") << Plan.FrameBytes << " bytes";
  if (Plan.PinnedFrameBytes)
    OS << ", and " << Plan.PinnedFrameBytes << " pinned";
  OS << '\n';
  if (Plan.OnDevice)
    field(OS, "memory") << Plan.SharedBytesPerBlock
                        << " bytes shared per block, "
                        << Plan.LocalBytesPerThread << " local per thread, "
                        << Plan.ArenaBytes << " arena\n";
  if (Plan.OnHost && Plan.Stack)
    field(OS, "host") << Plan.LocalBytesPerThread
                      << " bytes of the thread's stack, then the heap\n";

  MapVector<StringRef, std::vector<StringRef>> NamesByHome;
  for (const VariableReport &Variable : Plan.Variables)
    NamesByHome[Variable.Home].push_back(Variable.Name);
  for (const auto &[Home, Names] : NamesByHome)
    field(OS, Home) << join(Names, ", ") << '\n';
}

static void printText(raw_ostream &OS, const ReportEntry &Entry) {
  OS << Entry.Where.File << ':' << Entry.Where.Line << ':' << Entry.Where.Column
     << ": " << join(Entry.Functions, ", ") << ": " << statusName(Entry.Outcome)
     << '\n';
  if (Entry.Outcome == ReportEntry::Status::Rewritten)
    printPlanText(OS, Entry.Plan);
  if (Entry.Outcome == ReportEntry::Status::Refused) {
    field(OS, "reason") << Entry.Reason << '\n';
    field(OS, "remedy") << Entry.Remedy << '\n';
  }
}

/// A path need not be UTF-8, but JSON must.
static std::string utf8(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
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
  Json.attribute("arena_bytes", Plan.ArenaBytes);
  Json.attributeArray("variables", [&] {
    for (const VariableReport &Variable : Plan.Variables)
      Json.object([&] {
        Json.attribute("name", utf8(Variable.Name));
        Json.attribute("home", Variable.Home);
      });
  });
}

static void printJson(json::OStream &Json, const ReportEntry &Entry) {
  Json.attributeArray("functions", [&] {
    for (const std::string &Name : Entry.Functions)
      Json.value(utf8(Name));
  });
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
}

void printReport(raw_ostream &OS, ArrayRef<ReportEntry> Entries,
                 ReportFormat Format) {
  if (Format == ReportFormat::Text) {
    for (const ReportEntry &Entry : Entries)
      printText(OS, Entry);
    if (Entries.empty())
      OS << "no recursion found\n";
    return;
  }
  json::OStream Json(OS, /*IndentSize=*/2);
  Json.object([&] {
    Json.attribute("version", JsonVersion);
    Json.attributeArray("cycles", [&] {
      for (const ReportEntry &Entry : Entries)
        Json.object([&] { printJson(Json, Entry); });
    });
  });
  OS << '\n';
}

} // namespace unrecurse
