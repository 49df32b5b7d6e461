// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Tries each argument as nvcc's, then as Clang's, and keeps what bears on
/// parsing.

#include "unrecurse/Frontend/CompilerFlags.h"
#include "FlagParser.h"
#include "unrecurse/Frontend/NvccOptions.h"
#include "clang/Driver/Types.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Option/OptTable.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
namespace options = clang::options;

namespace unrecurse {
namespace {

using Arguments = SmallVector<const char *>;

class FlagParser {
public:
  explicit FlagParser(const FlagContext &Context) : Context(Context) {}

  Expected<CompilerFlags> run(ArrayRef<std::string> Args);

private:
  Error parse(ArrayRef<const char *> Args, bool ForHostCompiler);
  Error parseOptionsFile(StringRef Path, bool ForHostCompiler);
  Error parseClangFlag(const opt::InputArgList &Args, unsigned &Index,
                       bool ForHostCompiler);
  Error applyNvccOption(StringRef Name, StringRef Value);
  Error addArchitectures(StringRef List);
  void forward(StringRef Flag, ArrayRef<std::string> Values);
  void noteHostFlag(StringRef Flag);
  void observeClangFlag(const opt::Arg &Arg, bool ForHostCompiler);

  const FlagContext &Context;
  BumpPtrAllocator Allocator;
  StringSaver Saver{Allocator};
  CompilerFlags Flags;
  /// From every -Xcompiler; a flag and its value may come in separate ones.
  Arguments HostArgs;
  std::vector<std::string> OpenOptionsFiles;
  std::string FirstUnknownFlag;
  bool ForwardsUnknownFlags = false;
};

} // namespace

/// Splits one of nvcc's lists at commas that are not escaped or quoted.
static std::vector<std::string> splitList(StringRef List) {
  std::vector<std::string> Items(1);
  bool Quoted = false;
  while (!List.empty()) {
    if (List.consume_front("\\,")) {
      Items.back() += ',';
    } else if (!Quoted && List.consume_front(",")) {
      Items.emplace_back();
    } else {
      Quoted ^= List.front() == '"';
      Items.back() += List.front();
      List = List.drop_front();
    }
  }
  erase(Items, "");
  return Items;
}

/// `-DA=1,B=2` is two macros, as for nvcc. `-DA=1,2` and `-DF(a,b)=a` would be
/// errors there, so they are one, as for Clang.
static std::vector<std::string> splitMacros(StringRef List) {
  std::vector<std::string> Macros = splitList(List);
  auto IsDefinition = [](StringRef Text) {
    return (isAlpha(Text.front()) || Text.front() == '_') &&
           Text.count('(') == Text.count(')');
  };
  if (all_of(Macros, IsDefinition))
    return Macros;
  return {List.str()};
}

/// The macro by which nvcc or NVRTC announces a switch, if any.
static StringRef macroFor(StringRef Switch) {
  return StringSwitch<StringRef>(Switch)
      .Case("device-debug", "__CUDACC_DEBUG__")
      .Case("device-float128", "__CUDACC_RTC_FLOAT128__")
      .Case("device-int128", "__CUDACC_RTC_INT128__")
      .Case("minimal", "__CUDACC_RTC_MINIMAL__")
      .Case("expt-relaxed-constexpr", "__CUDACC_RELAXED_CONSTEXPR__")
      .Case("extended-lambda", "__CUDACC_EXTENDED_LAMBDA__")
      .Case("expt-extended-lambda", "__CUDACC_EXTENDED_LAMBDA__")
      .Case("extensible-whole-program", "__CUDACC_EWP__")
      .Default("");
}

static bool affectsDeviceCode(StringRef Name) {
  return is_contained({"compiler-bindir", "expt-extended-lambda",
                       "expt-relaxed-constexpr", "extended-lambda",
                       "extra-device-vectorization", "fmad", "ftz",
                       "maxrregcount", "prec-div", "prec-sqrt", "ptxas-options",
                       "restrict", "use_fast_math"},
                      Name);
}

static std::optional<Language> languageNamed(StringRef Name) {
  if (Name == "none")
    return std::nullopt;
  if (Name == "hip")
    return Language::Hip;
  return Name.starts_with("cu") ? Language::Cuda : Language::Cxx;
}

static bool takesPath(const opt::Option &Option) {
  using namespace options;
  return is_contained<unsigned>({OPT_I, OPT_isystem, OPT_iquote, OPT_idirafter,
                                 OPT_include, OPT_imacros, OPT_isysroot,
                                 OPT__sysroot_EQ},
                                Option.getID());
}

static bool affectsParsing(const opt::Option &Option) {
  using namespace options;
  static constexpr ID Relevant[] = {OPT_D,
                                    OPT_U,
                                    OPT_nostdinc,
                                    OPT_nostdincxx,
                                    OPT_stdlib_EQ,
                                    OPT_gcc_toolchain,
                                    OPT_gcc_install_dir_EQ,
                                    OPT_std_EQ,
                                    OPT_pthread,
                                    OPT_fsigned_char,
                                    OPT_funsigned_char,
                                    OPT_fshort_enums,
                                    OPT_fshort_wchar,
                                    OPT_fchar8__t,
                                    OPT_fno_char8__t,
                                    OPT_fms_extensions,
                                    OPT_fexceptions,
                                    OPT_fno_exceptions,
                                    OPT_frtti,
                                    OPT_fno_rtti,
                                    OPT_fno_operator_names,
                                    OPT_fbracket_depth_EQ,
                                    OPT_ftemplate_depth_EQ,
                                    OPT_fconstexpr_depth_EQ,
                                    OPT_fconstexpr_steps_EQ};
  return any_of(Relevant, [&](ID Id) { return Option.matches(Id); });
}

/// Whether it may change the host compiler's macros or search path.
static bool affectsHostCompiler(const opt::Arg &Arg) {
  using namespace options;
  static constexpr ID Relevant[] = {
      OPT_f_Group,     OPT_m_Group,       OPT_O_Group,
      OPT_B,           OPT_pthread,       OPT_std_EQ,
      OPT_stdlib_EQ,   OPT_nostdinc,      OPT_nostdincxx,
      OPT__sysroot_EQ, OPT_gcc_toolchain, OPT_gcc_install_dir_EQ,
      OPT_fsanitize_EQ};
  const opt::Option &Option = Arg.getOption();
  // Only Clang has the flags for offloading. One that only GCC has is unknown.
  if (Arg.getSpelling().contains("gpu") || Arg.getSpelling().contains("cuda"))
    return false;
  return Option.matches(OPT_UNKNOWN)
             ? StringRef(Arg.getValue()).starts_with("-m")
             : any_of(Relevant, [&](ID Id) { return Option.matches(Id); });
}

static Error missingValue(StringRef Flag) {
  return createStringError("compiler flag '" + Flag + "' needs a value");
}

void FlagParser::forward(StringRef Flag, ArrayRef<std::string> Values) {
  for (const std::string &Value : Values) {
    std::string Path = resolvePath(Context.Directory, Value);
    // A forced include may also be found on the include path.
    bool IsPath = Flag == "-include" || Flag == "-imacros"
                      ? sys::fs::exists(Path)
                      : Flag != "-D" && Flag != "-U";
    append_values(Flags.ClangArgs, Flag.str(), IsPath ? Path : Value);
  }
}

void FlagParser::noteHostFlag(StringRef Flag) {
  // nvcc hands it to a shell, which only a plain word passes unchanged.
  if (all_of(Flag, [](char C) {
        return isAlnum(C) || StringRef("+-./=_").contains(C);
      }))
    Flags.SetupArgs.push_back(("-Xcompiler=" + Flag).str());
}

void FlagParser::observeClangFlag(const opt::Arg &Arg, bool ForHostCompiler) {
  using namespace options;
  static constexpr std::pair<ID, StringLiteral> NvccNames[] = {
      {OPT_MF, "dependency-output"},
      {OPT_MD, "generate-dependencies-with-compile"},
      {OPT_MMD, "generate-nonsystem-dependencies-with-compile"},
      {OPT_M, "generate-dependencies"},
      {OPT_MM, "generate-nonsystem-dependencies"},
      {OPT_INPUT, ""},
      {OPT_E, "preprocess"},
      {OPT_c, "compile"},
      {OPT_o, "output-file"},
      {OPT_x, "x"},
      {OPT_include, "pre-include"},
      {OPT_save_temps_EQ, "save-temps"},
      {OPT__HASH_HASH_HASH, "dryrun"},
      {OPT_help, "help"},
      {OPT__version, "version"}};
  if (!Context.Observe)
    return;
  ID Id = ID(Arg.getOption().getID());
  if (Id == OPT_Wp_COMMA && Arg.getNumValues() == 2 &&
      is_contained({"-MD", "-MMD"}, StringRef(Arg.getValue())))
    return Context.Observe("dependency-output", Arg.getValue(1));
  for (const auto &[Known, Name] : NvccNames)
    if (Id == Known && (!ForHostCompiler || Id == OPT_MF))
      Context.Observe(Name, Arg.getNumValues() ? Arg.getValue() : "");
}

Error FlagParser::addArchitectures(StringRef List) {
  for (const std::string &Name : splitList(List)) {
    if (is_contained({"native", "all", "all-major"}, Name)) {
      Flags.SetupArgs.push_back("-arch=" + Name);
      continue;
    }
    auto [Kind, Rest] = StringRef(Name).split('_');
    GpuArchitecture Architecture;
    if (!is_contained({"sm", "compute", "lto"}, Kind) ||
        Rest.consumeInteger(10, Architecture.Number) ||
        Architecture.Number < 20 || Architecture.Number > 999 ||
        !is_contained({"", "a", "f"}, Rest))
      return createStringError("unknown GPU architecture '" + Name + "'");
    Architecture.Suffix = Rest.empty() ? '\0' : Rest.front();
    Flags.Architectures.push_back(Architecture);
  }
  return Error::success();
}

Error FlagParser::parseOptionsFile(StringRef Path, bool ForHostCompiler) {
  if (is_contained(OpenOptionsFiles, Path))
    return createStringError("options file '" + Path + "' includes itself");
  auto Buffer = MemoryBuffer::getFile(resolvePath(Context.Directory, Path));
  if (!Buffer)
    return createStringError("cannot read options file '" + Path +
                             "': " + Buffer.getError().message());
  Arguments Args;
  cl::TokenizeGNUCommandLine((*Buffer)->getBuffer(), Saver, Args);
  Flags.OptionsFiles.push_back(resolvePath(Context.Directory, Path));
  OpenOptionsFiles.push_back(Path.str());
  Error Result = parse(Args, ForHostCompiler);
  OpenOptionsFiles.pop_back();
  return Result;
}

Error FlagParser::applyNvccOption(StringRef Name, StringRef Value) {
  if (affectsDeviceCode(Name))
    Flags.CodegenArgs.push_back(
        ("--" + Name + (Value.empty() ? "" : "=") + Value).str());
  if (Name == "std")
    noteHostFlag(("-std=" + Value).str());
  if (StringRef Macro = macroFor(Name); !Macro.empty()) {
    forward("-D", Macro.str());
  } else if (Name.starts_with("builtin-")) {
    forward(Value == "false" ? "-U" : "-D",
            {Name == "builtin-move-forward" ? "__NV_BUILTIN_MOVE_FORWARD"
                                            : "__NV_BUILTIN_INITIALIZER_LIST"});
  } else if (Name == "compiler-bindir") {
    // A bare name is looked for on PATH.
    Flags.SetupArgs.push_back(
        "-ccbin=" + (Value.contains('/') ? resolvePath(Context.Directory, Value)
                                         : Value.str()));
  } else if (Name == "define-macro") {
    forward("-D", splitMacros(Value));
  } else if (Name == "undefine-macro") {
    forward("-U", splitList(Value));
  } else if (Name == "include-path") {
    forward("-I", splitList(Value));
  } else if (Name == "system-include") {
    forward("-isystem", splitList(Value));
  } else if (Name == "pre-include") {
    forward("-include", splitList(Value));
  } else if (Name == "std" || Name == "ftemplate-depth") {
    Flags.ClangArgs.push_back(("-" + Name + "=" + Value).str());
  } else if (Name == "default-stream" && Value == "per-thread") {
    forward("-D", {"CUDA_API_PER_THREAD_DEFAULT_STREAM=1"});
  } else if (Name == "device-c" || Name == "device-w") {
    Flags.RelocatableDeviceCode = Name == "device-c";
  } else if (Name == "relocatable-device-code") {
    if (Value != "true" && Value != "false")
      return createStringError("-rdc takes 'true' or 'false', not '" + Value +
                               "'");
    Flags.RelocatableDeviceCode = Value == "true";
  } else if (Name == "x") {
    Flags.NamedLanguage = languageNamed(Value);
  } else if (Name == "optix-ir") {
    Flags.OptiX = true;
  } else if (Name.starts_with("forward-unknown")) {
    ForwardsUnknownFlags = true;
  } else if (Name == "gpu-architecture") {
    return addArchitectures(Value);
  } else if (Name == "generate-code") {
    size_t Start = Value.find("arch=");
    if (Start == StringRef::npos)
      return createStringError("-gencode '" + Value + "' names no 'arch='");
    return addArchitectures(
        Value.substr(Start).split('=').second.split(',').first.trim('"'));
  } else if (Name == "options-file") {
    for (const std::string &Path : splitList(Value))
      if (Error Failure = parseOptionsFile(Path, /*ForHostCompiler=*/false))
        return Failure;
  } else if (Name == "compiler-options") {
    // nvcc hands these to a shell, which splits them again.
    for (const std::string &Item : splitList(Value))
      cl::TokenizeGNUCommandLine(Item, Saver, HostArgs);
  }
  return Error::success();
}

Error FlagParser::parseClangFlag(const opt::InputArgList &Args, unsigned &Index,
                                 bool ForHostCompiler) {
  const unsigned First = Index;
  StringRef Text = Args.getArgString(First);
  std::unique_ptr<opt::Arg> Arg = clang::getDriverOptTable().ParseOneArg(
      Args, Index, opt::Visibility(options::ClangOption));
  if (!Arg)
    return missingValue(Text);

  const opt::Option &Option = Arg->getOption();
  if (is_contained({"-fsycl", "-fsycl-device-only", "-fno-sycl"}, Text))
    Flags.Sycl = Text != "-fno-sycl";
  // Intel's -xHost and the like name processors.
  if (Option.matches(options::OPT_x) &&
      !clang::driver::types::lookupTypeForTypeSpecifier(Arg->getValue()))
    return Error::success();
  observeClangFlag(*Arg, ForHostCompiler);
  if (affectsHostCompiler(*Arg) && Index == First + 1)
    noteHostFlag(Text);
  if (takesPath(Option)) {
    forward(Option.getPrefixedName().rtrim('='), {Arg->getValue()});
    return Error::success();
  }
  if (affectsParsing(Option)) {
    opt::ArgStringList Rendered;
    Arg->render(Args, Rendered);
    append_range(Flags.ClangArgs, Rendered);
    return Error::success();
  }
  switch (Option.getID()) {
  case options::OPT_offload_arch_EQ:
    // The names of other makers' are for the compiler to judge.
    for (StringRef Name : Arg->getValues())
      if (Name.starts_with("gfx"))
        Flags.AmdArchitecture = Name;
      else if (Name.starts_with("sm_") || Name == "native")
        if (Error Failure = addArchitectures(Name))
          return Failure;
    break;
  case options::OPT_fgpu_rdc:
  case options::OPT_fno_gpu_rdc:
    Flags.RelocatableDeviceCode = Option.matches(options::OPT_fgpu_rdc);
    break;
  case options::OPT_x:
    if (!ForHostCompiler)
      Flags.NamedLanguage = languageNamed(Arg->getValue());
    break;
  case options::OPT_cuda_path_EQ:
    Flags.CudaPath = resolvePath(Context.Directory, Arg->getValue());
    break;
  case options::OPT_rocm_path_EQ:
  case options::OPT_hip_path_EQ:
    Flags.RocmPath = resolvePath(Context.Directory, Arg->getValue());
    break;
  case options::OPT_resource_dir:
    Flags.ResourceDir = resolvePath(Context.Directory, Arg->getValue());
    break;
  case options::OPT_fopenmp:
    // Device code sees the macro, but has no use for the pragmas.
    forward("-D", {"_OPENMP=201511"});
    break;
  case options::OPT_UNKNOWN:
    // As older releases of hipcc spell it.
    if (Text.consume_front("--amdgpu-target="))
      Flags.AmdArchitecture = Text.substr(Text.rfind(',') + 1);
    else if (!ForHostCompiler && FirstUnknownFlag.empty())
      FirstUnknownFlag = Text;
    break;
  default:
    break;
  }
  return Error::success();
}

Error FlagParser::parse(ArrayRef<const char *> Args, bool ForHostCompiler) {
  opt::InputArgList ClangArgs(Args.begin(), Args.end());
  for (unsigned Index = 0; Index < Args.size();) {
    StringRef Arg = Args[Index];
    if (Arg.consume_front("@")) {
      ++Index;
      if (Error Failure = parseOptionsFile(Arg, ForHostCompiler))
        return Failure;
      continue;
    }
    std::optional<NvccOption> Option =
        ForHostCompiler || Context.Dialect == CompilerKind::Clang ? std::nullopt
        : Context.Dialect == CompilerKind::Nvrtc ? matchNvrtcOption(Arg)
                                                 : matchNvccOption(Arg);
    if (!Option) {
      if (Error Failure = parseClangFlag(ClangArgs, Index, ForHostCompiler))
        return Failure;
      continue;
    }
    ++Index;
    if (Option->TakesValue && !Option->Value) {
      if (Index == Args.size())
        return missingValue(Arg);
      Option->Value = Args[Index++];
    }
    if (Context.Observe)
      Context.Observe(Option->Name, Option->Value.value_or(""));
    if (Error Failure =
            applyNvccOption(Option->Name, Option->Value.value_or("")))
      return Failure;
  }
  return Error::success();
}

Expected<CompilerFlags> FlagParser::run(ArrayRef<std::string> Args) {
  Arguments Pointers;
  for (const std::string &Arg : Args)
    if (!Arg.empty())
      Pointers.push_back(Arg.c_str());
  if (Error Failure = parse(Pointers, /*ForHostCompiler=*/false))
    return Failure;
  // DPC++ has many flags that Clang lacks.
  if (!FirstUnknownFlag.empty() && !ForwardsUnknownFlags && !Flags.Sycl &&
      !Context.AllowsUnknownFlags)
    return createStringError(
        "unknown compiler flag '" + FirstUnknownFlag +
        "'; if it is for the host compiler, put -Xcompiler before it");

  // nvcc puts the host compiler's flags before its own.
  std::vector<std::string> OwnArgs = std::exchange(Flags.ClangArgs, {});
  if (Error Failure = parse(Arguments(HostArgs), /*ForHostCompiler=*/true))
    return Failure;
  append_range(Flags.ClangArgs, OwnArgs);

  Flags.Dialect = Context.Dialect;
  sort(Flags.Architectures);
  Flags.Architectures.erase(unique(Flags.Architectures),
                            Flags.Architectures.end());
  return std::move(Flags);
}

Language CompilerFlags::languageOf(StringRef File) const {
  if (NamedLanguage == Language::Hip || NamedLanguage == Language::Sycl)
    return *NamedLanguage;
  if (!ReadsHostCode)
    return Language::Cuda;
  bool IsCxx = is_contained({".c", ".cc", ".cpp", ".cxx", ".c++"},
                            sys::path::extension(File).lower());
  return NamedLanguage.value_or(IsCxx ? Language::Cxx : Language::Cuda);
}

const TargetInfo &CompilerFlags::targetOf(StringRef File) const {
  Language Is = languageOf(File);
  return Is == Language::Hip    ? TargetInfo::hip()
         : Is == Language::Sycl ? TargetInfo::sycl()
                                : TargetInfo::cuda();
}

bool CompilerFlags::isRelocatable(StringRef File) const {
  return RelocatableDeviceCode || !targetOf(File).HasQualifiers;
}

std::string resolvePath(StringRef Directory, StringRef Path) {
  if (Directory.empty() || sys::path::is_absolute(Path))
    return Path.str();
  SmallString<256> Result(Directory);
  sys::path::append(Result, Path);
  return Result.str().str();
}

Expected<CompilerFlags> parseFlags(ArrayRef<std::string> Args,
                                   const FlagContext &Context) {
  return FlagParser(Context).run(Args);
}

std::vector<std::string> splitArguments(StringRef Text) {
  BumpPtrAllocator Allocator;
  StringSaver Saver(Allocator);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}

std::vector<std::string> withNvccEnvironment(ArrayRef<std::string> Args) {
  auto FlagsIn = [](StringRef Variable) {
    return splitArguments(sys::Process::GetEnv(Variable).value_or(""));
  };
  std::vector<std::string> All = FlagsIn("NVCC_PREPEND_FLAGS");
  append_range(All, Args);
  append_range(All, FlagsIn("NVCC_APPEND_FLAGS"));
  return All;
}

Expected<CompilerFlags> parseCompilerFlags(ArrayRef<std::string> Args,
                                           CompilerKind Dialect) {
  return parseFlags(Args, {.Dialect = Dialect});
}

} // namespace unrecurse
