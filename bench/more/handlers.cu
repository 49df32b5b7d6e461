// Evaluates random expression trees through a table of function pointers.
#include "harness.cuh"

struct Term {
  int operation, a, b;
};
using Handler = unsigned (*)(const Term *terms, Term term, unsigned x);
__device__ unsigned evaluate(const Term *terms, int index, unsigned x);

__device__ unsigned constant(const Term *, Term term, unsigned) {
  return term.a;
}
__device__ unsigned variable(const Term *, Term, unsigned x) { return x; }
__device__ unsigned negate(const Term *terms, Term term, unsigned x) {
  return -evaluate(terms, term.a, x);
}
__device__ unsigned add(const Term *terms, Term term, unsigned x) {
  return evaluate(terms, term.a, x) + evaluate(terms, term.b, x);
}
__device__ unsigned multiply(const Term *terms, Term term, unsigned x) {
  return evaluate(terms, term.a, x) * (evaluate(terms, term.b, x) | 1);
}

__device__ Handler handlers[5] = {constant, variable, negate, add, multiply};

__device__ unsigned evaluate(const Term *terms, int index, unsigned x) {
  Term term = terms[index];
  return handlers[term.operation](terms, term, x);
}

constexpr int kPrograms = 1024;

__global__ void kernel(const Term *terms, const int *roots, unsigned *out) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  out[thread] = evaluate(terms, roots[thread / 8 % kPrograms], mix(thread));
}

int grow(int height, uint32_t seed, std::vector<Term> &terms) {
  seed = mix(seed);
  Term term = {int(height == 0 ? seed % 2 : 2 + seed % 3), int(seed >> 8)};
  if (height != 0)
    term.a = grow(height - 1, seed + 1, terms);
  if (term.operation > 2)
    term.b = grow(height - 1, seed + 2, terms);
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
    kernel<<<kThreads / kBlock, kBlock>>>(terms, roots, out);
  });
}
