// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The edits say where the texts differ, so the diff needs no search.

#include "unrecurse/Output/Diff.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace unrecurse {
namespace {

/// Whole lines, counted from zero, and those that take their place.
struct Change {
  size_t Begin = 0;
  size_t End = 0;
  std::vector<std::string> Lines;
};

} // namespace

constexpr size_t ContextLines = 3;

/// Each line keeps its line break.
static std::vector<std::string> splitLines(StringRef Text) {
  std::vector<std::string> Lines;
  while (!Text.empty()) {
    Lines.push_back(Text.take_front(Text.split('\n').first.size() + 1).str());
    Text = Text.drop_front(Lines.back().size());
  }
  return Lines;
}

static void dropUnchangedEnds(Change &C, ArrayRef<std::string> Old) {
  for (; C.Begin < C.End && !C.Lines.empty(); --C.End, C.Lines.pop_back())
    if (C.Lines.back() != Old[C.End - 1])
      break;
  auto First = C.Lines.begin();
  for (; C.Begin < C.End && First != C.Lines.end(); ++C.Begin, ++First)
    if (*First != Old[C.Begin])
      break;
  C.Lines.erase(C.Lines.begin(), First);
}

static std::vector<Change> findChanges(const SourceFile &File,
                                       ArrayRef<std::string> Old) {
  StringRef Text = File.original();
  std::vector<Change> Changes;
  size_t Counted = 0, Line = 0;
  for (auto Edit = File.edits().begin(); Edit != File.edits().end();) {
    size_t Begin = Text.take_front(Edit->Offset).rfind('\n') + 1;
    size_t Done = Begin, LineBreak = 0;
    std::string New;
    // Edits that share a line make one change.
    do {
      New += Text.slice(Done, Edit->Offset);
      New += Edit->Text;
      Done = Edit->end();
      LineBreak = Text.find('\n', Done);
      ++Edit;
    } while (Edit != File.edits().end() && Edit->Offset <= LineBreak);
    size_t End = std::min(LineBreak, Text.size()) + 1;
    New += Text.slice(Done, End);

    Line += Text.slice(Counted, Begin).count('\n');
    Counted = Begin;
    Change C{Line, Line + splitLines(Text.slice(Begin, End)).size(),
             splitLines(New)};
    dropUnchangedEnds(C, Old);
    if (C.Begin < C.End || !C.Lines.empty())
      Changes.push_back(std::move(C));
  }
  return Changes;
}

static void printLines(raw_ostream &OS, char Mark,
                       ArrayRef<std::string> Lines) {
  for (const std::string &Line : Lines) {
    OS << Mark << Line;
    if (!Line.ends_with('\n'))
      OS << "\n\\ No newline at end of file\n";
  }
}

/// \p Growth is the number of lines that earlier hunks have added.
static void printHunk(raw_ostream &OS, ArrayRef<Change> Changes,
                      ArrayRef<std::string> Old, ptrdiff_t &Growth) {
  size_t Begin = std::max(Changes.front().Begin, ContextLines) - ContextLines;
  size_t End = std::min(Changes.back().End + ContextLines, Old.size());
  size_t NewBegin = Begin + Growth;
  for (const Change &C : Changes)
    Growth += std::ssize(C.Lines) - static_cast<ptrdiff_t>(C.End - C.Begin);
  OS << "@@ -" << Begin + 1 << ',' << End - Begin << " +" << NewBegin + 1 << ','
     << End + Growth - NewBegin << " @@\n";

  for (const Change &C : Changes) {
    printLines(OS, ' ', Old.slice(Begin, C.Begin - Begin));
    printLines(OS, '-', Old.slice(C.Begin, C.End - C.Begin));
    printLines(OS, '+', C.Lines);
    Begin = C.End;
  }
  printLines(OS, ' ', Old.slice(Begin, End - Begin));
}

void printDiff(raw_ostream &OS, StringRef Path, const SourceFile &File) {
  std::vector<std::string> Old = splitLines(File.original());
  std::vector<Change> Changes = findChanges(File, Old);
  if (Changes.empty())
    return;
  // Without a tab, patch ends the name at its first space.
  StringRef End = Path.contains(' ') ? "\t\n" : "\n";
  OS << "--- a/" << Path << End << "+++ b/" << Path << End;

  ptrdiff_t Growth = 0;
  for (ArrayRef<Change> Rest = Changes; !Rest.empty();) {
    size_t Count = 1;
    while (Count < Rest.size() &&
           Rest[Count].Begin - Rest[Count - 1].End <= 2 * ContextLines)
      ++Count;
    printHunk(OS, Rest.take_front(Count), Old, Growth);
    Rest = Rest.drop_front(Count);
  }
}

} // namespace unrecurse
