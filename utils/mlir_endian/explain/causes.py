"""Names as the cause only what makes the platforms agree once it is removed."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Sequence

from ..audit import findings
from ..audit.findings import Kind, Repair
from ..errors import UserError
from ..options import Options
from . import calls, listing, suspects, symptoms
from .experiments import Experiments
from .memory import Memory
from .runner import parse_options
from .stages import Divergence
from .suspects import Suspect

REPAIR = Kind(
    "repair",
    Repair.NONE,
    "check the order that was stated for blobs in memory, and look for code that "
    "swaps bytes itself; if neither is at fault, please report it",
)
BLOB_ORDER = Kind(
    "blob-order",
    Repair.NONE,
    "give --blob-memory=little, or state that order in the code",
)
REPAIRED = Kind("repaired", Repair.PLUGIN, "load the plugin")
CONVENTION = Kind(
    "calling-convention",
    Repair.NONE,
    "declare the function as this processor's C compiler would, or call it through "
    "a wrapper that takes pointers",
)

_ADVICE_FOR_PROGRAMS = (
    "look for memory that is written at one width and read at another"
)
_LEGALIZING = Options(legalize_bitcast=True).to_environment()
_MOST_TRIES = 6


def blob_order(users: Iterable[str]) -> Suspect:
    """The cause for programs and plugins that agree only with little-endian blobs."""
    text = (
        f"the order of blobs in memory: {', '.join(sorted(users))} needs 'little', "
        "and differs with 'host'"
    )
    return Suspect(BLOB_ORDER, text)


@dataclasses.dataclass
class Diagnosis:
    #: A suspect that an experiment has confirmed.
    cause: Suspect | None = None
    advice: str | None = None
    ruled_out: list[str] = dataclasses.field(default_factory=list)
    suspects: list[Suspect] = dataclasses.field(default_factory=list)
    #: After a stock run: whether the platforms agree once the plugin is loaded.
    plugin_repairs: bool | None = None


class CauseFinder:
    """Each method tries one cause, and returns it if the experiment bears it out."""

    def __init__(
        self, experiments: Experiments, divergence: Divergence, parsed: Sequence[str]
    ) -> None:
        self._experiments, self._divergence = experiments, divergence
        self._parsed, self._stock = parsed, experiments.target.stock
        command_line = self._command_line = experiments.target.command_line
        #: Whether it is a compiled program that differs, and not the tool.
        self.is_running = divergence.stage == "output" and (
            experiments.target.tool.endswith("runner")
            or command_line.has("entry-point-result")
        )
        stage = "running" if self.is_running else divergence.stage
        self._found = Diagnosis(suspects=suspects.find(divergence, command_line, stage))

    def _suspects(self, *kinds: Kind) -> list[Suspect]:
        return [each for each in self._found.suspects if each.kind in kinds]

    def _rule_out(self, text: str, *kinds: Kind) -> None:
        self._found.ruled_out.append(text)
        self._found.suspects = [s for s in self._found.suspects if s.kind not in kinds]

    def _blob_order(self) -> Suspect | None:
        if not (users := self._experiments.actual.recording.blob_users):
            return None
        agrees = self._experiments.on_target(blob_guess="little")
        if agrees is False:
            self._rule_out("one order for all blobs: it differs with 'little' too")
        return blob_order(users) if agrees else None

    def _repairs(self) -> Suspect | None:
        if self._experiments.target.platform.byte_order != "big":
            return None
        try:
            other = self._experiments.with_repairs(self._stock)
        except UserError:
            return None
        agrees = other.on_target()
        if self._stock:
            self._found.plugin_repairs = agrees
            if agrees:
                return self._what_is_repaired()
            if self.is_running:
                self._experiments = other
        elif agrees:
            text = "the repair itself makes the difference: with --stock they agree"
            return Suspect(REPAIR, text)
        elif agrees is False:
            self._rule_out("the plugin's repairs: it differs with --stock too")
        return None

    def _what_is_repaired(self) -> Suspect:
        if written := suspects.of_output(self._divergence):
            return written
        if blob := self._blobs():
            return blob
        left = [s for s in self._found.suspects if s.kind.repair is Repair.PLUGIN]
        line = suspects.line_of(self._divergence.place)
        left = [s for s in left if suspects.line_of(s.place) == line] or left
        if len({each.kind for each in left}) == 1:
            return left[0]
        return Suspect(
            REPAIRED, "stock MLIR depends on byte order here, and the plugin repairs it"
        )

    def _blobs(self) -> Suspect | None:
        source = self._command_line.source() or ""
        if not (names := listing.blob_names(source)):
            return None

        def agrees(chosen: Sequence[str]) -> bool | None:
            changed = listing.inline_blobs(source, chosen)
            if self.is_running:
                return self._experiments.on_target(source=changed)
            return self._experiments.on_both(changed)

        if not (outcome := agrees(names)):
            if outcome is False:
                text = "resource blobs: it differs with them inlined too"
                self._rule_out(text, findings.BLOB)
            return None
        for suspect in self._suspects(findings.BLOB, findings.UNTYPED_BLOB)[
            :_MOST_TRIES
        ]:
            own = [name for name in names if f"'{name}'" in suspect.text]
            if own and (own == names or agrees(own)):
                return suspect
        return Suspect(findings.BLOB, "with the resource blobs inlined, they agree")

    def _bitcasts(self) -> Suspect | None:
        if self._experiments.target.stock or not any(
            "bitcast" in t for t in self._parsed
        ):
            return None
        agrees = self._experiments.on_target(variables=_LEGALIZING)
        if agrees is False:
            text = "bitcasts alone: it differs with --legalize-bitcast too"
            self._rule_out(text, findings.BITCAST)
        casts = self._suspects(findings.BITCAST)
        general = Suspect(findings.BITCAST, "a bitcast puts lanes in memory order")
        return (casts[0] if len(casts) == 1 else general) if agrees else None

    def _memory(self) -> Suspect | None:
        entry = [each.value or "" for each in self._command_line.matching("e")]
        memory = Memory(self._parsed, entry[-1] if entry else "main")
        if not (chosen := memory.numbers):
            return None

        def agrees(types: Sequence[str], *names: str) -> bool | None:
            source, variables = memory.little_endian(types), dict.fromkeys(names, "1")
            return self._experiments.on_target(source=source, variables=variables)

        others = chosen[:_MOST_TRIES] if len(chosen) > 1 else []
        text = "memory is written at one width and read at another"
        if outcome := agrees(chosen):
            for type in others:
                fewer = [each for each in chosen if each != type]
                chosen = fewer if fewer and agrees(fewer) else chosen
        elif alone := next((type for type in others if agrees([type])), None):
            # C may read the rest of its memory, such as a memref's descriptor.
            chosen = [alone]
        elif any("bitcast" in line for line in self._parsed) and agrees(
            chosen, *_LEGALIZING
        ):
            text += ", and it needs --legalize-bitcast too"
        elif outcome is False and memory.is_complete:
            text = "type punning: it differs with little-endian loads and stores too"
            self._rule_out(text, findings.PUNNING)
            return None
        else:
            if not self._suspects(findings.PUNNING):
                text = "memory that C functions or intrinsics access at another width"
                self._found.suspects.append(Suspect(findings.PUNNING, text))
            return None
        places = [listing.locate(self._parsed, n) for n in memory.accesses(chosen)]
        audited = {suspects.line_of(s.place) for s in self._suspects(findings.PUNNING)}
        place = min(places, key=lambda each: suspects.line_of(each) not in audited)
        text += f": with {' and '.join(chosen)} little-endian in memory, they agree"
        return Suspect(findings.PUNNING, text, place)

    def _calls(self) -> Suspect | None:
        changes = calls.changes(self._parsed)
        for change in changes:
            if self._experiments.on_target(source=calls.apply(self._parsed, change)):
                names = ", ".join(each.name for each in change.functions)
                text = (
                    f"not byte order: the calling convention of {names}; {change.rule}"
                )
                place = listing.locate(self._parsed, change.functions[0].index)
                return Suspect(CONVENTION, f"{text}, they agree", place)
        # Only some of a convention's rules were tried.
        if tried := [f.name for each in changes for f in each.functions]:
            text = f"the calling convention of {', '.join(dict.fromkeys(tried))}"
            self._found.suspects.append(Suspect(CONVENTION, text))
        return None

    def _optimizing(self) -> Suspect | None:
        """Byte order is the same at every level of optimization, unlike a fault."""
        level = "--O0" if self._command_line.has("O[1-3]") else "--O3"
        arguments = parse_options(level) + self._command_line.without("O[0-3]")
        if not (agrees := self._experiments.on_target(arguments=arguments)):
            if agrees is False:
                self._rule_out(
                    f"the level of optimization: it differs with {level} too"
                )
            return None
        text = (
            f"not byte order: the result is right with {level}, so LLVM miscompiles "
            "the program for this processor, or its behaviour is undefined"
        )
        suspect = Suspect(symptoms.BACK_END, text)
        # The optimizer also removes calls that it knows the result of.
        if self._suspects(CONVENTION):
            self._found.suspects.append(suspect)
            return None
        return suspect

    def _advice(self, cause: Suspect | None) -> str | None:
        if self._found.plugin_repairs:
            return "load the plugin (drop --stock): with it, both platforms agree"
        if cause is None:
            if self._suspects(symptoms.HOST_NAME):
                return symptoms.HOST_NAME.advice
            if self.is_running and self._divergence.mismatch.shows_byte_order:
                return _ADVICE_FOR_PROGRAMS
            if self._found.plugin_repairs is False:
                return "a difference remains with the plugin; drop --stock to see it"
            return None
        if cause.kind is findings.BITCAST:
            advice = "give --legalize-bitcast, or run the pass endian-legalize-bitcast"
            return f"drop --stock and {advice}" if self._stock else advice
        if cause.kind is findings.BLOB and self.is_running:
            return "give the blob the type that the program reads it as"
        if cause.kind is findings.BLOB:
            return "read the blob at the width of its elements, which are in host order"
        return cause.kind.advice

    def diagnose(self, streams: Sequence[tuple[str, str]]) -> Diagnosis:
        """`streams` are all that differ, as each platform wrote them."""
        cause = self._blob_order() or self._repairs()
        if not cause and (symptom := symptoms.find(streams)):
            cause = Suspect(symptom[0], f"not byte order: {symptom[1]}")
        if not cause and self._divergence.is_reordering:
            text = "not byte order: the same operations come in another order"
            cause = Suspect(symptoms.OPERATION_ORDER, text)
        cause = cause or self._blobs()
        if self.is_running:
            for experiment in (
                self._bitcasts,
                self._memory,
                self._calls,
                self._optimizing,
            ):
                cause = cause or experiment()
        if symptoms.names_the_host(*self._divergence.lines or ("", "")):
            text = "the output names the host, which is not byte order"
            self._found.suspects.insert(0, Suspect(symptoms.HOST_NAME, text))
        self._found.cause, self._found.advice = cause, self._advice(cause)
        if cause and cause.kind is not REPAIRED:
            self._found.suspects = []
        return self._found
