"""What the steward makes of counts: the two-signal rule, and trends in cost and in reading."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Annotated, Literal, NamedTuple

from pydantic import Field, PositiveFloat, PositiveInt

from ledger.editable import Editable
from roles.brief import Name

Colour = Literal["green", "watch", "red"]


class Params(Editable):
    turns: PositiveInt
    turns_by_role: dict[Name, PositiveInt] = {}
    drift: PositiveInt
    phases: Annotated[list[Name], Field(min_length=1)]
    cost_days: Annotated[int, Field(ge=1, le=30)]
    baseline_days: Annotated[int, Field(ge=1, le=90)]
    baseline_usd: PositiveFloat | None = None
    read_days: Annotated[int, Field(ge=1, le=90)]


class Signs(NamedTuple):
    turns: int
    drift: int
    hints: int
    explicit: int


def classify(role: str, signs: Signs, params: Params) -> tuple[Colour, list[str]]:
    """With the signals behind it. One soft signal means watch, and two rotate, as does a hard one."""
    soft = {
        "turns": signs.turns > params.turns_by_role.get(role, params.turns),
        "hint": signs.hints > 0,
        "drift": signs.drift >= params.drift,
    }
    raised = [name for name, is_raised in soft.items() if is_raised]
    if signs.explicit:
        return "red", ["self_flag", *raised]
    return ("red" if len(raised) > 1 else "watch" if raised else "green"), raised


def off_baseline(daily_usd: Sequence[float], params: Params) -> float | None:
    """The least by which each of the last days was off, as a share. `daily_usd` has whole days, the oldest first."""
    earlier, recent = daily_usd[: -params.cost_days][-params.baseline_days :], daily_usd[-params.cost_days :]
    baseline = params.baseline_usd or (fmean(earlier) if len(earlier) >= min(7, params.baseline_days) else None)
    if baseline is None or len(recent) < params.cost_days:
        return None
    return min(round(abs(it - baseline) / baseline, 9) if baseline else float(it > 0) for it in recent)


def read_rate(made_us: Mapping[str, int], read: Sequence[str], since_us: int) -> float | None:
    """Of the briefs made since then. Unknown unless there were briefs before then too."""
    recent = [it for it, at_us in made_us.items() if at_us >= since_us]
    return len(set(recent) & set(read)) / len(recent) if 0 < len(recent) < len(made_us) else None
