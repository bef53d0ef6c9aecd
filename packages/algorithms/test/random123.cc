// Prints rows of a counter, a key and what Random123 (Debian's librandom123-dev) draws from them.
#include <Random123/threefry.h>

#include <cstdio>

int main() {
  const uint32_t ones = 0xffffffff;
  const threefry4x32_ctr_t inputs[][2] = {
      {{{0, 0, 0, 0}}, {{0, 0, 0, 0}}},
      {{{ones, ones, ones, ones}}, {{ones, ones, ones, ones}}},
      {{{1, 20, 300, 0x80000000}}, {{0xdeadbeef, 5, 60, 700}}},
  };
  for (const auto& [counter, key] : inputs) {
    for (const auto& words : {counter, key, threefry4x32_R(13, counter, key)})
      for (const uint32_t word : words.v) std::printf("%u ", word);
    std::puts("");
  }
}
