"""Each agent's own account of its runs: opened in one commit, closed in another. A run holds no content."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from ledger.events import RESERVED, Stored, to_entry
from ledger.store import Store
from ledger.times import iso

SCOPE = f"{RESERVED}runs"
CUT_OFF = "cut off"
FAILED = "turn_failed"  # The name of its escalation.
CLOCK_SKEW_US = 600_000_000  # Between the machine that asks and the one that runs.
_SHOWN = ("class", "skill", "success", "error", "skipped_reason", "cost_usd", "counts")


class Run(NamedTuple):
    role: str
    number: int  # The position that the store gave its opening.
    opened_us: int
    closed_us: int | None
    data: dict[str, Any]  # `class` and `skill`; once closed, `success`, `cost_usd`, `counts` and `skipped_reason`.

    def shown(self) -> dict[str, Any]:
        times = {"opened": iso(self.opened_us), "closed": self.closed_us and iso(self.closed_us)}
        return {"role": self.role, "number": self.number, **times, **{it: self.data.get(it) for it in _SHOWN}}


def failure_key(number: int) -> str:
    """Of the event that says why a run failed. It is its scope too."""
    return f"failure {number}"


def cause_of(store: Store, run: Run) -> str | None:
    """It may hold content, so it is kept apart from the run, and shown only to those who may read the agent's work."""
    key = failure_key(run.number)
    found = store.find(run.role, {key: [key]}) if run.data.get("error") else ()
    return next((str(to_entry(it).data["says"]) for it in found if it.body), None)


def paired(role: str, opened: Iterable[Stored], closed: Iterable[Stored]) -> list[Run]:
    """Oldest first."""
    ends = {it.data["run"]: it for it in map(to_entry, closed) if it.data}
    return [
        Run(role, it.position, it.at_us, end and end.at_us, to_entry(it).data | (end.data if end else {}))
        for it in sorted(opened)
        if it.body
        for end in [ends.get(it.position)]
    ]


def runs_since(store: Store, role: str, at_us: int) -> list[Run]:
    return paired(role, *(store.since(role, f"{role}.run_{it}", at_us, SCOPE) for it in ("opened", "closed")))


def last_run(store: Store, role: str) -> Run | None:
    opened, closed = (store.last(role, f"{role}.run_{it}") for it in ("opened", "closed"))
    return next(iter(paired(role, opened, closed)), None)
