"""Lives through Larkspur's last weeks with the clock set back, so that timeouts and escalations really happen."""

from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

import orjson

from actors.config import SETTINGS
from actors.observer import Observer
from ledger.store import Store
from ledger.times import parse_us, to_us
from pulse.demo.company import EXPORTED_DAYS_AGO, REP, STORY, company_files
from pulse.demo.deals import Raw
from pulse.demo.delivery import INBOX, Delivery
from pulse.demo.pipeline import pipeline_events
from pulse.demo.ring_day import ring_day
from pulse.demo.team import settings
from pulse.ingest.files import read_files
from pulse.ingest.job import Job, Options
from pulse.ingest.running import commit
from pulse.reading import Reader
from pulse.workspace import Workspace
from pulse.writing import Host

SOURCES = ("grain", "calendar", "hubspot")
# The sources deliver on each of these days ago, and on the second list's the observer makes its pass too.
_DELIVERIES, _PASSES = (26, 12, 8, 3, 0), (3, 0)


def _sales(now: datetime) -> Iterator[Delivery]:
    files = company_files(now)
    yield Delivery(EXPORTED_DAYS_AGO, {"deals-then.csv": files["deals-then.csv"]})
    yield Delivery(4, {"deals-now.csv": files["deals-now.csv"]})
    calls = [{name: text} for name, text in files.items() if name.startswith(STORY)]
    for days_ago, call in zip((25, 3.5), calls, strict=True):
        yield Delivery(days_ago, call, Options(deal=STORY, reps=(REP,)))
    waiting = [*map(orjson.loads, files["notes.jsonl"].splitlines()), *pipeline_events(now)]
    for days_ago in _DELIVERIES:
        until_us = to_us(moment := now - timedelta(days_ago))
        due = [*(it for it in waiting if parse_us(it["at"]) <= until_us), *heartbeats(moment)]
        waiting = [it for it in waiting if parse_us(it["at"]) > until_us]
        yield Delivery(
            days_ago,
            {f"events-{moment:%F}.jsonl": b"\n".join(map(orjson.dumps, due)).decode()},
            is_observed=days_ago in _PASSES,
        )


# Each of these tells one part of the company's past. Their deliveries are merged by time.
STORIES: tuple[Callable[[datetime], Iterator[Delivery]], ...] = (_sales, ring_day)


def heartbeats(moment: datetime) -> list[Raw]:
    return [
        {"type": "source_heartbeat", "key": f"{moment:%FT%T}", "at": moment.isoformat(), "source": it} for it in SOURCES
    ]


def live_through(workspace: Workspace, now: datetime) -> None:
    workspace.create()
    (inbox := workspace.home.resolve() / INBOX).mkdir()
    (workspace.home / SETTINGS).write_text(settings(now.date(), inbox), encoding="utf-8")
    (folder := workspace.home / "loaded").mkdir()
    deliveries = sorted((it for story in STORIES for it in story(now)), key=lambda it: -it.days_ago)
    at_us = to_us(now - timedelta(deliveries[0].days_ago))
    with closing(Store(workspace.url)) as store:
        reader = Reader(store, config := workspace.next_config(store))
        host = Host(store, config, lambda: at_us)
        for delivery in deliveries:
            at_us = to_us(now - timedelta(delivery.days_ago))
            _saved(inbox, delivery.for_scouts)
            read_files(_saved(folder, delivery.files), job := Job(reader, delivery.options, at_us, workspace.home))
            commit(job, host)
            host.settle_agents()
            if delivery.is_observed:
                host.finish()
                Observer(store, config, host.send, host.keeper.handle.clock_us).run()
        host.catch_up()
        host.finish()


def _saved(folder: Path, files: dict[str, str]) -> list[Path]:
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return [folder / name for name in files]
