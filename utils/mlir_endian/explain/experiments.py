"""Changes one thing about a command that differs, and sees if the platforms agree."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence

from .. import comparison
from ..errors import UserError
from ..execution.recording import Recording
from ..platform.arguments import Argument
from .runner import Result, ToolRunner


@dataclasses.dataclass(frozen=True)
class Experiments:
    """Each gives whether they agree, or None if the changed command cannot tell."""

    reference: ToolRunner
    test: ToolRunner
    expected: Result
    actual: Result
    #: The reference's further runs of the command as it was given.
    repeats: Sequence[Recording]

    @property
    def patience(self) -> float:
        """A changed program may never end."""
        return 20 + 5 * self.actual.seconds

    def with_repairs(self, are_on: bool) -> Experiments:
        """Raises UserError for a tool that cannot have them."""
        return dataclasses.replace(self, test=self.test.with_tool(stock=not are_on))

    def _judge(
        self, result: Result, expected: Result, repeats: Sequence[Recording] = ()
    ) -> bool | None:
        # Without the plugin, a tool that was given by its path has another launcher.
        runs = result.recording.invocations
        runs[0] = dataclasses.replace(runs[0], name=self.actual.runs[0].name)
        gaps = comparison.judge(self.actual.recording, self.expected.recording).gaps
        judgement = comparison.judge(result.recording, expected.recording, repeats)
        if judgement.differences:
            is_refused = result.status > 0 and result.status != self.actual.status
            return None if is_refused else False
        return True if set(judgement.gaps) <= set(gaps) else None

    def on_test(
        self,
        *,
        arguments: Sequence[Argument] | None = None,
        variables: Mapping[str, str] | None = None,
        source: str | None = None,
    ) -> bool | None:
        """For a change after which the reference's result is still the right one."""
        arguments = arguments or self.test.invocation.arguments
        try:
            result = self.test.run(
                arguments, variables, source=source, seconds=self.patience
            )
        except UserError:
            return None
        return self._judge(result, self.expected, self.repeats)

    def on_both(self, source: str) -> bool | None:
        """For another input. Failing alike on it is not agreeing."""
        arguments = self.test.invocation.arguments
        try:
            expected, actual = (
                side.run(arguments, source=source, seconds=self.patience)
                for side in (self.reference, self.test)
            )
        except UserError:
            return None
        complaints = (
            e.streams["stderr"].count(b"error: ") for e in (expected, self.expected)
        )
        if expected.status != self.expected.status or len(set(complaints)) > 1:
            return None
        return self._judge(actual, expected)
