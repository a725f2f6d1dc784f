"""Answers questions about deals straight from the ledger, for the commands and the API alike."""

import re
import unicodedata
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from actors.board import tags
from actors.config import Config, recorded_texts
from actors.letters import crm_people
from actors.stored_deals import entries_of, snapshots, survivor_of, up_to
from actors.world import sources_at, world_at
from ledger.board import queries
from ledger.errors import NotFound, did_you_mean
from ledger.events import (
    ARTIFACT_STREAM,
    CAP_DENIED,
    COACHING_STREAM,
    DEAD_LETTER,
    DEAL_STREAM,
    OBSERVER_STREAM,
    PARTITIONS,
    RESERVED,
    STREAM_OF,
    WORKSPACE_STREAM,
    Entry,
    flatten,
    stream_of,
    to_entry,
)
from ledger.record import render
from ledger.record.facts import World
from ledger.record.history import COURSE, History
from ledger.record.personas import slice_of
from ledger.record.schema import SPICED
from ledger.record.world import Source
from ledger.store import Store
from ledger.times import iso
from predicates.questions import taps
from predicates.replay import Snapshot, replay
from predicates.standing import assess, standing
from pulse.backtest.scoring import calibrated, in_force, last_backtest
from pulse.workspace import Workspace

if TYPE_CHECKING:
    from skills.files.sides import Sellers

# Rep-private streams are never listed.
LISTED_TYPES = (*(kind for kind, stream in STREAM_OF.items() if stream != COACHING_STREAM), CAP_DENIED, DEAD_LETTER)
_STORABLE = re.compile(r"[^\x00\ud800-\udfff]+")
_NEIGHBOURS = 100


class Opened(NamedTuple):
    deal: dict[str, Any]
    entries: list[Entry]  # Those that had happened by then.
    history: History


