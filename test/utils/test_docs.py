"""Follows the guides as a reader would, and checks the links of every page."""

import re
import shutil

from mlir_endian.platform import platforms

from .support import ROOT, WIDE_TEST, CommandTest, ReaderTest

#: LLVM's build, as far as lit is concerned.
LLVM_STAND_IN = """cmake_minimum_required(VERSION 3.21)
project(stand-in C CXX)
find_package(LLVM REQUIRED CONFIG)
find_package(Python3 REQUIRED)
include(${LLVM_DIR}/AddLLVM.cmake)
add_lit_testsuite(check-mlir Testing ${PROJECT_SOURCE_DIR}/../mlir/test)
"""


class GuideTest(ReaderTest):
    def setUp(self):
        super().setUp()
        self.folder = self.plain_folder

    def test_the_readme(self):
        (self.folder / "utils").symlink_to(ROOT / "utils")
        self.follow("README.md")

    def test_the_guides_that_share_a_build_of_the_example(self):
        shutil.copytree(ROOT / "examples/my-project", self.folder / "my-project")
        for guide in ("test-my-project", "pull-requests", "reverted-commit"):
            with self.subTest(guide):
                self.follow(f"docs/guides/{guide}.md")

    def test_check_mlir(self):
        (self.folder / "mlir-endian").symlink_to(ROOT)
        self.write("llvm-project/llvm/CMakeLists.txt", LLVM_STAND_IN)
        self.write(
            "llvm-project/mlir/test/lit.cfg.py",
            "import lit.formats\nconfig.name, config.suffixes = 'MLIR', ['.mlir']\n"
            "config.test_format = lit.formats.ShTest()\n",
        )
        self.write(
            "llvm-project/mlir/test/Target/LLVMIR/llvmir-le-specific.mlir",
            f"// XFAIL: target=s390x-{{{{.*}}}}\n{WIDE_TEST}",
        )
        self.follow(
            "docs/guides/check-mlir.md",
            LLVM_DIR=f"{platforms.load('native').library_dir}/cmake/llvm",
            LIT_OPTS="--platform s390x --compare",
        )

    def test_convert_a_model(self):
        for name, source in (
            (
                "model/saved_model.pbtxt",
                "Formats/Inputs/models/s390x-saved-model.pbtxt",
            ),
            ("old.mlirbc", "Carriers/Bytecode/Inputs/constants.s390x.mlirbc"),
            ("right.mlirbc", "Carriers/Bytecode/Inputs/constants.x86-64.mlirbc"),
        ):
            self.write(name, (ROOT / "test" / source).read_bytes())
        self.follow("docs/guides/convert-a-model.md", ROOT / "build/native/bin")
        new, right = (
            self.endian("run", "--stock", "mlir-opt", name).stdout
            for name in ("new.mlirbc", "right.mlirbc")
        )
        self.assertEqual(new, right)


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text())


def anchors(page):
    """As GitHub makes them of headings."""
    titles = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


class LinkTest(CommandTest):
    def test_every_relative_link_leads_somewhere(self):
        broken, reached = [], set()
        pages = {*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")}
        for page in sorted(pages):
            for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page)):
                name, _, anchor = link.partition("#")
                target = (page.parent / name).resolve() if name else page
                if not target.exists() or (anchor and anchor not in anchors(target)):
                    broken.append(f"{page.relative_to(ROOT)}: {link}")
                if page.name == "README.md":
                    reached.add(target)
        self.assertFalse(broken, "\n".join(broken))
        self.assertEqual(pages - reached, {ROOT / "README.md"}, "not in the index")
