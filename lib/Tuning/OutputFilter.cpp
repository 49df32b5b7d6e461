// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Masks timings, and compares what is left word by word.

#include "OutputFilter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace unrecurse {

/// A number with a unit of time or of rate. Rounded figures may agree in the
/// reference runs by chance.
static constexpr StringLiteral Measurement =
    "[0-9][0-9.e+-]* ?\\(?([mun]?s|µs|(m|milli|micro|nano)?sec(ond)?s?|fps|"
    "[kmgt]?flops?|[a-z]* ?/ ?s(ec)?)([^a-z0-9]|$)";

static Expected<Regex> compile(StringRef Option, StringRef Pattern) {
  Regex Compiled(Pattern, Regex::Newline);
  if (std::string Problem; !Compiled.isValid(Problem))
    return createStringError(Option + " '" + Pattern + "': " + Problem);
  return Compiled;
}

Expected<OutputFilter> OutputFilter::create(const TuningRequest &Request) {
  OutputFilter Filter;
  if (!Request.TimePattern.empty()) {
    if (Error Failure =
            compile("--tune-time", Request.TimePattern).moveInto(Filter.Time))
      return Failure;
    if (Filter.Time->getNumMatches() == 0)
      return createStringError("--tune-time needs parentheses around the time, "
                               "as in 'kernel: ([0-9.]+) ms'");
  }
  for (const std::string &Pattern : Request.IgnoredPatterns) {
    Expected<Regex> Compiled = compile("--tune-ignore", Pattern);
    if (!Compiled)
      return Compiled.takeError();
    Filter.Ignored.push_back(std::move(*Compiled));
  }
  Filter.Ignored.emplace_back(Measurement, Regex::IgnoreCase);
  return Filter;
}

/// What \p Group of \p Pattern matches in \p Line, from left to right.
static SmallVector<StringRef> findAll(const Regex &Pattern, unsigned Group,
                                      StringRef Line) {
  SmallVector<StringRef> Found, Groups;
  // The rest of a line is not its start, so a marker stands in front of it.
  for (size_t Done = 0; Done < Line.size();) {
    std::string Rest = (Done ? "\1" : "") + Line.substr(Done).str();
    if (!Pattern.match(Rest, &Groups) || Groups[Group].empty())
      break;
    auto OffsetOf = [&](const char *At) {
      return Done + std::max<ptrdiff_t>(At - Rest.data() - (Done != 0), 0);
    };
    Found.push_back(Line.slice(OffsetOf(Groups[Group].begin()),
                               OffsetOf(Groups[Group].end())));
    Done = std::max(Done + 1, OffsetOf(Groups[0].end()));
  }
  return Found;
}

std::optional<double> OutputFilter::timeIn(StringRef Output) const {
  std::optional<double> Sum;
  if (Time)
    for (StringRef Line : split(Output, '\n'))
      for (StringRef Figure : findAll(*Time, 1, Line))
        if (double Value = 0; !Figure.getAsDouble(Value))
          Sum = Sum.value_or(0) + Value;
  return Sum;
}

static std::string masked(StringRef Line, const Regex &Pattern,
                          unsigned Group) {
  std::string Result;
  const char *Done = Line.begin();
  for (StringRef Match : findAll(Pattern, Group, Line)) {
    Result.append(Done, Match.begin()).append("_");
    Done = Match.end();
  }
  return Result.append(Done, Line.end());
}

std::vector<OutputFilter::Words>
OutputFilter::resultsIn(StringRef Output) const {
  std::vector<Words> Lines;
  for (StringRef Line : split(Output, '\n')) {
    std::string Text = Time ? masked(Line, *Time, 1) : Line.str();
    for (const Regex &Pattern : Ignored)
      Text = masked(Text, Pattern, 0);
    SmallVector<StringRef> Found;
    SplitString(Text, Found, " \t\r,;");
    // Lines that are ignored as a whole may come and go.
    if (!Found.empty() && Text != "_")
      Lines.emplace_back(Found.begin(), Found.end());
  }
  return Lines;
}

Error OutputFilter::setReference(ArrayRef<std::string> Outputs) {
  Reference = resultsIn(Outputs.front());
  for (const std::string &Output : Outputs.drop_front()) {
    std::vector<Words> Lines = resultsIn(Output);
    for (size_t Line = 0; Line < std::min(Lines.size(), Reference.size());
         ++Line)
      if (Lines[Line].size() == Reference[Line].size())
        for (const auto &[Word, Right, Seen] :
             enumerate(Reference[Line], Lines[Line]))
          if (Right != Seen)
            Varying.insert({Line, Word});
    if (std::string Difference = differenceIn(Output); !Difference.empty())
      return createStringError("two runs of the same program print different "
                               "text, " +
                               Difference +
                               "; leave that out with --tune-ignore");
  }

  if (Reference.empty())
    WithColor::warning(errs(), "unrecurse")
        << "the command prints no results to stdout, so only its exit status "
           "is checked\n";
  if (!Varying.empty()) {
    auto [Line, Word] = *Varying.begin();
    WithColor::note(errs(), "unrecurse") << formatv(
        "words that change from run to run are not compared: {0} in all, first "
        "'{1}' in '{2}'\n",
        Varying.size(), Reference[Line][Word], join(Reference[Line], " "));
  }
  return Error::success();
}

std::string OutputFilter::differenceIn(StringRef Output) const {
  std::vector<Words> Lines = resultsIn(Output);
  for (size_t Line = 0; Line < std::max(Lines.size(), Reference.size());
       ++Line) {
    Words Right = Line < Reference.size() ? Reference[Line] : Words();
    Words Seen = Line < Lines.size() ? Lines[Line] : Words();
    bool IsSame = Right.size() == Seen.size();
    for (size_t Word = 0; IsSame && Word < Right.size(); ++Word)
      IsSame = Right[Word] == Seen[Word] || Varying.contains({Line, Word});
    if (!IsSame)
      return formatv("'{0}' in place of '{1}'", join(Seen, " "),
                     join(Right, " "));
  }
  return "";
}

} // namespace unrecurse
