"""What a link gets, and that only its own inputs decide whether it touches blobs."""

import subprocess

from mlir_endian.platform import platforms
from mlir_endian.project import link

from ..support import CommandTest

CLEARED = "-Wl,--undefined=mlirEndianNoBlobCode"

#: Functions of MLIR, as the linker names them.
HARMLESS = "_ZNK4mlir25DenseResourceElementsAttr7getTypeEv", "mlirContextCreate"
FOR_BLOBS = (
    "_ZNK4mlir25DenseResourceElementsAttr12getRawHandleEv",
    "_ZNK4mlir6detail29DenseResourceElementsAttrBaseIiE16tryGetAsArrayRefEv",
    "_ZN4mlir26DialectResourceBlobManager6lookupEN4llvm9StringRefE",
    "mlirUnmanagedDenseInt32ResourceElementsAttrGet",
)


class WithoutContextTest(CommandTest):
    def test_a_stripped_program_that_has_mlir_but_makes_no_context_runs(self):
        platform = platforms.load("s390x")
        function = "_ZN4mlir11MLIRContext21disableMultithreadingEb"
        text = f"void {function}(void);\nvoid *unused = {function};\n"
        source = self.write("unit.c", text + "int main(void) { return 7; }\n")
        program, libraries = source.with_suffix(""), platform.library_dir
        words = ["s390x-linux-gnu-g++", "-xc", source, "-xnone", "-o", program]
        words += [libraries / "libMLIRIR.a", libraries / "libLLVM.so"]
        words = [*map(str, words), "-Wl,--allow-shlib-undefined"]
        added = link.additions(
            words, platform.endian_file("lib"), link.find_core(words)
        )
        smallest = "-s", "-Wl,--gc-sections"
        subprocess.run([*words, *added, *smallest], check=True, capture_output=True)
        self.endian("run", "--platform=s390x", program, status=7)


class BlobCodeTest(CommandTest):
    def compile(self, name, function, *flags):
        text = f"void {function}(void);\nvoid {name}(void) {{ {function}(); }}\n"
        source = self.write(f"{name}.c", text)
        output = source.with_suffix(".o")
        compiler = "s390x-linux-gnu-gcc"
        subprocess.run([compiler, "-c", *flags, source, "-o", output], check=True)
        return output

    def is_cleared(self, *inputs):
        platform = platforms.load("s390x")
        words = ["c++", *inputs, platform.library_dir / "libMLIRIR.a", "-o", "tool"]
        words = [*map(str, words)]
        added = link.additions(
            words, platform.endian_file("lib"), link.find_core(words)
        )
        return CLEARED in added

    def test_the_functions_that_an_object_calls_decide(self):
        for function in HARMLESS + FOR_BLOBS:
            with self.subTest(function):
                is_cleared = self.is_cleared(self.compile("own", function))
                self.assertEqual(is_cleared, function in HARMLESS)

    def test_an_input_counts_however_it_is_given(self):
        own = self.compile("own", FOR_BLOBS[0])
        # The archive has the name of one of upstream's, in another folder.
        archive, thin = own.with_name("libMLIRTestDialect.a"), own.with_name("thin.a")
        subprocess.run(["ar", "rc", archive, own], check=True)
        subprocess.run(["ar", "rcT", thin, own], check=True)
        for inputs in (
            [archive],
            [thin],
            [f"-Wl,--whole-archive,{archive},--no-whole-archive"],
            ["-L", archive.parent, "-lMLIRTestDialect"],
            [f"-L{archive.parent}", "-l:thin.a"],
            [self.compile("optimized", FOR_BLOBS[0], "-flto")],
            [self.write("unreadable.o", b"BC\xc0\xde")],
        ):
            with self.subTest(inputs):
                self.assertFalse(self.is_cleared(*inputs))
