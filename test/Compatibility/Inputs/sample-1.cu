// Rewritten from original-1.cu. Neither may change.
#include <unrecurse/stack.cuh>

#define TEST_THREADS 40
#include "harness.cuh"

// unrecurse: stack=local
__device__ unsigned inLocal(unsigned seed, int n) {
  unsigned ur_result = {};
  enum { ur_Enter, ur_Return, ur_AfterCall } ur_step = ur_Enter;
  using ur_Frame = decltype(unrecurse::frame(seed));
  unrecurse::Local<ur_Frame, /*kLocalBytes=*/640, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes> ur_frames;
  unrecurse::Stack<decltype(ur_frames)> ur_stack(ur_frames, "inLocal");
  if (n <= 0) {
    ur_result = seed;
    ur_step = ur_Return;
  }
  for (;;) {
    if (ur_step == ur_Enter) {
      unsigned ur_next_seed = seed * 5 + 1;
      int ur_next_n = n - 1;
      if (ur_next_n <= 0) {
        ur_result = ur_next_seed;
        ur_step = ur_AfterCall;
      } else {
        ur_stack.pushFrame(seed);
        seed = ur_next_seed;
        n = ur_next_n;
      }
    }
    if (ur_step == ur_Return) {
      if (!ur_stack.popFrame()) {
        return ur_result;
      }
      ur_stack.readFrame(seed);
      n = n + 1;
      ur_step = ur_AfterCall;
    }
    if (ur_step == ur_AfterCall) {
      ur_result = ur_result / 2 + seed;
      ur_step = ur_Return;
    }
  }
}

// unrecurse: stack=shared shared-bytes=24
__device__ unsigned inShared(unsigned seed, int n) {
  unsigned ur_result = {};
  unrecurse::ResultOf<auto(unsigned &first) -> decltype((first ^ seed) * 31)> ur_operand = {};
  decltype(n % 32 == 0 ? unrecurse::resultOf<unsigned>() >> 1 : 0) ur_chosen = {};
  enum {
    ur_Enter,
    ur_Return,
    ur_Resume1,
    ur_Resume2,
    ur_AfterCall,
    ur_AfterCall2,
    ur_Chosen,
  } ur_step = ur_Enter;
  union ur_Frame {
    decltype(unrecurse::frame(ur_step, seed, n)) ur_call1;
    decltype(unrecurse::frame(ur_step, ur_operand)) ur_call2;
  };
  using ur_Area = unrecurse::Area<0x362c0406, /*kBytes=*/1536, /*kCellWords=*/1>;
  unrecurse::Shared<ur_Frame, ur_Area, /*kLocalBytes=*/636, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes> ur_frames;
  unrecurse::Stack<decltype(ur_frames)> ur_stack(ur_frames, "inShared");
  if (n <= 0) {
    ur_result = seed;
    ur_step = ur_Return;
  }
  for (;;) {
    if (ur_step == ur_Enter) {
      unsigned ur_next_seed = seed * 5 + 1;
      int ur_next_n = n - 1;
      if (ur_next_n <= 0) {
        ur_result = ur_next_seed;
        ur_step = ur_AfterCall;
      } else {
        ur_stack.pushFrame(ur_Resume1, seed, n);
        seed = ur_next_seed;
        n = ur_next_n;
      }
    }
    if (ur_step == ur_Return) {
      if (!ur_stack.popFrame()) {
        return ur_result;
      }
      ur_stack.readFrame(ur_step);
    }
    if (ur_step == ur_Resume1) {
      ur_stack.readFrame(ur_step, seed, n);
      ur_step = ur_AfterCall;
    }
    if (ur_step == ur_Resume2) {
      ur_stack.readFrame(ur_step, ur_operand);
      ur_step = ur_AfterCall2;
    }
    if (ur_step == ur_AfterCall) {
      unsigned first = ur_result;
      ur_operand = (first ^ seed) * 31;
      if (n % 32 == 0) {
        unsigned ur_next_seed2 = first;
        int ur_next_n2 = n / 8;
        if (ur_next_n2 <= 0) {
          ur_result = ur_next_seed2;
          ur_step = ur_AfterCall2;
        } else {
          ur_stack.pushFrame(ur_Resume2, ur_operand);
          seed = ur_next_seed2;
          n = ur_next_n2;
          ur_step = ur_Enter;
        }
      } else {
        ur_chosen = 0;
        ur_step = ur_Chosen;
      }
    }
    if (ur_step == ur_AfterCall2) {
      ur_chosen = ur_result >> 1;
      ur_step = ur_Chosen;
    }
    if (ur_step == ur_Chosen) {
      ur_result = ur_operand + ur_chosen;
      ur_step = ur_Return;
    }
  }
}

