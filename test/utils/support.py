"""What the tests of the `mlir-endian` command share."""

import json
import os
import re
import subprocess
import sys
import tempfile
import textwrap
import time
import unittest
from pathlib import Path

from . import ROOT

COMMAND = [sys.executable, str(ROOT / "utils" / "mlir-endian")]

#: Stock MLIR on s390x reads [1, 0] here.
WIDE = 'module attributes {t.a = dense<"0x010000020000"> : tensor<2xi24>} {}\n'
WIDE_TEST = f"// RUN: mlir-opt %s | FileCheck %s\n// CHECK: dense<[1, 2]>\n{WIDE}"


class CommandTest(unittest.TestCase):
    """Works in a folder whose path has a space and both kinds of quote."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.plain_folder = Path(folder.name)
        self.folder = self.plain_folder / 'it\'s a "folder"'
        self.folder.mkdir()

    def write(self, name, content):
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def endian(self, *arguments, status=0, command=COMMAND, env=None, **options):
        options.setdefault("cwd", self.folder)
        result = subprocess.run(
            [*command, *map(str, arguments)],
            capture_output=True,
            text=True,
            timeout=900,
            env={**os.environ, **(env or {})},
            check=False,
            **options,
        )
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result

    def assert_one_line(self, expected, *arguments):
        result = self.endian(*arguments, status=2)
        self.assertRegex(result.stderr, rf"\Amlir-endian: error: .*{expected}.*\n\Z")

    def wait_until(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            self.assertLess(time.monotonic(), deadline, "waited in vain")
            time.sleep(0.05)


class SuiteTest(CommandTest):
    maxDiff = None

    def verdicts(self, *arguments, status=0):
        """Runs `mlir-endian lit`, and gives each test's verdict by its path."""
        report = self.plain_folder / "report.json"
        self.last = self.endian("lit", *arguments, "-v", "-o", report, status=status)
        self.report = json.loads(report.read_text())
        return {t["name"].split(" :: ")[1]: t["code"] for t in self.report["tests"]}


class ReaderTest(CommandTest):
    """Follows a page of the manual."""

    def follow(self, page, tools=ROOT / "utils", **variables):
        """docs/contributing/testing.md says how a page is read."""
        variables["PATH"] = f"{tools}{os.pathsep}{os.environ['PATH']}"
        blocks = code_blocks(page, "console", "diff")
        self.assertTrue(blocks, page)
        for language, text in blocks:
            if language == "diff":
                self.endian("-p0", command=["patch"], input=text)
                continue
            for step in re.split(r"(?m)^\$ ", text)[1:]:
                self.type(*step.split("\n", 1), variables)

    def type(self, command, shown, variables):
        if command.startswith("cat ") and not (self.folder / command[4:]).exists():
            self.write(command[4:], shown)
        shown, _, status = shown.partition("[exit status ")
        output = self.endian(
            f"exec 2>&1; {command}",
            command=["sh", "-c"],
            env=variables,
            status=int(status.strip("]\n") or 0),
        ).stdout
        lines = (" ".join(line.split()) for line in output.splitlines())
        for line in filter("…".__ne__, shown.splitlines()):
            pattern = ".*".join(map(re.escape, " ".join(line.split()).split("…")))
            is_found = any(re.fullmatch(pattern, each) for each in lines)
            self.assertTrue(is_found, f"no '{line}' from '{command}':\n{output}")


def code_blocks(page, *languages):
    """The language and the text of each such block of a page."""
    pattern = rf"(?ms)^```({'|'.join(languages)})\n(.*?)^```"
    return re.findall(pattern, (ROOT / page).read_text())


def workflow_step(name):
    """The command of a step in one of the example workflows."""
    files = (ROOT / "examples/workflows").glob("*.yml")
    step = re.search(
        rf"- name: {name}\n(?:.*\n)*? +run: \|\n((?: {{10}}.*\n)+)",
        "".join(file.read_text() for file in files),
    )
    return ["sh", "-ec", textwrap.dedent(step[1])]
