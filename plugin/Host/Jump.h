//===- Jump.h - Machine code for an absolute jump ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each jump leaves the argument registers, the return address and the stack as
// they were, and uses only registers that the ABI lets a call clobber.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_HOST_JUMP_H
#define ENDIAN_HOST_JUMP_H

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace mlir::endian::host {

/// Instructions to be copied to `site`. `size` is 0 on an unknown processor.
struct Jump {
  void *site = nullptr;
  unsigned char code[32] = {};
  size_t size = 0;

  template <typename T>
  void append(T value) {
    std::memcpy(code + size, &value, sizeof(value));
    size += sizeof(value);
  }
};

inline Jump makeJump(void *from, void *to) {
  Jump jump;
  jump.site = from;
  [[maybe_unused]] uint64_t target = reinterpret_cast<uintptr_t>(to);
#if defined(__x86_64__)
  jump.append<uint32_t>(0xfa1e0ff3); // endbr64
  jump.append<uint16_t>(0xbb49);     // movabs $target, %r11
  jump.append<uint64_t>(target);
  jump.append<uint32_t>(0x90e3ff41); // jmp *%r11; nop
#elif defined(__s390x__)
  jump.append<uint16_t>(0xc018); // iihf %r1, target >> 32
  jump.append<uint32_t>(target >> 32);
  jump.append<uint16_t>(0xc019); // iilf %r1, target
  jump.append<uint32_t>(target);
  jump.append<uint16_t>(0x07f1); // br %r1
#elif defined(__AARCH64EL__)
  jump.append<uint32_t>(0xd503245f); // bti c
  jump.append<uint32_t>(0x58000050); // ldr x16, .+8
  jump.append<uint32_t>(0xd61f0200); // br x16
  jump.append<uint64_t>(target);
#elif defined(__sparc__) && defined(__arch64__)
  jump.append<uint32_t>(0x03000000 | (target >> 42)); // sethi %hh(t), %g1
  jump.append<uint32_t>(0x82106000 | ((target >> 32) & 0x3ff)); // or %hm(t)
  jump.append<uint32_t>(0x83287020); // sllx %g1, 32, %g1
  jump.append<uint32_t>(0x0b000000 | (uint32_t(target) >> 10)); // %lm(t), %g5
  jump.append<uint32_t>(0x82104005);                    // or %g1, %g5, %g1
  jump.append<uint32_t>(0x81c06000 | (target & 0x3ff)); // jmp %g1 + %lo(t)
  jump.append<uint32_t>(0x01000000);                    // nop
#endif
  return jump;
}

} // namespace mlir::endian::host

#endif // ENDIAN_HOST_JUMP_H
