//===- Program.cpp - A plain program with bugs of byte order --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `program NAME` runs the bug that a comment marks with that name. Before and
// after it comes correct code, some of whose bytes differ between platforms.
//
//===----------------------------------------------------------------------===//

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

static uint32_t bitsOf(float number) {
  uint32_t bits;
  std::memcpy(&bits, &number, sizeof(bits));
  return bits;
}

static uint64_t throughBytes(uint64_t number) {
  unsigned char buffer[8];
  std::memcpy(buffer, &number, sizeof(buffer));
  uint64_t copy;
  std::memcpy(&copy, buffer, sizeof(copy));
  return copy;
}

static uint32_t readLittle(const unsigned char *bytes) {
  const uint16_t one = 1;
  bool isLittle = *reinterpret_cast<const unsigned char *>(&one) == 1;
  uint32_t word;
  std::memcpy(&word, bytes, sizeof(word));
  return isLittle ? word : __builtin_bswap32(word);
}

static void runCorrectCode(uint64_t seed) {
  const unsigned char file[] = {1, 2, 3, 4};
  union {
    float real;
    uint32_t bits;
  } same;
  same.real = static_cast<float>(seed);
  printf("%u %u\n", bitsOf(1.5F), same.bits);
  printf("%lu %u\n", throughBytes(seed), readLittle(file));
}

static void show(uint64_t result) { printf("result %lu\n", result); }

static void copyLowHalf(uint64_t seed) {
  uint16_t low;
  std::memcpy(&low, &seed, sizeof(low)); // BUG: memcpy
  show(low + 1);
}

static int getLowByte(const uint64_t &number) {
  return *reinterpret_cast<const uint8_t *>(&number); // BUG: cast
}

static void readUnion(uint64_t seed) {
  union {
    uint64_t whole;
    uint32_t halves[2];
  } number;
  number.whole = seed;
  printf("result %u\n", number.halves[0]); // BUG: union
}

static void readBitField(uint64_t seed) {
  union {
    uint8_t byte;
    struct {
      uint8_t kind : 3, size : 5;
    } fields;
  } header;
  header.byte = static_cast<uint8_t>(seed);
  unsigned kind = header.fields.kind; // BUG: bit-field
  show(kind * 10);
}

static void hashBytes(uint64_t seed) {
  const auto *bytes = (const unsigned char *)&seed;
  uint32_t hash = 0;
  for (size_t i = 0; i != sizeof(seed); ++i)
    hash = hash * 31 + bytes[i]; // BUG: hash
  show(hash);
}

static void parseFile(uint64_t seed) {
  std::vector<uint8_t> file = {static_cast<uint8_t>(seed), 0, 0, 0};
  show(*reinterpret_cast<const uint32_t *>(file.data())); // BUG: parse
}

static void serialize(uint64_t seed) {
  std::vector<uint8_t> file(8);
  std::memcpy(file.data(), &seed, sizeof(seed)); // BUG: serialize
  for (uint8_t byte : file)
    printf("%02x", byte);
  puts("");
}

static void writeWord(uint64_t seed) {
  uint32_t word = 0x61626300 + static_cast<uint8_t>(seed) + 0x60;
  fwrite(&word, sizeof(word), 1, stdout); // BUG: fwrite
  puts("");
}

static void getCount(void *out, int count) {
  *static_cast<int *>(out) = count; // BUG: out-parameter
}

static void countThings(uint64_t seed) {
  long count = 0;
  getCount(&count, static_cast<int>(seed));
  show(count);
}

static void takeExponent(uint64_t seed) {
  double real = static_cast<double>(seed);
  uint32_t words[2];
  std::memcpy(words, &real, sizeof(real)); // BUG: double
  show(words[1] >> 20);
}

static void compareKeys(uint64_t seed) {
  uint32_t first = static_cast<uint8_t>(seed), second = 256;
  int order = std::memcmp(&first, &second, sizeof(first)); // BUG: memcmp
  puts(order < 0 ? "before" : "after");
}

static void checkSilently(uint64_t seed) {
  if (((const uint16_t *)&seed)[0] != 260) // BUG: status
    exit(1);
}

static void widenChar(uint64_t seed) {
  char byte = static_cast<char>(seed + 200);
  int wide = byte; // BUG: char
  show(wide + 1000);
}

static int lastValue = 0;

static int create(const char *name) {
  printf("%%%d = \"test.%s\"() : () -> i32\n", lastValue, name);
  return lastValue++;
}

static void subtract(int left, int right) {
  printf("\"test.sub\"(%%%d, %%%d) : (i32, i32) -> ()\n", left, right);
}

static void createOperations(uint64_t) {
  subtract(create("left"), create("right")); // BUG: arguments
}

int main(int argc, char **argv) {
  const struct {
    const char *name;
    void (*run)(uint64_t);
  } bugs[] = {{"memcpy", copyLowHalf},
              {"cast", [](uint64_t seed) { show(getLowByte(seed) * 3); }},
              {"union", readUnion},
              {"bit-field", readBitField},
              {"hash", hashBytes},
              {"parse", parseFile},
              {"serialize", serialize},
              {"fwrite", writeWord},
              {"out-parameter", countThings},
              {"double", takeExponent},
              {"memcmp", compareKeys},
              {"status", checkSilently},
              {"char", widenChar},
              {"arguments", createOperations}};
  // An optimizer cannot know this number.
  uint64_t seed = 0x700000102 + argc;
  for (const auto &bug : bugs) {
    if (!strcmp(bug.name, argv[1])) {
      runCorrectCode(seed);
      bug.run(seed);
      runCorrectCode(seed + 1);
    }
  }
}
