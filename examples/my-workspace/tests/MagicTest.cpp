//===- MagicTest.cpp - A test with a byte order bug -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include <cstdio>

/// Prints the first word of a file, and passes if there is one.
int main(int argc, char **argv) {
  unsigned magic = 0;
  std::FILE *file = argc > 1 ? std::fopen(argv[1], "rb") : nullptr;
  if (!file || std::fread(&magic, sizeof(magic), 1, file) != 1)
    return 1;
  std::printf("magic %x\n", magic);
}
