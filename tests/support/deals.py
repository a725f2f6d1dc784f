"""Events as users write them, and the real shard and reader over a ledger, with a clock that the test sets."""

import itertools
import json
from datetime import UTC, datetime, timedelta
from functools import cache

from actors.batches import Batch
from actors.changes import successor
from actors.config import Config, recorded_texts, shipped_texts
from actors.observer import Observer
from ledger.intake import admit
from ledger.store import Store
from ledger.times import now_us, to_us
from predicates.file_names import RETIRED
from pulse.reading import Reader
from pulse.writing import Host

START = datetime(2026, 3, 2, 9, tzinfo=UTC)
FAR_AHEAD_US = to_us(START + timedelta(days=5_000))
_keys = itertools.count()


def day(number):
    return START + timedelta(days=number)


def today():
    """As a value of `on`. What is dated long ago counts as history, and is not announced."""
    return (datetime.now(UTC) - START).days


def event(of_type, on=0, **rest):
    return {
        "type": of_type,
        "key": f"k{next(_keys):07}",
        "deal": "acme",
        "at": day(on).isoformat(),
        "source": "test",
        **rest,
    }


def said(field, value=True, on=0, **rest):
    """The buyer says so. A value of None is verified absent."""
    claim = {"status": "absent"} if value is None else {"value": value}
    return event("evidence", on, **{"field": field, **claim, "speaker": "dana", "side": "buyer", **rest})


def crm(on=0, **attributes):
    return event("deal", on, **attributes)


def retraction(of, on, source="rep"):
    return event("evidence", on, retracts=of["key"], source=source, speaker="ana", side="seller")


def meeting(on, *people, **rest):
    return event("activity", on, kind="meeting", people=list(people), **rest)


def heartbeat(on, source, **rest):
    return event("source_heartbeat", on, source=source, deal=None, **rest)


def through(gate, on=0, **rest):
    """Evidence that meets the clauses of one gate."""
    claims = {
        "G1": {"situation.meetingBooked": True, "situation.icpFit": True, "situation.keyMoments": "40 vans"},
        "G2": {"decision.criteria": "offline", "criticalEvent.date": "2026-09-30", "commercial.proposalAccepted": True},
        "G3": {"commercial.paperSigned": True, "commercial.kickoffScheduled": True},
        "G4": {"impact.realized.firstValueDate": "2026-03-01", "impact.realized.reviewComplete": True},
        "G5": {"expansion.hypothesis": "depots", "expansion.persona": "COO", "expansion.impactBasis": "fewer fines"},
    }
    return [said(field, value, on, **rest) for field, value in claims[gate].items()]


def admitted(raws):
    return [admit(dict(raw), FAR_AHEAD_US) for raw in raws]


@cache
def shipped():
    return Config(shipped_texts())


def edited(file, old, new):
    texts = shipped_texts()
    assert old in texts[file]
    return Config(texts | {file: texts[file].replace(old, new, 1)})


def with_json(config, name, change):
    """`change` edits the parsed file in place."""
    change(parsed := json.loads(config.texts[name := f"predicates/{name}.json"]))
    return Config({it: text for it, text in config.texts.items() if it != RETIRED} | {name: json.dumps(parsed)})


def without_write(kind):
    reads, writes = shipped_texts()["roles/deal-health.yaml"].split("\nwrites:")
    brief = reads + "\nwrites:" + writes.replace(f"  - {kind}\n", "", 1)
    return Config(shipped_texts() | {"roles/deal-health.yaml": brief})


def jsonl(raws):
    return "".join(f"{json.dumps(raw)}\n" for raw in raws)


class Bench:
    def __init__(self, store=None, config=None):
        self.store, self.config = store or Store("sqlite://"), config or shipped()
        self.reader = Reader(self.store, self.config)
        self.restart()

    def restart(self):
        self.host = Host(self.store, self.config)

    def send(self, *raws):
        self.receipt = self.host.send(Batch(admitted(raws), "test"))
        return self

    def observe(self):
        done = Observer(self.store, self.config, self.host.send, now_us).run()
        self.host.finish()
        return done

    def reconfigure(self, config):
        self.config = self.reader.config = successor(config, recorded_texts(self.store))
        self.restart()
        return self

    def now(self, deal="acme"):
        return self.reader.deal(deal, now_us())

    def deal(self, on=10, deal="acme", **rest):
        return self.reader.deal(deal, to_us(day(on)), **rest)

    def as_of(self, on):
        return self.deal(10_000, as_of_us=to_us(day(on)))

    def events(self, kind=None):
        return list(self.reader.events(None, kind))

    def gates_passed(self):
        return [handoff["gate_id"] for handoff in self.events("handoff")]


def view(*raws, on=10):
    return Bench().send(*raws).deal(on)
