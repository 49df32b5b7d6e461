// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Collects indented lines of C++.

#include "CodeWriter.h"
#include "unrecurse/IR/Expr.h"

using namespace llvm;

namespace unrecurse {

std::string indentFollowingLines(StringRef Text, StringRef Indent) {
  std::string Indented;
  for (size_t At = 0; At != Text.size(); ++At) {
    Indented += Text[At];
    if (Text[At] == '\n' && !Text.substr(At + 1).starts_with("\n"))
      Indented += Indent;
  }
  return Indented;
}

void CodeWriter::line(const Twine &Text) {
  Lines.push_back({Depth, Origin, Text.str()});
}

void CodeWriter::blankLine() {
  if (!Lines.empty() && !Lines.back().Text.empty() &&
      Lines.back().Depth >= Depth)
    line("");
}

void CodeWriter::trailingComment(StringRef Text) {
  if (Lines.empty() || Lines.back().Text.empty() ||
      Lines.back().EndsInComment || StringRef(Lines.back().Text).contains("//"))
    line(Text);
  else
    Lines.back().Text += " " + Text.str();
  Lines.back().EndsInComment = true;
}

void CodeWriter::open(const Twine &Head) {
  line(Head.isTriviallyEmpty() ? "{" : Head + " {");
  ++Depth;
}

void CodeWriter::reopen(const Twine &Head) {
  dropBlankLine();
  --Depth;
  open("} " + Head);
}

void CodeWriter::close(StringRef Tail) {
  dropBlankLine();
  --Depth;
  line("}" + Tail);
}

void CodeWriter::dropBlankLine() {
  if (!Lines.empty() && Lines.back().Text.empty())
    Lines.pop_back();
}

std::string CodeWriter::str() const {
  std::string Text;
  for (const Line &L : Lines) {
    if (&L != &Lines.front())
      Text += '\n';
    if (L.Text.empty())
      continue;
    std::string Indent;
    for (unsigned Level = 0; Level != L.Depth; ++Level)
      Indent += Unit;
    Text += Indent + (L.Origin ? ir::lineMark(L.Origin) : "") +
            indentFollowingLines(L.Text, Indent);
  }
  return Text;
}

} // namespace unrecurse
