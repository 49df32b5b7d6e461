// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Chooses the files to copy, and points their includes at each other.

#include "Copies.h"
#include "LineMarkers.h"
#include "unrecurse/Emission/Edits.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace unrecurse {

Expected<Copies> Copies::plan(IncludeGraph Graph, const SourceSet &Sources,
                              ArrayRef<std::string> ForcedIncludes,
                              StringRef RuntimeDir) {
  if (RuntimeDir.empty())
    return createStringError("cannot find " + RuntimeHeader +
                             "; set UNRECURSE_INCLUDE_DIR to where it is");
  for (const Inclusion &Edge : Graph.front().Includes)
    if (Edge.Is == Inclusion::Kind::Forced &&
        !is_contained(ForcedIncludes, Edge.Spelling))
      Graph[Edge.Target].Obstacle =
          "is included by a flag that cannot be replaced";

  Copies Result;
  for (const auto &[Path, Source] : Sources) {
    size_t Before = Result.Edits.size();
    if (!Source.isChanged())
      continue;
    for (const auto &[Index, File] : enumerate(Graph))
      if (sys::fs::equivalent(File.Name, Path))
        Result.Edits[Index] = Source.edits();
    if (Result.Edits.size() == Before)
      return createStringError("'" + Path + "' is a system header");
  }
  Result.Graph = std::move(Graph);
  Result.RuntimeDir = RuntimeDir;
  if (Error Failure = Result.chooseFiles())
    return Failure;
  return Result;
}

static bool reads(const Inclusion &Edge) {
  return Edge.Is != Inclusion::Kind::Probed;
}

Error Copies::chooseFiles() {
  // The compiler must never meet both a file and its copy, so all that an
  // original includes stays original.
  std::vector<const IncludedFile *> HeldBy(Graph.size());
  std::vector<std::vector<unsigned>> Includers(Graph.size());
  std::vector<unsigned> Pending;
  for (const auto &[Index, File] : enumerate(Graph)) {
    for (const Inclusion &Edge : make_filter_range(File.Includes, reads))
      Includers[Edge.Target].push_back(Index);
    if (!File.Obstacle.empty()) {
      HeldBy[Index] = &File;
      Pending.push_back(Index);
    }
  }
  for (size_t Next = 0; Next < Pending.size(); ++Next)
    for (const Inclusion &Edge : Graph[Pending[Next]].Includes)
      if (reads(Edge) && !HeldBy[Edge.Target]) {
        HeldBy[Edge.Target] = HeldBy[Pending[Next]];
        Pending.push_back(Edge.Target);
      }

  IsCopied.resize(Graph.size());
  Pending.clear();
  auto Copy = [&](unsigned Index) {
    if (!IsCopied[Index])
      Pending.push_back(Index);
    IsCopied.set(Index);
  };
  for (unsigned Index : make_first_range(Edits)) {
    if (const IncludedFile *Holder = HeldBy[Index])
      return createStringError("no copy can stand in for '" +
                               Graph[Index].Name + "', because '" +
                               Holder->Name + "' " + Holder->Obstacle +
                               "; rewrite it with -i instead");
    Copy(Index);
  }
  for (size_t Next = 0; Next < Pending.size(); ++Next) {
    for_each(Includers[Pending[Next]], Copy);
    // A copy can reach its old neighbours only by an absolute path, which would
    // show in their `__FILE__`.
    for (const Inclusion &Edge : Graph[Pending[Next]].Includes)
      if (reads(Edge) && Edge.IsBeside && !HeldBy[Edge.Target] &&
          sys::path::is_relative(Graph[Edge.Target].Name))
        Copy(Edge.Target);
  }
  return Error::success();
}