// unrecurse: stack=global
__device__ unsigned inGlobal(unsigned seed, int n) {
  unsigned ur_result = {};
  enum { ur_Enter, ur_Return, ur_AfterCall } ur_step = ur_Enter;
  using ur_Frame = decltype(unrecurse::frame(seed));
  unrecurse::Global<ur_Frame> ur_frames;
  unrecurse::Stack<decltype(ur_frames)> ur_stack(ur_frames, "inGlobal");
  if (n <= 0) {
    ur_result = seed;
    ur_step = ur_Return;
  }
  for (;;) {
    if (ur_step == ur_Enter) {
      unsigned ur_next_seed = seed * 7 + 1;
      int ur_next_n = n - 1;
      if (ur_next_n <= 0) {
        ur_result = ur_next_seed;
        ur_step = ur_AfterCall;
      } else {
        ur_stack.pushFrame(seed);
        seed = ur_next_seed;
        n = ur_next_n;
      }
    }
    if (ur_step == ur_Return) {
      if (!ur_stack.popFrame()) {
        return ur_result;
      }
      ur_stack.readFrame(seed);
      n = n + 1;
      ur_step = ur_AfterCall;
    }
    if (ur_step == ur_AfterCall) {
      ur_result = ur_result / 3 + seed;
      ur_step = ur_Return;
    }
  }
}

// unrecurse: stack=warp max-depth=200
__device__ unsigned inWarp(unsigned seed, int n) {
  unsigned ur_result = {};
  enum { ur_Enter, ur_Return, ur_AfterCall } ur_step = ur_Enter;
  using ur_Frame = decltype(unrecurse::frame(seed));
  unrecurse::Warp<ur_Frame, /*kLocalBytes=*/640, /*kMaxDepth=*/200, unrecurse::kLargeArenaBytes> ur_frames;
  unrecurse::Stack<decltype(ur_frames)> ur_stack(ur_frames, "inWarp");
  if (n <= 0) {
    ur_result = seed;
    ur_step = ur_Return;
  }
  for (;;) {
    if (ur_step == ur_Enter) {
      unsigned ur_next_seed = seed * 9 + 1;
      int ur_next_n = n - 1;
      if (ur_next_n <= 0) {
        ur_result = ur_next_seed;
        ur_step = ur_AfterCall;
      } else {
        ur_stack.pushFrame(seed);
        seed = ur_next_seed;
        n = ur_next_n;
      }
    }
    if (ur_stack.mayReturn(ur_step == ur_Return)) {
      if (!ur_stack.popFrame()) {
        return ur_result;
      }
      ur_stack.readFrame(seed);
      n = n + 1;
      ur_step = ur_AfterCall;
    }
    if (ur_step == ur_AfterCall) {
      ur_result = ur_result / 5 + seed;
      ur_step = ur_Return;
    }
  }
}

// unrecurse: stack=block
__device__ unsigned inBlock(unsigned seed, int n) {
  unsigned ur_result = {};
  enum { ur_Enter, ur_Return, ur_AfterCall } ur_step = ur_Enter;
  using ur_Frame = decltype(unrecurse::frame(seed));
  unrecurse::Block<ur_Frame, 0x351bfabf, /*kSharedFrames=*/70, /*kMaxDepth=*/70> ur_frames;
  unrecurse::Stack<decltype(ur_frames)> ur_stack(ur_frames, "inBlock");
  if (n <= 0) {
    ur_result = seed;
    ur_step = ur_Return;
  }
  for (;;) {
    if (ur_step == ur_Enter) {
      unsigned ur_next_seed = seed * 11 + 1;
      int ur_next_n = n - 1;
      if (ur_next_n <= 0) {
        ur_result = ur_next_seed;
        ur_step = ur_AfterCall;
      } else {
        ur_stack.pushFrame(seed);
        seed = ur_next_seed;
        n = ur_next_n;
      }
    }
    if (ur_step == ur_Return) {
      if (!ur_stack.popFrame()) {
        return ur_result;
      }
      ur_stack.readFrame(seed);
      n = n + 1;
      ur_step = ur_AfterCall;
    }
    if (ur_step == ur_AfterCall) {
      ur_result = ur_result / 7 + seed;
      ur_step = ur_Return;
    }
  }
}

