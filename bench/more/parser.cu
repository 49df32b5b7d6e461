// A recursive-descent calculator: three functions that call each other, in
// blocks of 512.
#include "harness.cuh"
#include <string>

__device__ unsigned sum(const char *&text);

__device__ unsigned factor(const char *&text) {
  char first = *text++;
  if (first == '-')
    return -factor(text);
  if (first != '(')
    return first - '0';
  unsigned value = sum(text);
  text++;
  return value;
}

__device__ unsigned product(const char *&text) {
  unsigned value = factor(text);
  while (*text == '*')
    value *= factor(++text);
  return value;
}

__device__ unsigned sum(const char *&text) {
  unsigned value = product(text);
  while (*text == '+')
    value += product(++text);
  return value;
}

constexpr int kTexts = 4096;

__global__ void kernel(const char *texts, const int *starts, unsigned *out) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  const char *text = texts + starts[thread % kTexts];
  out[thread] = sum(text);
}

std::string write(int height, uint32_t seed) {
  seed = mix(seed);
  if (height == 0)
    return std::string(seed % 8 == 0, '-') + char('1' + seed / 8 % 9);
  std::string both = write(height - 1, seed + 1) + (seed & 1 ? '+' : '*') +
                     write(height - 1, seed + 2);
  return seed & 2 ? '(' + both + ')' : both;
}

int main() {
  std::vector<char> all;
  std::vector<int> offsets;
  for (int i = 0; i < kTexts; i++) {
    std::string text = write(6, i) + ';';
    offsets.push_back(all.size());
    all.insert(all.end(), text.begin(), text.end());
  }
  char *texts = upload(all);
  int *starts = upload(offsets);
  return measure<unsigned>(kThreads, [=](unsigned *out) {
    kernel<<<kThreads / 512, 512>>>(texts, starts, out);
  });
}
