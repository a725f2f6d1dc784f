"""Errors that someone can act on. Each survives pickling, so it crosses Ray intact."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

SHOWN_PROBLEMS = 20


class PulseError(Exception):
    """Its message says what is wrong, where, and what would work; it is shown without a traceback."""


@dataclass(frozen=True)
class Problem:
    message: str
    file: str = ""
    line: int | None = None
    field: str = ""

    def __str__(self) -> str:
        place = self.file
        if self.line is not None:
            place = f"{self.file}:{self.line}" if self.file else f"line {self.line}"
        return ": ".join(part for part in (place, self.field, self.message) if part)


class InvalidInput(PulseError):
    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__(list(problems))
        self.problems = list(problems)

    def __str__(self) -> str:
        more = len(self.problems) - SHOWN_PROBLEMS
        return "\n".join([*map(str, self.problems[:SHOWN_PROBLEMS]), *([f"... and {more} more."] if more > 0 else [])])


class Conflict(InvalidInput):
    """A key that is already taken by other content."""


class Refused(PulseError):
    """A well-formed request that the state of things, or a rule, does not allow. Nothing was written."""


class NotAllowed(PulseError):
    """It is not this sender's to do. Nothing was written."""


class TooLarge(PulseError):
    """Input past a stated limit."""


class NotFound(PulseError):
    """No such deal, event or document."""


class Unavailable(PulseError):
    """Nothing was acknowledged, though a commit may have happened. Sending again is safe."""


class Fenced(Unavailable):
    """Another writer has taken the lease. Nothing was written."""


class Frozen(Unavailable):
    """The agent is being rotated. Nothing was written."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append to an error, or nothing when no known name is near."""
    by_folded = {name.casefold(): name for name in known}
    near = get_close_matches(word.casefold()[:100], by_folded, n=1)
    return f" Did you mean {by_folded[near[0]]!r}?" if near else ""
