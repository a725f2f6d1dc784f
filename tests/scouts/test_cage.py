"""What stops a scout, and what it cannot do."""

import threading

import freezegun
import pytest

from actors.agents import Fact, runs
from actors.agents.errand import Occupied
from actors.agents.runner import Order, Runner
from actors.config import shipped_texts
from actors.ring.scouts.gate import SCOUTS
from actors.ring.scouts.state import scouts_state
from ledger.errors import Fenced, InvalidInput
from ledger.events import make_event
from ledger.times import now_us
from roles.handle import CapDenied, Handle
from skills.ring.settings import RingSettings
from tests.support.agents import config_with
from tests.support.json_service import throttled
from tests.support.scouts import RING, Scouting, ago, settings_with

SCOUT = "backlog-sentinel"


def sentinel(devops, items=9, **given):
    for n in range(items):
        devops.revise(n, ago(20 - n), f"Step {n}")
    return Scouting(SCOUT, sources={"azure_devops": devops.settings}, **given)


def state_of(ring):
    return next(it for it in scouts_state(ring.store, ring.config, ring.now_us()) if it["scout"] == ring.scout)


def test_scouts_ship_switched_off():
    switches = RingSettings.model_validate({"principal": {"name": "Noor"}}).scouts
    assert not any([switches.enabled, *map(switches.is_on, SCOUTS)])


@pytest.mark.parametrize(
    ("given", "flag"),
    [
        ({"scouts": {SCOUT: True}}, "enabled"),
        ({"scouts": RING["scouts"] | {SCOUT: False}}, SCOUT),
        ({"limits": {"usd_per_utc_day": 0}}, "cost-breaker-day"),
        ({"limits": {"usd_per_24_hours": 0}}, "cost-breaker-rolling"),
    ],
)
def test_a_red_gate_ends_the_run_as_a_success_with_nothing_read(devops, given, flag):
    run = sentinel(devops, **given).sweep()
    assert (run["class"], run["success"], run["skipped_reason"]) == ("scout_sweep", True, f"scout-gate-red:{flag}")
    assert devops.asked == []


def test_intake_triage_waits_for_its_list_of_customers(devops):
    sources = {"sources": {"azure_devops": devops.settings}, "intake": {"areas": ["Acme One"]}}
    run = Scouting("intake-triage", customers=[], stakeholders=[], **sources).sweep()
    assert (run["success"], run["skipped_reason"], devops.asked) == (True, "customer-name-allowlist-unconfigured", [])


@pytest.mark.parametrize(
    ("limit", "flag", "after_midnight"), [("usd_per_utc_day", "day", 9), ("usd_per_24_hours", "rolling", 6)]
)
def test_a_breaker_stops_a_sweep_at_its_limit_until_its_window_moves(devops, limit, flag, after_midnight):
    ring = sentinel(devops, limits={limit: 2})
    with freezegun.freeze_time(ago(0)[:11] + "23:00:00Z", tick=True):
        for cost in (2, 0):
            run = ring.sweep()
            assert (run["cost_usd"], run["skipped_reason"]) == (cost, f"scout-gate-red:cost-breaker-{flag}")
        assert (devops.count(), len(ring.signals()), state_of(ring)["state"]) == (2, 6, "stopped")
        ring.ahead_s = 2 * 3_600
        ring.sweep()
        assert len(ring.signals()) == after_midnight
        ring.ahead_s = 26 * 3_600
        ring.sweep()
        assert len(ring.signals()) == 9


def test_what_a_killed_sweep_spent_still_counts(devops):
    ring, sent = sentinel(devops, limits={"usd_per_24_hours": 3}), []

    def die_at_the_third(batch):
        if len(sent) == 2:
            raise KeyboardInterrupt
        sent.append(batch)
        return ring.host.send(batch)

    with pytest.raises(KeyboardInterrupt):
        ring.sweep(die_at_the_third)
    ring.ahead_s = 361
    assert (state_of(ring)["says"], state_of(ring)["usd_24_hours"]) == ("Its last sweep was cut off", 2)
    ring.sweep()
    assert state_of(ring)["usd_24_hours"] == 3


def test_the_time_budget_stops_a_sweep_and_the_next_goes_on(devops):
    ring = sentinel(devops)
    devops.watch = lambda request: setattr(ring, "ahead_s", ring.ahead_s + 160)
    run = ring.sweep()
    assert (run["success"], run["skipped_reason"], len(ring.signals())) == (True, "scout-time-budget-spent", 6)
    assert ring.sweep()["counts"] == {"signals": 3, "duplicates": 0, "unread": 0, "requests": 1}


