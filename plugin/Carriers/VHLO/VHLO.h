//===- VHLO.h - The carriers of StableHLO's artifacts -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// VHLO promises that its codes and names never change, so those are all that
// this knows of it.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_CARRIERS_VHLO_VHLO_H
#define ENDIAN_CARRIERS_VHLO_VHLO_H

#include "mlir-endian/Carrier.h"

namespace mlir::endian {

/// `#vhlo.tensor_v1` is its code, its type, and then dense storage as a blob.
class VHLOCarriers : public CarrierInterface {
public:
  static constexpr StringLiteral dialectName = "vhlo";

  using CarrierInterface::CarrierInterface;

  ByteLayout getBytecodeLayout(const BytecodeFields &fields) const override;
  ByteLayout getElementLayout(Type type) const override;
};

} // namespace mlir::endian

#endif // ENDIAN_CARRIERS_VHLO_VHLO_H
