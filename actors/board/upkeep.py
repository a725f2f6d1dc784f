"""A shard's share of the board: it lists the deals whose records it saves, and renews rows that have gone stale."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from actors.board.deriving import row_of
from actors.board.outlook import Outlook, outlook_at, rules_digest
from actors.config import Config
from actors.stored_deals import Recorded, recorded, up_to
from actors.world import WORLD_TYPES
from ledger.board import rows
from ledger.board.queries import ALL, reading
from ledger.board.rows import Mark, Row
from ledger.events import DEAL_STREAM, RESERVED, WORKSPACE_STREAM, Entry, partition_of
from ledger.logs import log
from ledger.record.shelf_life import NEVER_US
from ledger.store import Head, Store
from predicates.replay import Snapshot, replay
from roles.handle import Handle

BROKEN = "broken"  # The state of a deal whose record cannot be derived.
_RENEWED_A_STEP = 40
# With more deals waiting than this, every partition has some.
_MANY_WAITING = 1_000
_OUTLOOK_KEPT_US = 500_000


class Derived(NamedTuple):
    deal: str
    entries: list[Entry]
    snapshot: Snapshot | None


class Lister:
    """Makes rows under one configuration."""

    def __init__(self, store: Store, config: Config) -> None:
        self._store, self._rules, self._year = store, config.rules, config.settings.fiscal_year
        self.digest = rules_digest(config)

    def of_entries(self, it: Derived, outlook: Outlook) -> Row:
        now = then = Recorded(it.deal, len(it.entries), 0, it.snapshot)
        if it.snapshot and it.snapshot["latest_us"] > outlook.then_us:
            if not (happened := up_to(it.entries, outlook.then_us)):
                return self._row(now, None, outlook)
            try:
                then = now._replace(snapshot=replay(self._rules, happened).snapshot)
            except Exception as error:
                then = now._replace(snapshot=None, failure=error)
        return self._row(now, then, outlook)

    def of_records(self, found: Sequence[Recorded], outlook: Outlook) -> Iterator[Row]:
        recent = {it.id: it.length for it in found if it.latest_us > outlook.then_us}
        then = {it.id: it for it in recorded(self._store, self._rules, outlook.then_us, lengths=recent)}
        return (self._row(it, then.get(it.id) if it.id in recent else it, outlook) for it in found)

    def _row(self, now: Recorded, then: Recorded | None, outlook: Outlook) -> Row:
        blank = Row(now.id, partition_of(DEAL_STREAM, now.id), now.length, self.digest, "", NEVER_US, BROKEN)
        try:
            return row_of(blank, self._rules, self._year, outlook, now.derived(), then.derived() if then else None)
        except Exception:  # The page counts such deals, and the observer names them.
            log.exception("deal_not_listed", deal=now.id)
            return blank._replace(tags=f"\n{ALL}\n")


class Upkeep:
    def __init__(self, store: Store, config: Config, handle: Handle) -> None:
        self._store, self._config, self._handle, self._lister = store, config, handle, Lister(store, config)
        self._taken_at = handle.positions()
        self._marks: dict[int, Mark] | None = None
        self._seen: tuple[Head, Outlook] | None = None
        self._whole: set[int] = set()  # Partitions in which the last writer left nothing undone.
        self.is_swept = False  # The shard's backlog has whatever it left undone in the others.
        self.is_thorough = True  # A one-shot command does not stay to renew every row.

    def lengths(self) -> dict[str, int]:
        with reading(self._store.engine) as connection:
            return rows.lengths(connection, self._lister.digest)

    def was_deleted(self) -> bool:
        """Since this writer last looked."""
        with reading(self._store.engine) as connection:
            marks, is_torn = rows.marks(connection), rows.is_torn(connection)
        if is_torn:
            with self._handle.holding() as connection:
                rows.wipe(connection)
        known, self._marks = self._marks, {} if is_torn else marks
        if known is None:
            left = {it: Mark(position, self._lister.digest) for it, position in self._taken_at.items()}
            self._whole = {it for it, mark in left.items() if not mark.position or self._marks.get(it) == mark}
        return any(it in (known or ()) and it not in self._marks for it in self._taken_at)

    def step(self, derived: Sequence[Derived], touched: Collection[str], backlog: Mapping[str, int]) -> bool:
        """Follows `was_deleted`. The deals in `touched` and `backlog` are still to come. True if it has more to do."""
        if not all(self._handle.may("read", kind) for kind in WORLD_TYPES):
            return False
        outlook, stale = self._look_out(), {}
        made = {it.deal: self._lister.of_entries(it, outlook) for it in derived if not it.deal.startswith(RESERVED)}
        if not (touched or backlog):
            with reading(self._store.engine) as connection:
                stale = rows.out_of_date(
                    connection, self._handle.partitions, outlook.digest, outlook.now_us, _RENEWED_A_STEP
                )
            found = recorded(self._store, self._config.rules, lengths={it: stale[it] for it in stale.keys() - made})
            made |= {row.deal: row for row in self._lister.of_records(list(found), outlook)}
        # Even a partition that is far behind gets a mark, so that its writer can tell if the board is deleted.
        moved = {it: Mark(0, "") for it in self._taken_at if it not in (self._marks or ())}
        moved |= self._marks_moved(touched, backlog)
        if made or moved:
            with self._handle.holding() as connection:
                rows.save(connection, list(made.values()))
                rows.set_marks(connection, moved)
            self._marks = (self._marks or {}) | moved
        return bool(stale) and self.is_thorough

    def _look_out(self) -> Outlook:
        """Steps that follow one another share one, unless the workspace has news."""
        now_us, head = self._handle.clock_us(), self._store.heads(WORKSPACE_STREAM)[0]
        if not (self._seen and self._seen[0] == head and 0 <= now_us - self._seen[1].now_us < _OUTLOOK_KEPT_US):
            self._seen = (head, outlook_at(self._store, self._config, now_us))
        return self._seen[1]

    def _marks_moved(self, touched: Collection[str], backlog: Collection[str]) -> dict[int, Mark]:
        if len(touched) + len(backlog) > _MANY_WAITING:
            return {}
        waiting = {partition_of(DEAL_STREAM, deal) for deal in (*touched, *backlog)}
        reached = {it: Mark(position, self._lister.digest) for it, position in self._handle.positions().items()}
        return {
            it: mark
            for it, mark in reached.items()
            if (self.is_swept or it in self._whole) and it not in waiting and (self._marks or {}).get(it) != mark
        }
