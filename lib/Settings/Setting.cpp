// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Parses a setting, and says what it means for a cycle.

#include "unrecurse/Settings/Setting.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DJB.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace unrecurse {

static constexpr unsigned LargestDepth = 1U << 30, MostCopiedLevels = 16;

ArrayRef<StringRef> Setting::keys() {
  static constexpr StringRef Keys[] = {
      "skip",         "stack",          "max-depth",      "block-size",
      "shared-bytes", "smallest-first", "reorder-floats", "copy-levels"};
  return Keys;
}

template <class... Ts> static Error failure(const char *Format, Ts... Values) {
  return createStringError(formatv(Format, Values...).str());
}

static std::string suggest(StringRef Word, ArrayRef<StringRef> Known) {
  StringRef Nearest = *min_element(Known, [&](StringRef A, StringRef B) {
    return Word.edit_distance_insensitive(A) <
           Word.edit_distance_insensitive(B);
  });
  if (Word.edit_distance_insensitive(Nearest) <= (Nearest.size() + 2) / 3)
    return ("did you mean '" + Nearest + "'?").str();
  return "expected one of " + join(Known, ", ");
}

Expected<Setting> Setting::parse(StringRef Word, const TargetInfo &Target) {
  auto [Key, Value] = Word.split('=');
  if (!is_contained(keys(), Key))
    return failure("unknown directive '{0}'; {1}", Key.empty() ? Word : Key,
                   suggest(Key, keys()));
  Setting Parsed = {Word.str()};
  if (Key == "skip" || Key == "reorder-floats") {
    if (Word != Key)
      return failure("'{0}' takes no value", Key);
    return Parsed;
  }
  if (Value.empty())
    return failure("'{0}' needs a value, as in '{0}={1}'", Key,
                   Key == "stack"            ? "local"
                   : Key == "smallest-first" ? "hi-lo"
                   : Key == "copy-levels"    ? "4"
                                             : "64");
  if (Key == "smallest-first") {
    Parsed.Value = djbHash(Value);
    return Parsed;
  }
  if (Key == "stack") {
    std::optional<StackKind> Kind = parseStackKind(Value);
    if (!Kind)
      return failure("unknown stack kind '{0}'; {1}", Value,
                     suggest(Value, stackKindNames()));
    Parsed.Value = unsigned(*Kind);
    return Parsed;
  }
  unsigned Largest = Key == "max-depth"     ? LargestDepth
                     : Key == "copy-levels" ? MostCopiedLevels
                     : Key == "block-size"  ? Target.LargestBlock
                                            : Target.StaticSharedBytes;
  if (Value.getAsInteger(10, Parsed.Value) || Parsed.Value == 0 ||
      Parsed.Value > Largest)
    return failure("'{0}' must be a number from 1 to {1}, not '{2}'", Key,
                   Largest, Value);
  return Parsed;
}

Expected<std::vector<Setting>> Setting::parseAll(StringRef Words) {
  SmallVector<StringRef> Each;
  SplitString(Words, Each);
  std::vector<Setting> Settings;
  for (StringRef Word : Each) {
    Expected<Setting> Parsed = parse(Word, TargetInfo::cuda());
    if (!Parsed)
      return Parsed.takeError();
    if (std::ranges::count(Settings, Parsed->key(), &Setting::key))
      return failure("'{0}' is given twice", Parsed->key());
    Settings.push_back(std::move(*Parsed));
  }
  return Settings;
}

void Setting::applyTo(CycleOptions &Options) const {
  StringRef Key = key();
  Options.Skip |= Key == "skip";
  Options.ReorderFloats |= Key == "reorder-floats";
  if (Key == "stack")
    Options.Stack = StackKind(Value);
  else if (Key == "max-depth")
    Options.MaxDepth = Value;
  else if (Key == "block-size")
    Options.BlockSize = Value;
  else if (Key == "shared-bytes")
    Options.SharedBytes = Value;
  else if (Key == "copy-levels")
    Options.CopiedLevels = Value;
  else if (Key == "smallest-first")
    Options.SmallestFirst = StringRef(Text).split('=').second;
}

std::string toString(ArrayRef<Setting> Settings) {
  return join(map_range(Settings, std::mem_fn(&Setting::Text)), " ");
}

} // namespace unrecurse
