//===- EndianDialect.td - The endian dialect ---------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_DIALECT_ENDIANDIALECT_TD
#define ENDIAN_DIALECT_ENDIANDIALECT_TD

include "mlir/IR/DialectBase.td"

def Endian_Dialect : Dialect {
  let name = "endian";
  let cppNamespace = "::mlir::endian";
  let summary = "Constants that read the same on every host";
  let description = [{
    Attributes whose text and bytecode have a stated byte order. The dialect
    has no operations and no types.
  }];
  let useDefaultAttributePrinterParser = 1;
  let extraClassDeclaration = [{
  private:
    void registerAttributes();
    void registerBytecodeInterface();

  public:
  }];
}

#endif // ENDIAN_DIALECT_ENDIANDIALECT_TD
