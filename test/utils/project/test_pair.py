"""A build's two sides are a pair, however they are named and whatever befalls them."""

import contextlib
import os
import shutil
import tempfile
from pathlib import Path

from mlir_endian.commands.platforms import choose_platforms, in_build_of
from mlir_endian.errors import UserError
from mlir_endian.platform import elf, pair

from .small_project import PUN, SOUND, SmallProjectTest, write_project

TABLE = """add_executable(generate pun.c)
add_custom_command(OUTPUT table.ir COMMAND generate > table.ir DEPENDS generate)
add_custom_target(table ALL DEPENDS table.ir)
configure_file(prelude.ir prelude.ir COPYONLY)
"""
TABLE_FILES = {
    "prelude.ir": "func.func @f() { return }\n",
    "test/table.mlir": "// RUN: mlir-opt %build/table.ir\n",
    "test/path.mlir": "// RUN: mlir-opt %build/prelude.ir --emit-bytecode | mlir-opt\n",
}
TOOL_FILES = {"tool.c": SOUND, "test/tool.mlir": "// RUN: tool\n"}


class NamingTest(SmallProjectTest):
    """The tests share one build, whose generated input differs between the sides."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="a project ")
        cls.addClassCleanup(folder.cleanup)
        cls.top = Path(folder.name).resolve()
        elsewhere = 'config.test_exec_root = r"@PROJECT_BINARY_DIR@/elsewhere"'
        write_project(cls.top / "source", TABLE, TABLE_FILES, config=elsewhere)
        (cls.top / "link").symlink_to("out/s390x/test")
        (cls.top / "mine.ini").write_text("[platform]\ninherit = out/s390x\n")
        (cls.top / "other.ini").write_text("[platform]\ninherit = s390x\n")

    def setUp(self):
        super().setUp()
        self.folder = self.top
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.top)
        if not (self.top / "out").exists():
            self.build()

    def choose(self, name, path, reference=None, compare=True):
        return choose_platforms(
            name, reference, [path], default="native", compare=compare
        )

    def test_every_spelling_gives_the_same_pair_and_suite(self):
        folders = (self.top / "out/s390x", self.top / "out/native")
        names = (None, "s390x", "native", "out/s390x", "./out/native", "mine.ini")
        paths = ("out/s390x/test", "source/../out/native/test", "link", "link/../test")
        for name in names:
            for path in paths:
                with self.subTest(name=name, path=path):
                    target, reference = self.choose(name, path, "native")
                    self.assertEqual((target.build_dir, reference.build_dir), folders)
                    suite = str(self.top / "out/s390x/test")
                    self.assertEqual(in_build_of(target, [path]), [suite])

    def test_without_a_comparison_the_named_side_runs(self):
        for name, path, side in (
            (None, "out/native/test", "native"),
            (None, "link", "s390x"),
            ("native", "link", "native"),
            ("s390x", "out/native/test", "s390x"),
        ):
            target, reference = self.choose(name, path, compare=False)
            self.assertEqual((target.build_dir.name, reference), (side, None))

    def test_a_platform_that_it_was_not_built_for(self):
        for name, reference in (("other.ini", None), (None, "other.ini")):
            with self.assertRaisesRegex(UserError, "was not built for 'other'"):
                self.choose(name, "link", reference)

    def test_the_verdicts_do_not_depend_on_the_spelling(self):
        for words in (
            ["source/../out/s390x/test"],
            ["--platform=s390x", "link"],
            ["out/native/test"],
        ):
            with self.subTest(words):
                self.assertEqual(
                    self.verdicts("--compare", *words, status=1),
                    {"table.mlir": "DIVERGED", "path.mlir": "PASS"},
                )
        advice = self.last.stdout.partition("To see why:\n")[2].splitlines()[0]
        said = self.endian("-c", advice, command=["sh"], status=1).stdout
        self.assertRegex(said, "(?m)^different")
        self.assert_one_line("is a folder", "diff", "out/s390x/test")

    def test_a_copy_is_no_pair(self):
        shutil.copytree(self.top / "out", self.plain_folder / "copy", symlinks=True)
        for side in ("native", "s390x"):
            with self.assertRaisesRegex(UserError, "no record.*mlir-endian build"):
                self.choose(None, f"{self.plain_folder}/copy/{side}/test")


class StateTest(SmallProjectTest):
    def assert_refused(self, reason, *paths):
        """Returns the command that the error names."""
        for path in paths or ("out/s390x/test", "out/native/test"):
            said = self.endian("lit", "--compare", path, status=2).stderr
            self.assertRegex(said, rf"\Amlir-endian: error: .*{reason}.*\n\Z")
        return said.partition("; run: ")[2]

    def assert_verdict(self, verdict):
        status = 0 if verdict == "PASS" else 1
        verdicts = self.verdicts("--compare", "out/s390x/test", status=status)
        self.assertEqual(verdicts, {"tool.mlir": verdict})

    def test_a_side_that_failed_or_was_built_by_hand(self):
        self.project(
            "add_executable(tool tool.c)\nadd_executable(other sound.c)\n"
            "add_custom_command(OUTPUT data DEPENDS data.in COMMAND\n"
            '  cp "${PROJECT_SOURCE_DIR}/data.in" data VERBATIM)\n'
            "add_custom_target(copy ALL DEPENDS data)",
            {**TOOL_FILES, "data.in": "old"},
        )
        self.build("-DNOTE=it's")
        by_hand = ("--build", "out/native")
        self.endian(*by_hand, command=["cmake"])
        self.assert_verdict("PASS")

        self.write("source/data.in", "new")
        self.endian(*by_hand, command=["cmake"])
        self.assert_refused("'data' in .* has changed")

        self.write("source/tool.c", f"#include <immintrin.h>\n{PUN}")
        self.build("-DNOTE=it's", status=2)
        command = self.assert_refused("has not finished")
        # The two old programs would agree, although they are of different sources.
        self.build("-DNOTE=it's", "--target=other")
        self.assert_verdict("FAIL")

        self.write("source/tool.c", PUN)
        self.endian("-c", command, command=["sh"], cwd="/")
        self.assert_verdict("DIVERGED")

    def test_both_sides_have_the_last_arguments_alone(self):
        self.project(
            'option(FAST "" OFF)\n'
            'if(BROKEN)\n  message(FATAL_ERROR "no")\nendif()\n'
            "add_executable(tool tool.c)\n"
            "target_compile_definitions(tool PRIVATE FAST=$<BOOL:${FAST}>)",
            {**TOOL_FILES, "tool.c": "int main(void) { return FAST; }"},
        )
        self.build("-DFAST=ON", "-DBROKEN=ON", status=2)
        self.assert_refused("has not finished")
        self.build("-DBROKEN=OFF")
        self.assert_verdict("PASS")
        self.endian("-DFAST=ON", "out/native", command=["cmake"])
        self.build("-DBROKEN=OFF")
        self.assert_verdict("PASS")

        self.build("-DCMAKE_C_COMPILER=clang-14")
        tool = self.folder / "out/s390x/bin/tool"
        self.assertIn(b"clang version", tool.read_bytes())
        self.assertEqual(elf.describe(elf.processor_of(tool)), "s390x")

    def test_an_edit_during_the_build_reaches_both_sides(self):
        self.project(
            "add_executable(tool tool.c)\n"
            "if(CMAKE_CROSSCOMPILING)\n"
            "  add_custom_target(edit cp edited.c tool.c\n"
            '    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")\n'
            "  add_dependencies(tool edit)\n"
            "endif()",
            {**TOOL_FILES, "edited.c": SOUND.replace("5", "6")},
        )
        self.build()
        self.assert_verdict("PASS")

    def test_it_recovers_from_damage(self):
        self.folder = self.plain_folder / "job #3"
        self.project("add_executable(tool tool.c)", TOOL_FILES)
        self.build()
        out = self.folder / "out"
        for name in ("native/CMakeCache.txt", "s390x/build.ninja", "s390x/CMakeFiles"):
            with contextlib.suppress(NotADirectoryError):
                shutil.rmtree(out / name)
            (out / name).unlink(missing_ok=True)
        (out / "s390x/bin/tool").write_text("cut short")
        self.build()
        self.assert_verdict("PASS")

        (out / "s390x" / pair.RECORD).write_text("{")
        self.assert_refused("no record.*mlir-endian build")
        # Earlier releases wrote none.
        for side in ("native", "s390x"):
            (out / side / pair.RECORD).unlink()
        self.assert_refused("no record.*mlir-endian build")
        self.build()
        self.assert_verdict("PASS")

    def test_a_program_for_the_wrong_processor(self):
        self.project(
            "add_executable(tool sound.c)\n"
            "add_custom_command(TARGET tool POST_BUILD COMMAND cp /bin/true bin/tool)"
        )
        said = self.build(status=2).stderr
        self.assertIn("s390x/bin/tool was built for x86-64", said)
        self.assert_refused("has not finished")
