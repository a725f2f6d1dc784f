"""A long-lived agent's place in the shell: it takes inputs, and follows its triggers and other roles by a cursor."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

import orjson

from actors.agents.agent import Agent, Turn
from actors.agents.runner import Order, Runner
from actors.announce import key_of
from actors.batches import Batch, Results
from actors.config import Config
from ledger.errors import Frozen, PulseError, Unavailable
from ledger.events import RESERVED, WORKSPACE_STREAM, Entry, Stored, stream_of, to_entry
from ledger.store import Store
from ledger.times import now_us
from roles.handle import Handle, Onlooker

FREEZE_S = 90
_POSITIONS_A_STEP = 5_000


class Seat:
    def __init__(self, store: Store, config: Config, role: str, clock_us: Callable[[], int]) -> None:
        self._store, self.role = store, role
        self.handle = Handle(config.briefs[role], store, role, [0], clock_us)
        self.runner = Runner(store, config, self.handle)
        self.agent, self.writer = self.runner.agent, self.runner.pen
        self.backlog: dict[str, int] = {}  # It stores no records.
        self._followed: dict[str, list[str]] = defaultdict(list)
        for kind in (f"{role}.job", "trigger_fired", *self.agent.follows):
            self._followed[stream_of(kind)].append(kind)
        self._cursors: dict[str, int] | None = None
        self._frozen_until_s = 0.0

    def submit(self, batches: Sequence[Batch]) -> Results:
        """A job that is asked for has been run by the time of the answer."""
        if self._is_frozen() and any(
            it.type not in self.agent.while_frozen for batch in batches for it in batch.events
        ):
            raise Frozen(f"{self.role} is being rotated. Send again.")
        results = [self.writer.take(batch) for batch in batches]
        if any(it.type == f"{self.role}.job" for batch in batches if not batch.dry_run for it in batch.events):
            while self._step(self.role):
                pass
        return results

    def do_some_chores(self) -> bool:
        """At most one turn for each stream that it follows. True if there may be more."""
        return not self._is_frozen() and any([self._step(stream) for stream in self._followed])  # noqa: C419

    def freeze(self) -> None:
        """The supervisor keeps renewing this, so a freeze that it has lost track of ends by itself."""
        self._frozen_until_s = time.monotonic() + FREEZE_S

    def thaw(self) -> None:
        self._frozen_until_s = 0

    def _is_frozen(self) -> bool:
        return time.monotonic() < self._frozen_until_s

    def stale_records(self) -> dict[str, int]:
        return {}

    def close(self) -> None:
        return None

    def _step(self, stream: str) -> bool:
        if self._cursors is None:
            kept = self._store.last(self.role, f"{self.role}.cursor")
            self._cursors = to_entry(kept[0]).data.get("positions", {}) if kept else {}
        for partition, head in self._store.heads(stream).items():
            if (after := self._cursors.get(place := f"{stream} {partition}", 0)) < head.position:
                until = min(head.position, after + _POSITIONS_A_STEP)
                found = [*filter(self._is_for_it, self._between(stream, partition, after, until))]
                self._cursors[place] = found[0].position if found else until
                self.writer.followed[stream] = sum(n for it, n in self._cursors.items() if it.split()[0] == stream)
                if found:
                    self._take_turn(found[0], self._cursors)
                return True
        return False

    def _between(self, stream: str, partition: int, after: int, until: int) -> list[Stored]:
        return list(self._store.between(stream, partition, after, until, self._followed[stream]))

    def _is_for_it(self, stored: Stored) -> bool:
        if not stored.body:
            return False
        if stored.type == "trigger_fired":
            return bool(orjson.loads(stored.body)["role"] == self.role)
        return stored.type not in self.agent.follows or self.agent.cares_for(to_entry(stored))

    def _hear(self, entry: Entry, turn: Turn) -> None:
        self.handle.require("read", [entry.type])
        self.agent.hear(turn, entry)

    def _take_turn(self, stored: Stored, cursors: dict[str, int]) -> None:
        """The cursor moves in the commit of the turn's work, so each event is heard once."""
        entry, cause = to_entry(stored), key_of(stored.type, stored.scope, stored.key)
        moved = [self.runner.note("cursor", f"{RESERVED}cursor", cause, {"positions": cursors})]
        try:
            if stored.type == f"{self.role}.job":
                self.runner.run(Order(entry.data["skill"], cause, entry.data["input"], stored.author), moved)
            elif stream_of(stored.type) == WORKSPACE_STREAM and stored.type == "trigger_fired":
                self.runner.run(Order(entry.data["skill"], cause, {"slot": entry.data["slot"]}, stored.author), moved)
            else:
                hearing = Order("hear", cause, {}, stored.author)
                self.runner.turn(partial(self._hear, entry), hearing, moved, **{"class": self.agent.class_of(entry)})
        except Unavailable:
            self._cursors = None  # The ledger says whether the turn was committed.
            raise


def open_state_of(make: Callable[[], Agent], at_us: int) -> dict[str, list[str]] | PulseError:
    """It goes to the steward, so of a failure it gives only the kind."""
    try:
        return {kind: sorted(map(str, ids)) for kind, ids in make().open_state(at_us).items()}
    except Unavailable as error:
        return error
    except Exception as error:
        return PulseError(f"it failed with {type(error).__name__}")


def onlooker(store: Store, config: Config, role: str) -> Agent:
    return config.agents[role](config, Onlooker(config.briefs[role], store, now_us))
