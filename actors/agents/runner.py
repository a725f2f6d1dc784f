"""Runs one turn of an agent: opens the run, calls the agent, and commits its work with the run's closing."""

import traceback
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from actors.agents import runs
from actors.agents.agent import Fact, Turn
from actors.agents.pen import Pen, event_of
from actors.announce import Announcer, key_of
from actors.batches import Batch, Receipt
from actors.config import Config
from ledger.errors import PulseError, Unavailable
from ledger.events import RESERVED, Event
from ledger.logs import log
from ledger.store import Store
from ledger.times import DAY_US
from roles.handle import Handle

MAX_TRIES = 3
Send = Callable[[Batch], Receipt]


class Order(NamedTuple):
    skill: str
    key: str
    input: Mapping[str, Any] = {}
    author: str = ""


class Runner:
    def __init__(self, store: Store, config: Config, handle: Handle, send: Send | None = None) -> None:
        self._store, self._config, self._send = store, config, send
        self.handle, self.role = handle, handle.role
        self.agent = config.agents[self.role](config, handle)
        effects = {kind: it.skill for kind, it in self.agent.effects.items()}
        self.pen = Pen(self.agent, Announcer(config.settings, self.role, effects))

    def run(self, order: Order, also: Sequence[Event] = (), **opening: Any) -> runs.Run:
        def use(turn: Turn) -> None:
            self.handle.require("skill", [order.skill])
            getattr(self.agent, order.skill)(turn)

        return self.turn(use, order, also, **opening)

    def turn(self, work: Callable[[Turn], None], order: Order, also: Sequence[Event] = (), **opening: Any) -> runs.Run:
        """`also` is committed with the closing, however the work ends. Unavailable leaves the run open."""
        self.pen.make_sure()
        tries = 1 + self._close_what_was_cut_off(order.key)
        number, now_us = self.handle.position + 1, self.handle.clock_us()
        opened = {"class": self.agent.skills.get(order.skill, "turn"), "skill": order.skill, **opening}
        opened |= {"order": order.key, "try": tries}
        self.pen.write([], [self.note("run_opened", runs.SCOPE, f"run {number}", opened)], now_us)
        spawned: list[Event] = []

        def commit(*own: Event) -> None:
            self.pen.write(turn.facts, [*spawned, *own], self.handle.clock_us())
            turn.facts.clear()
            spawned.clear()

        def close(error: str | None, *own: Event) -> runs.Run:
            closed: dict[str, Any] = {
                "run": number,
                "success": not error,
                "error": error,
                "skipped_reason": turn.skipped_reason,
            }
            closed |= {"cost_usd": round(turn.cost_usd, 6), "counts": turn.counts}
            commit(*also, *own, self.note("run_closed", runs.SCOPE, f"run {number} closed", closed))
            return runs.Run(self.role, number, now_us, self.handle.clock_us(), opened | closed)

        spawn = partial(self._spawn, order.key, spawned)
        turn = Turn(order.key, now_us, order.input, order.author, commit, self._submit, spawn)
        try:
            if tries > MAX_TRIES:
                raise PulseError(f"it was cut off {MAX_TRIES} times in a row, and is not tried again.")
            work(turn)
            return close(None)
        except Unavailable:
            raise
        except Exception as error:
            log.error("turn_failed", role=self.role, skill=order.skill, where=_where(error), kind=type(error).__name__)
            spawned.clear()
            turn.facts.clear()
            return close(type(error).__name__, *self._told_of(error, order.skill, number, now_us))

    def _told_of(self, error: Exception, skill: str, number: int, now_us: int) -> list[Event]:
        """The cause is kept for each run. The operator is told once a day, and without it, as it may hold content."""
        cause = str(error) if isinstance(error, PulseError) else f"{error!r} at {_where(error)}"
        kind, key = type(error).__name__, runs.failure_key(number)
        says = f"{skill} failed with {kind}. `pulse runs {self.role}` gives the cause."
        once = f"escalation {runs.FAILED} {skill} {kind} {now_us // DAY_US}"
        return [
            self.note("failure", key, key, {"says": f"{skill} failed: {cause[:1_000]}"}),
            self.note("escalation", once, once, {"name": runs.FAILED, "to": "operator", "says": says}),
        ]

    def note(self, kind: str, scope: str, key: str, data: Mapping[str, Any]) -> Event:
        return event_of(Fact(f"{self.role}.{kind}", key, data), scope, self.role, self.handle.clock_us())

    def _close_what_was_cut_off(self, key: str) -> int:
        """Returns how often this order has been tried. One that kills its agent must not do so for ever."""
        if (last := runs.last_run(self._store, self.role)) and last.closed_us is None:
            closed = {"run": last.number, "success": False, "error": runs.CUT_OFF, "cost_usd": 0, "counts": {}}
            self.pen.write([], [self.note("run_closed", runs.SCOPE, f"run {last.number} closed", closed)], 0)
            return int(last.data["try"]) if last.data["order"] == key else 0
        return 0

    def _spawn(self, cause: str, spawned: list[Event], role: str, skill: str, given: Mapping[str, Any]) -> None:
        self.handle.require("spawn", [role])
        order = {"role": role, "skill": skill, "input": dict(given)}
        spawned.append(self.note("spawned", f"{RESERVED}spawned", key_of(cause, role, skill, given), order))

    def _submit(self, facts: Sequence[Fact]) -> Receipt:
        self.handle.require("submit", {it.type for it in facts})
        if not self._send:
            raise PulseError("Only a short-lived agent submits. A peer writes its own events, which others follow.")
        events = [event_of(it, self.role, it.data.get("source", self.role), self.handle.clock_us()) for it in facts]
        return self._send(Batch(events, self.role, first_wins=True)) if events else Receipt()


def _where(error: Exception) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{frame.filename.rpartition('/')[2]}:{frame.lineno}"
