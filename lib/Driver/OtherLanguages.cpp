// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Tells a language by the file's name, the compiler's flags, or the file's
/// directives.

#include "unrecurse/Driver/OtherLanguages.h"
#include "unrecurse/Source/RawLexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace unrecurse {
namespace {

/// All are regular expressions for a whole word, or empty.
struct Signs {
  OtherLanguage Language;
  /// The file's extension, or the value of `-x`.
  StringRef Kind;
  /// The name of the compiler, or one of its flags.
  StringRef Argument;
  /// A directive with its tokens joined by spaces, and the flag that it needs.
  StringRef Directive, DirectiveFlag;
};

} // namespace

/// The first that fits wins.
static constexpr Signs Known[] = {
    {{"HIP"}, "hip", "(.*/)?hipcc", "# include . hip / hip_runtime \\. h ."},
    {{"SYCL"},
     "sycl",
     "-fsycl|(.*/)?(acpp|dpcpp|syclcc)",
     "# include . (sycl|CL) / sycl \\. hpp ."},
    {{"OpenCL"}, "cl|clcpp"},
    {{"OpenMP offload"},
     "",
     "-fopenmp-targets=.+|-foffload=(nvptx|amdgcn).*|-mp=gpu.*",
     "# pragma omp (begin )?(declare )?target( .*)?",
     "-[fq]i?openmp.*|-mp.*"},
    {{"OpenACC"}, "", "", "# pragma acc .*", "-acc.*|-fopenacc"},
    {{"code that nvc++ offloads"}, "", "-stdpar(=gpu)?|-acc(=gpu)?"},
    {{"CUDA Fortran"}, "cuf|CUF"},
    {{"a shader"}, "metal|hlsl|glsl|wgsl|slang|comp|vert|frag"},
    {{"C", /*HasDeviceCode=*/false}, "c|c-header"},
    {{"Objective-C", /*HasDeviceCode=*/false}, "mm?|objective-c.*"},
    {{"Fortran", /*HasDeviceCode=*/false}, "[fF](or|77|9[05]|0[38])?"}};

static bool anyMatches(StringRef Pattern, ArrayRef<std::string> Words) {
  if (Pattern.empty())
    return false;
  Regex Whole(("^(" + Pattern + ")$").str());
  return any_of(Words, [&](StringRef Word) { return Whole.match(Word); });
}

/// The pragmas, and the other directives outside any `#if`: portable code
/// includes each dialect's header in a branch of its own.
static std::vector<std::string> directivesOf(StringRef File) {
  std::vector<std::string> Directives;
  if (!sys::fs::is_regular_file(File))
    return Directives;
  auto Text = MemoryBuffer::getFile(File);
  if (!Text)
    return Directives;
  for (RawLexer Lexer((*Text)->getBuffer()); Lexer.next();) {
    if (Lexer.startsDirective())
      Directives.emplace_back("#");
    else if (Lexer.inDirective())
      Directives.back() += " " + Lexer.spelling().str();
  }
  int Depth = 0;
  erase_if(Directives, [&](StringRef Directive) {
    Depth += Directive.starts_with("# if") - Directive.starts_with("# endif");
    return Depth > 0 && !Directive.starts_with("# pragma");
  });
  return Directives;
}

/// The value of the last `-x`, or else the extension.
static std::string kindOf(StringRef File, ArrayRef<std::string> Args) {
  StringRef Named;
  for (auto [Index, Text] : enumerate(Args)) {
    StringRef Arg = Text;
    if (is_contained({"-x", "--x"}, Arg) && Index + 1 < Args.size())
      Named = Args[Index + 1];
    // Intel's -xHost and the like name processors.
    else if (Arg.consume_front("--x=") || Arg.consume_front("-x=") ||
             (Arg.consume_front("-x") && Arg == Arg.lower()))
      Named = Arg;
  }
  if (Named.empty() || Named == "none")
    Named = sys::path::extension(File).substr(1);
  return Named.str();
}

std::optional<OtherLanguage> findOtherLanguage(StringRef File,
                                               ArrayRef<std::string> Args,
                                               bool HasAllFlags,
                                               bool IsKnownCuda) {
  std::string Kind = IsKnownCuda ? "cu" : kindOf(File, Args);
  bool IsCuda = anyMatches("cu|cuh|cuda", Kind);
  if (anyMatches("(.*/)?nvc\\+\\+", Args.take_front(2)) &&
      (IsCuda || is_contained(Args, "-cuda")))
    return OtherLanguage{"code that nvc++ offloads"};
  std::vector<std::string> Directives;
  if (!IsCuda)
    Directives = directivesOf(File);
  for (const Signs &Of : Known)
    if (anyMatches(Of.Kind, Kind) ||
        ((!IsCuda || !Of.Kind.empty()) && anyMatches(Of.Argument, Args)) ||
        (anyMatches(Of.Directive, Directives) &&
         (!HasAllFlags || Of.DirectiveFlag.empty() ||
          anyMatches(Of.DirectiveFlag, Args))))
      return Of.Language;
  return std::nullopt;
}

Error OtherLanguage::refuse(StringRef File) const {
  return createStringError("'" + File + "' is " + Name +
                           ", so it was not searched for recursion; unrecurse "
                           "reads only CUDA, and C++ under --host");
}

} // namespace unrecurse