// unrecurse: stack=pool
__device__ long long inPool(int weight, int n) {
  long long ur_result = {};
  enum { ur_Enter, ur_Return, ur_AfterCall } ur_step = ur_Enter;
  using ur_Frame = decltype(unrecurse::frame(n));
  unrecurse::Pool<ur_Frame, unrecurse::Sum, decltype(ur_result), 0xf6355169, /*kPoolBytes=*/4096, /*kLocalBytes=*/640, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes> ur_frames;
  unrecurse::Stack<decltype(ur_frames)> ur_stack(ur_frames, "inPool");
  unrecurse::Sum::reset(ur_result);
  if (n < 2) {
    unrecurse::Sum::foldIn(ur_result, weight - n);
    ur_step = ur_Return;
  }
  for (;;) {
    if (ur_step == ur_Enter) {
      int ur_next_n = n - 1;
      if (ur_next_n < 2) {
        unrecurse::Sum::foldIn(ur_result, weight - ur_next_n);
        ur_step = ur_AfterCall;
      } else {
        ur_stack.pushFrame(n);
        n = ur_next_n;
      }
    }
    if (ur_stack.mayReturn(ur_step == ur_Return, ur_result, weight)) {
      if (!ur_stack.popFrame()) {
        return ur_result;
      }
      ur_stack.readFrame(n);
      ur_step = ur_AfterCall;
    }
    if (ur_step == ur_AfterCall) {
      unrecurse::Sum::foldIn(ur_result, n);
      int ur_next_n2 = n - 2;
      if (ur_next_n2 < 2) {
        unrecurse::Sum::foldIn(ur_result, weight - ur_next_n2);
        ur_step = ur_Return;
      } else {
        n = ur_next_n2;
        ur_step = ur_Enter;
      }
    }
  }
}

// Idle lanes take pending calls.
__device__ unsigned helped(unsigned seed, int n) {
  unsigned ur_result = {};
  int i = {};
  enum { ur_Enter, ur_Return, ur_Body } ur_step = ur_Enter;
  using ur_Frame = decltype(unrecurse::frame(seed, n, i));
  using ur_Own = unrecurse::Local<ur_Frame, /*kLocalBytes=*/384, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes>;
  unrecurse::WarpSharing<ur_Own, unrecurse::BitXor, decltype(ur_result)> ur_frames;
  unrecurse::Stack<decltype(ur_frames)> ur_stack(ur_frames, "helped");
  unrecurse::BitXor::reset(ur_result);
  for (;;) {
    if (ur_step == ur_Enter) {
      unrecurse::BitXor::foldIn(ur_result, seed);
      i = 0;
      if (i < n) {
        ur_step = ur_Body;
      } else {
        ur_step = ur_Return;
      }
    }
    if (ur_stack.mayReturn(ur_step == ur_Return, ur_result)) {
      if (!ur_stack.popFrame()) {
        return ur_result;
      }
      ur_stack.readFrame(seed, n, i);
      ur_step = ur_Body;
    }
    if (ur_step == ur_Body) {
      unsigned ur_next_seed = seed * 1664525 + i;
      int ur_next_n = i;
      i++;
      if (i < n) {
        ur_stack.pushFrame(seed, n, i);
      }
      seed = ur_next_seed;
      n = ur_next_n;
      ur_step = ur_Enter;
    }
  }
}

struct Counted {
  __device__ explicit Counted(int &live) : live(live) { ++live; }
  __device__ Counted(const Counted &other) : Counted(other.live) {}
  __device__ ~Counted() { --live; }
  int &live;
};