/// Each copy has a folder to itself, so that it finds nothing by accident.
std::string Copies::pathOf(unsigned Index, StringRef Folder) const {
  const IncludedFile &File = Graph[Index];
  SmallString<256> Path(File.Name);
  if (!IsCopied[Index]) {
    std::ignore = sys::fs::make_absolute(Path);
    return Path.str().str();
  }
  size_t Climbs = 0;
  for (const Inclusion &Edge : File.Includes)
    if (Edge.Is == Inclusion::Kind::Computed)
      Climbs = std::max(Climbs, StringRef(Edge.Spelling).count("../"));
  Path = resolvePath(Folder, utostr(Index));
  while (Climbs--)
    sys::path::append(Path, "_");
  sys::path::append(Path, sys::path::filename(File.Name));
  return Path.str().str();
}

/// A header's name has no escapes.
static Expected<std::string> headerName(const std::string &Path) {
  if (Path.find_first_of("\"\n") != std::string::npos)
    return createStringError("the path '" + Path + "' cannot be included");
  return '"' + Path + '"';
}

static std::string runtimeHeader(StringRef Folder) {
  return resolvePath(Folder, "runtime.cuh");
}

Error Copies::addCopy(unsigned Index, StringRef Folder, Layout &Result) const {
  const IncludedFile &File = Graph[Index];
  SourceFile Copy(File.Text);
  std::string Path = pathOf(Index, Folder);
  if (auto Own = Edits.find(Index); Own != Edits.end())
    for (TextEdit Edit : Own->second) {
      std::string Angled = ("<" + RuntimeHeader + ">").str();
      if (size_t At = Edit.Text.find(Angled); At != std::string::npos)
        Edit.Text.replace(At, Angled.size(), '"' + runtimeHeader(Folder) + '"');
      if (Error Failure = Copy.addEdit(Edit))
        return Failure;
    }

  for (const Inclusion &Edge : File.Includes) {
    if (Edge.Is == Inclusion::Kind::Forced ||
        (!Edge.IsBeside && !(reads(Edge) && IsCopied[Edge.Target])))
      continue;
    Expected<std::string> Target = headerName(pathOf(Edge.Target, Folder));
    if (!Target)
      return Target.takeError();
    // The macro may have another value in another pass, so it stays, and finds
    // a file that leads on.
    if (Edge.Is == Inclusion::Kind::Computed) {
      std::string Link =
          resolvePath(sys::path::parent_path(Path), Edge.Spelling);
      if (Link == Path ||
          is_contained(
              map_range(Result.Files, std::mem_fn(&FileContents::Path)), Link))
        continue;
      Result.Files.push_back({Link, "#include " + *Target + "\n"});
      Result.Originals.push_back(Graph[Edge.Target].Name);
    } else if (Error Failure = Copy.addEdit(
                   {Edge.Offset, Edge.Spelling.size() + 2, *Target})) {
      consumeError(std::move(Failure));
      return createStringError("'" + File.Name + "' includes '" +
                               Edge.Spelling +
                               "' within a function that is rewritten; "
                               "rewrite it with -i instead");
    }
  }
  Result.Files.push_back({Path, withLineMarkers(Copy, File.Name)});
  Result.Originals.push_back(File.Name);
  return Error::success();
}

Expected<Copies::Layout> Copies::layOut(StringRef Folder) const {
  Layout Result{.MainFile = pathOf(0, Folder)};
  for (unsigned Index : IsCopied.set_bits())
    if (Error Failure = addCopy(Index, Folder, Result))
      return Failure;
  for (const Inclusion &Edge : Graph.front().Includes)
    if (Edge.Is == Inclusion::Kind::Forced && IsCopied[Edge.Target])
      Result.ForcedIncludes[Edge.Spelling] = pathOf(Edge.Target, Folder);

  // The user's warning flags are not meant for the runtime.
  Result.Originals.push_back(resolvePath(RuntimeDir, RuntimeHeader));
  Expected<std::string> Header = headerName(Result.Originals.back());
  if (!Header)
    return Header.takeError();
  Result.Files.push_back(
      {runtimeHeader(Folder),
       "#pragma GCC system_header\n#include " + *Header + "\n"});
  return Result;
}

} // namespace unrecurse
