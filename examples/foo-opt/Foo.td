//===- Foo.td - A project's own dialect --------------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FOO_TD
#define FOO_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/DialectBase.td"

def Foo_Dialect : Dialect {
  let name = "foo";
  let cppNamespace = "::foo";
  let useDefaultAttributePrinterParser = 1;
}

def Foo_TableAttr : AttrDef<Foo_Dialect, "Table"> {
  let summary = "Numbers kept as raw bytes, in the host's order";
  let mnemonic = "table";
  let parameters = (ins "::mlir::Type":$type, ArrayRefParameter<"char">:$bytes);
  // The directive keeps the text little-endian.
  let assemblyFormat = "`<` $type `,` custom<TypedBytes>(ref($type), $bytes) `>`";
}

#endif // FOO_TD
