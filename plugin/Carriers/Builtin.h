//===- Builtin.h - The carriers of the builtin dialect ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_CARRIERS_BUILTIN_H
#define ENDIAN_CARRIERS_BUILTIN_H

#include "mlir-endian/Carrier.h"

namespace mlir::endian {

/// Bytecode is little-endian apart from dense elements and dense arrays. Sparse
/// elements and, before version 6, segment sizes are made of those two.
class BuiltinCarriers : public CarrierInterface {
public:
  using CarrierInterface::CarrierInterface;

  ByteLayout getBytecodeLayout(const BytecodeFields &fields) const override;
  SmallVector<ResourceUse> getResourceUses(Attribute attr) const override;
  Attribute
  replaceResources(Attribute attr,
                   ArrayRef<AsmDialectResourceHandle> handles) const override;
};

} // namespace mlir::endian

#endif // ENDIAN_CARRIERS_BUILTIN_H
