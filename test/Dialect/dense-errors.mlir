// RUN: mlir-opt --split-input-file --verify-diagnostics %s
// RUN: echo '#a = #endian.dense<"0x01G0"> : tensor<i16>' | not mlir-opt 2>&1 | FileCheck %s
// CHECK: <stdin>:1:25: error: expected a hex digit

// expected-error @+1 {{got 3 bytes, but 'tensor<2xi32>' needs 8 bytes, or 4 for a splat}}
#a = #endian.dense<"0x010203"> : tensor<2xi32>

// -----

// expected-error @+1 {{got 0 bytes, but 'tensor<i8>' needs 1 byte}}
#a = #endian.dense<"0x"> : tensor<i8>

// -----

// expected-error @+1 {{got 1 byte, but 'tensor<9xi1>' needs 2 bytes, or 0x00 or 0xFF for a splat}}
#a = #endian.dense<"0x01"> : tensor<9xi1>

// -----

// expected-error @+1 {{got 1 byte, but 'tensor<0xi8>' needs 0 bytes}}
#a = #endian.dense<"0x01"> : tensor<0xi8>

// -----

// expected-error @+1 {{needs more bytes than can be addressed, or 8 for a splat}}
#a = #endian.dense<"0x"> : tensor<2305843009213693952xi64>

// -----

// expected-error @+1 {{expected two hex digits for each byte, but got 7; 'tensor<2xi16>' needs 4 bytes}}
#a = #endian.dense<"0x0100020"> : tensor<2xi16>

// -----

// expected-error @+1 {{expected a hex digit, but got 'G'; 'tensor<2xi16>' needs 4 bytes}}
#a = #endian.dense<"0x01G00200"> : tensor<2xi16>

// -----

// expected-error @+1 {{expected a hex digit, but got ' '}}
#a = #endian.dense<"0x0100 "> : tensor<i16>

// -----

// expected-error @+1 {{expected a hex digit, but got the byte 0xC3}}
#a = #endian.dense<"0x01é"> : tensor<i16>

// -----

// expected-error @+1 {{expected the string to start with '0x'}}
#a = #endian.dense<"0100"> : tensor<i16>

// -----

// expected-error @+1 {{expected hex digits in a string}}
#a = #endian.dense<[1, 2]> : tensor<2xi16>

// -----

// expected-error @+1 {{expected the byte order 'little' or 'big', but got 'native'}}
#a = #endian.dense<native "0x01"> : tensor<i8>

// -----

// expected-error @+1 {{expected '>'}}
#a = #endian.dense<"0x01" big> : tensor<i8>

// -----

// expected-error @+1 {{expected a type after the attribute}}
#a = #endian.dense<"0x01">

// -----

// expected-error @+1 {{expected a type with a static shape}}
#a = #endian.dense<"0x01"> : i8

// -----

// expected-error @+1 {{expected a type with a static shape}}
#a = #endian.dense<"0x01"> : tensor<?xi8>

// -----

// expected-error @+1 {{expected integer, index, float or complex elements, but got 'vector<1xi8>'}}
#a = #endian.dense<"0x01"> : tensor<vector<1xi8>>

// -----

// expected-error @+1 {{expected fewer than 2^63 elements}}
#a = #endian.dense<"0x01"> : tensor<4294967296x4294967296xi8>
