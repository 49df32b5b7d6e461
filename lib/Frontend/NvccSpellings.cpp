// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Joins the spaced chevrons of kernel launches and replaces their braces, and
/// hides what only nvcc allows in inline assembly from Clang's operand check.

#include "LikeNvcc.h"
#include "unrecurse/Source/RawLexer.h"
#include "clang/Basic/LangOptions.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace unrecurse {

/// The tokens point into \p Text. Each `<` and `>` is a token of its own.
static std::vector<StringRef> tokenize(StringRef Text) {
  std::vector<StringRef> Tokens;
  for (RawLexer Lexer(Text); Lexer.next();) {
    StringRef Spelling = Lexer.spelling();
    if (Spelling == "<<" || Spelling == ">>")
      append_values(Tokens, Spelling.take_front(), Spelling.take_back());
    else
      Tokens.push_back(Spelling);
  }
  return Tokens;
}

/// Spares most headers the lexer.
static bool mayNeedRespelling(StringRef Text) {
  if (Text.contains("asm") || Text.contains("<<<"))
    return true;
  for (size_t At = Text.find('<'); At != StringRef::npos;
       At = Text.find('<', At + 1)) {
    StringRef Rest = Text.substr(At + 1);
    StringRef Next = Rest.ltrim(" \t\r\n\\");
    if (Next.size() != Rest.size() && Next.starts_with("<"))
      return true;
  }
  return false;
}

namespace {

class Respeller {
public:
  explicit Respeller(StringRef Text)
      : Text(Text), Result(Text), Tokens(tokenize(Text)) {}

  std::string run() && {
    for (size_t Index = 1; Index < Tokens.size(); ++Index)
      if (isRun(Index, "<") && Tokens[Index - 1] != "operator")
        respellLaunch(Index);
    for (size_t Index = 0; Index < Tokens.size(); ++Index)
      if (is_contained({"asm", "__asm", "__asm__"}, Tokens[Index]))
        respellAssembly(Index + 1);
    return std::move(Result);
  }

private:
  StringRef token(size_t Index) const {
    return Index < Tokens.size() ? Tokens[Index] : "";
  }
  size_t offset(size_t Index) const {
    return Tokens[Index].begin() - Text.begin();
  }
  bool isRun(size_t Index, StringRef Chevron) const {
    return token(Index) == Chevron && token(Index + 1) == Chevron &&
           token(Index + 2) == Chevron;
  }
  int nesting(size_t Index) const {
    return is_contained({"(", "[", "{"}, Tokens[Index]) -
           is_contained({")", "]", "}"}, Tokens[Index]);
  }

  /// Moves what is between three chevrons in front of them.
  void joinRun(size_t Index) {
    StringRef First = Text.slice(offset(Index) + 1, offset(Index + 1));
    StringRef Second = Text.slice(offset(Index + 1) + 1, offset(Index + 2));
    std::string Joined =
        (First + Second + std::string(3, Tokens[Index].front())).str();
    Result.replace(offset(Index), Joined.size(), Joined);
  }

  /// Makes `(x | y)` of `{x, y}`, which readLaunch() takes for an unknown size.
  void respellBraces(size_t Index) {
    Result[offset(Index)] = '(';
    for (int Depth = 0; ++Index < Tokens.size();) {
      Depth += nesting(Index);
      if (Depth < 0) {
        Result[offset(Index)] = ')';
        return;
      }
      if (Depth == 0 && Tokens[Index] == ",")
        Result[offset(Index)] = token(Index + 1) == "}" ? ' ' : '|';
    }
  }

  /// Joining chevrons that close templates instead does no harm.
  void respellLaunch(size_t Open) {
    joinRun(Open);
    bool IsClosed = false;
    int Depth = 0;
    for (size_t Index = Open + 3; Index < Tokens.size() && Depth >= 0;
         ++Index) {
      if (Depth == 0 && Tokens[Index] == "{" && !IsClosed &&
          (Index == Open + 3 || Tokens[Index - 1] == ","))
        respellBraces(Index);
      Depth += nesting(Index);
      if (Depth == 0 && is_contained({";", "define"}, Tokens[Index]))
        return;
      if (Depth == 0 && isRun(Index, ">") && token(Index + 3) != ">") {
        joinRun(Index);
        IsClosed = true;
      }
    }
  }

  /// Clang takes `%laneid` for a bad operand. It never assembles the text.
  void respellAssembly(size_t Index) {
    while (is_contained({"volatile", "__volatile", "__volatile__", "inline"},
                        token(Index)))
      ++Index;
    if (token(Index) != "(")
      return;
    while (!is_contained({":", "::", ";", ""}, token(++Index))) {
      if (!Tokens[Index].ends_with("\""))
        continue;
      for (size_t At = offset(Index), End = At + Tokens[Index].size(); At < End;
           ++At) {
        if (Text[At] != '%')
          continue;
        // At the end of a literal, a macro supplies the name.
        if (isAlpha(Text[At + 1]) || is_contained({'_', '"'}, Text[At + 1]))
          Result[At] = '_';
        ++At;
      }
    }
    // An operand that is a constant string, which "X" allows too.
    for (; !is_contained({";", ""}, token(Index)); ++Index)
      if (Tokens[Index] == "\"C\"" && token(Index + 1) == "(")
        Result[offset(Index) + 1] = 'X';
  }

  StringRef Text;
  std::string Result;
  std::vector<StringRef> Tokens;
};

} // namespace

std::optional<std::string> respellForClang(StringRef Text) {
  if (!mayNeedRespelling(Text))
    return std::nullopt;
  std::string Result = Respeller(Text).run();
  if (Result == Text)
    return std::nullopt;
  return Result;
}

} // namespace unrecurse
