"""Changes one thing about a command that differs, and sees if the platforms agree."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence

from .. import comparison
from ..errors import UserError
from ..execution.recording import Recording
from ..platform.arguments import Argument
from .runner import ToolOutput, ToolRunner


@dataclasses.dataclass(frozen=True)
class Experiments:
    """Each gives whether they agree, or None if the changed command cannot tell."""

    reference: ToolRunner
    target: ToolRunner
    #: What the command gave as it is, on the reference and on the target.
    expected: ToolOutput
    actual: ToolOutput
    #: The reference's further runs of that.
    repeats: Sequence[Recording]

    def with_repairs(self, are_on: bool) -> Experiments:
        """Raises UserError for a tool that cannot have them."""
        return dataclasses.replace(self, target=self.target.with_tool(stock=not are_on))

    def _agrees(
        self, output: ToolOutput, expected: ToolOutput, repeats: Sequence[Recording]
    ) -> bool | None:
        # Without the plugin, a tool that was given by its path has another launcher.
        invocations, name = (
            output.recording.invocations,
            self.actual.invocations[0].name,
        )
        invocations[0] = dataclasses.replace(invocations[0], name=name)
        gaps = comparison.judge(self.actual.recording, self.expected.recording).gaps
        judgement = comparison.judge(output.recording, expected.recording, repeats)
        if judgement.differences:
            is_refused = output.status > 0 and output.status != self.actual.status
            return None if is_refused else False
        return True if set(judgement.gaps) <= set(gaps) else None

    def on_target(
        self,
        *,
        arguments: Sequence[Argument] | None = None,
        variables: Mapping[str, str] | None = None,
        source: str | None = None,
        blob_guess: str = "host",
    ) -> bool | None:
        """For a change after which the reference's result is still the right one."""
        try:
            output = self.target.run(
                arguments or self.target.command_line.arguments,
                variables,
                source=source,
                seconds=self.actual.patience,
                blob_guess=blob_guess,
            )
        except UserError:
            return None
        return self._agrees(output, self.expected, self.repeats)

    def on_both(self, source: str) -> bool | None:
        """For another input. Failing alike on it is not agreeing."""
        arguments = self.target.command_line.arguments
        try:
            expected, actual = (
                side.run(arguments, source=source, seconds=self.actual.patience)
                for side in (self.reference, self.target)
            )
        except UserError:
            return None
        before, after = (e.stderr.count(b"error: ") for e in (self.expected, expected))
        if expected.status != self.expected.status or before != after:
            return None
        return self._agrees(actual, expected, ())
