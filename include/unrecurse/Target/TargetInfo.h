// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What the stages know of a GPU dialect and its hardware. Each target fills
/// this in, in one file of its own.

#ifndef UNRECURSE_TARGET_TARGETINFO_H
#define UNRECURSE_TARGET_TARGETINFO_H

#include "unrecurse/Support/Effects.h"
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
};

class TargetInfo {
public:
  virtual ~TargetInfo() = default;

  static const TargetInfo &cuda();

  // Limits.

  /// The threads of a warp.
  unsigned Lanes;
  /// Up to the second, a block launches however many registers its threads
  /// have.
  unsigned LargestBlock, BlockThatAlwaysFits;
  /// What every architecture allows a kernel to declare.
  unsigned StaticSharedBytes;
  /// A thread's own stack, until a program sets its limit, and at most.
  unsigned NativeStackBytes, LargestNativeStack;
  /// What a thread's registers can be capped at.
  unsigned FewestRegisters, MostRegisters;

  /// The registers that each of so many threads can have on one multiprocessor.
  virtual unsigned registersInBlockOf(unsigned Threads) const = 0;
  virtual unsigned largestBlockWith(unsigned Registers) const = 0;

  // Architectures.

  llvm::ArrayRef<Multiprocessor> Designs;
  /// Assumed where the flags name none.
  unsigned UsualArchitecture;

  /// Null for an architecture that is not in the table.
  const Multiprocessor *findDesign(unsigned Architecture) const {
    const auto *Found =
        std::ranges::find(Designs, Architecture, &Multiprocessor::Architecture);
    return Found == Designs.end() ? nullptr : Found;
  }

  /// The share of its warps that a kernel can keep resident.
  virtual double occupancy(const Multiprocessor &On, unsigned BlockSize,
                           unsigned Registers, unsigned SharedBytes) const = 0;

  // Names in code.

  /// Defined in the device's pass, and in all of the dialect's.
  llvm::StringRef DeviceMacro, DialectMacro;
  llvm::StringRef SharedQualifier;
  /// The start of the names of the device library's functions, and of the
  /// compiler's intrinsics.
  llvm::StringRef LibraryPrefix, IntrinsicPrefix;
  /// The limit for the native stack, and its number.
  llvm::StringRef StackLimitName;
  unsigned StackLimitNumber;
  /// The attribute that cannot be set once static shared memory has grown.
  unsigned DynamicSharedAttribute;
  /// The two ways to ask for the most L1: a configuration, and an attribute of
  /// zero.
  unsigned PreferL1Config, CarveoutAttribute;

  virtual RuntimeCall runtimeCall(llvm::StringRef Name) const = 0;
  /// For a function that has no body. None if it is not known by its name.
  virtual Effect effectsOf(llvm::StringRef Name) const = 0;
  /// Whether the toolkit defines it, even if the user declares it.
  virtual bool isReserved(llvm::StringRef Name) const = 0;
  virtual bool isGridBarrier(llvm::StringRef Class,
                             llvm::StringRef Method) const = 0;
  virtual bool declaresSharedMemory(llvm::StringRef Assembly) const = 0;
  virtual bool synchronizes(llvm::StringRef Assembly) const = 0;

  // These hold in any dialect.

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
