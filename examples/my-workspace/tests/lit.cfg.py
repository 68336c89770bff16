import os
from pathlib import Path

import lit.formats

config.name = "my-workspace"
config.suffixes = [".mlir"]
config.test_format = lit.formats.ShTest()
config.test_exec_root = os.environ["TEST_TMPDIR"]

runfiles = Path(os.environ["RUNFILES_DIR"])
folders = [runfiles / os.environ["TEST_WORKSPACE"] / "tools", *runfiles.glob("*/llvm")]
config.environment["PATH"] = os.pathsep.join([*map(str, folders), os.environ["PATH"]])
