// Blobs that were written in a big-endian host's order can be read and
// converted on either host.

// RUN: mlir-opt %s --endian-blob-input=big --convert-arith-to-spirv | FileCheck %s --check-prefixes=VALUES,LITTLE
// RUN: mlir-opt %s --endian-blob-input=big --endian-blob-output=big --convert-arith-to-spirv \
// RUN:   | FileCheck %s --check-prefixes=VALUES,BIG
// RUN: mlir-opt %s --endian-blob-input=big --emit-bytecode \
// RUN:   | mlir-opt --endian-blob-output=big | FileCheck %s --check-prefix=BIG

// VALUES: spirv.Constant dense<[5, 258]>
func.func @f() -> tensor<2xi32> {
  %0 = arith.constant dense_resource<w> : tensor<2xi32>
  return %0 : tensor<2xi32>
}
"test.keep"() {a = dense_resource<w> : tensor<2xi32>, b = dense_resource<z> : tensor<1xcomplex<f16>>} : () -> ()

// LITTLE: w: "0x040000000500000002010000"
// LITTLE: z: "0x02000000003C0040"
// BIG: w: "0x040000000000000500000102"
// BIG: z: "0x020000003C004000"
{-# dialect_resources: { builtin: {
  w: "0x040000000000000500000102",
  z: "0x020000003C004000"
} } #-}