class Reader:
    def __init__(self, store: Store, config: Config) -> None:
        self.store = store
        self.config = config

    @classmethod
    def of(cls, workspace: Workspace) -> "Reader":
        """Under the configuration that the ledger has in force."""
        store = Store(workspace.url_to_read)
        texts = recorded_texts(store)
        return cls(store, Config(texts) if texts else workspace.config())

    def deals(self, now_us: int, as_of_us: int | None = None) -> list[dict[str, Any]]:
        rules, world = self.config.rules, self._world(now_us, as_of_us)
        model, found = in_force(last_backtest(self.store, as_of_us), rules), []
        for deal, snapshot in snapshots(self.store, rules, as_of_us):
            at_us = _moment(snapshot["last_us"], now_us, as_of_us)
            found.append(calibrated(standing(deal, rules, snapshot, at_us, world), model, rules, snapshot, at_us))
        return sorted(found, key=lambda deal: deal["id"])

    def deal(self, deal: str, now_us: int, as_of_us: int | None = None, persona: str | None = None) -> dict[str, Any]:
        return self.opened(deal, now_us, as_of_us, persona).deal

    def opened(
        self, deal: str, now_us: int, as_of_us: int | None = None, persona: str | None = None, with_deltas: bool = True
    ) -> Opened:
        rules, world, entries = self.config.rules, self._world(now_us, as_of_us), self.entries(deal)
        happened = up_to(entries, as_of_us)
        if not happened:
            first_us = min(it.at_us for it in entries if as_of_us is None or it.at_us > as_of_us)
            raise NotFound(f"Deal {deal!r} did not exist yet: its first event is at {iso(first_us)}.")
        history, snapshot, deltas = replay(rules, happened, with_deltas and not persona)
        if (survivor := survivor_of(snapshot)) and survivor not in snapshot["parts"][COURSE]["aliases"]:
            return self.opened(survivor, now_us, as_of_us, persona, with_deltas)
        moment_us = _moment(snapshot["last_us"], now_us, as_of_us)
        whole = standing(entries[0].data.get("deal", deal), rules, snapshot, moment_us, world)
        whole = calibrated(whole, in_force(last_backtest(self.store, as_of_us), rules), rules, snapshot, moment_us)
        if persona:  # Only the record is sliced. Gates, risks and the band are the whole deal's.
            history, snapshot, deltas = replay(rules, slice_of(happened, history, persona), with_deltas)
        facts = assess(rules, snapshot, moment_us, world)
        shown = {
            **whole,
            "company": facts.crm["attributes"].get("company", {}),
            "contacts": facts.crm["attributes"].get("contacts", []),
            "referred_by": facts.crm["attributes"].get("referred_by"),
            "next_meeting": iso(next_us) if (next_us := facts.next_meeting_us()) else None,
            "envelopes": facts.contact["envelopes"],
            "quote": facts.quote,
            "not_bought": list(rules.prices.without(facts.bought())),
            "questions": [] if persona else [tap.shown() for tap in taps(rules, facts) if not tap.is_resting],
            "as_of": iso(moment_us),
            "conformance": rules.basis.conformance,
            "versions": dict(rules.versions),
            "record": render.record(facts),
            "decayed": [name for name in SPICED if facts.has_decayed(name)],
            "fields": render.fields(facts, history),
            "deltas": deltas,
            "disputes": render.disputes(history),
            "notes": [
                {name: it.data[name] for name in ("key", "at", "by", "note")}
                for it in sorted(happened)
                if it.type == "note"
            ],
        }
        return Opened(shown, happened, history)

    def snapshot(self, deal: str) -> tuple[str, Snapshot]:
        """With the deal's id, which is the survivor's if it has been merged."""
        snapshot = replay(self.config.rules, entries := self.entries(deal)).snapshot
        if (survivor := survivor_of(snapshot)) and survivor not in snapshot["parts"][COURSE]["aliases"]:
            return self.snapshot(survivor)
        return entries[0].data.get("deal", deal), snapshot

    def entries(self, deal: str) -> list[Entry]:
        if _STORABLE.fullmatch(deal) and not deal.startswith(RESERVED):
            ((_, entries),) = entries_of(self.store, [unicodedata.normalize("NFC", deal)])
            if entries:
                return entries
        raise self._unknown(deal)

    def _unknown(self, deal: str) -> NotFound:
        """Only the ids that sort beside it are tried for a hint, so the time does not grow with the ledger."""
        start = "".join(_STORABLE.findall(deal[:200]))
        near = [it for it in self.store.scopes_near(DEAL_STREAM, start, _NEIGHBOURS) if not it.startswith(RESERVED)]
        alike = queries.named(self.store.engine, tags.name_key(start))
        changes = self.store.read(DEAL_STREAM, alike or near, ["deal"])  # The board may be behind.
        named = {to_entry(it).data.get("name", "").casefold(): it.scope for it in changes}
        if deal and (its_id := named.get(deal.casefold())):
            return NotFound(f"{deal!r} is a deal's name. Give its id, which is {its_id!r}.")
        hint = did_you_mean(deal, near) or " `pulse deals --all` lists them."
        return NotFound(f"There is no deal {deal[:200]!r}.{hint}")

    def events(self, deal: str | None, kind: str | None) -> Iterator[dict[str, Any]]:
        agents = [it for it in self.store.streams() if it not in PARTITIONS]
        if kind and kind not in LISTED_TYPES and stream_of(kind) not in agents:
            raise NotFound(
                f"{kind!r} is not an event type.{did_you_mean(kind, LISTED_TYPES)} Types: {', '.join(LISTED_TYPES)}."
            )
        if deal:
            deal = self.entries(deal)[0].data.get("deal", deal)
        for stream in [*([] if deal else [WORKSPACE_STREAM]), DEAL_STREAM, OBSERVER_STREAM, ARTIFACT_STREAM, *agents]:
            for event in map(flatten, self.store.read(stream, [deal] if deal else None, [kind] if kind else None)):
                person = self.config.policy.team.behind(event["author"])
                yield event | {"author": person.name} if person else event
        if not deal and kind in (None, CAP_DENIED):  # A denial says nothing of any rep.
            yield from map(flatten, self.store.read(COACHING_STREAM, None, [CAP_DENIED]))

    def crm_people(self) -> list[dict[str, str]]:
        return crm_people(self.store)

    def sellers(self) -> "Sellers":
        from skills.files.sides import Sellers

        settings, recorders = self.config.settings, frozenset(self.config.rules.meetings.recorders)
        people = [*(it.model_dump() for it in settings.people), *self.crm_people()]
        known = Sellers(domains=frozenset(settings.domains), recorders=recorders)
        return known.with_people(it.get(part) for it in people for part in ("name", "email"))

    def sources(self) -> list[Source]:
        return sources_at(self.store, self.config)

    def _world(self, now_us: int, as_of_us: int | None) -> World:
        return world_at(self.store, self.config, _moment(0, now_us, as_of_us), as_of_us)


def _moment(last_us: int, now_us: int, as_of_us: int | None) -> int:
    """An event may be dated a little ahead of our clock. It is shown all the same."""
    return max(now_us, last_us) if as_of_us is None else as_of_us
