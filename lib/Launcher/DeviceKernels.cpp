// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Reads the attributes that ptxas leaves in a cubin for the driver.

#include "DeviceKernels.h"
#include "DeviceImages.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/DataExtractor.h"

using namespace llvm;

namespace unrecurse {

/// \p Info is a list of a format, an attribute and a value or a size. Those of
/// interest hold the number of a symbol, and a count.
static void readAttributes(StringRef Info, ArrayRef<StringRef> Symbols,
                           StringMap<CompiledKernel> &Kernels) {
  enum { SizedFormat = 4, FrameSize = 0x11, RegisterCount = 0x2f };
  DataExtractor Data(Info, /*IsLittleEndian=*/true, /*AddressSize=*/0);
  DataExtractor::Cursor At(0);
  while (At && !Data.eof(At)) {
    uint8_t Format = Data.getU8(At), Attribute = Data.getU8(At);
    uint16_t Size = Data.getU16(At);
    if (Format != SizedFormat)
      continue;
    if (Size != 8 || (Attribute != FrameSize && Attribute != RegisterCount)) {
      Data.skip(At, Size);
      continue;
    }
    uint32_t Symbol = Data.getU32(At), Count = Data.getU32(At);
    if (Symbol >= Symbols.size())
      continue;
    CompiledKernel &Kernel = Kernels[demangle(Symbols[Symbol])];
    (Attribute == FrameSize ? Kernel.LocalBytes : Kernel.Registers) = Count;
  }
  consumeError(At.takeError());
}

static void readCubin(StringRef Bytes, KernelFigures &Figures) {
  auto Cubin =
      expectedToOptional(object::ObjectFile::createObjectFile({Bytes, ""}));
  const auto *Elf =
      Cubin ? dyn_cast<object::ELFObjectFileBase>(Cubin->get()) : nullptr;
  if (!Elf)
    return;
  // Where the flags hold it depends on the version.
  unsigned Architecture =
      Elf->getEIdentABIVersion() == ELF::ELFABIVERSION_CUDA_V1
          ? Elf->getPlatformFlags() & ELF::EF_CUDA_SM
          : (Elf->getPlatformFlags() & ELF::EF_CUDA_SM_MASK) >>
                ELF::EF_CUDA_SM_OFFSET;
  if (Architecture < Figures.Architecture)
    return;
  if (Architecture > Figures.Architecture)
    Figures = {Architecture};
  StringMap<CompiledKernel> &Kernels = Figures.ByName;

  std::vector<StringRef> Symbols = {""};
  for (const object::SymbolRef &Next : Elf->symbols()) {
    Symbols.push_back(expectedToOptional(Next.getName()).value_or(""));
    // A kernel holds its callees as `$kernel$callee`.
    if (StringRef Name = Symbols.back();
        Name.consume_front("$") && !Name.contains("$__internal_") &&
        expectedToOptional(Next.getType()) == object::SymbolRef::ST_Function)
      Kernels[demangle(Name.split('$').first)].MakesCalls = true;
  }
  // From Hopper on, the section includes what the driver takes of each block.
  uint64_t Reserved = Architecture >= 90 ? 1024 : 0;
  for (const object::SectionRef &Section : Elf->sections()) {
    StringRef Name = expectedToOptional(Section.getName()).value_or("");
    if (Name == ".nv.info")
      readAttributes(expectedToOptional(Section.getContents()).value_or(""),
                     Symbols, Kernels);
    else if (Name.consume_front(".nv.shared."))
      Kernels[demangle(Name)].SharedBytes =
          Section.getSize() - std::min(Section.getSize(), Reserved);
  }
}

KernelFigures readDeviceKernels(ArrayRef<std::string> Paths) {
  KernelFigures Figures;
  for (const std::string &Path : Paths)
    for (const DeviceImage &Image : readDeviceImages(Path))
      if (Image.Is == DeviceImage::Kind::Cubin)
        readCubin(Image.Bytes, Figures);
  return Figures;
}

} // namespace unrecurse
