// Evaluates random expression trees: a switch with calls in most cases, in
// blocks of 256.
#include "harness.cuh"

enum Operation {
  kConstant,
  kVariable,
  kNegate,
  kAdd,
  kMultiply,
  kLess,
  kChoose
};
struct Term {
  Operation operation;
  int a, b, c;
};

__device__ unsigned evaluate(const Term *terms, int index, unsigned x) {
  Term term = terms[index];
  switch (term.operation) {
  case kConstant:
    return term.a;
  case kVariable:
    return x;
  case kNegate:
    return -evaluate(terms, term.a, x);
  case kAdd:
    return evaluate(terms, term.a, x) + evaluate(terms, term.b, x);
  case kMultiply:
    return evaluate(terms, term.a, x) * (evaluate(terms, term.b, x) | 1);
  case kLess:
    return evaluate(terms, term.a, x) < evaluate(terms, term.b, x);
  default:
    return evaluate(terms, evaluate(terms, term.a, x) & 1 ? term.b : term.c, x);
  }
}

constexpr int kPrograms = 1024;

__global__ void kernel(const Term *terms, const int *roots, unsigned *out) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  out[thread] = evaluate(terms, roots[thread / 8 % kPrograms], mix(thread));
}

int grow(int height, uint32_t seed, std::vector<Term> &terms) {
  seed = mix(seed);
  Term term = {Operation(height == 0 ? seed % 2 : 2 + seed % 5),
               int(seed >> 8)};
  if (height != 0)
    term.a = grow(height - 1, seed + 1, terms);
  if (term.operation > kNegate)
    term.b = grow(height - 1, seed + 2, terms);
  if (term.operation == kChoose)
    term.c = grow(height - 1, seed + 3, terms);
  terms.push_back(term);
  return terms.size() - 1;
}

int main() {
  std::vector<Term> forest;
  std::vector<int> tops;
  for (int i = 0; i < kPrograms; i++)
    tops.push_back(grow(8, i, forest));
  Term *terms = upload(forest);
  int *roots = upload(tops);
  return measure<unsigned>(kThreads, [=](unsigned *out) {
    kernel<<<kThreads / 256, 256>>>(terms, roots, out);
  });
}
