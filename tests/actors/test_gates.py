import pytest

from actors.batches import Batch, Receipt
from ledger.errors import Fenced, TooLarge, Unavailable
from tests.support.deals import Bench, admitted, crm, day, edited, event, retraction, said, through, view


def stamp(on):
    return day(on).isoformat().replace("+00:00", "Z")


def test_a_failing_gate_tells_the_rep_what_to_do():
    gate = view(said("situation.icpFit"), said("situation.meetingBooked"))["gates"]["G1"]
    assert gate["missing"] == {"situation_captured": "Learn at least one fact about how the buyer works today."}


def test_a_pass_appends_one_handoff_dated_by_the_evidence_that_completed_it():
    booked, fit, _ = through("G1")
    bench = Bench().send(booked, fit).send(said("situation.keyMoments", "40 vans", 3))
    passed_hash = bench.deal()["record_hash"]
    (handoff,) = bench.send(said("situation.keyMoments", "six depots", 4)).events("handoff")
    expected = {
        "from_team": "WF1",
        "to_team": "WF2",
        "gate_id": "G1",
        "gate_version": 1,
        "ts": stamp(3),
        "author": "deal-health",
    }
    assert (expected | {"record_hash": passed_hash}).items() <= handoff.items()
    assert bench.deal()["record_hash"] != passed_hash


def test_gates_pass_in_order_however_the_evidence_comes():
    bench = Bench().send(*(raw for gate in ("G5", "G4", "G3", "G2") for raw in through(gate, 5)))
    assert bench.gates_passed() == []
    assert bench.send(*through("G1", 1)).gates_passed() == ["G1", "G2", "G3", "G4", "G5"]
    assert [bench.as_of(on)["team"] for on in (2, 5)] == ["WF2", "WF1"]


def test_a_handoff_is_never_withdrawn_and_a_later_failure_is_a_regression():
    bench = Bench().send(*(met := through("G1")))
    bench.restart()
    bench.send(retraction(met[1], 1)).send(said("situation.meetingBooked", False, 2))
    assert [(it["gate_id"], it["failing"]) for it in bench.events("gate_regression")] == [("G1", ["icp_fit"])]
    bench.send(*through("G1", 3)).send(said("situation.icpFit", False, 4))
    assert (len(bench.events("gate_regression")), bench.gates_passed(), bench.deal()["team"]) == (2, ["G1"], "WF2")


def test_the_passage_of_time_regresses_nothing():
    config = edited(
        "predicates/gates.json", '{"attested": "situation.icpFit"}', '{">": [{"var": "decision.threadCount"}, 0]}'
    )
    bench = Bench(config=config).send(*through("G1"), *through("G2")).send(crm(400, amount=1))
    assert (bench.gates_passed(), bench.events("gate_regression")) == (["G1", "G2"], [])


def test_replay_reads_handoffs_and_does_not_decide_them_again():
    bench = Bench().send(*through("G1"))
    stricter = Bench(bench.store, edited("predicates/params.json", '"situation_floor": 20', '"situation_floor": 90'))
    assert stricter.send(said("situation.keyMoments", "more", 1)).deal()["gates"]["G1"]["passed"]
    assert stricter.events("gate_regression") == []


@pytest.mark.parametrize(
    ("stage", "team"),
    [
        ("Appointment Scheduled", "WF1"),
        ("qualified to buy", "WF2"),
        ("Contract Sent", "WF2"),
        ("CLOSED WON", "WF4"),
        ("Closed Lost", "WF1"),
    ],
)
def test_a_deal_first_seen_mid_flight_inherits_gates_and_keeps_its_gaps(stage, team):
    bench = Bench().send(crm(crm_stage=stage))
    assert bench.deal()["team"] == team
    assert all(it["inherited"] and it["attestation"] == "none" and it["gaps"] for it in bench.events("handoff"))
    assert bench.deal()["gates"]["G1"]["failing"] == ["meeting_booked", "icp_fit", "situation_captured"]


def test_moving_the_crm_stage_later_passes_no_gate():
    assert (
        Bench().send(crm(crm_stage="Appointment Scheduled")).send(crm(1, crm_stage="Contract Sent")).gates_passed()
        == []
    )


def test_a_win_takes_a_deal_to_delivery_with_its_gaps_listed():
    deal = view(crm(crm_stage="Appointment Scheduled"), crm(1, crm_stage="Closed Won"))
    assert (deal["team"], deal["gates"]["G3"]["failing"]) == ("WF4", ["kickoff_scheduled"])
    assert list(deal["gates"]["G2"]["waived"]) == deal["gates"]["G2"]["failing"] != []


def test_a_waiver_lets_one_clause_go():
    waiver = event("waiver", 1, gate_id="G1", clause="icp_fit", by="Mo", reason="a partner's deal")
    booked, _, moment = through("G1")
    bench = Bench().send(booked, waiver)
    assert bench.gates_passed() == []
    gate = bench.send(moment).deal()["gates"]["G1"]
    assert (gate["passed"], gate["waived"]) == (True, {"icp_fit": "by Mo: a partner's deal"})
    assert not bench.as_of(0.5)["gates"]["G1"]["passed"]


def test_an_event_counts_once_and_a_conflict_writes_nothing(store):
    first = said("situation.icpFit")
    bench = Bench(store)
    assert bench.send(first, first).receipt == Receipt(1, 1, [])
    bench.restart()
    assert bench.send(first, first | {"deal": "bolt"}).receipt == Receipt(1, 1, [])
    assert bench.send(said("pain.risksSurfaced", "x"), first | {"value": False}).receipt.conflicts == [
        ("acme", first["key"])
    ]
    assert len(bench.events("evidence")) == 2


def test_a_shard_that_has_lost_its_lease_is_refused(store):
    old = Bench(store).send(said("situation.icpFit"))
    new = Bench(store)
    for _ in range(2):
        with pytest.raises(Fenced):
            old.send(*through("G1"))
    assert new.send(*through("G1")).gates_passed() == ["G1"]


@pytest.mark.parametrize("landed", [True, False])
def test_after_a_commit_of_unknown_outcome_sending_again_is_safe(store, monkeypatch, landed):
    bench, met, append = Bench(store), through("G1"), store.append

    def lose_the_answer(*arguments):
        if landed:
            append(*arguments)
        raise Unavailable("connection lost")

    with monkeypatch.context() as patch, pytest.raises(Unavailable):
        patch.setattr(store, "append", lose_the_answer)
        bench.send(*met)
    assert bench.send(*met).receipt[:2] == ((0, 3) if landed else (3, 0))
    assert (bench.gates_passed(), list(store.chain_faults("deal"))) == (["G1"], [])


def test_a_deal_has_a_limit_on_its_events():
    (one,) = admitted([said("situation.icpFit")])
    (refusal,) = Bench().host.shard.submit([Batch([one._replace(key=str(n)) for n in range(50_001)], "test")])
    assert isinstance(refusal, TooLarge)
