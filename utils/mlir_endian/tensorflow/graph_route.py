"""Hands TensorFlow's own tools a graph whose values every version reads alike.

Old versions read `tensor_content` in host order and new ones swap it, so no
bytes are right for both. Typed values are.
"""

from __future__ import annotations

import collections
import contextlib
import itertools
import json
import os
import signal
import stat
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from .. import errors
from ..errors import UserError
from ..platform.arguments import (
    STDIN,
    Argument,
    expand_response_files,
    join_response,
    parse,
    spell,
)
from .graph_inputs import Inputs, Retyper, warn
from .stand_ins import StandIns, state


def _feed_stdin(retyper: Retyper, tool: int) -> None:
    """A thread does this, since stdin may stay open for a tool that ignores it."""
    with contextlib.suppress(OSError), open(tool, "wb") as stream:
        data = b"".join(iter(lambda: os.read(0, 1 << 20), b""))
        try:
            stream.write(data and retyper.retype(data, "<stdin>"))
        except UserError as error:
            os._exit(errors.report(error))


def _respell(
    words: Sequence[str],
    expansions: Sequence[list[str]],
    arguments: Sequence[Argument],
    folder: Path,
) -> list[str]:
    """Spells `arguments` as `words` did, with a new response file where needed."""
    result, rest = [], iter(spell(arguments))
    for word, old in zip(words, expansions):
        new = list(itertools.islice(rest, len(old)))
        if old == [word]:
            result += new
        elif new == old == expand_response_files([word]):
            result.append(word)
        else:
            file = folder / f"{len(result)}.rsp"
            file.write_bytes(join_response(new))
            result.append(f"@{file}")
    return result


def _call(
    argv: list[str], stdin: int | None, captures: bool
) -> tuple[int, bytes, bytes]:
    """The tool's status and, if it `captures` them, its stdout and stderr."""
    stdout = stderr = None
    if captures:
        # Streams that the RUN line merged stay merged, so that their order holds.
        stdout = subprocess.PIPE
        stderr = subprocess.STDOUT if os.path.sameopenfile(1, 2) else stdout
    tool = subprocess.Popen(
        argv, stdin=stdin, stdout=stdout, stderr=stderr, close_fds=False
    )
    for kind in signal.SIGINT, signal.SIGTERM:
        signal.signal(kind, lambda number, _: tool.send_signal(number))
    output, diagnostics = tool.communicate()
    return tool.returncode, output or b"", diagnostics or b""


def _run(start: list[str], words: Sequence[str], settings: Any, folder: Path) -> int:
    expansions = [expand_response_files([w], may_read_pipes=True) for w in words]
    arguments = parse(itertools.chain(*expansions))
    retyper, stand_ins = Retyper(settings["reader"], arguments), StandIns(folder)
    inputs = Inputs(retyper, stand_ins)
    replaced = list(map(inputs.replace, arguments))
    argv = start + _respell(words, expansions, replaced, folder)

    names_stdin = any(a.value in STDIN and not a.is_output for a in arguments)
    stdin = None
    if (names_stdin or not inputs.main_graphs) and not os.isatty(0):
        stdin, feed = os.pipe()
        threading.Thread(target=_feed_stdin, args=(retyper, feed), daemon=True).start()
    values = (a.value for a in arguments if a.value and stand_ins)
    before = {
        path: state(path)
        for path in (os.path.realpath(v) for v in values if not v.startswith("/dev/"))
    }
    status, output, diagnostics = _call(argv, stdin, captures=bool(stand_ins))

    for descriptor, text in (2, diagnostics), (1, output):
        closed_pipe = contextlib.suppress(BrokenPipeError)
        with closed_pipe, open(descriptor, "wb", closefd=False) as stream:
            stream.write(stand_ins.restore_names(text))
    for path, old in before.items():
        if os.path.isfile(path) and state(path) != old:
            stand_ins.restore_names_in(Path(path))
    written = stand_ins.put_back()

    program = settings["program"]
    unwritten = collections.Counter(inputs.main_graphs) - collections.Counter(written)
    if stdin is None and not unwritten and not stat.S_ISCHR(os.fstat(0).st_mode):
        warn(
            "mlir-endian",
            f"{program} wrote the file that was taken for its input, so any graph on "
            "stdin kept its tensor_content; name stdin as '-'",
        )
    if settings["has_stock_mlir"] and retyper.saw_other and not retyper.graphs:
        warn(
            "mlir-endian",
            f"{program} got no graph, and its own MLIR is not repaired, "
            "so it could print wrong values; link it with the MLIREndian library",
        )
    return status


def main(settings_text: str, *argv: str) -> NoReturn:
    """Runs `argv`, which is the tool's whole command line, and ends as it does."""
    settings = json.loads(settings_text)
    count = argv.index(settings["program"]) + 1
    try:
        with tempfile.TemporaryDirectory(prefix="mlir-endian-graph-") as folder:
            status = _run(list(argv[:count]), argv[count:], settings, Path(folder))
    except (UserError, OSError, ValueError) as error:
        status = errors.report(error)
    errors.pass_on_signal(status)
    # The thread that reads stdin may never end.
    os._exit(status)