template <class T, class... Steps>
__device__ T pinned(const T *above, Counted guard, int n, Steps... steps) {
  unrecurse::Var<Counted &> ur_guard;
  ur_guard.initialize(guard);
  unrecurse::Pack<decltype(steps)...> ur_steps = unrecurse::Pack<decltype(steps)...>::make(steps...);
  T ur_result = {};
  using ur_row_type = const T[2];
  using ur_range_type = unrecurse::ResultOf<auto(ur_row_type &row) -> decltype((row))>;
  decltype(unrecurse::beginOf(unrecurse::resultOf<ur_range_type &>())) ur_at = {};
  decltype(unrecurse::endOf(unrecurse::resultOf<ur_range_type &>())) ur_end = {};
  unrecurse::Auto<unrecurse::ResultOf<auto(const T &cell) -> decltype(n <= 0 ? cell : unrecurse::resultOf<T>() / 2)>> ur_chosen = {};
  static_assert(unrecurse::AreTrivial<decltype(steps)...>::kValue && unrecurse::IsScalar<T>::kValue,
                "rewrite the original again for this instantiation");
  struct ur_Pins {
    unrecurse::Slot<ur_row_type> ur_row;
    unrecurse::Slot<T> ur_total;
    unrecurse::Slot<Counted> ur_guard_value;
  };
  unrecurse::Pinned<ur_Pins, /*kLocalBytes=*/192, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes> ur_records;
  unrecurse::Stack<decltype(ur_records)> ur_pins(ur_records, "pinned");
  enum { ur_Enter, ur_Return, ur_Chosen, ur_For } ur_step = ur_Enter;
  using ur_Frame = decltype(unrecurse::frame(ur_guard, ur_steps, ur_at, ur_end));
  unrecurse::Warp<ur_Frame, /*kLocalBytes=*/192, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes> ur_frames;
  unrecurse::Stack<decltype(ur_frames)> ur_stack(ur_frames, "pinned");
  for (;;) {
    if (ur_step == ur_Enter) {
      ur_steps.copyTo(steps...);
      auto &guard = *ur_guard;
      ::new (ur_pins->ur_row.place()) unrecurse::Array<ur_row_type>{{T(*above + guard.live), T((0 + ... + steps))}};
      ur_pins->ur_total.initialize(0);
      auto &row = *ur_pins->ur_row;
      ur_range_type ur_range = row;
      ur_at = unrecurse::beginOf(ur_range);
      ur_end = unrecurse::endOf(ur_range);
      ur_step = ur_For;
    }
    if (ur_stack.mayReturn(ur_step == ur_Return)) {
      if (!ur_stack.popFrame()) {
        return ur_result;
      }
      ur_stack.readFrame(ur_guard, ur_steps, ur_at, ur_end);
      ur_pins.popRecord();
      n = n + 1;
      ur_steps.copyTo(steps...);
      ur_chosen = unrecurse::rvalue(ur_result) / 2;
      ur_step = ur_Chosen;
    }
    if (ur_step == ur_Chosen) {
      auto &total = *ur_pins->ur_total;
      total += unrecurse::rvalue(ur_chosen);
      ur_pins->ur_guard_value.endLifetime();
      ++ur_at;
      ur_step = ur_For;
    }
    if (ur_step == ur_For) {
      if (ur_at != ur_end) {
        const T &cell = *ur_at;
        if (n <= 0) {
          ur_chosen = cell;
          ur_step = ur_Chosen;
        } else {
          auto &guard = *ur_guard;
          ur_pins->ur_guard_value.constructed(::new (ur_pins->ur_guard_value.place()) Counted(guard));
          ur_stack.pushFrame(ur_guard, ur_steps, ur_at, ur_end);
          above = &cell;
          ur_guard.initialize((*ur_pins->ur_guard_value));
          n = n - 1;
          ur_steps = unrecurse::Pack<decltype(steps)...>::make((steps + 1)...);
          ur_pins.pushRecord();
          ur_step = ur_Enter;
        }
      } else {
        auto &total = *ur_pins->ur_total;
        ur_result = total;
        ur_step = ur_Return;
      }
    }
  }
}

