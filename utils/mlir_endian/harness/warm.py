"""Starts the fork servers of tools/warm, which spare each command its start-up."""

from __future__ import annotations

import atexit
import contextlib
import os
import re
import signal
import socket
import subprocess
from collections.abc import Mapping
from pathlib import Path

from .. import platforms
from ..errors import UserError
from ..platforms import Platform
from ..tools import Command
from . import scratch

#: A client that found its server dead creates a file with this suffix.
DEATH_SUFFIX = ".dead"

#: A client appends this variable to its socket's path.
_SOCKET_SUFFIX = "MLIR_ENDIAN_WARM_SUFFIX"

#: The loader, libc and qemu read these as a process starts, and not in a fork.
_READ_AT_START = re.compile(r"(LD|QEMU|GLIBC|MALLOC)_")


def find_client(platform: Platform) -> Path | None:
    """The client runs on this machine, so it comes from the native build."""
    names = [platform.reference, "native"]
    if platform.endian_prefix:
        names += [str(platform.endian_prefix.parent / name) for name in names]
    for name in names:
        try:
            native = platforms.load(name, may_set_up=False)
        except UserError:
            continue
        if native.endian_prefix and not native.emulator:
            client = native.endian_file("libexec", "mlir-endian", "warm-client")
            if client.is_file():
                return client
    return None


def _stop(server: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(server.pid, signal.SIGKILL)
    server.wait()


def _read_at_start(environment: Mapping[str, str]) -> dict[str, str]:
    return {k: v for k, v in environment.items() if _READ_AT_START.match(k)}


class WarmServers:
    """One platform's servers, for each command and each start-up environment.

    Each starts when a first client calls.
    """

    def __init__(self, platform: Platform, folder: Path) -> None:
        self.client = find_client(platform)
        self._platform = platform
        self._folder = folder
        self._sockets: dict[tuple[str, ...], Path] = {}
        self._environments = {"": _read_at_start(os.environ)}
        # A run within a test has other servers than that test.
        os.environ.pop(_SOCKET_SUFFIX, None)

    def serve(self, environment: dict[str, str]) -> None:
        """Keeps a suite warm whose `environment` has its own LD_LIBRARY_PATH."""
        own = _read_at_start(environment)
        suffix = next((s for s, e in self._environments.items() if e == own), None)
        if suffix is None:
            suffix = f"-{len(self._environments)}"
            self._environments[suffix] = own
            for server in self._sockets:
                self._start(server, suffix)
        environment[_SOCKET_SUFFIX] = suffix

    def wrap(self, command: Command) -> list[str]:
        """The command line that runs `command` warm, or cold if it has no server."""
        server = self._server_command(command)
        if not self.client or not server:
            return command.argv
        if server not in self._sockets:
            self._sockets[server] = self._folder / f"warm{len(self._sockets)}"
            for suffix in self._environments:
                self._start(server, suffix)
        address = str(self._sockets[server])
        return [
            str(self.client),
            "run",
            address,
            str(len(command.emulator)),
            *command.argv,
        ]

    def _server_command(self, command: Command) -> tuple[str, ...] | None:
        if self._platform.endian_prefix is None:
            return None
        if command.program == self._platform.endian_file(
            "libexec", "mlir-endian", "mlir-translate"
        ):
            return tuple(command.argv)
        plugin = self._platform.endian_file("lib", "EndianWarm.so")
        if command.program.name == "mlir-opt" and plugin.is_file():
            return (*command.argv, f"--load-dialect-plugin={plugin}")
        return None

    def _start(self, server: tuple[str, ...], suffix: str) -> None:
        others = {k: v for k, v in os.environ.items() if not _READ_AT_START.match(k)}
        # Listening here lets clients queue up while the server is still starting.
        with socket.socket(socket.AF_UNIX) as listener:
            descriptors = (listener.fileno(), scratch.lifeline())
            listener.bind(f"{self._sockets[server]}{suffix}")
            listener.listen(socket.SOMAXCONN)
            process = subprocess.Popen(
                [str(self.client), "start", *map(str, descriptors), *server],
                pass_fds=descriptors,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd="/",
                env=others | self._environments[suffix],
                start_new_session=True,
            )
        atexit.register(_stop, process)
