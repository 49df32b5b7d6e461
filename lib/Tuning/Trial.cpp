// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Passes a trial's settings down and its results up in files, whose folder the
/// environment names. They hold fields that each end in a null character, as a
/// path may have any other and need not be valid in JSON.

#include "unrecurse/Tuning/Trial.h"
#include "unrecurse/Output/FileWriter.h"
#include "unrecurse/Support/SourceSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include <cstdlib>

using namespace llvm;
using Clock = std::chrono::steady_clock;

namespace unrecurse {

static constexpr const char *FolderVariable = "UNRECURSE_TRIAL";
static constexpr const char *SettingsFile = "/settings", *LogFile = "/log";

static std::string fields(ArrayRef<StringRef> Values) {
  return join(Values, StringRef("\0", 1)) + '\0';
}

static StringRef flag(bool IsSet) { return IsSet ? "1" : ""; }

namespace {

class FieldReader {
public:
  /// A file that cannot be read has no fields.
  explicit FieldReader(const Twine &Path)
      : File(MemoryBuffer::getFile(Path)),
        Rest(File ? (*File)->getBuffer() : "") {}

  bool isDone() const { return Rest.empty(); }
  std::string next() {
    auto [Field, After] = Rest.split('\0');
    Rest = After;
    return Field.str();
  }
  bool nextFlag() { return !next().empty(); }

private:
  ErrorOr<std::unique_ptr<MemoryBuffer>> File;
  StringRef Rest;
};

} // namespace

static std::string absolute(StringRef File) {
  SmallString<256> Path = File;
  if (!File.empty())
    std::ignore = sys::fs::make_absolute(Path);
  return Path.str().str();
}

void TrialCompilation::addCycles(ArrayRef<ReportEntry> Entries,
                                 StringRef Source, StringRef ChoicesFile) {
  using Status = ReportEntry::Status;
  for (const ReportEntry &Entry : Entries)
    if (Entry.Outcome != Status::Refused)
      Cycles.push_back({Entry.Chosen.Name,
                        formatv("{0}:{1}: {2}", Entry.Where.File,
                                Entry.Where.Line, Entry.Functions.front()),
                        Entry.Chosen.Settings, realPath(Source),
                        absolute(ChoicesFile), Entry.Outcome == Status::Skipped,
                        Entry.Plan.Stack && Entry.Plan.OnDevice});
}

void TrialCompilation::addOutputs(ArrayRef<std::string> Files) {
  if (!Cycles.empty())
    append_range(Outputs, map_range(Files, absolute));
}

Expected<Choices> Trial::readChoices(StringRef Path) const {
  Expected<Choices> File = Choices::readOrStart(Path);
  if (!File)
    return File;
  for (const auto &[Name, Words] : Settings) {
    Expected<std::vector<Setting>> Parsed = Setting::parseAll(Words);
    if (!Parsed)
      return Parsed.takeError();
    File->set(Name, *Parsed);
  }
  return File;
}

Error Trial::putInEnvironment() const {
  std::string Text = fields({ChoicesFile, flag(IsOriginal)});
  for (const auto &[Name, Words] : Settings)
    Text += fields({Name.File, Name.Function, Words});
  setenv(FolderVariable, Folder.c_str(), /*replace=*/1);
  return writeFiles(FileContents{Folder + SettingsFile, Text},
                    MissingFolders::Fail);
}

std::optional<Trial> Trial::fromEnvironment() {
  std::optional<std::string> Folder = sys::Process::GetEnv(FolderVariable);
  if (!Folder)
    return std::nullopt;
  FieldReader In(*Folder + SettingsFile);
  if (In.isDone())
    return std::nullopt;
  Trial Result{*Folder, In.next(), In.nextFlag()};
  while (!In.isDone()) {
    FunctionName Name{In.next(), In.next()};
    Result.Settings[Name] = In.next();
  }
  return Result;
}

/// Each group of fields starts with a tag, and "end" closes a record.
void Trial::log(const TrialCompilation &Record) const {
  std::string Text;
  for (const TrialCycle &Cycle : Record.Cycles)
    Text += fields({"cycle", Cycle.Name.File, Cycle.Name.Function, Cycle.Label,
                    Cycle.Settings, Cycle.Source, Cycle.ChoicesFile,
                    flag(Cycle.IsSkipped), flag(Cycle.HasStack)});
  for (const std::string &Output : Record.Outputs)
    Text += fields({"output", Output});
  Text += fields({"end", Record.Digest, flag(Record.IsRejected),
                  itostr(Clock::now().time_since_epoch().count())});

  // One write to the end of a file is not interleaved with another.
  std::error_code Code;
  raw_fd_ostream OS(Folder + LogFile, Code, sys::fs::OF_Append);
  OS.SetUnbuffered();
  if (!Code)
    OS << Text;
}

std::vector<TrialCompilation> Trial::takeLog() const {
  std::vector<TrialCompilation> Records;
  TrialCompilation Next;
  for (FieldReader In(Folder + LogFile); !In.isDone();) {
    std::string Tag = In.next();
    if (Tag == "cycle") {
      Next.Cycles.push_back({{In.next(), In.next()},
                             In.next(),
                             In.next(),
                             In.next(),
                             In.next(),
                             In.nextFlag(),
                             In.nextFlag()});
    } else if (Tag == "output") {
      Next.Outputs.push_back(In.next());
    } else if (Tag == "end") {
      Next.Digest = In.next();
      Next.IsRejected = In.nextFlag();
      if (Clock::rep Ticks = 0; to_integer(In.next(), Ticks))
        Next.End = Clock::time_point(Clock::duration(Ticks));
      Records.push_back(std::exchange(Next, {}));
    }
  }
  std::ignore = sys::fs::remove(Folder + LogFile);
  return Records;
}

} // namespace unrecurse
