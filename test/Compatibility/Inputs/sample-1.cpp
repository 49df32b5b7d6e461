// Rewritten from original-1.cpp, with --host. Neither may change.
#include <unrecurse/stack.cuh>

#include <stdio.h>

int odd(int n);
int even(int n) {
  using ur_Machine = unrecurse::Machine<
      0x35cc1238, /*kParts=*/2, /*kIsSplit=*/false, /*kIoWords=*/4,
      unrecurse::WithHeap<unrecurse::Local<unrecurse::Words<2>, /*kLocalBytes=*/800>>,
      unrecurse::WithHeap<unrecurse::Pinned<unrecurse::Bytes<0, 1>, /*kLocalBytes=*/0>>>;
  using ur_even = unrecurse::Part<ur_Machine, 0, int(int)>;
  using ur_odd = unrecurse::Part<ur_Machine, 1, int(int)>;
  struct ur_Body : unrecurse::NotVirtual {
    static void runSteps(ur_Machine &ur_stack) {
      int n = {};
      int ur_result = {};
      enum {
        ur_Enter = unrecurse::firstStepOf(0),
        ur_Resume1,
      } ur_step = decltype(ur_step)(ur_stack.nextStep);
      if (ur_step == ur_Enter) {
        ur_even::readArguments(ur_stack, n);
      }
      for (;;) {
        if (ur_step == ur_Enter) {
          if (n == 0) {
            ur_result = 1;
            return ur_even::finishCall(ur_stack, ur_result);
          } else {
            ur_odd::callPart(ur_stack, n - 1);
            ur_stack.pushFrame(ur_Resume1, n);
            return;
          }
        }
        if (ur_step == ur_Resume1) {
          ur_stack.readFrame(ur_step, n);
          ur_stack.readResult(ur_result);
          ur_result = ur_result / 2 + n;
          return ur_even::finishCall(ur_stack, ur_result);
        }
      }
    }
  };
  unrecurse::needsHost();
  return ur_even::template Entry<ur_Body>::runMachine("even", n);
}
int odd(int n) {
  using ur_Machine = unrecurse::Machine<
      0x35cc1238, /*kParts=*/2, /*kIsSplit=*/false, /*kIoWords=*/4,
      unrecurse::WithHeap<unrecurse::Local<unrecurse::Words<2>, /*kLocalBytes=*/800>>,
      unrecurse::WithHeap<unrecurse::Pinned<unrecurse::Bytes<0, 1>, /*kLocalBytes=*/0>>>;
  using ur_even = unrecurse::Part<ur_Machine, 0, int(int)>;
  using ur_odd = unrecurse::Part<ur_Machine, 1, int(int)>;
  struct ur_Body : unrecurse::NotVirtual {
    static void runSteps(ur_Machine &ur_stack) {
      int n = {};
      int ur_result = {};
      enum {
        ur_Enter = unrecurse::firstStepOf(1),
        ur_Resume1,
      } ur_step = decltype(ur_step)(ur_stack.nextStep);
      if (ur_step == ur_Enter) {
        ur_odd::readArguments(ur_stack, n);
      }
      for (;;) {
        if (ur_step == ur_Enter) {
          if (n == 0) {
            ur_result = 0;
            return ur_odd::finishCall(ur_stack, ur_result);
          } else {
            ur_even::callPart(ur_stack, n - 1);
            ur_stack.pushFrame(ur_Resume1, n);
            return;
          }
        }
        if (ur_step == ur_Resume1) {
          ur_stack.readFrame(ur_step, n);
          ur_stack.readResult(ur_result);
          ur_result = ur_result / 3 + n;
          return ur_odd::finishCall(ur_stack, ur_result);
        }
      }
    }
  };
  unrecurse::needsHost();
  return ur_odd::template Entry<ur_Body>::runMachine("odd", n);
}

long chain(const long *above, int n) {
  long ur_result = {};
  struct ur_Pins {
    unrecurse::Slot<long> ur_own;
  };
  unrecurse::WithHeap<unrecurse::Pinned<ur_Pins, /*kLocalBytes=*/528>> ur_records;
  unrecurse::Stack<decltype(ur_records)> ur_pins(ur_records, "chain");
  enum { ur_Enter, ur_Return } ur_step = ur_Enter;
  using ur_Frame = decltype(unrecurse::frame());
  unrecurse::WithHeap<unrecurse::Local<ur_Frame, /*kLocalBytes=*/264>> ur_frames;
  unrecurse::Stack<decltype(ur_frames)> ur_stack(ur_frames, "chain");
  for (;;) {
    if (ur_step == ur_Enter) {
      ur_pins->ur_own.initialize(*above + n);
      if (n == 0) {
        auto &own = *ur_pins->ur_own;
        ur_result = own;
        ur_step = ur_Return;
      } else {
        auto &own = *ur_pins->ur_own;
        ur_stack.pushFrame();
        above = &own;
        n = n - 1;
        ur_pins.pushRecord();
      }
    }
    if (ur_step == ur_Return) {
      if (!ur_stack.popFrame()) {
        return ur_result;
      }
      ur_pins.popRecord();
      n = n + 1;
      auto &own = *ur_pins->ur_own;
      ur_result = ur_result / 2 + own;
    }
  }
}

int main() {
  long start = 1;
  printf("%d %ld\n", even(5000), chain(&start, 5000));
}