struct Shape {
  __device__ virtual int size(int x) const { return x; }
};
struct Pair : Shape {
  __device__ int size(int x) const override {
    using ur_Machine = unrecurse::Machine<
        0x760b3a37, /*kParts=*/2, /*kIsSplit=*/false, /*kIoWords=*/8,
        unrecurse::Local<unrecurse::Words<4>, /*kLocalBytes=*/384, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes>,
        unrecurse::Pinned<unrecurse::Bytes<0, 1>, /*kLocalBytes=*/0, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes>>;
    using ur_size = unrecurse::Part<ur_Machine, 0, int(const ::Shape *, int)>;
    struct ur_Body {
      static UNRECURSE_DEVICE_INLINE const void *virtualTarget() {
        return unrecurse::targetIn<::Pair>(&::Shape::size);
      }
      static UNRECURSE_DEVICE_INLINE void runSteps(ur_Machine &ur_stack) {
        const ::Pair *ur_this = {};
        const ::Shape *ur_base = {};
        int x = {};
        int ur_result = {};
        decltype(unrecurse::resultOf<int>() / 2) ur_operand = {};
        enum {
          ur_Enter = unrecurse::firstStepOf(0),
          ur_Resume1,
          ur_Resume2,
          ur_AfterCall,
          ur_AfterCall2,
        } ur_step = decltype(ur_step)(ur_stack.nextStep);
        if (ur_step == ur_Enter) {
          ur_size::readArguments(ur_stack, ur_base, x);
        }
        for (;;) {
          if (ur_step == ur_Enter) {
            ur_this = static_cast<const ::Pair *>(ur_base);
            const ::Shape *ur_object = ur_this->left;
            if (unrecurse::findsPart<0, 1>(ur_stack, unrecurse::targetOf(ur_object, &::Shape::size))) {
              ur_size::callTarget(ur_stack, ur_object, x);
              ur_stack.pushFrame(ur_Resume1, x, ur_this);
              return;
            } else {
              ur_result = ur_object->size(x);
              ur_step = ur_AfterCall;
            }
          }
          if (ur_step == ur_Resume1) {
            ur_stack.readFrame(ur_step, x, ur_this);
            ur_stack.readResult(ur_result);
            ur_step = ur_AfterCall;
          }
          if (ur_step == ur_Resume2) {
            ur_stack.readFrame(ur_step, ur_operand);
            ur_stack.readResult(ur_result);
            ur_step = ur_AfterCall2;
          }
          if (ur_step == ur_AfterCall) {
            ur_operand = ur_result / 2;
            const ::Shape *ur_object2 = ur_this->right;
            if (unrecurse::findsPart<0, 1>(ur_stack, unrecurse::targetOf(ur_object2, &::Shape::size))) {
              ur_size::callTarget(ur_stack, ur_object2, x + 1);
              ur_stack.pushFrame(ur_Resume2, ur_operand);
              return;
            } else {
              ur_result = ur_object2->size(x + 1);
              ur_step = ur_AfterCall2;
            }
          }
          if (ur_step == ur_AfterCall2) {
            ur_result = ur_operand - ur_result;
            return ur_size::finishCall(ur_stack, ur_result);
          }
        }
      }
    };
    (void)sizeof(ur_size::Entry<ur_Body>);
    // The outermost call, which enters the loop only if it nests.
    return ur_size::redirect</*kInlines=*/false, 0, 1>(unrecurse::arrow(left), &::Shape::size, "Pair::size")(x) / 2 - ur_size::redirect</*kInlines=*/false, 0, 1>(unrecurse::arrow(right), &::Shape::size, "Pair::size")(x + 1);
  }
  const Shape *left, *right;
};
struct Scaled : Shape {
  __device__ int size(int x) const override {
    using ur_Machine = unrecurse::Machine<
        0x760b3a37, /*kParts=*/2, /*kIsSplit=*/false, /*kIoWords=*/8,
        unrecurse::Local<unrecurse::Words<4>, /*kLocalBytes=*/384, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes>,
        unrecurse::Pinned<unrecurse::Bytes<0, 1>, /*kLocalBytes=*/0, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes>>;
    using ur_size = unrecurse::Part<ur_Machine, 0, int(const ::Shape *, int)>;
    using ur_size2 = unrecurse::Part<ur_Machine, 1, int(const ::Shape *, int)>;
    struct ur_Body {
      static UNRECURSE_DEVICE_INLINE const void *virtualTarget() {
        return unrecurse::targetIn<::Scaled>(&::Shape::size);
      }
      static UNRECURSE_DEVICE_INLINE void runSteps(ur_Machine &ur_stack) {
        const ::Scaled *ur_this = {};
        const ::Shape *ur_base = {};
        int x = {};
        int ur_result = {};
        enum {
          ur_Enter = unrecurse::firstStepOf(1),
          ur_Resume1,
          ur_AfterCall,
        } ur_step = decltype(ur_step)(ur_stack.nextStep);
        if (ur_step == ur_Enter) {
          ur_size2::readArguments(ur_stack, ur_base, x);
        }
        for (;;) {
          if (ur_step == ur_Enter) {
            ur_this = static_cast<const ::Scaled *>(ur_base);
            const ::Shape *ur_object = ur_this->inner;
            if (unrecurse::findsPart<0, 1>(ur_stack, unrecurse::targetOf(ur_object, &::Shape::size))) {
              ur_size::callTarget(ur_stack, ur_object, 3 * x);
              ur_stack.pushFrame(ur_Resume1);
              return;
            } else {
              ur_result = ur_object->size(3 * x);
              ur_step = ur_AfterCall;
            }
          }
          if (ur_step == ur_Resume1) {
            ur_stack.readResult(ur_result);
            ur_step = ur_AfterCall;
          }
          if (ur_step == ur_AfterCall) {
            ur_result = ur_result + 1;
            return ur_size2::finishCall(ur_stack, ur_result);
          }
        }
      }
    };
    (void)sizeof(ur_size2::Entry<ur_Body>);
    // The outermost call, which enters the loop only if it nests.
    return ur_size::redirect</*kInlines=*/false, 0, 1>(unrecurse::arrow(inner), &::Shape::size, "Scaled::size")(3 * x) + 1;
  }
  const Shape *inner;
};

