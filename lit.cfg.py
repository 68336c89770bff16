"""The lit config for any folder of tests that has none of its own.

A site config made from lit.site.cfg.py.in loads it, and then points the RUN
lines at a platform's tools.
"""

import shlex
import sys

import lit.formats

if "endian" not in vars(config):
    lit_config.fatal("run these tests with 'mlir-endian lit', or from a build folder")

config.test_format = lit.formats.ShTest()
config.suffixes = {".mlir", ".pbtxt", ".td"}
config.excludes = {"Inputs", "Output"}

config.substitutions.append(("%python", shlex.quote(sys.executable)))
config.substitutions.append(("%shlibext", config.llvm_shlib_ext))
config.substitutions.append(("%mlir_lib_dir", config.mlir_lib_dir))
for runtime in ("runner_utils", "c_runner_utils", "async_runtime", "float16_utils"):
    library = f"{config.mlir_lib_dir}/libmlir_{runtime}{config.llvm_shlib_ext}"
    config.substitutions.append((f"%mlir_{runtime}", library))
