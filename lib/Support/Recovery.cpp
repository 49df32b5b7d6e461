// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Handles LLVM's fatal errors, and sizes the parser's stack to what there is.

#include "unrecurse/Support/Process.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/ErrorHandling.h"
#include <cstdio>
#include <cstdlib>
#include <sys/resource.h>

using namespace llvm;

namespace unrecurse {

/// Allocates nothing.
static void giveUp(const char *Reason) {
  std::fprintf(stderr, "unrecurse: error: %s\n", Reason);
  std::_Exit(ExitBadInput);
}

static void onLackOfMemory(void *, const char *, bool) {
  if (CrashRecoveryContext *Context = CrashRecoveryContext::GetCurrent())
    Context->HandleExit(ExitBadInput);
  giveUp("out of memory");
}

void handleResourceLimits() {
  install_bad_alloc_error_handler(onLackOfMemory);
  install_fatal_error_handler(
      [](void *, const char *Reason, bool) { giveUp(Reason); });
}

/// Enough for the deepest nesting that the parser lets through, unless the
/// address space is too scarce for that.
static unsigned stackBytes() {
  rlim_t Bytes = 512 << 20;
  for (auto Resource : {RLIMIT_AS, RLIMIT_DATA})
    if (rlimit Limit; getrlimit(Resource, &Limit) == 0)
      Bytes = std::min(Bytes, Limit.rlim_cur / 32);
  return Bytes;
}

Error runRecoverably(StringRef File, function_ref<void()> Work) {
  CrashRecoveryContext Context;
  if (Context.RunSafelyOnThread(Work, stackBytes()))
    return Error::success();
  if (Context.RetCode == ExitBadInput)
    return createStringError("out of memory while reading '" + File + "'");
  return createStringError("crashed on '" + File +
                           "'; please report it to the project");
}

} // namespace unrecurse
