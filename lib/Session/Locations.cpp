// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lets locations outlive their parse. A copy has the includes and the macro
/// expansions that lead to it, so that Clang can print a message there.

#include "Summary.h"
#include "clang/Basic/SourceManagerInternals.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace unrecurse {

StringRef nameOf(const SourceManager &SM, FileID File) {
  StringRef Name = SM.getNonBuiltinFilenameForID(File).value_or(
      SM.getBufferOrFake(File).getBufferIdentifier());
  return Name.starts_with("<") && Name != StdinName
             ? ""
             : llvm::sys::path::remove_leading_dotslash(Name);
}

std::string placeOf(const SourceManager &SM, SourceLocation Loc) {
  auto [File, Offset] = SM.getDecomposedExpansionLoc(Loc);
  StringRef Name = nameOf(SM, File);
  return Name.empty() ? "" : realPath(Name) + ':' + std::to_string(Offset);
}

static Position positionOf(const SourceManager &SM, SourceLocation Loc) {
  auto [File, Offset] = SM.getDecomposedExpansionLoc(Loc);
  return {nameOf(SM, File).str(), SM.getLineNumber(File, Offset),
          SM.getColumnNumber(File, Offset)};
}

void setPositions(CycleResult &Cycle, const SourceManager &SM) {
  Cycle.Where = positionOf(SM, Cycle.Loc);
  if (Cycle.Outcome == ReportEntry::Status::Refused)
    Cycle.ReasonWhere = positionOf(SM, Cycle.ReasonLoc);
}

namespace {

struct LocationSaver {
  SourceManager &From, &To;
  llvm::DenseMap<FileID, SourceLocation> Starts{};

  SourceLocation copy(SourceLocation Loc) {
    if (Loc.isInvalid())
      return Loc;
    auto [File, Offset] = From.getDecomposedLoc(Loc);
    if (!Starts.contains(File))
      Starts.insert(
          {File, Loc.isMacroID() ? copyExpansion(File) : copyFile(File)});
    return Starts.at(File).getLocWithOffset(Offset);
  }

  SourceLocation copyExpansion(FileID Expansion) {
    const SrcMgr::ExpansionInfo &Info =
        From.getSLocEntry(Expansion).getExpansion();
    SourceLocation Spelling = copy(Info.getSpellingLoc()),
                   Start = copy(Info.getExpansionLocStart());
    unsigned Length = From.getFileIDSize(Expansion);
    if (Info.isMacroArgExpansion())
      return To.createMacroArgExpansionLoc(Spelling, Start, Length);
    return To.createExpansionLoc(Spelling, Start,
                                 copy(Info.getExpansionLocEnd()), Length,
                                 Info.isExpansionTokenRange());
  }

  SourceLocation copyFile(FileID File) {
    llvm::MemoryBufferRef Text = From.getBufferOrFake(File);
    StringRef Name = From.getNonBuiltinFilenameForID(File).value_or(
        Text.getBufferIdentifier());
    SourceLocation Start = To.getLocForStartOfFile(To.createFileID(
        llvm::MemoryBuffer::getMemBufferCopy(Text.getBuffer(), Name),
        SrcMgr::C_User, 0, 0, copy(From.getIncludeLoc(File))));
    LineTableInfo &Table = From.getLineTable();
    for (const auto &[Owner, Entries] : Table)
      if (Owner == File)
        for (const LineEntry &Entry : Entries)
          To.AddLineNote(
              Start.getLocWithOffset(Entry.FileOffset), Entry.LineNo,
              Entry.FilenameID < 0 ? -1
                                   : int(To.getLineTableFilenameID(
                                         Table.getFilename(Entry.FilenameID))),
              /*IsFileEntry=*/false, /*IsFileExit=*/false, SrcMgr::C_User);
    return Start;
  }

  void save(SourceLocation &Loc) { Loc = copy(Loc); }
  void save(ir::SourceLoc &Loc) {
    Loc = copy(SourceLocation::getFromRawEncoding(Loc)).getRawEncoding();
  }
  void save(ParseProblem &Problem) {
    save(Problem.Error);
    saveAll(Problem.Notes);
  }
  void save(BodySite &Body) { save(Body.Brace); }
  void save(ir::Function &F) {
    for (ir::Variable &Var : F.variables())
      if (Var.CannotBind)
        save(*Var.CannotBind);
  }
  void save(CycleSummary &Cycle) {
    save(Cycle.Result);
    save(Cycle.Result.ReasonLoc);
    save(Cycle.FirstCall);
    saveAll(Cycle.Result.Edges, Cycle.OpenOrders, Cycle.Bodies);
    if (Cycle.IR)
      saveAll(Cycle.IR->functions());
  }
  void save(auto &Located) { save(Located.Loc); }
  void saveAll(auto &...Ranges) {
    (llvm::for_each(Ranges, [&](auto &Element) { save(Element); }), ...);
  }
};

} // namespace

void saveLocations(UnitSummary &Unit, SourceManager &From, SourceManager &To) {
  UnitResult &Result = Unit.Result;
  LocationSaver{From, To}.saveAll(Unit.Cycles, Unit.Kernels,
                                  Result.ParseProblems, Result.Errors,
                                  Result.Remarks, Result.Facts.StackLimitCalls);
}

} // namespace unrecurse
