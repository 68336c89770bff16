//===- Swap.cpp - Times the swap kernels beside memcpy --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// usage: endian-bench-swap BYTES
//
// Prints the best time in seconds of memcpy, and of swaps of 2, 4 and 8 bytes,
// each from one buffer to another. The four take turns.
//
//===----------------------------------------------------------------------===//

#include "Support/Swap.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

int main(int argc, char **argv) {
  if (argc != 2)
    return EXIT_FAILURE;
  std::vector<char> in(std::strtoull(argv[1], nullptr, 10), 1), out(in);
  double best[4] = {1e9, 1e9, 1e9, 1e9};
  for (int round = 0; round != 20; ++round)
    for (int kind = 0; kind != 4; ++kind) {
      auto start = std::chrono::steady_clock::now();
      if (kind == 0)
        std::memcpy(out.data(), in.data(), in.size());
      else
        mlir::endian::convertComponents(in, out, size_t(1) << kind,
                                        llvm::endianness::big);
      std::chrono::duration<double> time =
          std::chrono::steady_clock::now() - start;
      best[kind] = std::min(best[kind], time.count());
    }
  std::printf("%g %g %g %g\n", best[0], best[1], best[2], best[3]);
}
