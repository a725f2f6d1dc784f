"""Each scout against its service: paging, throttling, an expired cursor and a kill lose and double nothing."""

import json
import os
import signal
import subprocess
import threading
from collections.abc import Callable
from contextlib import ExitStack
from typing import NamedTuple

import pytest

from ledger.errors import Unavailable
from ledger.store import Store
from tests.support.commands import wait_until
from tests.support.dataverse import Dataverse
from tests.support.devops import DevOps
from tests.support.github import GitHub
from tests.support.graph import Graph
from tests.support.json_service import LOST, throttled
from tests.support.scouts import Scouting, ago, settings_with


class Case(NamedTuple):
    fake: type
    ring: Callable
    add: Callable
    expire: Callable
    paged: str  # In the path of the requests that page.
    throttle: tuple = throttled("1.5")


def next_era(fake):
    fake.era += 1


CASES = {
    "signal-scout": Case(
        Graph,
        lambda it: {"sources": {"graph": it.settings | {"calendar": False, "folders": ["inbox"]}}},
        lambda it, n, title: it.mail(n, ago(30 - n), title),
        lambda it: (it.links.clear(), it.tokens.clear()),
        "/delta",
    ),
    "backlog-sentinel": Case(
        DevOps,
        lambda it: {"sources": {"azure_devops": it.settings}},
        lambda it, n, title: it.revise(n // 2, ago(30 - n), title),
        next_era,
        "/reporting",
    ),
    "pipeline-watcher": Case(
        Dataverse,
        lambda it: {"sources": {"dataverse": it.settings}},
        lambda it, n, title: it.save(f"o-{n}", ago(30 - n), name=title),
        next_era,
        "/opportunities",
    ),
    "reuse-scout": Case(
        GitHub,
        lambda it: {"sources": {"github": it.settings}},
        lambda it, n, title: (
            it.pull("web", n, ago(30 - n), title) if n % 3 == 1 else it.push("web", ago(30 - n), title)
        ),
        lambda it: it.gone.update(commit["sha"] for commit in it.commits["web"]),
        "/web/",
        (403, {"message": "You have exceeded a secondary rate limit."}, {"retry-after": "1.5"}),
    ),
    "intake-triage": Case(
        Graph,
        lambda it: {"sources": {"graph": it.settings}, "intake": {"mailboxes": ["requests@seller.example"]}},
        lambda it, n, title: it.mail(n, ago(30 - n), title, user="requests@seller.example"),
        lambda it: it.links.clear(),
        "/delta",
    ),
}


def titles(count):
    return sorted(f"Plan for sprint {n}" for n in range(count))


@pytest.fixture(params=CASES)
def world(request):
    case = CASES[request.param]
    with case.fake() as fake:

        def add(numbers):
            for n in numbers:
                case.add(fake, n, f"Plan for sprint {n}")

        add(range(11))
        yield request.param, case, fake, add


def test_paging_throttling_and_an_expired_cursor_lose_and_double_nothing(world, pauses):
    scout, case, fake, add = world
    ring = Scouting(scout, **case.ring(fake))
    fake.trouble(case.paged, case.throttle, after=1)
    fake.trouble(case.paged, LOST, after=2)
    run = ring.sweep()
    assert (run["success"], run["counts"]["signals"], ring.titles()) == (True, 11, titles(11))
    assert (pauses, fake.troubles) == ([1.5, 0.5], [])
    assert run["counts"]["requests"] == fake.count()
    add(range(11, 18))
    run = ring.sweep()
    assert (run["counts"]["signals"], ring.titles()) == (7, titles(18))
    assert run["counts"]["duplicates"] <= 1, "it went on from its watermark"
    case.expire(fake)
    add(range(18, 22))
    run = ring.sweep()
    assert (run["success"], run["counts"]["signals"], ring.titles()) == (True, 4, titles(22))
    assert run["counts"]["duplicates"] >= 11, "it started again"


def test_a_sweep_killed_between_two_pages_loses_and_doubles_nothing(world, pulse):
    scout, case, fake, _ = world
    pulse.home.mkdir()
    (pulse.home / "pulse.yaml").write_text(settings_with(**case.ring(fake)))
    reached, killed = threading.Event(), threading.Event()

    def hold(request):
        if fake.count(case.paged) == 2 and not killed.is_set():
            reached.set()
            killed.wait(60)

    fake.watch = hold
    with ExitStack() as after:
        process = after.enter_context(subprocess.Popen(pulse.command("ring", "sweep", scout), env=pulse.environment))
        after.callback(killed.set)
        wait_until(lambda: reached.is_set() or process.poll() is not None)
        os.kill(process.pid, signal.SIGKILL)
    ring = Scouting(scout, store=Store(f"sqlite:///{pulse.home}/ledger.db"), **case.ring(fake))
    assert 0 < len(ring.signals()) < 11
    assert ring.sweep()["success"]
    assert ring.titles() == titles(11)
    assert [it["error"] for it in ring.events(f"{scout}.run_closed")] == ["cut off", None]
    assert "ring-secret" not in json.dumps([it.body for it in ring.store.read(scout)])


@pytest.mark.parametrize("is_written", [False, True])
def test_the_watermark_waits_for_every_signal(world, is_written):
    scout, case, fake, _ = world
    ring, sent = Scouting(scout, **case.ring(fake)), []

    def fail_the_second(batch):
        sent.append(batch)
        receipt = ring.host.send(batch) if len(sent) != 2 or is_written else None
        if len(sent) == 2:
            raise Unavailable("The chief of staff is being replaced.")
        return receipt

    assert not ring.sweep(fail_the_second)["success"]
    assert "did not take its signals" in ring.failure()
    assert ring.sweep()["success"]
    assert ring.titles() == titles(11)
