// Where the stack limit leaves a virtual cycle few frames, its launches raise the limit.
// RUN: %unrecurse %s -o %t.cu 2>&1 | count 0
// RUN: FileCheck %s --check-prefix=LENT < %t.cu
// LENT: unrecurse::Pinned<{{.*}}/*kGrownBytes=*/{{2[0-9][0-9][0-9]}}>
// LENT: {{^UNRECURSE_LEND}}_STACK({{[34][0-9][0-9][0-9]}});

// Where they may not, a remark names a limit that will do.
// RUN: %unrecurse %s -o %t.cu -- -DBY_ADDRESS 2>&1 | FileCheck %s --implicit-check-not=remark:
// RUN: %unrecurse --stack-limit=3072 %s -o %t.cu -- -DBY_ADDRESS 2>&1 | count 0
// RUN: FileCheck %s --check-prefix=ROOMY < %t.cu

struct Record {
  float values[48];
};
struct Shape {
  __device__ virtual void hit(Record &) const {}
};
struct List : Shape {
  // CHECK: :[[#@LINE+5]]:{{.*}} remark: few frames of 'List::hit' fit {{.*}} set cudaLimitStackSize to 3072
  // ROOMY: unrecurse::Pinned<{{.*}}, /*kLocalBytes=*/{{2[3-9][0-9][0-9]|3[0-9][0-9][0-9]}}
  __device__ void hit(Record &record) const override {
    Record found = {};
    for (int i = 0; i < count; i++)
      items[i]->hit(found);
    record = found;
  }
  const Shape **items;
  int count;
};

__global__ void kernel(const Shape *shape, Record *record) { shape->hit(*record); }
void launch() { kernel<<<1, 128>>>(nullptr, nullptr); }
#ifdef BY_ADDRESS
void *address() { return (void *)kernel; }
#endif
