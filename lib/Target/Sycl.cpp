// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// SYCL, on any device that DPC++ compiles for.

#include "unrecurse/Target/TargetInfo.h"

using namespace llvm;

namespace unrecurse {

namespace {

class Sycl final : public TargetInfo {
public:
  Sycl() {
    HasQualifiers = false;
    AllowsRecursion = false;
    WhyLocal = "SYCL has only private memory for it";
    WhyNoVerdict = "SYCL has no recursion to compare with";
    DefaultDepth = 128;
    DeviceMacro = "__SYCL_DEVICE_ONLY__";
    DialectMacro = "SYCL_LANGUAGE_VERSION";
    ApiNamespace = "sycl";
    LibraryPrefix = "__spirv_ocl_";
    IntrinsicPrefix = "__spirv_";
  }

  RuntimeCall runtimeCall(StringRef Name) const override {
    return is_contained({"single_task", "parallel_for",
                         "parallel_for_work_group", "nd_launch"},
                        Name)
               ? RuntimeCall::RunsFunctionObject
               : RuntimeCall::Other;
  }

  bool isReserved(StringRef Name) const override {
    return Name.starts_with(IntrinsicPrefix);
  }
};

} // namespace

const TargetInfo &TargetInfo::sycl() {
  static const Sycl Target;
  return Target;
}

} // namespace unrecurse
