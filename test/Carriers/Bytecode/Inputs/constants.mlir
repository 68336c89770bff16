func.func @f(%n: index) -> memref<?xf32> attributes {
  a = dense<[5, 258]> : tensor<2xi32>,
  b = dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f64>>,
  c = dense<[1, 18446744073709551618]> : tensor<2xi128>,
  d = array<i24: 1, 258>,
  e = array<i128: 1, 18446744073709551618>,
  f = sparse<[[1], [258]], [1.5, 2.5]> : tensor<300xf16>,
  g = dense<7> : tensor<9xindex>,
  h = dense<[true, false]> : tensor<2xi1>,
  i = dense_resource<w> : tensor<2xi32>
} {
  %0 = memref.alloc(%n) : memref<?xf32>
  return %0 : memref<?xf32>
}
{-# dialect_resources: { builtin: { w: "0x040000000500000006000000" } } #-}
