"""How `mlir-endian audit` tells which version of MLIR a tool has."""

import dataclasses

from mlir_endian import audit
from mlir_endian.platform import platforms, versions

from .audit_support import AuditCase, run


class VersionTest(AuditCase):
    def test_platforms(self):
        for name in ("native", "s390x"):
            self.assertEqual(versions.of_platform(platforms.load(name)), 19, name)

    def static_tool(self, name, version):
        """An ELF file that names no library, and signs its bytecode."""
        header = b"\x7fELF\x02\x01".ljust(64, b"\0")
        return self.write(name, header + f"MLIR{version}.0.0git".encode())

    def test_a_pass_is_understood_only_where_it_was_checked(self):
        own = self.write("own", "understood tool foo-opt\nunderstood flag@23,24 inl*")
        for version, flag, is_kept in [
            (19, "-cse", False),
            (23, "-cse", True),
            ("", "-cse", True),
            (23, "-p 'any(cse)'", True),
            (23, "-mlir-to-llvmir", True),
            (23, "-split-input-file", False),
            (23, "-inline", False),
            (22, "-inline", True),
            (19, "-inline", False),
        ]:
            with self.subTest(flag, version=version):
                tools = (self.static_tool(f"bin{version}/foo-opt", version).parent,)
                platform = platforms.load("native")
                if version:
                    tools += platform.tool_dirs
                kept = audit.may_depend_on_byte_order(
                    self.write("test.mlir", run(f"foo-opt %s {flag}")),
                    platform=dataclasses.replace(platform, tool_dirs=tools),
                    declarations=[own],
                )
                self.assertEqual(kept, is_kept)
