"""What `mlir-endian audit` finds in a file, and what it leaves alone."""

import random
import struct

from mlir_endian import audit
from mlir_endian.audit.findings import DamagedError

from .audit_support import CAST, OPT, RUNNER, AuditCase, blob, graph


def tensor_proto(text):
    return f'#tf_type<tensor_proto : "0x{("tftensor$" + text).encode().hex()}">'


def tflite(tensor_type):
    """One subgraph of one tensor, whose buffer has four bytes."""

    def table(*slots):
        slots += (None,) * (6 - len(slots))
        offsets = [0 if slot is None else 4 + 4 * i for i, slot in enumerate(slots)]
        return struct.pack("<8H7I", 16, 28, *offsets, 16, *[s or 0 for s in slots])

    # A table takes 44 bytes and starts at its 16th. Offsets count from their slot.
    parts = [
        struct.pack("<I4s", 24, b"TFL3"),
        table(None, None, 52 - 36, None, 156 - 44),
        struct.pack("<2I", 1, 76 - 56),
        table(104 - 80),
        struct.pack("<2I", 1, 128 - 108),
        table(None, tensor_type, 1),
        struct.pack("<3I", 2, 184 - 160, 184 - 164),
        table(212 - 188),
        struct.pack("<2I", 4, 5),
    ]
    return b"".join(parts)


