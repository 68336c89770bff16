// The test pass iterates over every ElementsAttr as four C++ types.
// RUN: mlir-opt --allow-unregistered-dialect --test-elements-attr-interface --verify-diagnostics %s
// REQUIRES: mlir-19

// expected-error @below {{Test iterating `int64_t`: 1, -2}}
// expected-error @below {{Test iterating `uint64_t`: 1, 18446744073709551614}}
// expected-error @below {{Test iterating `APInt`: 1, -2}}
// expected-error @below {{Test iterating `IntegerAttr`: 1 : i64, -2 : i64}}
arith.constant #endian.dense<big "0x0000000000000001FFFFFFFFFFFFFFFE"> : tensor<2xi64>

// expected-error @below {{Test iterating `int64_t`: unable to iterate type}}
// expected-error @below {{Test iterating `uint64_t`: unable to iterate type}}
// expected-error @below {{Test iterating `APInt`: 258, 258, 258}}
// expected-error @below {{Test iterating `IntegerAttr`: 258 : i24, 258 : i24, 258 : i24}}
arith.constant #endian.dense<"0x020100"> : tensor<3xi24>
