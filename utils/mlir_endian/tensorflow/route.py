"""Hands TensorFlow's own tools a graph whose values every version reads alike.

Old versions read `tensor_content` in host order and new ones swap it, so no
bytes are right for both. Typed values are.
"""

from __future__ import annotations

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
from .copies import Copies, file_state
from .inputs import PathReplacer, Rewriter


def _feed_stdin(rewriter: Rewriter, pipe: int) -> None:
    """Runs in a thread, since stdin may stay open for a tool that ignores it."""
    with contextlib.suppress(OSError), open(pipe, "wb") as stream:
        with open(0, "rb", buffering=0, closefd=False) as stdin:
            data = stdin.readall()
        try:
            stream.write(rewriter.rewrite(data, "<stdin>"))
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


def _call(argv: list[str], stdin: int | None, copies: Copies) -> int:
    """Runs the tool, and shows its output with the originals' names in it."""
    stdout = stderr = None
    if not copies.is_empty():
        stdout = subprocess.PIPE
        # Streams that the RUN line merged stay merged, so that their order holds.
        stderr = subprocess.STDOUT if os.path.sameopenfile(1, 2) else subprocess.PIPE
    tool = subprocess.Popen(
        argv, stdin=stdin, stdout=stdout, stderr=stderr, close_fds=False
    )
    for kind in signal.SIGINT, signal.SIGTERM:
        signal.signal(kind, lambda number, _: tool.send_signal(number))
    output, diagnostics = tool.communicate()
    for descriptor, text in (2, diagnostics), (1, output):
        closed_pipe = contextlib.suppress(BrokenPipeError)
        with closed_pipe, open(descriptor, "wb", closefd=False) as stream:
            stream.write(copies.restore_names(text or b""))
    return tool.returncode


def _named_files(arguments: Sequence[Argument]) -> list[Path]:
    """The real paths that the arguments name, any of which the tool may write."""
    return [
        Path(os.path.realpath(argument.value))
        for argument in arguments
        if argument.value and not argument.value.startswith("/dev/")
    ]


def _check_inputs(settings: Any, rewriter: Rewriter, written: Sequence[Path]) -> None:
    """Raises UserError if a tool that succeeded may have used wrong values."""
    program = settings["program"]
    for name in rewriter.raw_inputs:
        is_old_output = Path(os.path.realpath(name)) in written
        if not is_old_output or name == rewriter.graphs[0]:
            raise UserError(
                f"{program} may have read the raw tensors of '{name}' in the wrong "
                "byte order; give it typed values, or use --stock"
            )
    if settings["has_stock_mlir"] and rewriter.other_inputs and not rewriter.graphs:
        raise UserError(
            f"{program} got no graph, and its own MLIR is not repaired, so it could "
            "print wrong values; link it with the MLIREndian library, or use --stock"
        )


def _run(start: list[str], words: Sequence[str], settings: Any, folder: Path) -> int:
    """Runs `start` with the arguments `words`. The copies go into `folder`."""
    expansions = [expand_response_files([word], may_read_pipes=True) for word in words]
    arguments = parse(itertools.chain(*expansions))
    rewriter = Rewriter(settings["reader"], arguments)
    copies = Copies(folder)
    replacer = PathReplacer(rewriter, copies)
    replaced = [replacer.replace(argument) for argument in arguments]
    argv = start + _respell(words, expansions, replaced, folder)

    names_stdin = any(each.value in STDIN and not each.is_output for each in arguments)
    stdin = None
    if (names_stdin or not replacer.positional_graphs) and not os.isatty(0):
        stdin, pipe = os.pipe()
        threading.Thread(target=_feed_stdin, args=(rewriter, pipe), daemon=True).start()

    states = {path: file_state(path) for path in _named_files(arguments)}
    status = _call(argv, stdin, copies)
    written = [
        path
        for path, state in states.items()
        if os.path.isfile(path) and file_state(path) != state
    ]
    if not copies.is_empty():
        for path in written:
            copies.restore_names_in(path)
    written_copies = copies.put_back()
    # A tool's failure stands, since a test may expect it.
    if status != 0:
        return status

    # A graph that is named twice is the input, and the output too.
    graphs = replacer.positional_graphs
    were_outputs = all(g in written_copies and graphs.count(g) == 1 for g in graphs)
    if stdin is None and were_outputs and not stat.S_ISCHR(os.fstat(0).st_mode):
        raise UserError(
            f"{settings['program']} wrote the file that was taken for its input, so "
            "any graph on stdin kept its raw tensors; name stdin as '-'"
        )
    _check_inputs(settings, rewriter, written + [p.resolve() for p in written_copies])
    return 0


def main(settings_json: str, *argv: str) -> NoReturn:
    """Runs `argv`, which is the tool's whole command line, and ends as it does."""
    settings = json.loads(settings_json)
    count = argv.index(settings["program"]) + 1
    try:
        with tempfile.TemporaryDirectory(prefix="mlir-endian-graph-") as folder:
            status = _run(list(argv[:count]), argv[count:], settings, Path(folder))
    except (UserError, OSError, ValueError) as error:
        status = errors.report(error)
    errors.pass_on_signal(status)
    # The thread that reads stdin may never end.
    os._exit(status)
