// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Takes a name, parentheses and then braces for a function's definition.

#include "SelfCalls.h"
#include "unrecurse/Source/RawLexer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace unrecurse {

bool seemsToCallItself(StringRef File) {
  // A pipe can be read only once.
  if (!sys::fs::is_regular_file(File))
    return false;
  auto Text = MemoryBuffer::getFile(File);
  if (!Text)
    return false;
  StringRef Function, Previous;
  int Parentheses = 0, Braces = 0;
  for (RawLexer Lexer((*Text)->getBuffer()); Lexer.next();) {
    if (Lexer.inDirective())
      continue;
    StringRef Token = Lexer.spelling();
    if (Braces > 0) {
      if (Token == "(" && Previous == Function)
        return true;
      Braces += (Token == "{") - (Token == "}");
      if (Braces == 0)
        Function = "";
    } else if (Token == "(" && Parentheses++ == 0) {
      Function = Previous;
    } else if (Token == ")") {
      --Parentheses;
    } else if (Token == ";") {
      Function = "";
    } else if (Token == "{" && Parentheses == 0 && !Function.empty()) {
      Braces = 1;
    }
    Previous = Lexer.token().is(clang::tok::raw_identifier) ? Token : "";
  }
  return false;
}

} // namespace unrecurse
