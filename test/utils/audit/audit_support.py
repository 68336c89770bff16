"""What the tests of `mlir-endian audit` share."""

from mlir_endian import audit

from ..support import CommandTest

OPT = "// RUN: mlir-opt %s | FileCheck %s\n"
RUNNER = "// RUN: mlir-opt %s | \\\n// RUN:   mlir-cpu-runner -e main\n"
CAST = "%1 = vector.bitcast %0 : vector<2xi32> to vector<8xi8>\n"
WIDE = 'dense<"0x010000020000"> : tensor<2xi24>\n'


def run(*lines):
    return "".join(f"// RUN: {line}\n" for line in lines)


def blob(use, data="0500000006000000"):
    resources = f'builtin: {{ w: "0x04000000{data}" }}'
    return f"{use}\n{{-# dialect_resources: {{ {resources} }} #-}}\n"


def field(number, payload):
    return bytes([number * 8 + 2, len(payload)]) + payload


def graph(dtype):
    tensor = bytes([8, dtype]) + field(2, b"") + field(4, b"\5\0\0\0")
    attribute = field(1, b"value") + field(2, field(8, tensor))
    return field(1, field(1, b"node") + field(5, attribute))


class AuditCase(CommandTest):
    def expect(self, cases, name="test.mlir"):
        """Each case is a file's content, then the kinds that make it sensitive."""
        for content, *kinds in cases:
            forms = [content]
            if isinstance(content, str):
                forms.append("\ufeff" + content.replace("\n", "\r\n"))
            for form in forms:
                with self.subTest(form):
                    path = self.write(name, form)
                    report = audit.audit_file(path)
                    found = [f for r in (report, *report.inputs) for f in r.findings]
                    found = filter(report.affects_result, found)
                    self.assertEqual([f.kind.name for f in found], kinds)
                    is_kept = bool(kinds or report.gaps)
                    quick = audit.audit_file(path, notes=False)
                    self.assertEqual(not quick.is_clear, is_kept)

    def expect_gaps(self, cases, name="test.mlir", **options):
        """Each case is a test, then the kinds of what is not understood in it."""
        for content, *kinds in cases:
            for form in (content, content.replace("\n", "\r\n")):
                with self.subTest(form):
                    path = self.write(name, form)
                    report = audit.audit_file(path, **options)
                    self.assertEqual([gap.kind.name for gap in report.gaps], kinds)
                    self.assertFalse(report.is_sensitive)
                    self.assertEqual(
                        audit.may_depend_on_byte_order(path, **options), bool(kinds)
                    )

    def write_script(self, name):
        self.write(name, "#!/bin/sh\n").chmod(0o755)
