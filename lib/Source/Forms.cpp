// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Tells the form of declarations and macros from their tokens alone.

#include "Forms.h"
#include "unrecurse/Source/RawLexer.h"
#include "clang/Basic/CharInfo.h"

using namespace clang;
using llvm::is_contained;

namespace unrecurse {

Excerpt::Excerpt(StringRef Text) {
  Phrase Head;
  auto EndHead = [&] {
    if (!Head.empty())
      Heads.push_back(std::exchange(Head, {}));
  };
  int BodyDepth = 0;
  for (RawLexer Raw(Text); Raw.next();) {
    StringRef Token = Raw.spelling();
    if (Raw.startsDirective()) {
      Directives.emplace_back();
      EndHead();
      continue;
    }
    if (Raw.inDirective()) {
      // Branches might each open the same body.
      if (Directives.back().empty() && Token.starts_with("el"))
        BodyDepth = 0;
      Directives.back().push_back(Token);
      continue;
    }
    Code.push_back(Token);
    if (BodyDepth != 0) {
      BodyDepth += (Token == "{") - (Token == "}");
    } else if (Token == ":" && !Head.empty() &&
               is_contained({"public", "protected", "private"}, Head.back())) {
      Head.clear();
    } else if (Head.push_back(Token); is_contained({";", "{", "}"}, Token)) {
      BodyDepth = Token == "{" && is_contained(Head, ")") &&
                  !is_contained(Head, "struct");
      EndHead();
    }
  }
  EndHead();
}

bool isWord(StringRef Token) {
  return isAsciiIdentifierStart(Token.front()) && !Token.contains('"') &&
         !Token.contains('\'');
}

StringRef nameIn(const Phrase &Head) {
  int Depth = 0;
  for (size_t Index = 0; Index + 1 < Head.size(); ++Index) {
    StringRef Token = Head[Index];
    if (Token == "operator" ||
        (Depth == 0 && isWord(Token) && !Token.starts_with("__") &&
         !is_contained({"alignas", "decltype"}, Token) &&
         is_contained({"(", "[", "=", ";", ":", ",", "{"}, Head[Index + 1])))
      return Token;
    Depth += is_contained({"(", "<"}, Token) - is_contained({")", ">"}, Token) -
             2 * (Token == ">>");
  }
  return "";
}

std::string formOf(const Phrase &Head,
                   llvm::function_ref<bool(StringRef)> IsClass) {
  std::string Form;
  int Depth = 0;
  bool HasParameters = false;
  for (StringRef Token : Head) {
    Depth += (Token == "(") - (Token == ")");
    HasParameters |= Token == ")";
    // What follows is an initialiser.
    if (Depth == 0 && (Token == ":" ? HasParameters
                                    : Token == "=" && Head.front() != "using"))
      break;
    if (is_contained({"&", "&&", ":", "~", "virtual", "volatile"}, Token) ||
        (Token == "(" && !Form.empty()))
      Form += Token;
    else if (IsClass(Token))
      Form += "class";
  }
  return Form;
}

/// Whether \p Body is in parentheses, or is a call.
static bool isClosed(ArrayRef<StringRef> Body) {
  if (isWord(Body.front()))
    Body = Body.drop_front();
  int Depth = 0;
  return Body.empty() ||
         (Body.back() == ")" &&
          llvm::all_of(Body.drop_back(), [&](StringRef Token) {
            return (Depth += (Token == "(") - (Token == ")")) > 0;
          }));
}

MacroForm formOfMacro(const Phrase &Body,
                      llvm::function_ref<bool(StringRef)> IsPlain) {
  auto IsType = [](StringRef Token) {
    return is_contained({"bool", "char", "short", "int", "long", "signed",
                         "unsigned", "float", "double", "size_t"},
                        Token) ||
           (Token.contains("int") && Token.ends_with("_t"));
  };
  if (llvm::all_of(Body,
                   [](StringRef Token) {
                     return is_contained({"inline", "constexpr", "const",
                                          "noexcept", "__restrict"},
                                         Token) ||
                            (Token.starts_with("__") && Token.ends_with("__") &&
                             Token != "__shared__");
                   }) ||
      is_contained({"__attribute__", "__declspec", "_Pragma"}, Body.front()) ||
      (Body.size() > 4 && Body[0] == "[" && Body[1] == "[" &&
       Body.back() == "]"))
    return MacroForm::Annotation;
  if (llvm::all_of(Body, IsType))
    return MacroForm::Type;
  if (!isClosed(Body) && Body.size() != 1 &&
      !(Body.size() == 2 && Body.front() == "-"))
    return MacroForm::Other;
  bool IsNumber = false, IsFraction = false, HasWord = false;
  for (StringRef Token : Body) {
    if (isDigit(Token.front()) || (Token.front() == '.' && Token.size() > 1)) {
      IsNumber = true;
      IsFraction |= Token.contains('.') ||
                    Token.contains_insensitive(
                        Token.starts_with_insensitive("0x") ? 'p' : 'e');
    } else if (Token == "true" || Token == "false") {
      IsNumber = true;
    } else if (isWord(Token)) {
      if (!IsType(Token) && !IsPlain(Token))
        return MacroForm::Other;
      HasWord = true;
    }
  }
  if (HasWord || Body.front().ends_with("\""))
    return MacroForm::Operand;
  return IsFraction ? MacroForm::Fraction
         : IsNumber ? MacroForm::Integer
                    : MacroForm::Other;
}

} // namespace unrecurse
