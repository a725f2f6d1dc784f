"""Answers a source's questions from the ledger."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any
from zoneinfo import ZoneInfo

from actors.stored_deals import snapshots
from actors.world import world_at
from ledger.events import DEAL_STREAM, WORKSPACE_STREAM, Entry, to_entry
from ledger.record import render
from ledger.record.params import StageMap
from ledger.times import now_us
from predicates.standing import facts_of, standing
from pulse.reading import Reader
from skills.files.sides import Sellers
from skills.services.source import Cursor


class Ledger:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._store, self._config = reader, reader.store, reader.config

    @property
    def stages(self) -> StageMap:
        return self._config.rules.basis.stages

    @property
    def zone(self) -> ZoneInfo:
        return self._config.rules.basis.zone

    @property
    def sellers(self) -> Sellers:
        return self._reader.sellers()

    def cursor(self, name: str) -> tuple[Cursor, int]:
        """With the time when it was noted."""
        found = self._store.latest(WORKSPACE_STREAM, "source_cursor", scope=name)
        return (to_entry(found[0]).data.get("cursor", {}), found[0].at_us) if found else ({}, 0)

    def other_cursors(self, name: str) -> list[Cursor]:
        return [self.cursor(it.name)[0] for it in self._config.settings.connections if it.name != name]

    def entries(self, deals: Iterable[str], types: Collection[str]) -> Mapping[str, Sequence[Entry]]:
        found = defaultdict(list)
        for stored in self._store.read(DEAL_STREAM, set(deals), types):
            found[stored.scope].append(to_entry(stored))
        return dict(found)

    def deals(self, ids: Collection[str] | None = None) -> Iterator[dict[str, Any]]:
        rules, at_us = self._config.rules, now_us()
        world = world_at(self._store, self._config, at_us)
        for deal, snapshot in snapshots(self._store, rules, only=ids):
            moment = (rules, snapshot, max(at_us, snapshot["last_us"]), world)
            yield standing(deal, *moment) | {"record": render.record(facts_of(*moment))}

    def position(self) -> list[int]:
        return [head.position for _, head in sorted(self._store.heads(DEAL_STREAM).items())]

    def changed(self, since: Sequence[int], until: Sequence[int]) -> set[str]:
        spans = [(partition, *span) for partition, span in enumerate(zip(since, until, strict=True))]
        return {it.scope for span in spans if span[1] < span[2] for it in self._store.between(DEAL_STREAM, *span)}
