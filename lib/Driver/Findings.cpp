// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Turns each unit's result into diagnostics, edits and report entries, and
/// checks that units agree about the headers they share.

#include "Findings.h"
#include "unrecurse/Frontend/Parser.h"
#include "unrecurse/Resources/Resources.h"
#include "unrecurse/Rewriting/UnitRewriter.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace clang;
using Outcome = unrecurse::CycleResult::Status;

namespace unrecurse {

static std::string realPath(const Twine &Path) {
  SmallString<256> Real;
  return llvm::sys::fs::real_path(Path, Real) ? Path.str() : Real.str().str();
}

static StringRef nameOf(const SourceManager &SM, FileID File) {
  OptionalFileEntryRef Entry = SM.getFileEntryRefForID(File);
  return Entry ? llvm::sys::path::remove_leading_dotslash(Entry->getName())
               : "";
}

static Position positionOf(const SourceManager &SM, SourceLocation Loc) {
  auto [File, Offset] = SM.getDecomposedExpansionLoc(Loc);
  return {nameOf(SM, File).str(), SM.getLineNumber(File, Offset),
          SM.getColumnNumber(File, Offset)};
}

/// "'f'", or "'f', 'g' and 'h'".
static std::string quotedNames(const CycleResult &Cycle) {
  ArrayRef<std::string> Names = Cycle.Functions;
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

static void refuseIfInHeader(CycleResult &Cycle, const SourceManager &SM,
                             const Destination &Output) {
  std::string MainFile = realPath(nameOf(SM, SM.getMainFileID()));
  auto Edit = llvm::find_if(Cycle.Edits, [&](const tooling::Replacement &R) {
    return R.getFilePath() != MainFile;
  });
  if (Edit == Cycle.Edits.end())
    return;
  Cycle.Outcome = Outcome::Refused;
  Cycle.Reason = {
      Cycle.Loc,
      llvm::formatv("the header '{0}' must change, but {1} holds only one file",
                    llvm::sys::path::filename(Edit->getFilePath()),
                    Output.Where == Destination::Kind::File ? "-o" : "stdout")};
  Cycle.Remedy = "use -i, --out-dir or --diff, which can change headers";
  Cycle.Edits.clear();
}

static void printParseError(const ParseError &Problem, Severity Level,
                            Diagnostics &Diags, ArrayRef<Message> More = {}) {
  auto ToMessage = [](const StoredDiagnostic &Stored) {
    return Message{Stored.getLocation(), Stored.getMessage().str()};
  };
  auto Notes = llvm::to_vector(llvm::map_range(Problem.Notes, ToMessage));
  llvm::append_range(Notes, More);
  Diags.print(Level, ToMessage(Problem.Error), Notes);
}

/// Returns whether the unit is unfit to be rewritten.
static bool printErrors(const ParsedUnit &Unit, const UnitResult &Result,
                        Diagnostics &Diags) {
  constexpr size_t Limit = 20;
  bool IsFatal = Unit.hasFatalError();
  bool IsUnfit = IsFatal || !Result.Errors.empty();

  // Errors about code that nvcc takes matter only if they touch a cycle.
  std::vector<const ParseError *> Shown;
  for (const ParseError &Problem : Unit.Errors)
    if (Problem.Severity != ParseError::Kind::Expected || (IsUnfit && !IsFatal))
      Shown.push_back(&Problem);
  Message Doubt{{},
                "Clang does not understand this code, so recursion through it "
                "may be missed; pass the compiler's flags after '--'"};
  Severity Level = IsUnfit ? Severity::Error : Severity::Warning;
  for (const auto &[Index, Problem] : llvm::enumerate(Shown))
    if (Index < Limit || Problem->Error.getLevel() == DiagnosticsEngine::Fatal)
      printParseError(*Problem, Level, Diags,
                      IsUnfit || Index ? ArrayRef<Message>() : Doubt);
  if (Shown.size() > Limit)
    Diags.print(Level, {{}, "further errors from Clang are not shown"});

  for (const Message &Problem : Result.Errors)
    Diags.print(Severity::Error, Problem);
  return IsUnfit;
}

void Findings::addError(llvm::Error Failure) {
  printError(std::move(Failure));
  raise(ExitBadInput);
}

SourceFile &Findings::addSource(const ParsedUnit &Unit, FileID File) {
  namespace path = llvm::sys::path;
  StringRef Name = nameOf(Unit.Sources, File);
  SourceFile &Source =
      Sources.try_emplace(realPath(Name), Unit.Facts.OriginalText(File))
          .first->second;
  SmallString<256> Absolute(
      realPath(path::has_parent_path(Name) ? path::parent_path(Name) : "."));
  path::append(Absolute, path::filename(Name));
  Source.Names.insert(Absolute.str().str());
  return Source;
}

void Findings::printCycle(const CycleResult &Cycle, Diagnostics &Diags) {
  bool IsRefused = Cycle.Outcome == Outcome::Refused;
  if (Cycle.Outcome == Outcome::Skipped || (!IsRefused && !Command.Check))
    return;
  if (Command.Check || Command.Strict)
    raise(ExitRecursion);

  std::string Subject =
      quotedNames(Cycle) + (Cycle.Functions.size() == 1 ? " is" : " are");
  Message Main{Cycle.Loc, Subject + " recursive"};
  std::vector<Message> Notes;
  if (IsRefused) {
    Main = {Cycle.Reason.Loc,
            Subject + " left recursive: " + Cycle.Reason.Text};
    if (!Cycle.Remedy.empty())
      Notes.push_back({{}, Cycle.Remedy});
  }
  llvm::append_range(Notes, Cycle.Edges);
  Diags.print(Command.Strict ? Severity::Error : Severity::Warning, Main,
              Notes);
}

void Findings::addCycle(const ParsedUnit &Unit, const CycleResult &Cycle,
                        Diagnostics &Diags) {
  const SourceManager &SM = Unit.Sources;
  ReportEntry Entry = toReportEntry(SM, Cycle);
  Precedent Now{nameOf(SM, SM.getMainFileID()).str(), Unit.Language.CUDA != 0};
  for (const tooling::Replacement &Edit : Cycle.Edits)
    Now.Edits.push_back({Edit.getFilePath().str(),
                         {Edit.getOffset(), Edit.getLength(),
                          Edit.getReplacementText().str()}});

  std::string Key =
      llvm::formatv("{0}:{1}:{2} {3}", realPath(Entry.Where.File),
                    Entry.Where.Line, Entry.Where.Column, quotedNames(Cycle));
  auto [Found, IsNew] = Precedents.try_emplace(Key, Now);
  // Plain C++ cannot see that a header's function is device code too.
  if (Found->second.IsCuda && !Now.IsCuda)
    return;
  printCycle(Cycle, Diags);
  if (IsNew) {
    Report.push_back(std::move(Entry));
  } else if (Found->second.Edits != Now.Edits) {
    Diags.print(Severity::Error,
                {Cycle.Loc,
                 llvm::formatv("'{0}' and '{1}' need different rewrites of {2}",
                               Found->second.MainFile, Now.MainFile,
                               quotedNames(Cycle))},
                {{Cycle.Loc, "rewrite each file into its own --out-dir, or put "
                             "'// unrecurse: skip' before the function"}});
    return raise(ExitBadInput);
  }

  for (const auto &[Path, Edit] : Now.Edits) {
    auto Source = Sources.find(Path);
    llvm::Error Failure = Source == Sources.end()
                              ? llvm::createStringError("it is a system header")
                              : Source->second.addEdit(Edit);
    if (Failure) {
      Diags.print(Severity::Error,
                  {Cycle.Loc, "cannot change '" + Path +
                                  "': " + llvm::toString(std::move(Failure))});
      return raise(ExitBadInput);
    }
  }
}

void Findings::add(const ParsedUnit &Unit, UnitResult Result) {
  Diagnostics Diags(Unit, Printed);
  if (printErrors(Unit, Result, Diags))
    return raise(ExitBadInput);

  for (FileID File : Unit.UserFiles)
    addSource(Unit, File).IsInput |= File == Unit.Sources.getMainFileID();
  for (CycleResult &Cycle : Result.Cycles) {
    if (Command.Output.holdsOneFile())
      refuseIfInHeader(Cycle, Unit.Sources, Command.Output);
    if (Cycle.Reason.Loc.isInvalid())
      Cycle.Reason.Loc = Cycle.Loc;
    addCycle(Unit, Cycle, Diags);
  }
  if (Command.Report)
    llvm::append_range(
        Kernels, describeKernels(Result, nameOf(Unit.Sources,
                                                Unit.Sources.getMainFileID())));
  llvm::append_range(Result.Remarks, adviseOnStackLimits(Result));
  for (const Message &Warning : Result.Warnings)
    Diags.print(Severity::Warning, Warning);
  for (const Message &Remark : Result.Remarks)
    Diags.print(Severity::Remark, Remark);
}

} // namespace unrecurse
