"""Proves that a platform's mlir-opt takes the plugin, before any test counts on it."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Mapping

from ..errors import UserError
from . import machine as machines
from . import scratch, tools
from .machine import Machine
from .sandbox import ask_tool


def prove_plugin_loads(
    machine: Machine, environment: Mapping[str, str] = os.environ
) -> None:
    """mlir-opt carries on without a plugin that fails to load, and hides why.

    With the tests' `environment`, the warm worker that this starts is theirs.
    """
    platform = machine.platform
    answer = ask_tool(machine, "mlir-opt", ["--show-dialects"], environment)
    if b"endian" in answer.streams["stdout"].strip().split(b" ")[-1].split(b","):
        return
    lines = answer.streams["stderr"].splitlines()
    if b"Request ignored" in answer.streams["stderr"]:
        # The dynamic loader does tell what is wrong with a file that it preloads.
        # An emulator's own loader may complain first, so the last line counts.
        plugin = str(scratch.plain_path(platform.plugin))
        options = dataclasses.replace(machine.options, stock=True, cold=True)
        stock = machines.get(platform, options)
        preloading = {**environment, "LD_PRELOAD": plugin}
        again = ask_tool(stock, "mlir-opt", ["--version"], preloading)
        lines = again.streams["stderr"].splitlines()[-1:] or lines
    reason = b" ".join(lines).decode(errors="replace")
    reason = reason or f"mlir-opt ended with status {answer.status}"
    raise UserError(f"{platform.plugin} did not load on '{platform.name}': {reason}")


def needs_proof(machine: Machine) -> bool:
    """Without the recorder there is none, but a tool that lacks the plugin fails."""
    if not machine.has_recorder or not machine.tools.get("mlir-opt"):
        return False
    return tools.PLUGIN_PROOF in machine.command_of("bin", "mlir-opt")["word"]
