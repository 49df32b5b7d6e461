// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The table of nvcc's options, and the ways to spell them.

#include "unrecurse/Frontend/NvccOptions.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace unrecurse {
namespace {

/// Written `--Long` or `-Short`. Without a short name, `-Long` is taken too.
struct Spelling {
  StringLiteral Long;
  StringLiteral Short = "";

  bool matches(StringRef Text) const {
    if (Text.consume_front("--"))
      return Text == Long;
    return Text.consume_front("-") && Text == (Short.empty() ? Long : Short);
  }
};

constexpr Spelling Switches[] = {
    {"Wdefault-stream-launch"},
    {"Wext-lambda-captures-this"},
    {"Wmissing-launch-bounds"},
    {"Wno-deprecated-declarations"},
    {"Wno-deprecated-gpu-targets"},
    {"Wreorder"},
    {"allow-unsupported-compiler"},
    {"augment-host-linker-script", "aug-hls"},
    {"clean-targets", "clean"},
    {"compile", "c"},
    {"compile-as-tools-patch", "astoolspatch"},
    {"cubin"},
    {"cuda"},
    {"debug", "g"},
    {"device-c", "dc"},
    {"device-debug", "G"},
    {"device-link", "dlink"},
    {"device-w", "dw"},
    {"disable-warnings", "w"},
    {"display-error-number", "err-no"},
    {"dlink-time-opt", "dlto"},
    {"dont-use-profile", "noprof"},
    {"dryrun"},
    {"expt-extended-lambda"},
    {"expt-relaxed-constexpr"},
    {"extended-lambda"},
    {"extensible-whole-program", "ewp"},
    {"extra-device-vectorization"},
    {"fatbin"},
    {"fdevice-syntax-only"},
    {"force-cl-env-setup"},
    {"forward-slash-prefix-opts"},
    {"forward-unknown-opts"},
    {"forward-unknown-to-host-compiler"},
    {"forward-unknown-to-host-linker"},
    {"gen-opt-lto"},
    {"generate-dependencies", "M"},
    {"generate-dependencies-with-compile", "MD"},
    {"generate-dependency-targets", "MP"},
    {"generate-line-info", "lineinfo"},
    {"generate-nonsystem-dependencies", "MM"},
    {"generate-nonsystem-dependencies-with-compile", "MMD"},
    {"help", "h"},
    {"jobserver"},
    {"keep"},
    {"keep-device-functions"},
    {"lib"},
    {"link"},
    {"list-gpu-arch", "arch-ls"},
    {"list-gpu-code", "code-ls"},
    {"lto"},
    {"ltoir"},
    {"m64"},
    {"no-align-double"},
    {"no-compress"},
    {"no-device-link", "nodlink"},
    {"no-display-error-number", "no-err-no"},
    {"no-exceptions", "noeh"},
    {"no-host-device-initializer-list", "nohdinitlist"},
    {"no-host-device-move-forward", "nohdmoveforward"},
    {"objdir-as-tempdir", "objtemp"},
    {"optix-ir"},
    {"preprocess", "E"},
    {"profile", "pg"},
    {"ptx"},
    {"relocatable-link", "r"},
    {"relocatable-ptx", "reloc-ptx"},
    {"resource-usage", "res-usage"},
    {"restrict"},
    {"run"},
    {"save-temps"},
    {"shared"},
    {"source-in-ptx", "src-in-ptx"},
    {"use-local-env"},
    {"use_fast_math"},
    {"verbose", "v"},
    {"version", "V"},
};

constexpr Spelling OptionsWithValue[] = {
    {"Ofast-compile", "Ofc"},
    {"Werror"},
    {"archive-options", "Xarchive"},
    {"archiver-binary", "arbin"},
    {"brief-diagnostics", "brief-diag"},
    {"cicc-options", "Xcicc"},
    {"compiler-bindir", "ccbin"},
    {"compiler-options", "Xcompiler"},
    {"compress-mode"},
    {"cudadevrt"},
    {"cudafe-options", "Xcudafe"},
    {"cudart"},
    {"default-stream"},
    {"define-macro", "D"},
    {"dependency-drive-prefix", "ddp"},
    {"dependency-output", "MF"},
    {"dependency-target-name", "MT"},
    {"device-entity-has-hidden-visibility"},
    {"device-stack-protector"},
    {"diag-error"},
    {"diag-suppress"},
    {"diag-warn"},
    {"dopt"},
    {"drive-prefix", "dp"},
    {"entries", "e"},
    {"fatbin-options", "Xfatbin"},
    {"fdevice-sanitize"},
    {"fdevice-time-trace"},
    {"fmad"},
    {"frandom-seed"},
    {"ftemplate-backtrace-limit"},
    {"ftemplate-depth"},
    {"ftz"},
    {"generate-code", "gencode"},
    {"gpu-architecture", "arch"},
    {"gpu-code", "code"},
    {"host-linker-script", "hls"},
    {"include-path", "I"},
    {"input-drive-prefix", "idp"},
    {"jump-table-density", "jtd"},
    {"keep-dir"},
    {"libdevice-directory", "ldir"},
    {"library", "l"},
    {"library-path", "L"},
    {"linker-options", "Xlinker"},
    {"machine", "m"},
    {"maxrregcount"},
    {"nvlink-options", "Xnvlink"},
    {"nvvm-options", "Xnvvm"},
    {"optimization-info", "opt-info"},
    {"optimize"},
    {"options-file", "optf"},
    {"output-directory", "odir"},
    {"output-file", "o"},
    {"pre-include", "include"},
    {"prec-div"},
    {"prec-sqrt"},
    {"ptxas-options", "Xptxas"},
    {"qpp-config"},
    {"relocatable-device-code", "rdc"},
    {"run-args"},
    {"sanitize"},
    {"split-compile"},
    {"split-compile-extended"},
    {"static-global-template-stub"},
    {"std"},
    {"system-include", "isystem"},
    {"target-directory", "target-dir"},
    {"threads", "t"},
    {"time"},
    {"undefine-macro", "U"},
    {"x"},
};

constexpr Spelling NvrtcSwitches[] = {
    {"device-as-default-execution-space", "default-device"},
    {"device-float128"},
    {"device-int128"},
    {"minimal"},
    {"no-cache"},
    {"no-source-include"},
    {"pch"},
};

constexpr Spelling NvrtcOptionsWithValue[] = {
    {"builtin-initializer-list"},
    {"builtin-move-forward"},
    {"create-pch"},
    {"instantiate-templates-in-pch"},
    {"modify-stack-limit"},
    {"pch-dir"},
    {"pch-messages"},
    {"pch-verbose"},
    {"use-pch"},
    {"version-ident", "dQ"},
};

} // namespace

