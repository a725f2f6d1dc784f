"""People at the gates. Day 0 is a Monday."""

from unittest import mock

import pytest

from actors.batches import Batch
from actors.config import Config
from ledger import outbox
from ledger.errors import InvalidInput, Unavailable
from tests.support.deals import Bench, admitted, crm, event, said, through, with_json
from tests.support.webhook import with_team

pytestmark = pytest.mark.usefixtures("clock")


def signed(on=0, deal="acme"):
    owned = crm(on, deal=deal, owner="ana@x.example", forecast_category="commit")
    return [owned, *(raw for gate in ("G1", "G2", "G3") for raw in through(gate, on, deal=deal))]


def answer(on, gate="G3", direction="ack", **rest):
    return event("human_ack", on, gate_id=gate, by="Pat", direction=direction, **rest)


def escalations(bench):
    return [(it["reason"], it["to"], it["person"]) for it in bench.events("escalation")]


def with_settings(old, new):
    texts = with_team().texts
    return Config({**texts, "pulse.yaml": texts["pulse.yaml"].replace(old, new)})


@pytest.fixture
def bench():
    return Bench(config=with_team())


def test_the_owner_answers_by_default_and_g3_asks_the_pm(bench):
    bench.send(*signed())
    handoffs = [(it["receiver"], it["ack"]) for it in bench.events("handoff")]
    assert handoffs == [("Ana", "automatic"), ("Ana", "automatic"), ("Pat", "asked")]
    assert (list(bench.now()["asks"]), bench.now()["holder"]) == (["G3"], {"role": "pm", "person": "Pat"})


def test_an_owner_can_name_their_own_pm_and_a_deal_desk_is_asked():
    config = with_settings("{name: Ana,", "{name: Dee, role: deal_desk}, {name: Pia, role: pm}, {name: Ana, pm: Pat,")
    asks = Bench(config=config).send(*signed()).now()["asks"]
    assert {gate: ask["receiver"] for gate, ask in asks.items()} == {"G2": "Dee", "G3": "Pat"}


@pytest.mark.parametrize("wake", [Bench.observe, lambda bench: bench.host.finish()], ids=["observer", "timer"])
def test_the_ladder(store, clock, wake):
    bench = Bench(store, with_team()).send(*signed())
    manager, md = ("unanswered", "manager", "Mo"), ("unanswered", "md", "Max")
    for on, expected in (
        (2, []),
        (2.99, []),
        (3, [manager]),
        (7.99, [manager]),
        (8, [manager, md]),
        (9, [manager, md]),
    ):
        clock(on)
        wake(bench)
        wake(bench)
        assert escalations(bench) == expected, on
        assert bench.now()["forecast"]["band"] == ("pipeline" if md in expected else "commit")
    assert bench.now()["forecast"]["caps"] == ["unowned_escalation"] and len(bench.events("unowned_escalation")) == 1
    assert bench.as_of(7)["forecast"]["band"] == "commit"
    assert bench.send(answer(9)).now()["forecast"]["band"] == "commit"


def test_holidays_and_other_weekends_do_not_count():
    config = with_settings(
        "[mon, tue, wed, thu, fri]\nholidays: []", "[sun, mon, tue, wed, thu]\nholidays: [2026-03-03]"
    )
    assert Bench(config=config).send(*signed()).now()["asks"]["G3"]["manager_at"] == "2026-03-08T09:00:00Z"


def test_the_wait_runs_from_the_commit_and_not_from_the_evidence(bench, clock):
    clock(21)
    bench.send(*signed(on=0)).observe()
    assert escalations(bench) == [] and bench.now()["asks"]["G3"]["manager_at"] == "2026-03-26T09:00:00Z"


@pytest.mark.parametrize(
    ("news", "expected"),
    [(answer(1), []), (answer(1, direction="contest"), [("contested", "manager", "Mo")]), (crm(1, outcome="lost"), [])],
)
def test_an_answer_or_a_loss_ends_the_ladder_and_a_contest_goes_up_at_once(bench, clock, news, expected):
    bench.send(*signed())
    clock(1)
    assert escalations(bench.send(news)) == expected
    clock(30)
    bench.observe()
    assert escalations(bench) == expected


def test_an_answer_to_nothing_is_refused(bench):
    with pytest.raises(InvalidInput, match="no deal 'acme'"):
        bench.send(answer(0))
    with pytest.raises(InvalidInput, match=r"no handoff at 'G3' to answer. It has passed G1"):
        bench.send(*through("G1")).send(answer(0))
    assert bench.events("human_ack") == []


@pytest.mark.parametrize("how", ["backfill", "old", "live"])
def test_history_asks_nobody_and_the_same_events_live_do(bench, clock, how):
    for number, on in enumerate(range(0, 730, 73)):
        clock(800 if how == "old" else on)
        deal, flips = (
            f"d{number}",
            [said("situation.strategicRelevance", n % 2 == 0, on, deal=f"d{number}") for n in range(4)],
        )
        bench.host.send(Batch(admitted([*signed(on, deal), *flips]), "test", backfill=how == "backfill"))
    for on in (800, 830):
        clock(on)
        bench.observe()
    sizes = [len(bench.events(kind)) for kind in ("handoff", "ack_request", "rep_notice", "escalation")]
    assert sizes == ([30, 10, 10, 30] if how == "live" else [30, 0, 0, 0])
    assert bool(outbox.counts(bench.store)) == (how == "live")


