"""The cage. A scout's lease is its open run, which the runtime keeps: see actors/agents/errand.py."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, ClassVar

from actors.agents import Agent, Fact, Turn
from actors.ring.scouts.gate import Limits, spend_of, why_not
from ledger.errors import PulseError, Unavailable
from ledger.events import to_entry
from ledger.signals import Scout, Signal, opaque_id
from roles.handle import Handle

if TYPE_CHECKING:
    from actors.config import Config
    from actors.ring.scouts.meter import Meter
    from skills.ring.items import Unit
    from skills.ring.summary import Summariser

SIGNAL = "chief-of-staff.signal"
SWEEP = "sweep"
_GRACE_S = 60  # For the last page's signals, once the budget is spent.
_SIGNALS_A_SUBMISSION = 200
_SHOWN = 5


class Caged(Agent):
    Params = Limits
    skills = {SWEEP: "scout_sweep"}
    when_busy = "drop"
    scout: ClassVar[Scout]

    def __init__(self, config: "Config", handle: Handle) -> None:
        super().__init__(config, handle)
        self.lease_s = self.params.budget_s + _GRACE_S

    def scope_of(self, kind: str, key: str, data: Mapping[str, Any]) -> str:
        return str(data.get("unit", key))

    def sweep(self, turn: Turn) -> None:
        """A unit that fails does not keep the others from being read. The run fails once they have been."""
        if not (settings := self.config.settings.ring):
            raise PulseError("pulse.yaml has no `ring`.")
        spend = spend_of(self.role, self.handle.since, turn.now_us)
        if reason := why_not(self.scout, settings, self.params, spend):
            turn.skipped_reason = reason
            return
        # Every process that loads the briefs imports this module, and only a sweep needs the clients.
        from actors.ring.scouts.meter import Meter, Stopped
        from skills.ring.beats import Beat
        from skills.ring.pace import Pace
        from skills.ring.summary import Summariser

        turn.counts = dict.fromkeys(("signals", "duplicates", "unread", "requests"), 0)
        meter, zone = Meter(turn, self.params, spend, self.handle.clock_us), self.config.zone_of(self.role)
        summariser, problems = Summariser(settings, zone), list[str]()
        try:
            with ExitStack() as clients, _noting(problems, "its source"):
                beat = Beat(settings, zone, Pace(meter.admit, meter.sleep), turn.now_us, clients)
                for unit in beat.units(self.scout):
                    with _noting(problems, unit.label):
                        self._read(unit, turn, meter, summariser)
        except Stopped as stopped:
            turn.skipped_reason = str(stopped)
        if problems:
            more = f" And {len(problems) - _SHOWN} more." if problems[_SHOWN:] else ""
            raise PulseError(" ".join(problems[:_SHOWN]) + more)

    def _read(self, unit: "Unit", turn: Turn, meter: "Meter", summariser: "Summariser") -> None:
        """Signals first, then the watermark. A crash between the two reads the page again, under the same ids."""
        name, kind = opaque_id(*unit.identity), f"{self.role}.watermark"
        last = next((to_entry(it).data for it in self.handle.latest(kind, name) if it.body), {})
        kept, unread = (last.get("cursor", {}), last.get("unread", [])), list[str]()
        meter.left_s()
        for batch in unit.read(kept[0]):
            self._enqueue(turn, [summariser.signal(it, self.scout, self.handle.clock_us()) for it in batch.items])
            turn.counts["unread"] += len(batch.unread)
            unread = [*unread, *batch.unread][:_SHOWN]
            if batch.cursor is not None and (batch.cursor, unread) != kept:
                kept = batch.cursor, unread
                mark = {"unit": name, "label": unit.label, "cursor": batch.cursor, "unread": unread}
                turn.write(Fact(kind, f"watermark {self.handle.position}", mark | {"spent_usd": turn.cost_usd}))
                turn.commit()
            meter.left_s()

    def _enqueue(self, turn: Turn, signals: Sequence[Signal]) -> None:
        for start in range(0, len(signals), _SIGNALS_A_SUBMISSION):
            some = signals[start : start + _SIGNALS_A_SUBMISSION]
            try:
                receipt = turn.submit([Fact(SIGNAL, it.id, it.model_dump(mode="json"), it.at_us) for it in some])
            except Unavailable:  # The chief's trouble, so this run can still close and give up its lease.
                raise PulseError("the chief of staff did not take its signals. They will be read again.") from None
            turn.counts["signals"] += receipt.accepted
            turn.counts["duplicates"] += receipt.duplicates


@contextmanager
def _noting(problems: list[str], label: str) -> Iterator[None]:
    """An error that is not Pulse's own may quote what was being read, so only its kind is kept."""
    try:
        yield
    except Unavailable:
        raise
    except PulseError as error:
        problems.append(f"{label}: {error}")
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError, OSError) as error:
        problems.append(f"{label}: what it gave could not be read ({type(error).__name__}).")


class SignalScout(Caged):
    scout = "signal-scout"


class BacklogSentinel(Caged):
    scout = "backlog-sentinel"


class PipelineWatcher(Caged):
    scout = "pipeline-watcher"


class ReuseScout(Caged):
    scout = "reuse-scout"


class IntakeTriage(Caged):
    scout = "intake-triage"
