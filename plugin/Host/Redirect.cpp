//===- Redirect.cpp - Replaces a function of the host tool ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/Redirect.h"

#include "Host/Jump.h"

#include "llvm/Support/Memory.h"
#include "llvm/Support/Process.h"

using namespace llvm;

Error mlir::endian::redirectCode(void *original, void *replacement) {
  if (sys::Process::GetEnv("MLIR_ENDIAN_KEEP_CODE"))
    return createStringError(std::errc::operation_not_permitted,
                             "MLIR_ENDIAN_KEEP_CODE is set");
  Jump jump = makeJump(original, replacement);
  if (!jump.size)
    return createStringError(std::errc::not_supported,
                             "no jump is known for this processor");

  // The pages stay executable, since they may hold code that is running.
  sys::MemoryBlock block(jump.site, jump.size);
  constexpr unsigned code = sys::Memory::MF_READ | sys::Memory::MF_EXEC;
  if (std::error_code error =
          sys::Memory::protectMappedMemory(block, code | sys::Memory::MF_WRITE))
    return createStringError(error, "the system forbids changes to code: %s",
                             error.message().c_str());
  std::memcpy(jump.site, jump.code, jump.size);
  // This also invalidates the instruction cache.
  return errorCodeToError(sys::Memory::protectMappedMemory(block, code));
}
