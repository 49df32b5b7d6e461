// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Words a cycle's warning, and turns its locations into files and lines.

#include "CycleFindings.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace clang;
using Outcome = unrecurse::CycleResult::Status;

namespace unrecurse {

StringRef nameOf(const SourceManager &SM, FileID File) {
  OptionalFileEntryRef Entry = SM.getFileEntryRefForID(File);
  return Entry ? llvm::sys::path::remove_leading_dotslash(Entry->getName())
               : "";
}

static Position positionOf(const SourceManager &SM, SourceLocation Loc) {
  auto [File, Offset] = SM.getDecomposedExpansionLoc(Loc);
  return {nameOf(SM, File).str(), SM.getLineNumber(File, Offset),
          SM.getColumnNumber(File, Offset)};
}

/// "'f'", or "'f', 'g' and 'h'". An interpreter's cycle may have hundreds,
/// which the report names.
static std::string quotedNames(ArrayRef<std::string> Names) {
  constexpr size_t MostShown = 10;
  if (Names.size() > MostShown + 1)
    return llvm::formatv("'{0}' and {1} others",
                         llvm::join(Names.take_front(MostShown), "', '"),
                         Names.size() - MostShown);
  if (Names.size() == 1)
    return "'" + Names.front() + "'";
  return "'" + llvm::join(Names.drop_back(), "', '") + "' and '" +
         Names.back() + "'";
}

static ReportEntry toReportEntry(const SourceManager &SM,
                                 const CycleResult &Cycle) {
  ReportEntry Entry{.Functions = Cycle.Functions,
                    .Where = positionOf(SM, Cycle.Loc)};
  switch (Cycle.Outcome) {
  case Outcome::Rewritten:
    Entry.Outcome = ReportEntry::Status::Rewritten;
    Entry.Plan = Cycle.Report;
    break;
  case Outcome::Refused:
    Entry.Outcome = ReportEntry::Status::Refused;
    Entry.ReasonWhere = positionOf(SM, Cycle.Reason.Loc);
    Entry.Reason = Cycle.Reason.Text;
    Entry.Remedy = Cycle.Remedy;
    break;
  case Outcome::Skipped:
    Entry.Outcome = ReportEntry::Status::Skipped;
    break;
  }
  return Entry;
}

std::string keyOf(const SourceManager &SM, const CycleResult &Cycle) {
  Position Where = positionOf(SM, Cycle.Loc);
  return llvm::formatv("{0}:{1}:{2} {3}", realPath(Where.File), Where.Line,
                       Where.Column, llvm::join(Cycle.Functions, ", "));
}

/// Of many calls, a few that tell something new.
static std::vector<Message> abridged(ArrayRef<Message> Calls) {
  if (Calls.size() <= MostNotes)
    return Calls;
  std::vector<Message> Shown;
  llvm::StringSet<> Seen;
  for (const Message &Call : Calls)
    if (Shown.size() < MostNotes && Seen.insert(Call.Text).second)
      Shown.push_back(Call);
  Shown.push_back(
      {{}, llvm::formatv("the cycle has {0} calls in all", Calls.size())});
  return Shown;
}

static std::optional<Diagnostic> noticeOf(const CycleResult &Cycle,
                                          DiagnosticRenderer &Renderer,
                                          const Request &Command) {
  bool IsRefused = Cycle.Outcome == Outcome::Refused;
  if (Cycle.Outcome == Outcome::Skipped || (!IsRefused && !Command.Check))
    return std::nullopt;

  std::string Subject = quotedNames(Cycle.Functions) +
                        (Cycle.Functions.size() == 1 ? " is" : " are");
  Message Main{Cycle.Loc, Subject + " recursive"};
  std::vector<Message> Notes;
  if (IsRefused) {
    Main = {Cycle.Reason.Loc,
            Subject + " left recursive: " + Cycle.Reason.Text};
    if (!Cycle.Remedy.empty())
      Notes.push_back({{}, Cycle.Remedy});
  }
  llvm::append_range(Notes, IsRefused ? abridged(Cycle.Edges) : Cycle.Edges);
  return Renderer.render(Command.Strict ? Severity::Error : Severity::Warning,
                         Main, Notes);
}

CycleFindings toFindings(const CycleResult &Cycle, const SourceManager &SM,
                         DiagnosticRenderer &Renderer, const Request &Command) {
  CycleFindings Found{.Key = keyOf(SM, Cycle),
                      .Place = Renderer.placeOf(Cycle.Loc),
                      .Entry = toReportEntry(SM, Cycle),
                      .Notice = noticeOf(Cycle, Renderer, Command)};
  for (SourceLocation Definition : Cycle.Definitions) {
    auto [File, Offset] = SM.getDecomposedExpansionLoc(Definition);
    Found.Definitions.emplace(realPath(nameOf(SM, File)), Offset);
  }
  auto ToFileEdit = [](const tooling::Replacement &Edit) {
    return FileEdit{
        Edit.getFilePath().str(),
        {Edit.getOffset(), Edit.getLength(), Edit.getReplacementText().str()}};
  };
  llvm::append_range(Found.Edits, llvm::map_range(Cycle.Edits, ToFileEdit));
  llvm::append_range(Found.CallerEdits,
                     llvm::map_range(Cycle.CallerEdits, ToFileEdit));
  return Found;
}

} // namespace unrecurse