struct Tree {
  __device__ virtual int height() const { return 0; }
};
struct Stem : Tree {
  __device__ int height() const override {
    decltype(this) ur_this = this;
    int ur_result = {};
    enum { ur_Enter, ur_Return, ur_AfterCall } ur_step = ur_Enter;
    using ur_Frame = decltype(unrecurse::frame());
    unrecurse::Local<ur_Frame, /*kLocalBytes=*/640, /*kMaxDepth=*/0, unrecurse::kLargeArenaBytes> ur_frames;
    unrecurse::Stack<decltype(ur_frames)> ur_stack(ur_frames, "Stem::height");
    for (;;) {
      if (ur_step == ur_Enter) {
        const ::Tree *ur_object = ur_this->next;
        if (unrecurse::landsIn<::Stem>(ur_object, &::Tree::height)) {
          ur_stack.pushFrame();
          ur_this = static_cast<decltype(this)>(ur_object);
        } else {
          ur_result = ur_object->height();
          ur_step = ur_AfterCall;
        }
      }
      if (ur_step == ur_Return) {
        if (!ur_stack.popFrame()) {
          return ur_result;
        }
        ur_step = ur_AfterCall;
      }
      if (ur_step == ur_AfterCall) {
        ur_result = 2 * ur_result + 1;
        ur_step = ur_Return;
      }
    }
  }
  const Tree *next;
};

__device__ void test() {
  unsigned thread = threadIdx.x;
  int depth = thread % 16 == 0 ? 150 : thread % 9, live = 0, one = 1;
  unsigned own = inLocal(thread, 2 * depth) + inShared(thread, depth) + inGlobal(thread, depth);
  own += inWarp(thread, depth) + helped(thread, thread % 11);
  own += inBlock(blockIdx.x, 70);
  long long total = inPool(thread, thread == 0 ? 14 : thread % 4);
  int fromPins = pinned(&one, Counted(live), thread % 5, 1, 2);

  Shape leaf;
  Pair low, high;
  Scaled scaled;
  low.left = low.right = high.right = &leaf;
  scaled.inner = &low;
  high.left = &scaled;
  Tree bud;
  Stem stems[2];
  stems[0].next = &stems[1];
  stems[1].next = &bud;
  printf("%u: %u %lld %d %d %d %d\n", thread, own, total, fromPins, live, high.size(thread),
         stems[0].height());
}
