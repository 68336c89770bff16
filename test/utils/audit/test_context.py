"""How `mlir-endian audit` reads RUN lines and configs, and tells MLIR's version."""

import dataclasses

from mlir_endian import audit
from mlir_endian.platform import platforms, versions

from .audit_support import OPT, WIDE, AuditCase, run


class RunLineTest(AuditCase):
    def test_sensitive_flags_are_found_in_any_line(self):
        self.expect(
            [
                (run("mlir-opt %s --emit-\\") + "// RUN:bytecode", "bytecode"),
                (run("mlir-opt %s %if a %{ -emit-bytecode %}"), "bytecode"),
                (run("true && mlir-opt -emit-bytecode > %t"), "bytecode"),
                ("// REQUIRES: absent\n" + run("mlir-opt -emit-bytecode"), "bytecode"),
                (b"// RUN: echo \xff -emit-bytecode", "bytecode"),
            ]
        )

    def test_a_word_is_located_in_its_continuation(self):
        self.write("a.mlir", "// \xe9\n" + run("mlir-opt %s \\", "  --pack"))
        self.assertRegex(self.endian("audit", "a.mlir").stdout, r"\Aa.mlir:3:13: ")

    def test_an_input_whose_name_is_not_ascii(self):
        self.write("\u4e2d.mlir", WIDE)
        self.expect([(run("mlir-opt %S/\u4e2d.mlir"), "hex-literal")])

    def test_a_pipe(self):
        result = self.endian("audit", "/dev/stdin", input=run("true -emit-bytecode"))
        self.assertIn("[bytecode]", result.stdout)


class ConfigTest(AuditCase):
    def test_questions_about_the_processor_at_any_level(self):
        test = self.write("a/b/test.mlir", OPT)
        for name in ("a/b/lit.local.cfg", "a/lit.local.cfg.py", "lit.cfg.py"):
            self.write("lit.cfg.py", "")
            for config, asks in [
                ("if sys.byteorder == 'big': config.unsupported = True", True),
                ("from sys import byteorder as order", True),
                ("order = getattr(sys, 'byteorder')", True),
                ("config.available_features.add(platform.machine())", True),
                ("cpu = os.uname()[4]", True),
                ("cpu = os.popen('uname -m').read()", True),
                ("one = struct.pack('H', 1)", True),
                ("config.unsupported = 'a' in config.root.host_triple", True),
                ("config.excludes = [f'{config.host_arch}.mlir']", True),
                ("skip = lit_config.params['target_triple']", True),
                ("skip = config.cpu in ('s390x', 'b')", True),
                ("skip = 'host-byteorder-big-endian' in features", True),
                ("asan = f'libclang_rt.asan-{config.host_arch}.so'", False),
                ("mlir_endian.harness.configure(config)  # sys.byteorder", False),
                ("import platform\nskip = platform.system() == 'Windows'", False),
                ("found = re.search('a', archive)", False),
            ]:
                with self.subTest(config, name=name):
                    self.write(name, config)
                    for table in (None, []):
                        kept = audit.may_depend_on_byte_order(test, substitutions=table)
                        self.assertEqual(kept, asks)

    def test_the_question_is_named_and_holds_only_below_its_config(self):
        self.write("a/lit.local.cfg", "\nconfig.unsupported = sys.byteorder == b")
        self.write("a/test.mlir", OPT)
        self.write("b/test.mlir", OPT)
        self.assertRegex(
            self.endian("audit", ".").stdout,
            r"\Aa/test.mlir:1:4: warning: lit.local.cfg:2 .*'byteorder'.*\n\Z",
        )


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
