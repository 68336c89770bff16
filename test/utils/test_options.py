"""An option means the same as a flag, a parameter and a variable."""

import argparse
import os
import shlex
from unittest import mock

from mlir_endian import options
from mlir_endian.options import Options

from .support import WIDE, CommandTest


def parse(command, words):
    parser = argparse.ArgumentParser()
    options.add_arguments(parser, command, "native")
    return Options.from_arguments(parser.parse_args(words))


class OptionsTest(CommandTest):
    def test_flags_and_parameters_keep_every_option(self):
        words = [
            *("--platform=a b", "--stock", "--compare", "--reference=r", "--known=k"),
            *("--write-known=w", "--list-repaired", "--legalize-bitcast"),
            *("--platform-python", "--blob-memory=little", "--set=a=1\n2", "--set=b="),
            *("--host-tool=x", "--cold", "--cache=c", "--only-sensitive"),
            "--declare=d",
        ]
        given = parse("lit", words)
        self.assertEqual(given.to_flags("lit"), words)
        self.assertEqual(Options.from_params(given.to_params()), given)
        self.assertEqual(parse("run", given.to_flags("run")).blob_memory, "little")

    def test_a_variable_that_says_no_is_off(self):
        for text, is_on in ("1", True), ("0", False), ("Off", False), ("", False):
            with mock.patch.dict(os.environ, MLIR_ENDIAN_LEGALIZE_BITCAST=text):
                self.assertEqual(parse("run", []).legalize_bitcast, is_on)

    def test_the_command_for_gdb_has_the_options(self):
        self.write("a.mlir", WIDE)
        flags = ["--stock", "--blob-memory=little", "--legalize-bitcast"]
        said = self.endian("diff", *flags, "mlir-opt", "a.mlir", status=1).stdout
        printed = shlex.split(said.partition("To debug it:\n")[2])
        self.assertLessEqual({*flags}, {*printed})
