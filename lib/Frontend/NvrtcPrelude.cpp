// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Reads Clang's CUDA headers without a C++ library, and then leaves what NVRTC
/// has built in. Analysis needs those headers for the effects of intrinsics.

#include "LikeNvrtc.h"
#include "unrecurse/Frontend/ClangCommand.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace unrecurse {

static const std::string StandInDir = "/unrecurse-builtin/stand-ins";

std::vector<std::string> nvrtcArguments() {
  return {"-nostdlibinc", "-I" + StandInDir, "-D__NV_BUILTIN_MOVE_FORWARD",
          "-D__NV_BUILTIN_INITIALIZER_LIST"};
}

void addStandInHeaders(llvm::vfs::InMemoryFileSystem &Files) {
  for (StringRef Name :
       {"assert.h", "climits", "cmath", "cstdlib", "cstring", "ctype.h",
        "curand_mtgp32_kernel.h", "features.h", "limits", "limits.h", "math.h",
        "new", "stddef.h", "stdint.h", "stdio.h", "stdlib.h", "string.h",
        "time.h", "utility"})
    Files.addFile(StandInDir + "/" + Name, 0,
                  llvm::MemoryBuffer::getMemBuffer(""));
}

static constexpr llvm::StringLiteral Start = R"(
typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef long clock_t;
typedef __builtin_va_list va_list;
#define NULL 0
#define va_start __builtin_va_start
#define va_arg __builtin_va_arg
#define va_end __builtin_va_end

#define std __clang_std
#define uint32_t __UINT32_TYPE__
#define uint64_t __UINT64_TYPE__
#define INT_MAX __INT_MAX__
#define INT_MIN (-__INT_MAX__ - 1)
#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
namespace std {
template <class __T> struct numeric_limits {
  static const bool is_integer = __is_integral(__T);
  static const bool is_specialized = __is_arithmetic(__T);
};
}
)";

static constexpr llvm::StringLiteral End = R"(
#undef std
#undef uint32_t
#undef uint64_t
#undef INT_MAX
#undef INT_MIN
#undef HUGE_VAL
#undef HUGE_VALF

#define __CUDACC_RTC__ 1
#include <nv/target>

#ifdef NDEBUG
#define assert(e) (static_cast<void>(0))
#else
#define assert(e) \
  ((e) ? static_cast<void>(0) : __assertfail(#e, __FILE__, __LINE__, __PRETTY_FUNCTION__, 1))
#endif

inline __device__ void *operator new(size_t, void *__p) { return __p; }
inline __device__ void *operator new[](size_t, void *__p) { return __p; }
inline __device__ void operator delete(void *, void *) {}
inline __device__ void operator delete[](void *, void *) {}

namespace std {
#if defined(__NV_BUILTIN_MOVE_FORWARD) && __cplusplus >= 201103L
template <class __T> using __referent = __remove_reference_t(__T);
template <class __T> constexpr __referent<__T> &&move(__T &&__t) noexcept {
  return static_cast<__referent<__T> &&>(__t);
}
template <class __T> constexpr __T &&forward(__referent<__T> &__t) noexcept {
  return static_cast<__T &&>(__t);
}
template <class __T> constexpr __T &&forward(__referent<__T> &&__t) noexcept {
  return static_cast<__T &&>(__t);
}
#endif
#if defined(__NV_BUILTIN_INITIALIZER_LIST) && __cplusplus >= 201103L
template <class __T> class initializer_list {
  const __T *__begin = nullptr;
  size_t __size = 0;

public:
  using value_type = __T;
  using reference = const __T &;
  using const_reference = const __T &;
  using size_type = size_t;
  using iterator = const __T *;
  using const_iterator = const __T *;
  constexpr size_t size() const noexcept { return __size; }
  constexpr const __T *begin() const noexcept { return __begin; }
  constexpr const __T *end() const noexcept { return __begin + __size; }
};
#endif
}
)";

StringRef startOfNvrtcPrelude() { return Start; }
std::string endOfNvrtcPrelude() { return (End + defaultDevicePragma()).str(); }

namespace {

class HostCompilerHider : public PPCallbacks {
public:
  HostCompilerHider(Preprocessor &PP, const Toolchain &Tools)
      : PP(PP), Tools(Tools) {}

  void LexedFileChanged(FileID, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind, FileID Previous,
                        SourceLocation Loc) override {
    OptionalFileEntryRef Left =
        PP.getSourceManager().getFileEntryRefForID(Previous);
    if (Reason != LexedFileChangeReason::ExitFile || !Left ||
        !Left->getName().ends_with(PreludeName))
      return;
    hideMacros(Loc);
    // Clang remembers places in this list, so they are filled and not removed.
    for (DirectoryLookup &Folder : PP.getHeaderSearchInfo().search_dir_range())
      if (Folder.getName() == StandInDir ||
          Folder.getName().starts_with(Tools.ResourceDir + "/"))
        Folder = {Left->getDir(), SrcMgr::C_System, /*isFramework=*/false};
  }

private:
  void hideMacros(SourceLocation Loc) {
    static const llvm::Regex SharedWithNvrtc(
        "^__(cplusplus|cpp_.*|STDC.*|LP64__|EXCEPTIONS|CUDA_ARCH.*)$");
    std::vector<IdentifierInfo *> Hidden;
    for (const auto &[Name, State] : PP.macros())
      if (const MacroInfo *Macro = PP.getMacroInfo(Name);
          Macro && !SharedWithNvrtc.match(Name->getName()) &&
          PP.getSourceManager().isWrittenInBuiltinFile(
              Macro->getDefinitionLoc()))
        Hidden.push_back(PP.getIdentifierInfo(Name->getName()));
    for (IdentifierInfo *Name : Hidden)
      PP.appendMacroDirective(Name, new (PP.getPreprocessorAllocator())
                                        UndefMacroDirective(Loc));
  }

  Preprocessor &PP;
  const Toolchain &Tools;
};

} // namespace

void hideHostCompiler(Preprocessor &PP, const Toolchain &Tools) {
  PP.addPPCallbacks(std::make_unique<HostCompilerHider>(PP, Tools));
}

} // namespace unrecurse