static const Spelling *lookUp(ArrayRef<Spelling> Table, StringRef Text) {
  const Spelling *Found =
      find_if(Table, [&](const Spelling &S) { return S.matches(Text); });
  return Found == Table.end() ? nullptr : Found;
}

static std::optional<NvccOption> match(StringRef Arg, ArrayRef<Spelling> Bare,
                                       ArrayRef<Spelling> WithValue) {
  if (const Spelling *Switch = lookUp(Bare, Arg))
    return NvccOption{Switch->Long};
  if (const Spelling *Option = lookUp(WithValue, Arg))
    return NvccOption{Option->Long, true};
  auto [Name, Value] = Arg.split('=');
  if (const Spelling *Option = lookUp(WithValue, Name))
    return NvccOption{Option->Long, true, Value};
  return std::nullopt;
}

std::optional<NvccOption> matchNvrtcOption(StringRef Arg) {
  if (auto Option = match(Arg, NvrtcSwitches, NvrtcOptionsWithValue))
    return Option;
  return matchNvccOption(Arg);
}

std::optional<NvccOption> matchNvccOption(StringRef Arg) {
  if (auto Option = match(Arg, Switches, OptionsWithValue))
    return Option;

  // The other joined forms, such as -O3 and -lm, are Clang's as well.
  StringRef Letter = Arg.take_front(2), Joined = Arg.substr(2);
  if (is_contained({"-D", "-U", "-I"}, Letter) ||
      (Letter == "-t" && all_of(Joined, isDigit)))
    return NvccOption{lookUp(OptionsWithValue, Letter)->Long, true, Joined};
  return std::nullopt;
}

} // namespace unrecurse
