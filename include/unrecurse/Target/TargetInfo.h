// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What the stages know of a GPU dialect and its hardware. Each target fills
/// this in, in one file of its own.

#ifndef UNRECURSE_TARGET_TARGETINFO_H
#define UNRECURSE_TARGET_TARGETINFO_H

#include "unrecurse/Support/Effects.h"
#include "unrecurse/Support/Options.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace unrecurse {

/// Frames are made of words, as registers and banks of shared memory are.
constexpr unsigned WordBytes = 4;

/// What one multiprocessor can hold.
struct Multiprocessor {
  /// 90 for `sm_90`.
  unsigned Architecture;
  unsigned Threads, Blocks, SharedKiB;
};

/// What a function of the host's API does with a kernel or with the stack.
enum class RuntimeCall {
  Other,
  LaunchesCooperatively,
  /// More shared memory in the kernel cannot break it.
  Queries,
  /// The same, and it tells the host how large the kernel's blocks can be.
  AsksWhatFits,
  /// Takes a kernel, an attribute and its value.
  SetsAttribute,
  /// Takes a kernel, or none for all, and how to divide L1 and shared memory.
  SetsCacheConfig,
  /// Takes a limit and its value.
  SetsLimit,
  /// Takes a function object, whose call operators are kernels.
  RunsFunctionObject,
};

class TargetInfo {
public:
  virtual ~TargetInfo() = default;

  static const TargetInfo &cuda();
  /// CUDA, in a module whose threads OptiX schedules.
  static const TargetInfo &optix();
  static const TargetInfo &hip();
  static const TargetInfo &sycl();

  // What the dialect allows.

  /// If not, device code is what the kernels reach, and all of a program's is
  /// linked together.
  bool HasQualifiers = true;
  /// If not, even a call that is never made must not close a cycle.
  bool AllowsRecursion = true;
  /// The kinds of stack besides Local, and why another, or `auto`, gives way.
  llvm::ArrayRef<StackKind> Kinds;
  llvm::StringRef WhyLocal;
  /// Plans may use what was timed on its hardware: lanes that work together,
  /// shared memory, bounds on registers, and code that runs before a launch.
  bool IsTuned = false;
  /// Empty if its loops' speed can be foretold.
  llvm::StringRef WhyNoVerdict;
  /// If there is no arena, the frames of a stack whose depth is not known.
  std::optional<unsigned> DefaultDepth;

  bool allowsLessThan(const TargetInfo &Other) const {
    return std::pair(!DefaultDepth, Kinds.size()) <
           std::pair(!Other.DefaultDepth, Other.Kinds.size());
  }

  // Limits.

  /// The threads of a warp.
  unsigned Lanes = 1;
  /// Up to the second, a block launches however many registers its threads
  /// have.
  unsigned LargestBlock = 1024, BlockThatAlwaysFits = 1024;
  /// What every architecture allows a kernel to declare.
  unsigned StaticSharedBytes = 0;
  /// A thread's own stack, until a program sets its limit, and at most.
  unsigned NativeStackBytes = 1 << 10, LargestNativeStack = 1 << 10;
  /// What a thread's registers can be capped at.
  unsigned FewestRegisters = 32, MostRegisters = 255;

  /// The registers that each of so many threads can have on one multiprocessor.
  /// By default the compiler fits every kernel to the largest block.
  virtual unsigned registersInBlockOf(unsigned) const { return MostRegisters; }
  virtual unsigned largestBlockWith(unsigned) const { return LargestBlock; }

  // Architectures.

  llvm::ArrayRef<Multiprocessor> Designs;
  /// Assumed where the flags name none.
  unsigned UsualArchitecture = 0;

  /// Null for an architecture that is not in the table.
  const Multiprocessor *findDesign(unsigned Architecture) const {
    const auto *Found =
        std::ranges::find(Designs, Architecture, &Multiprocessor::Architecture);
    return Found == Designs.end() ? nullptr : Found;
  }

  // Names in code.

  /// Defined in the device's pass, and in all of the dialect's.
  llvm::StringRef DeviceMacro, DialectMacro;
  llvm::StringRef SharedQualifier = "__shared__";
  /// Around the host's API, if that has plain names.
  llvm::StringRef ApiNamespace;
  /// The start of the names of the device library's functions, and of the
  /// compiler's intrinsics.
  llvm::StringRef LibraryPrefix, IntrinsicPrefix;
  /// The limit for the native stack, and its number.
  llvm::StringRef StackLimitName;
  unsigned StackLimitNumber = 0;
  /// The attribute that cannot be set once static shared memory has grown.
  unsigned DynamicSharedAttribute = 0;
  /// The two ways to ask for the most L1: a configuration, and an attribute of
  /// zero.
  unsigned PreferL1Config = 0, CarveoutAttribute = 0;

  virtual RuntimeCall runtimeCall(llvm::StringRef Name) const = 0;
  /// For a function that has no body. None if it is not known by its name.
  virtual Effect effectsOf(llvm::StringRef Name) const;
  /// Whether the toolkit defines it, even if the user declares it.
  virtual bool isReserved(llvm::StringRef Name) const = 0;
  /// These take assembly. By default any may wait for other threads.
  virtual bool declaresSharedMemory(llvm::StringRef) const { return false; }
  virtual bool synchronizes(llvm::StringRef) const { return true; }

  // These hold in any dialect.

  static bool isGridBarrier(llvm::StringRef Class, llvm::StringRef Method) {
    return Class.ends_with("grid_group") &&
           (Method == "sync" || Method == "barrier_wait");
  }
  static bool isBuiltinVariable(llvm::StringRef Name) {
    return llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"},
                              Name);
  }
  /// Clang's own headers give each of those a class.
  static bool isBuiltinVariableClass(llvm::StringRef Name) {
    return Name.starts_with("__cuda_builtin_");
  }
};

} // namespace unrecurse

#endif // UNRECURSE_TARGET_TARGETINFO_H