def test_every_move_works_when_it_is_switched_on():
    def switch_on(people):
        for move in people["moves"]:
            move["on"] = True

    bench = Bench(config=with_json(with_team(), "people", switch_on)).send(*signed())
    bench.send(*(said("renewalRisk.signals", it) for it in ("late", "angry", "unused")))
    bench.send(*through("G4")).send(*through("G5")).send(answer(0, "am_at_first_value") | {"by": "Amy"})
    moves = [(it["move"], it["receiver"]) for it in bench.events("ownership_moved")]
    assert moves == [
        ("md_takes_the_paper", "Max"), ("md_to_pm", "Pat"), ("md_takes_a_renewal_risk", "Max"),
        ("am_at_first_value", "Amy"), ("pm_to_am", "Amy"), ("md_takes_the_expansion", "Max"),
    ]  # fmt: skip
    answers = {name: ask["answer"] for name, ask in bench.now()["asks"].items()}
    assert answers == {"G2": None, "G3": None, "md_takes_a_renewal_risk": None, "am_at_first_value": "ack", "G5": None}


def test_a_deal_with_no_owner_asks_until_it_has_one(bench):
    assert bench.send(*through("G1")).now()["asks"]["G1"]["answer"] is None
    assert bench.send(crm(owner="Bo")).now()["asks"]["G1"]["answered_by"] == "Bo"


def test_a_new_owner_gets_the_open_questions_and_a_brief(clock):
    bench = Bench(config=with_json(with_team(), "people", lambda it: it["always_ask"].append("G1")))
    asked = bench.send(crm(owner="Ana"), *through("G1")).now()["asks"]["G1"]
    clock(1)
    bench.send(crm(0.6, owner="ANA@x.example")).send(crm(1, owner="Bo"))
    assert bench.now()["asks"]["G1"] == asked | {"receiver": "Bo"}
    (change,) = bench.events("owner_changed")
    assert (change["to"], change["brief"]["next_gate"], change["brief"]["questions"]) == ("Bo", "G2", ["G1"])
    assert "Ask the buyer what they will choose on." in change["brief"]["needs"]


def test_a_reopened_deal_starts_a_new_cycle(bench, clock):
    bench.send(*signed()).send(answer(0))
    clock(3)
    bench.send(crm(1, crm_stage="Closed Lost"), said("commercial.paperSigned", False, 1), crm(2, crm_stage="Lead"))
    deal = bench.now()
    assert (deal["cycle"], deal["team"], deal["asks"], deal["holder"]) == (2, "WF3", {}, None)
    assert bench.as_of(1.5)["team"] == "WF4"
    assert bench.send(said("commercial.paperSigned", on=3)).now()["asks"]["G3"]["answer"] is None
    assert bench.gates_passed() == ["G1", "G2", "G3"] * 2


def others():
    return [crm(deal=f"small-{n}", amount=1_000 + n, forecast_category="commit") for n in range(9)]


TROUBLES = {
    "committed_deal_regressed": (
        [said("commercial.proposalAccepted", False, 1)],
        said("commercial.proposalAccepted", on=2),
    ),
    "contradictions": (
        [said("decision.sponsorship", n % 2 == 0, 1) for n in range(4)],
        said("decision.sponsorship", on=2, confirms=True),
    ),
    "large_deal_dropped": ([crm(1, forecast_category="best_case")], crm(2, forecast_category="commit")),
}


@pytest.mark.parametrize("is_mended", [False, True])
@pytest.mark.parametrize("name", TROUBLES)
def test_the_rep_hears_first_and_has_two_days(bench, clock, name, is_mended):
    trouble, mending = TROUBLES[name]
    bench.send(*signed(), crm(amount=90_000), *others()).send(answer(0)).observe()
    clock(1)
    bench.send(*trouble, crm(1, deal="small-8", forecast_category="omitted")).host.finish()
    assert [(it["deal"], it["reason"], it["person"]) for it in bench.events("rep_notice")] == [("acme", name, "Ana")]
    clock(2.99)
    bench.send(*[mending] * is_mended).observe()
    assert escalations(bench) == []
    for on in (3, 4, 20):
        clock(on)
        bench.host.finish()
        assert escalations(bench) == ([] if is_mended else [(name, "manager", "Mo")])
    assert len(bench.events("rep_notice")) == 1


def test_a_timeout_outlasts_a_failure_to_save_its_record(bench, clock):
    bench.send(*signed())
    with mock.patch("ledger.cache.save", side_effect=Unavailable("down")), pytest.raises(Unavailable):
        bench.host.finish()
    clock(3)
    bench.host.finish()
    assert escalations(bench) == [("unanswered", "manager", "Mo")]
