"""The state of the actors, the ledger and the sources. No part of it costs more as deals are added."""

from collections.abc import Iterable
from typing import Any

import orjson

from actors.artifacts.shelf import spending
from actors.dead_letters import open_dead_letters
from actors.keeper import last_note
from actors.observer import ROLE as OBSERVER
from ledger import outbox, tallies
from ledger.events import CAP_DENIED, RESERVED, WORKSPACE_STREAM
from ledger.record.world import Source
from ledger.times import DAY_US, iso, parse_us
from pulse.ingest.inbox import InboxCount
from pulse.reading import Reader
from supervisor.failovers import FAILOVER

_ESCALATED_US, _ESCALATIONS = 7 * DAY_US, 50
NOT_SERVING: dict[str, Any] = {"ready": False, "failovers": 0, "vacancies": [], "actors": []}
_UNREAD: dict[str, Any] = {
    "events": None, "streams": {}, "outbox": {}, "dead_letters": None, "sources": [], "inbox": None, "observer": None,
    "failovers_on_record": None, "last_failover": None, "cap_denials": {}, "spend": [], "agent_escalations": [],
}  # fmt: skip


def workspace_status(reader: Reader, now_us: int) -> dict[str, Any]:
    """As a command sees it when nothing is serving."""
    return {"serving": False, **NOT_SERVING, **of_ledger(reader, InboxCount(reader.store), now_us)}


def of_ledger(reader: Reader, inbox: InboxCount, now_us: int) -> dict[str, Any]:
    store, is_stale, streams = reader.store, reader.config.rules.is_stale, tallies.stream_lengths(reader.store)
    denials = tallies.count_by_scope(store, _scopes(reader.config.briefs), CAP_DENIED)
    return {
        "database": store.engine.dialect.name,
        "events": sum(streams.values()),
        "streams": streams,
        "outbox": outbox.counts(store),
        "dead_letters": len(open_dead_letters(store)),
        "sources": [
            {
                "name": it.name,
                "covers": list(it.covers),
                "covered_until": iso(it.until_us),
                "stale": is_stale(it, now_us),
            }
            for it in reader.sources()
        ],
        "inbox": inbox.now(),
        "observer": _observer(reader, now_us) if reader.config.settings.tracks_deals else None,
        "failovers_on_record": sum(tallies.count_by_scope(store, _scopes([FAILOVER]), FAILOVER).values()),
        "last_failover": last_note(store, FAILOVER) or None,
        "cap_denials": {role: denials.get(f"{RESERVED}{role}", 0) for role in reader.config.briefs},
        "spend": spending(store, reader.config, now_us),
        "agent_escalations": _for_the_operator(reader, now_us),
    }


def unread(reader: Reader, cause: str) -> dict[str, Any]:
    """In the place of `of_ledger`. This is when an operator most needs an answer."""
    return _UNREAD | {"database": reader.store.engine.dialect.name, "ready": False, "database_trouble": cause}


def recent_failovers(reader: Reader, limit: int) -> list[dict[str, Any]]:
    return list(map(orjson.loads, tallies.newest_bodies(reader.store, _scopes([FAILOVER]), FAILOVER, limit)))


def recent_denials(reader: Reader, limit: int) -> list[dict[str, Any]]:
    """Of every role: a denial says nothing of any rep."""
    found = tallies.newest_bodies(reader.store, _scopes(reader.config.briefs), CAP_DENIED, limit)
    return list(map(orjson.loads, found))


def _for_the_operator(reader: Reader, now_us: int) -> list[dict[str, Any]]:
    """Of agents with `code`, newest first. Those in the same words are listed once."""
    kinds = [f"{it}.escalation" for it in (*reader.config.peers, *reader.config.short_lived)]
    since_us, to = now_us - _ESCALATED_US, {"to": "operator"}
    found: dict[tuple[str, str], dict[str, Any]] = {}
    for it in map(orjson.loads, tallies.newest_since(reader.store, kinds, since_us, to, _ESCALATIONS) if kinds else ()):
        if it.get("to") == "operator":
            role, said = it["type"].partition(".")[0], {name: it.get(name) for name in ("name", "says", "at")}
            found.setdefault((role, str(said["says"])), {"role": role, **said})
    return list(found.values())


def _scopes(names: Iterable[str]) -> list[str]:
    return [f"{RESERVED}{name}" for name in names]


def _observer(reader: Reader, now_us: int) -> dict[str, Any]:
    """Nothing can report its own silence, so this is judged when it is asked. Before a first pass, from the start."""
    last_pass = last_note(reader.store, "observer_heartbeat").get("at")
    configured = reader.store.read(WORKSPACE_STREAM, [f"{RESERVED}configured"], body=False)
    since_us = parse_us(last_pass) if last_pass else next((it.at_us for it in configured), now_us)
    return {"last_pass": last_pass, "stale": reader.config.rules.is_stale(Source(OBSERVER, (), 0, since_us), now_us)}
