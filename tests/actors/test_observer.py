import pytest

from actors.batches import Batch
from actors.config import Config
from actors.dead_letters import batch_of, open_dead_letters
from actors.observer import Observer
from ledger import outbox
from ledger.errors import Fenced
from ledger.times import now_us
from predicates.rules import Gate
from pulse.status import workspace_status
from roles.handle import CapDenied
from tests.support.deals import Bench, crm, edited, heartbeat, meeting, said, shipped, through, with_json
from tests.support.webhook import with_team

pytestmark = pytest.mark.usefixtures("clock")


def kinds(bench):
    return [it["kind"] for it in bench.events("observer_finding")]


@pytest.mark.parametrize(("beats_until", "risks", "found"), [(20, ["dark_gap"], []), (2, [], ["ingest_silence"])])
def test_a_dead_feed_does_not_look_like_a_dead_deal(store, clock, beats_until, risks, found):
    bench = Bench(store).send(meeting(0, "dana"))
    for on in range(21):
        clock(on)
        bench.send(*[heartbeat(on, "grain")] * (on <= beats_until)).observe()
    assert (bench.now()["risks"], kinds(bench)) == (risks, found)


def test_staleness_is_a_predicate_and_a_source_can_be_retired(clock):
    def lenient(observer):
        observer["stale_when"] = {
            ">": [{"var": "source.silent_hours"}, {"if": [{"in": ["mail", {"var": "source.covers"}]}, 100, 24]}]
        }

    bench = Bench(config=with_json(edited("pulse.yaml", "zoom: [calls]", "zoom: []"), "observer", lenient))
    bench.send(*(heartbeat(0, source) for source in ("grain", "mail", "zoom")))
    clock(2)
    bench.observe()
    assert [it["source"] for it in bench.events("observer_finding")] == ["grain"]


def test_a_stopped_observer_shows_as_stale(clock):
    bench = Bench()
    for on, observes, is_stale in (
        (1, False, False),
        (2, False, True),
        (2, True, False),
        (3.05, False, False),
        (3.1, False, True),
    ):
        clock(on)
        if observes:
            bench.observe()
        assert workspace_status(bench.reader, now_us())["observer"]["stale"] == is_stale, on


def after_a_week(gates):
    gates["gates"][0]["clauses"].append(
        {"name": "aged", "when": {">": [{"var": "deal.age_days"}, 7]}, "missing": "Wait."}
    )


def eventful(store, clock):
    """A ledger with something of every kind to find."""
    bench = Bench(store, with_team())
    bench.send(heartbeat(0, "grain"), *(raw for n in range(60) for raw in through("G1", deal=f"unanswered-{n}")))
    bench.send(*(said("situation.icpFit", n == 1, deal="unsure") for n in range(3)))

    def change(gates):
        after_a_week(gates)
        gates["gates"][0]["version"] = gates["gates"][1]["version"] = 2

    edit = with_json(bench.config, "gates", change)
    bench.reconfigure(Config({name: text for name, text in edit.texts.items() if not name.startswith("golden/")}))
    bench.send(crm(deal="ripe", owner="Ana"), *through("G1", deal="ripe"))
    clock(10)
    return bench


EXPECTED = {
    "ingest_silence": 1,
    "unacknowledged_handoff": 60,
    "pin_drift": 60,
    "contradiction_trend": 1,
    "gate_never_evaluated": 1,
}


def test_it_finds_all_five_kinds_once_and_has_the_gate_evaluated(store, clock):
    bench = eventful(store, clock)
    assert bench.observe().findings == EXPECTED
    assert bench.now("ripe")["gates"]["G1"]["passed_at"] == "2026-03-12T09:00:00Z"
    before = [it for it in bench.events() if it["type"] != "observer_heartbeat"], outbox.counts(store)
    again = bench.observe()
    assert (again.findings, again.reviews) == ({}, 0)
    assert ([it for it in bench.events() if it["type"] != "observer_heartbeat"], outbox.counts(store)) == before
    bench.send(said("situation.icpFit", on=10, deal="unsure"))
    assert bench.observe().findings == {"contradiction_trend": 1}


@pytest.mark.parametrize("has_sent", [False, True])
def test_a_pass_that_is_cut_short_is_finished_by_the_next(store, clock, has_sent):
    bench = eventful(store, clock)

    def dying(batch):
        bench.host.send(batch if has_sent else Batch([], "test"))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Observer(store, bench.config, dying, now_us).run()
    assert 0 < len(kinds(bench)) < sum(EXPECTED.values()) and bench.events("observer_heartbeat") == []
    bench.observe()
    assert {kind: kinds(bench).count(kind) for kind in EXPECTED} == EXPECTED
    assert (len(bench.events("escalation")), len(bench.events("unowned_escalation"))) == (120, 60)


def test_of_two_passes_at_once_the_earlier_stops():
    bench = Bench()
    earlier = Observer(bench.store, bench.config, bench.host.send, now_us)
    bench.observe()
    with pytest.raises(Fenced):
        earlier.run()


def test_it_works_under_its_brief():
    bench = Bench(config=edited("roles/observer.yaml", "  - source_heartbeat\n", ""))
    with pytest.raises(CapDenied):
        bench.observe()
    assert [(it["role"], it["capability"]) for it in bench.events("cap_denied")] == [
        ("observer", "read:source_heartbeat")
    ]


def test_a_gate_that_cannot_be_evaluated_is_a_dead_letter_until_it_can(clock, monkeypatch):
    bench = Bench(config=with_json(shipped(), "gates", after_a_week)).send(*through("G1"))
    clock(10)
    with monkeypatch.context() as broken:
        broken.setattr(Gate, "blocks", lambda *_: 1 / 0)
        assert [bench.observe().dead_letters for _ in range(2)] == [1, 1]
    (letter,) = open_dead_letters(bench.store)
    assert "ZeroDivisionError" in letter["cause"] and letter["event"]["type"] == "review"
    bench.host.send(batch_of(letter, "test"))
    assert (open_dead_letters(bench.store), bench.gates_passed()) == ([], ["G1"])
