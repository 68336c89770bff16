"""Finding a platform by its name, also after the cache has moved."""

import shutil

from mlir_endian.platform import description, locations, platforms

from ..support import COMMAND, ROOT, WIDE, WIDE_TEST, CommandTest
from .mirror import NEW


class MovedCacheTest(CommandTest):
    def setUp(self):
        """Describes the real builds as if their cache had been somewhere else."""
        super().setUp()
        for name in platforms.BUILT_IN:
            build = ROOT / "build" / name
            text = (build / description.IN_FOLDER).read_text()
            text = text.replace(str(locations.cache_root()), f"{self.plain_folder}/old")
            text = text.replace("= ../..", f"= {build}")
            self.write(f"{name}/{description.IN_FOLDER}", text)

    def test_the_builds_follow_it(self):
        self.write("suite/wide.mlir", WIDE_TEST)
        sides = ("--platform=./s390x", "--reference=./native")
        result = self.endian("lit", *sides, "--compare", "suite")
        self.assertIn("Passed: 1", result.stdout)
        self.endian("doctor", "--platform=./native")

    def test_doctor_says_when_it_is_gone(self):
        cache = {"MLIR_ENDIAN_CACHE": str(self.folder / "empty")}
        result = self.endian("doctor", "--platform=./s390x", env=cache, status=1)
        self.assertRegex(result.stdout, "is gone\n +to mend: set MLIR_ENDIAN_CACHE")
        self.assertFalse((self.folder / "empty").exists())

    def test_a_lost_tree_is_unpacked_again(self):
        cache = self.folder / "cache"
        cache.mkdir()
        for tree in locations.cache_root().glob("*mlir-*"):
            (cache / tree.name).symlink_to(tree)
        arguments = ("run", "--platform=./s390x", "mlir-opt")
        env = {"MLIR_ENDIAN_CACHE": str(cache)}
        result = self.endian(*arguments, input=WIDE, env=env)
        self.assertIn("unpacking qemu", result.stderr)
        self.assertIn("[1, 2]", result.stdout)


class NamesTest(CommandTest):
    def test_version(self):
        package = (
            ROOT / "build/native/lib/cmake/MLIREndian/MLIREndianConfigVersion.cmake"
        )
        name, version = self.endian("--version").stdout.split()
        self.assertEqual(name, "mlir-endian")
        self.assertIn(f'set(PACKAGE_VERSION "{version}")', package.read_text())

    def test_an_unknown_version(self):
        expected = rf"'s390x-20'; .* MLIR 19 \(s390x\), .*{NEW} \(s390x-{NEW}\)"
        self.assert_one_line(expected, "setup", "s390x-20")
        self.assert_one_line(expected, "build", "--platform=s390x-20", ".")

    def test_two_point_releases_are_not_compared(self):
        self.write(
            "lib/cmake/llvm/LLVMConfig.cmake", "set(LLVM_PACKAGE_VERSION 19.1.0)"
        )
        self.write("old.ini", "[platform]\ninherit = native\nlibrary_dir = lib")
        self.write("suite/wide.mlir", WIDE_TEST)
        arguments = ("--platform=s390x", "--reference=old.ini", "--compare", "suite")
        self.assert_one_line("but 'old' has 19.1.0", "lit", *arguments)

    def test_a_version_that_is_not_built(self):
        shutil.copytree(ROOT / "utils", self.folder / "utils")
        command = [COMMAND[0], self.folder / "utils/mlir-endian"]
        arguments = ("run", f"--platform=s390x-{NEW}", "mlir-opt")
        result = self.endian(*arguments, command=command, status=2)
        self.assertIn(f"mlir-endian' setup s390x-{NEW}\n", result.stderr)

    def test_a_build_whose_packages_are_gone(self):
        self.write("p.ini", "[platform]\ninherit = s390x\npackages = deleted")
        arguments = ("run", "--platform=p.ini", "mlir-opt")
        self.assert_one_line("deleted is gone; build the project again", *arguments)

    def test_a_platform_names_its_reference(self):
        self.write("p/a.ini", "[platform]\ninherit = s390x\nreference = b.ini")
        self.write("p/b.ini", "[platform]\ninherit = native\nname = its-own")
        arguments = ("diff", "--platform=p/a.ini", "--stock", "mlir-opt")
        self.assertIn("its-own", self.endian(*arguments, input=WIDE, status=1).stdout)

    def test_a_loader_starts_programs_but_is_no_emulator(self):
        loader = self.write("loader", '#!/bin/sh\necho loaded >&2\nexec "$@"\n')
        loader.chmod(0o755)
        self.write("p.ini", "[platform]\ninherit = native\nloader = loader")
        result = self.endian("run", "--platform=p.ini", "mlir-opt", input=WIDE)
        self.assertEqual(result.stderr, "loaded\n")
        self.assertNotIn("emulator", self.endian("doctor", "--platform=p.ini").stdout)