class ConstructTest(AuditCase):
    def test_literals(self):
        many = ", ".join(map(str, range(101)))
        pairs = "llvm.mlir.global @g(dense<[(1.0, 2.0)]> : tensor<1xcomplex<f32>>) : "
        self.expect(
            [
                ('dense<"0x010000020000"> : tensor<2xi24>', "hex-literal"),
                ('dense < "0x010000020000" >\n : vector< 2 x si24 >', "hex-literal"),
                ('sparse<[[0]], "0x010000"> : tensor<2xi24>', "hex-literal"),
                ('!e = f80\n!t = tensor<1x!e>\ndense<"0x00"> : !t', "hex-literal"),
                ('memref.global @g : memref<2xi48> = dense<"0x00">', "hex-literal"),
                ('dense<"0x05000000"> : tensor<9xi32>', "hex-splat"),
                ('dense<"0x05000600"> : tensor<2xcomplex<i16>>', "hex-splat"),
                ('dense<"0x05000600"> : tensor<2xi16>',),
                ('dense<"0x05"> : tensor<9xi8>',),
                ('dense<"0x0500"> : tensor<9x!tf_type.string>',),
                ("dense<[1.0, 2.0]> : tensor<2xtf32>", "dense-tf32"),
                ("func.func private @f(tensor<2xtf32>)",),
                ("arith.constant 1.0 : tf32",),
                ("dense<1> : tensor<2xi32> to tensor<2xtf32>", "dense-tf32"),
                (f"dense<[{many}]> : tensor<101xi24>", "hex-printing"),
                (f"dense<[{many}]> : tensor<101xi32>",),
                (f"dense<[{many}]> : tensor<101xi32> tensor<101xi48>", "hex-printing"),
                ("dense<1> : tensor<101xi24>",),
                ("constant dense<1> : vector<101xi24> constant 2", "hex-printing"),
                ("dense<[1, 2]> : tensor<2xi24> to tensor<?xi24>", "hex-printing"),
                ("arith.constant 1.0 : tf32 into memref<8xtf32>", "dense-tf32"),
                ("dense<[1, 2]> : tensor<2xi24>",),
                ("dense<0> : tensor<2xi0>", "dense-i0"),
                (pairs + "!llvm.array<1 x i64>", "raw-export"),
                (pairs + "!llvm.array<1 x struct<(f32, f32)>>",),
            ]
        )

    def test_literals_whose_type_comes_first(self):
        self.expect(
            [
                ("dense<tensor<101xi24> : [1 : i24]>", "hex-printing"),
                ("dense<memref<101xf80> : [1.0 : f80]>", "hex-printing"),
                ('dense<tensor<101xi48, "a>b"> : [#a]>', "hex-printing"),
                ("dense // a\n< // b\n vector<101xi24> : [#a]>", "hex-printing"),
                ("!t = tensor<101xcomplex<i24>>\ndense<!t : [#a]>", "hex-printing"),
                ("dense<tensor<2xtf32> : 1.0 : tf32>", "dense-tf32"),
                ("dense<tensor<2xi0> : 0 : i0>", "dense-i0"),
                ("dense<tensor<2xi32> : [#a, #b]> to tensor<101xi24>", "hex-printing"),
                ("dense<tensor<2xi24> : [1 : i24, 2 : i24]>",),
                ("dense<tensor<101xi32> : [1 : i32]>",),
            ]
        )
        self.expect_gaps(
            [
                (OPT + "dense<tensor<2x!test.element> : 1 : i32>", "unknown-format"),
                (OPT + "dense<!test.shaped<2> : 1 : i32>", "unknown-format"),
                (OPT + "dense<true> : tensor<2xi1>",),
            ]
        )

    def test_each_part_of_a_split_file_has_its_own_names(self):
        use = 'dense<"0x010000020000"> : !t\n// -----\n'
        view = "dense_resource<w> : tensor<2xi32>"
        self.expect(
            [
                (f"!t = tensor<6xi8>\n{use}!t = tensor<2xi24>\n{use}", "hex-literal"),
                (
                    blob(view) + "// -----\n" + blob(view, "05000000"),
                    "resource-blob",
                    "untyped-blob",
                ),
            ]
        )

    def test_blobs(self):
        self.expect(
            [
                (blob("dense_resource<w> : tensor<2xi32>"), "resource-blob"),
                (blob("#my.elements<w> : tensor<1xcomplex<f32>>"), "resource-blob"),
                (blob("dense_resource<w> : tensor<8xi8>"),),
                (blob("dense_resource<w> : tensor<3xi32>"), "untyped-blob"),
                (blob("dense_resource<w> : tensor<2x!my.type>"), "untyped-blob"),
                (blob("my.weights from w"), "untyped-blob"),
                (blob("func.func private @w()"),),
                ("dense_resource<__elided__> : tensor<2xi32>",),
            ]
        )

    def test_comments_and_strings_are_not_constructs(self):
        self.expect(
            [
                ('// CHECK: dense<"0x010000020000"> : tensor<2xi24>',),
                ("// CHECK: --emit-bytecode\n" + OPT,),
                (r'{a = "\" dense<[1.0]> : tensor<1xtf32>"}',),
                ('{a = "//", b = dense<1.0> : tensor<1xtf32>}', "dense-tf32"),
                (blob("// dense_resource<w> : tensor<2xi32>"),),
                (f"{RUNNER}// {CAST}",),
            ]
        )

    def test_flags(self):
        run = "// RUN: mlir-opt %s "
        target = "\n#t = #spirv.target_env<>"
        hex_flag = "--mlir-print-elementsattrs-with-hex-if-larger"
        self.expect(
            [
                (run + "-emit-bytecode", "bytecode"),
                (run + "--emit-bytecode=false",),
                (run + "--emit-'bytecode'", "bytecode"),
                ("// DEFINE: %{f} = --emit-bytecode\n" + run + "%{f}", "bytecode"),
                (run + "--serialize-spirv", "spirv-binary"),
                (run + "--test-spirv-roundtrip",),
                (run + "--gpu-module-to-binary",),
                (run + "--gpu-module-to-binary" + target, "spirv-binary"),
                (run + "-p 'any(gpu-module-to-binary{a=b})'" + target, "spirv-binary"),
                (f"{run}{hex_flag}=1\ndense<[1, 2]> : tensor<2xi24>", "hex-printing"),
                (f"{run}{hex_flag}=-1\ndense<[1, 2]> : tensor<200xi24>",),
                (OPT + "// XFAIL: target=s390x-{{.*}}", "byte-order-marker"),
                (OPT + "// REQUIRES: target=x86_64-{{.*}}", "byte-order-marker"),
                (OPT + "// XFAIL: system-windows",),
            ]
        )

    def test_casts_matter_only_where_the_code_may_run(self):
        generic = '"llvm.bitcast"(%0) {a = 1 : i8} : (vector<4xi8>) -> i32'
        tf_cast = '"tf.Bitcast"(%0) : (tensor<i16>) -> tensor<2xi8>'
        self.expect(
            [
                (CAST, "bitcast"),
                (RUNNER + CAST, "bitcast"),
                ("// RUN: %{run}\n" + CAST, "bitcast"),
                (OPT + CAST,),
                (generic, "bitcast"),
                (generic.replace("a = 1 : i8", "endian.guarded"),),
                ("llvm.bitcast %0 : i32 to f32",),
                ("vector.bitcast %0 : vector<2xi32> to vector<2xf32>",),
                (OPT + tf_cast, "tf-bitcast"),
            ]
        )

    def test_other_projects_casts(self):
        types = " : (tensor<i16>) -> tensor<2xi8>"
        spirv = "spirv.Bitcast %0 : vector<2xi32> to i64"
        self.expect(
            [
                (OPT + "stablehlo.bitcast_convert %0" + types, "tensor-bitcast"),
                (OPT + '"stablehlo.bitcast_convert"(%0)' + types, "tensor-bitcast"),
                (OPT + '"tfl.bitcast"(%0)' + types, "tensor-bitcast"),
                (OPT + '"tfl.bitcast"(%0) : (!a) -> !b', "tensor-bitcast"),
                (OPT + '"tfl.bitcast"(%0) : (tensor<i32>) -> tensor<f32>',),
                (RUNNER + spirv, "bitcast"),
                (OPT + spirv,),
            ]
        )

    def test_punning(self):
        store = "llvm.store %v, %p : i32, !llvm.ptr\n"
        load = "%r = llvm.load %p : !llvm.ptr -> {}\n".format
        string = 'llvm.mlir.global constant @g("\\05\\00")\n'
        address = "%p = llvm.mlir.addressof @g : !llvm.ptr\n"
        view = (
            "memref.store %v, %b[%i] : memref<8xi8>\n"
            "%m = memref.view %b[%i][] : memref<8xi8> to memref<2xi32>\n"
            "%r = memref.load %m[%i] : memref<2xi32>\n"
        )
        self.expect(
            [
                (store + load("i8"), "memory-punning"),
                (store + load("f32"),),
                (store + load("vector<4xi32>"),),
                (store + "}\nllvm.func @next(%p: !llvm.ptr) {\n" + load("i8"),),
                (string + address + load("i16"), "memory-punning"),
                (string + address + load("i8"),),
                (view, "memory-punning"),
                (view.partition("\n")[2],),
            ]
        )

    def test_tensorflow_attributes(self):
        self.expect(
            [
                (tensor_proto('dtype: DT_HALF tensor_content: "ab"'), "tensor-proto"),
                (tensor_proto("dtype: DT_HALF half_val: 1"),),
                ('#tfl<const_bytes : "0x05000000">', "const-bytes"),
            ]
        )

    def test_text_protos(self):
        self.expect(
            [
                ('dtype: DT_FLOAT tensor_content: "abcd"', "tensor-content"),
                ("tensor_content : '}{' tensor_shape < > dtype: 5", "tensor-content"),
                ('dtype: DT_INT16 tensor_content: "" "ab"', "tensor-content"),
                ('dtype: DT_FLOAT tensor_content: ""',),
                ('dtype: DT_INT8 tensor_content: "a"',),
                ('dtype: DT_FLOAT # tensor_content: "abcd"\n',),
                ('dtype: DT_FLOAT string_val: "tensor_content: "',),
            ],
            "graph.pbtxt",
        )

    def test_binary_files_go_by_content(self):
        self.expect(
            [
                (b"ML\xefR\x0d", "bytecode"),
                (b"\x07\x23\x02\x03", "spirv-binary"),
                (graph(dtype=3), "tensor-content"),
                (graph(dtype=6),),
                (tflite(tensor_type=2), "tflite-buffer"),
                (tflite(tensor_type=9),),
                (b"\x7fELF\x02\x01",),
            ],
            "data",
        )

    def test_damaged_models_are_reported_as_such(self):
        generator = random.Random(1)
        refused = 0
        for model in [graph(3), tflite(2)] * 20:
            data = bytearray(model)
            data[generator.randrange(len(data))] = generator.randrange(256)
            try:
                audit.audit_file(self.write("model.pb", bytes(data)))
            except DamagedError:
                refused += 1
        self.assertGreater(refused, 0)

    def test_follows_the_files_that_a_test_reads(self):
        self.write("Inputs/a b", b"ML\xefR\x0d")
        self.write("Inputs/plain.mlir", "module {}")
        self.expect(
            [
                ('// RUN: mlir-opt "%S/Inputs/a b"', "bytecode"),
                ("// RUN: mlir-opt --library=%p/Inputs/a*", "bytecode"),
                ("// RUN: mlir-opt %S/Inputs/plain.mlir %S/missing",),
            ]
        )
