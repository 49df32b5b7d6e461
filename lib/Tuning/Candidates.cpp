// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The table of candidates. A key that stands in it is the tuner's to replace
/// in the choices file.

#include "Candidates.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace unrecurse {

/// One that ends in '=' is tried with each budget. `block` and `pool` are not
/// here, as they need the user's promise.
static constexpr StringRef Table[] = {
    SkipWord,        "stack=local", "stack=shared shared-bytes=",
    "stack=global",  "stack=warp",  "copy-levels=3",
    "copy-levels=6",
};

static SmallVector<StringRef> wordsOf(StringRef Text) {
  SmallVector<StringRef> Words;
  SplitString(Text, Words);
  return Words;
}

static bool hasKey(StringRef Text, StringRef Key) {
  return any_of(wordsOf(Text),
                [&](StringRef Word) { return Word.split('=').first == Key; });
}

static bool isTuned(StringRef Word) {
  return any_of(
      Table, [&](StringRef Row) { return hasKey(Row, Word.split('=').first); });
}

std::vector<std::string> candidates(ArrayRef<unsigned> SharedBudgets,
                                    bool MayPickStack) {
  std::vector<std::string> All;
  for (StringRef Row : Table) {
    if (!MayPickStack && Row != SkipWord)
      continue;
    if (!Row.ends_with('='))
      All.push_back(Row.str());
    else
      for (unsigned Bytes : SharedBudgets)
        All.push_back(Row.str() + utostr(Bytes));
  }
  return All;
}

std::string tunedPart(StringRef Entry) {
  SmallVector<StringRef> Words = wordsOf(Entry);
  erase_if(Words, std::not_fn(isTuned));
  return join(Words, " ");
}

std::string withCandidate(StringRef Entry, StringRef Candidate) {
  if (tunedPart(Entry) == Candidate)
    return Entry.str();
  SmallVector<StringRef> Words = wordsOf(Entry);
  erase_if(Words, isTuned);
  append_range(Words, wordsOf(Candidate));
  return join(Words, " ");
}

} // namespace unrecurse
