//===- Binary.cpp - SPIR-V binaries at rest -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Notes.h"
#include "mlir-endian/SPIRV.h"

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/bit.h"

#include <cstring>
#include <optional>

using namespace mlir;

static constexpr size_t numHeaderWords = 5;

/// Numbers from the SPIR-V specification.
enum Opcode : uint16_t {
  OpSourceContinued = 2,
  OpSource = 3,
  OpSourceExtension = 4,
  OpName = 5,
  OpMemberName = 6,
  OpString = 7,
  OpExtension = 10,
  OpExtInstImport = 11,
  OpEntryPoint = 15,
  OpConstant = 43,
  OpSpecConstant = 50,
  OpDecorate = 71,
  OpModuleProcessed = 330,
  OpGraphEntryPointARM = 4182,
  OpDecorateString = 5632,
  OpMemberDecorateString = 5633,
};
static constexpr uint32_t linkageAttributes = 41;

/// Which operand starts the string of an instruction, if it has one.
static std::optional<size_t> findString(uint16_t opcode,
                                        ArrayRef<uint32_t> operands) {
  switch (opcode) {
  case OpSourceContinued:
  case OpSourceExtension:
  case OpExtension:
  case OpModuleProcessed:
    return 0;
  case OpName:
  case OpString:
  case OpExtInstImport:
  case OpGraphEntryPointARM:
    return 1;
  case OpMemberName:
  case OpEntryPoint:
  case OpDecorateString:
    return 2;
  case OpSource:
  case OpMemberDecorateString:
    return 3;
  case OpDecorate:
    if (operands.size() > 1 && operands[1] == linkageAttributes)
      return 2;
    return std::nullopt;
  default:
    return std::nullopt;
  }
}

/// Converts between the words of the specification and those of MLIR, either
/// way. It stops at an instruction of a wrong size, which MLIR then reports.
static void convertLiterals(MutableArrayRef<uint32_t> words) {
  words = words.drop_front(std::min(words.size(), numHeaderWords));
  while (!words.empty()) {
    size_t size = words.front() >> 16;
    uint16_t opcode = words.front() & 0xffff;
    if (size == 0 || size > words.size())
      return;
    MutableArrayRef<uint32_t> operands = words.slice(1, size - 1);
    words = words.drop_front(size);

    // After a type and a result, the low word comes first.
    if ((opcode == OpConstant || opcode == OpSpecConstant) &&
        operands.size() == 4)
      std::swap(operands[2], operands[3]);
    // A string's first byte is the lowest of its word.
    for (size_t i = findString(opcode, operands).value_or(size);
         i < operands.size(); ++i) {
      operands[i] = llvm::byteswap(operands[i]);
      if (std::memchr(&operands[i], 0, sizeof(uint32_t)))
        break;
    }
  }
}

static void swapWords(MutableArrayRef<uint32_t> words) {
  if (!words.empty())
    endian::noteRepair("SPIR-V");
  for (uint32_t &word : words)
    word = llvm::byteswap(word);
}

void endian::convertSPIRVToFile(MutableArrayRef<uint32_t> words) {
  if (llvm::endianness::native == llvm::endianness::little)
    return;
  convertLiterals(words);
  swapWords(words);
}

void endian::convertSPIRVFromFile(MutableArrayRef<uint32_t> words) {
  if (llvm::endianness::native == llvm::endianness::little)
    return;
  swapWords(words);
  convertLiterals(words);
}