def test_a_pause_that_would_outlast_the_budget_is_not_taken(devops, pauses):
    devops.trouble("/reporting", throttled("100"))
    assert (sentinel(devops, limits={"budget_s": 60}).sweep()["skipped_reason"], pauses) == (
        "scout-time-budget-spent",
        [],
    )


def test_two_sweeps_at_once_give_one(devops, store):
    ring, ends, both, refused = sentinel(devops, store=store), [], threading.Barrier(2), threading.Event()
    devops.watch = lambda request: refused.wait(30)

    def sweep():
        both.wait()
        try:
            ends.append(ring.sweep()["counts"]["signals"])
        except Occupied:
            ends.append("occupied")
            refused.set()

    threads = [threading.Thread(target=sweep) for _ in range(2)]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    assert (ends, devops.count(), len(ring.events(f"{SCOUT}.run_opened"))) == (["occupied", 9], 3, 1)


def test_a_sweep_that_finds_its_opening_written_by_a_rival_does_not_take_it_for_its_own(devops):
    ring = sentinel(devops)
    late = Runner(ring.store, ring.config, Handle(ring.config.briefs[SCOUT], ring.store, SCOUT, [0], now_us, True))
    late.pen.make_sure()
    ring.sweep()
    with pytest.raises(Fenced):
        late.pen.write([], [late.note("run_opened", runs.SCOPE, "run 1", {})], now_us())


def test_a_sweep_that_outlives_its_lease_cannot_move_the_watermark(devops):
    ring = sentinel(devops)

    def stall(batch):
        ring.ahead_s = 361
        assert ring.sweep()["counts"]["signals"] == 9
        return ring.host.send(batch)

    with pytest.raises(Occupied):
        ring.sweep(stall)
    assert [it["cursor"]["token"] for it in ring.events(f"{SCOUT}.watermark")] == ["1;3", "1;6", "1;9"]
    assert len({it["token"] for it in ring.events(f"{SCOUT}.run_opened")}) == 2


@pytest.mark.parametrize("scout", SCOUTS)
def test_a_scout_spawns_nothing_and_writes_only_its_own(scout):
    ring, other = Scouting(scout), SCOUTS[SCOUTS.index(scout) - 1]
    handle = Handle(ring.config.briefs[scout], ring.store, scout, [0], now_us, shared=True)
    runner = Runner(ring.store, ring.config, handle, ring.host.send)

    def append(kind):
        return lambda turn: handle.append([(make_event(kind, "k", 1, {"source": scout, "deal": "d"}), scout, False)])

    attempts = {
        f"spawn:{other}": lambda turn: turn.spawn(other, "sweep", {}),
        f"spawn:{scout}": lambda turn: turn.spawn(scout, "sweep", {}),
        f"write:{scout}.note": lambda turn: turn.write(Fact(f"{scout}.note", "k", {})),
        f"write:{other}.watermark": append(f"{other}.watermark"),
        f"write:{other}.run_closed": append(f"{other}.run_closed"),
        "write:chief-of-staff.signal": append("chief-of-staff.signal"),
        "write:evidence": append("evidence"),
        "submit:chief-of-staff.job": lambda turn: turn.submit([Fact("chief-of-staff.job", "k", {"skill": "tick"})]),
        "read:chief-of-staff.brief": lambda turn: runner.agent.read("chief-of-staff.brief"),
    }
    for name, attempt in attempts.items():
        assert runner.turn(attempt, Order("sweep", name)).data["error"] == CapDenied.__name__, name
    assert [it["capability"] for it in ring.events("cap_denied", scout)] == list(attempts)
    assert {it.type.rpartition(".")[2] for it in ring.store.read(scout)} == {
        "run_opened", "run_closed", "escalation", "failure", "cap_denied",
    }  # fmt: skip
    assert [it for stream in (other, "chief-of-staff", "deal") for it in ring.store.read(stream)] == []


def test_a_brief_that_lets_a_scout_spawn_is_refused():
    name = f"roles/ring/{SCOUT}.yaml"
    with pytest.raises(InvalidInput, match="spawn:reuse-scout is forbidden"):
        config_with(settings_with(), {name: shipped_texts()[name] + "spawns: [reuse-scout]\n"})
