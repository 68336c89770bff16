"""The tools, flags and operations that a project declares to `mlir-endian audit`."""

from .audit_support import OPT, AuditCase, run


class DeclarationsTest(AuditCase):
    OWN = (
        "\ufeff# Ours.\r\n"
        "understood tool foo-opt\r\n"
        "understood filter filecheck\r\n"
        "understood flag --foo-*  # Passes.\r\n"
        "  weights\r\n"
        "understood op foo.*\r\n"
        "sensitive flag --foo-pack: packs in host order\r\n"
        "sensitive op foo.view\r\n"
        "sensitive tool foo-dump\r\n"
    )

    def test_understood(self):
        self.expect_gaps(
            [
                (run("foo-opt %s --foo-fold -cse | filecheck -x %s") + "foo.add",),
                (run("foo-opt %s --bar"), "unknown-flag"),
                (run("foo-opt %s --weights=w.bin"), "unresolved-path"),
                (run("foo-opt -allow-unregistered-dialect %s") + "bar.a", "unknown-op"),
            ],
            declarations=[self.write("own", self.OWN)],
        )

    def test_sensitive_wins_and_is_found_above_the_test(self):
        self.write("endian-audit.cfg", self.OWN)
        self.expect(
            [
                (run("foo-opt %s --foo-pack=0"), "declared"),
                (run("foo-opt %s -p 'any(foo-pack{a=1})'"), "declared"),
                (run("foo-dump %s"), "declared"),
                (OPT + "%0 = foo.view %1", "declared"),
                (
                    run("mlir-opt -allow-unregistered-dialect") + '"foo.view"()',
                    "declared",
                ),
                (OPT + "// foo.view\nfoo.view_of",),
            ],
            "inner/test.mlir",
        )

    def test_option(self):
        self.write("own", self.OWN)
        self.write("test.mlir", run("foo-opt %s --foo-pack"))
        self.assertRegex(
            self.endian("audit", "--declare", "own", "test.mlir").stdout,
            r"\Atest.mlir:1:22: warning: foo-pack is declared sensitive: packs.*\n\Z",
        )

    def test_mistakes_are_located(self):
        self.write("test.mlir", OPT)
        for text, cause in [
            ("\nsensitive pass a", "own:2: expected names after one of"),
            ("understood tool", "own:1: expected names"),
            ("understood flag a, b", "own:1: 'a,' is not a name"),
            (b"\xff", "own: .*utf-8"),
        ]:
            self.write("own", text)
            result = self.endian("audit", "--declare=own", "test.mlir", status=2)
            self.assertRegex(result.stderr, rf"\Amlir-endian: error: {cause}.*\n\Z")
        result = self.endian("audit", "--declare=none", ".", status=2)
        self.assertIn("none: No such", result.stderr)
