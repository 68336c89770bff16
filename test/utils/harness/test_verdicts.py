"""The suites of Inputs/verdicts, each of which says what verdict is right for it.

`// WITH:` has the options, and `// WANT:` the verdicts and the run's status. A suite
with `// MLIR: 23` is run by newer_lit.py.
"""

import json
import os
import re
import shutil
import subprocess

from mlir_endian.platform import platforms

from ..support import COMMAND, ROOT, CommandTest

SUITES = ROOT / "test/utils/Inputs/verdicts"
HEADER = re.compile(r"// WITH:(.*)\n// WANT: (.*), status (.*)")


class Verdicts(CommandTest):
    platform = "s390x"

    @classmethod
    def add_suites(cls, *, are_newer):
        for folder in SUITES.iterdir():
            texts = (file.read_text() for file in folder.glob("*.mlir"))
            if any("// MLIR: 23" in text for text in texts) == are_newer:
                name = f"test_{folder.name.replace('-', '_')}"
                setattr(cls, name, lambda self, folder=folder: self.check(folder))

    def check(self, source):
        suite = self.plain_folder / source.name
        shutil.copytree(source, suite)
        x86 = platforms.load("native").tool_dirs[0]
        tests = {}
        for file in filter(os.path.isfile, suite.rglob("*")):
            file.write_text(text := file.read_text().replace("@X86@", str(x86)))
            if header := HEADER.search(text):
                tests[str(file.relative_to(suite))] = header
        options, _, status = next(iter(tests.values())).groups()
        report = self.plain_folder / "report.json"
        words = [
            f"--platform={self.platform}",
            *options.split(),
            ".",
            "-v",
            "-o",
            report,
        ]
        result = subprocess.run(
            [*COMMAND, "lit", *words],
            capture_output=True,
            text=True,
            timeout=900,
            cwd=suite,
            env={**os.environ, "PATH": f"{suite}/bin:{os.environ['PATH']}"},
        )
        said = result.stdout + result.stderr
        self.assertEqual(result.returncode, int(status), said)
        verdicts = {
            test["name"].split(" :: ")[1]: test["code"]
            for test in json.loads(report.read_text())["tests"]
        }
        for name, header in tests.items():
            self.assertEqual(verdicts[name], header[2], said)


class VerdictsTest(Verdicts):
    pass


VerdictsTest.add_suites(are_newer=False)
