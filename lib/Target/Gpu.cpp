// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The table of GPUs.

#include "unrecurse/Target/Gpu.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace unrecurse {
namespace {

struct Product {
  StringLiteral Name;
  unsigned Architecture, Multiprocessors;
};

constexpr Product Products[] = {
    {"T4", 75, 40},       {"A100", 80, 108},  {"A10", 86, 72},
    {"RTX3090", 86, 82},  {"L4", 89, 58},     {"L40S", 89, 142},
    {"RTX4090", 89, 128}, {"H100", 90, 132},  {"H100-PCIe", 90, 114},
    {"H200", 90, 132},    {"B200", 100, 148}, {"RTX5090", 120, 170}};

} // namespace

Expected<Gpu> findGpu(StringRef Name) {
  const TargetInfo &Cuda = TargetInfo::cuda();
  for (const Product &Known : Products)
    if (Name.equals_insensitive(Known.Name))
      return Gpu{Known.Name.str(), *Cuda.findDesign(Known.Architecture),
                 Known.Multiprocessors};

  auto [Design, Count] = Name.split(':');
  // The features that a suffix adds leave the limits as they are.
  if (Design.ends_with("a") || Design.ends_with("f"))
    Design = Design.drop_back();
  unsigned Architecture = 0;
  uint16_t Multiprocessors = 0;
  if (Design.consume_front("sm_") && to_integer(Design, Architecture, 10) &&
      to_integer(Count, Multiprocessors, 10) && Multiprocessors != 0)
    if (const Multiprocessor *Each = Cuda.findDesign(Architecture))
      return Gpu{Name.str(), *Each, Multiprocessors};

  auto NameOf = [](const Product &Known) -> StringRef { return Known.Name; };
  auto NumberOf = [](const Multiprocessor &Each) { return Each.Architecture; };
  return createStringError(formatv(
      "unknown GPU '{0}'; give one of {1}, or sm_NN:MULTIPROCESSORS, "
      "where NN is one of {2}",
      Name, map_range(Products, NameOf), map_range(Cuda.Designs, NumberOf)));
}

double occupancy(const Multiprocessor &On, unsigned BlockSize,
                 unsigned Registers, unsigned SharedBytes) {
  constexpr unsigned Schedulers = 4;
  constexpr unsigned SchedulerRegisters = 16 << 10, RegisterUnit = 256;
  const unsigned Lanes = TargetInfo::cuda().Lanes;
  unsigned Warps = divideCeil(BlockSize, Lanes);
  unsigned Resident = std::min(On.Blocks, On.Threads / Lanes / Warps);

  // A warp's registers all come from one scheduler's file.
  if (unsigned PerWarp = alignTo(Registers * Lanes, RegisterUnit))
    Resident =
        std::min(Resident, SchedulerRegisters / PerWarp * Schedulers / Warps);
  // Since Ampere, the driver takes 1 KiB for each block.
  if (unsigned PerBlock = On.Architecture < 80
                              ? alignTo(SharedBytes, 256)
                              : alignTo(SharedBytes + 1024, 128))
    Resident = std::min(Resident, (On.SharedKiB << 10) / PerBlock);
  return double(Resident * Warps * Lanes) / On.Threads;
}

std::string formatBytes(uint64_t Bytes) {
  static constexpr StringLiteral Units[] = {"bytes", "KiB", "MiB", "GiB",
                                            "TiB"};
  double Amount = Bytes;
  size_t Unit = 0;
  for (; Amount >= 1024 && Unit + 1 != std::size(Units); ++Unit)
    Amount /= 1024;
  std::string Number = formatv("{0:F1}", Amount);
  StringRef Digits = Number;
  Digits.consume_back(".0");
  return (Digits + " " + Units[Unit]).str();
}

} // namespace unrecurse
