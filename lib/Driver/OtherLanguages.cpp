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
  /// The file's extension, or the value of `-x`.
  StringRef Kind;
  /// The name of the compiler, or one of its flags.
  StringRef Argument;
  /// A directive with its tokens joined by spaces, and the flag that it needs.
  StringRef Directive, DirectiveFlag;
};

} // namespace

static constexpr std::pair<Language, Signs> Dialects[] = {
    {Language::Sycl,
     {"sycl", "-fsycl", "# include . (sycl|CL) / sycl \\. hpp ."}},
    {Language::Hip,
     {"hip", "--(offload-arch|amdgpu-target)=(gfx|amdgcn).*",
      "# include . hip / hip_runtime \\. h ."}}};

/// The first that fits wins.
static constexpr std::pair<OtherLanguage, Signs> Others[] = {
    {{"SYCL for AdaptiveCpp"}, {"", "(.*/)?(acpp|syclcc)"}},
    {{"OpenCL"}, {"cl|clcpp"}},
    {{"OpenMP offload"},
     {"", "-fopenmp-targets=.+|-foffload=(nvptx|amdgcn).*|-mp=gpu.*",
      "# pragma omp (begin )?(declare )?target( .*)?",
      "-[fq]i?openmp.*|-mp.*"}},
    {{"OpenACC"}, {"", "", "# pragma acc .*", "-acc.*|-fopenacc"}},
    {{"code that nvc++ offloads"}, {"", "-stdpar(=gpu)?|-acc(=gpu)?"}},
    {{"CUDA Fortran"}, {"cuf|CUF"}},
    {{"a shader"}, {"metal|hlsl|glsl|wgsl|slang|comp|vert|frag"}},
    {{"C", /*HasDeviceCode=*/false}, {"c|c-header"}},
    {{"Objective-C", /*HasDeviceCode=*/false}, {"mm?|objective-c.*"}},
    {{"Fortran", /*HasDeviceCode=*/false}, {"[fF](or|77|9[05]|0[38])?"}}};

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

static bool isCuda(const std::string &Kind) {
  return anyMatches("cu|cuh|cuda", Kind);
}

static bool shows(const Signs &Of, const std::string &Kind,
                  ArrayRef<std::string> Args, ArrayRef<std::string> Directives,
                  bool HasAllFlags) {
  return anyMatches(Of.Kind, Kind) || anyMatches(Of.Argument, Args) ||
         (anyMatches(Of.Directive, Directives) &&
          (!HasAllFlags || Of.DirectiveFlag.empty() ||
           anyMatches(Of.DirectiveFlag, Args)));
}

std::optional<Language> guessDialect(StringRef File,
                                     ArrayRef<std::string> Args) {
  std::string Kind = kindOf(File, Args);
  // HIP's headers serve nvcc too.
  std::vector<std::string> Directives;
  if (!isCuda(Kind))
    Directives = directivesOf(File);
  // A flag says more than a header does.
  for (ArrayRef<std::string> Seen :
       {ArrayRef<std::string>(), ArrayRef(Directives)})
    for (const auto &[Dialect, Of] : Dialects)
      if (shows(Of, Kind, Args, Seen, /*HasAllFlags=*/false))
        return Dialect;
  return std::nullopt;
}

std::optional<OtherLanguage> findOtherLanguage(StringRef File,
                                               ArrayRef<std::string> Args,
                                               bool HasAllFlags, Language Is) {
  std::string Kind = kindOf(File, Args);
  bool IsCuda = Is == Language::Cuda || (Is == Language::Cxx && isCuda(Kind));
  if (anyMatches("(.*/)?nvc\\+\\+", Args.take_front(2)) &&
      (IsCuda || is_contained(Args, "-cuda")))
    return OtherLanguage{"code that nvc++ offloads"};
  if (IsCuda)
    return std::nullopt;
  std::vector<std::string> Directives = directivesOf(File);
  for (auto [Other, Of] : Others) {
    // Beside a dialect's own code, only pragmas show that there is more.
    if (Is != Language::Cxx)
      Of.Kind = Of.Argument = "";
    if (shows(Of, Kind, Args, Directives, HasAllFlags))
      return Other;
  }
  return std::nullopt;
}

Error OtherLanguage::refuse(StringRef File) const {
  return createStringError(
      "'" + File + "' is " + Name +
      ", which is not supported, so it was not searched for recursion; "
      "unrecurse reads CUDA, HIP, SYCL for DPC++, and C++ under --host");
}

} // namespace unrecurse
