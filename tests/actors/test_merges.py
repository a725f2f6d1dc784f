import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from actors.batches import Batch
from ledger.errors import InvalidInput
from tests.support.deals import Bench, admitted, crm, day, event, retraction, said, through, to_us
from tests.support.strategies import histories


def merge(old="bolt", into="acme", on=7):
    return event("merge", on, deal=old, into=into)


def test_the_survivor_gets_the_evidence_and_no_handoff_is_repeated(store, clock):
    criteria, deadline, accepted = through("G2")
    wrong = said("decision.competitors", "Rival", deal="bolt", key=criteria["key"])
    bench = Bench(store).send(crm(name="Kept"), criteria, deadline, crm(deal="bolt", name="Dropped"), wrong)
    bench.send(*through("G1", deal="bolt"), retraction(wrong, 0) | {"deal": "bolt"}).send(merge(on=0))
    deal = bench.now("bolt")
    assert (deal["id"], deal["name"], deal["team"], deal["aliases"]) == ("acme", "Kept", "WF2", ["bolt"])
    assert (deal["record"]["situation"]["keyMoments"], deal["risks"], list(deal["asks"])) == (["40 vans"], [], ["G1"])
    assert [it["id"] for it in bench.reader.deals(to_us(day(0)))] == ["acme"]

    late = accepted | {"deal": "bolt"}
    assert [bench.send(late).receipt.accepted for _ in range(2)] == [1, 0]
    assert sorted((it["gate_id"], it["deal"]) for it in bench.events("handoff")) == [("G1", "bolt"), ("G2", "acme")]
    assert bench.events("gate_regression") == []
    clock(3)
    bench.observe()
    assert {it["deal"] for it in bench.events("escalation")} == {"acme"}


def test_a_chain_of_merges_ends_at_the_last_and_a_ring_is_refused():
    bench = Bench().send(*(crm(deal=it) for it in "abc")).send(merge("a", "b")).send(merge("b", "c"))
    deal = bench.send(said("situation.icpFit", deal="a")).deal(deal="a")
    assert (deal["id"], sorted(deal["aliases"]), deal["record"]["situation"]["icpFit"]) == ("c", ["a", "b"], True)
    for request, why in ((merge("c", "a"), "one deal already"), (merge("a", "c"), "has been merged into 'b'")):
        with pytest.raises(InvalidInput, match=why):
            bench.send(request)


def test_the_observer_finishes_a_merge_that_a_crash_cut_short():
    bench = Bench().send(crm(), *through("G1", deal="bolt"))
    bench.host.shard.submit([Batch(admitted([merge()]), "test")])
    assert bench.deal()["team"] == "WF1"
    bench.observe()
    assert bench.deal()["team"] == "WF2"


@settings(max_examples=40)
@given(histories(), st.integers(0, 30))
def test_whenever_the_merge_comes_the_record_is_that_of_one_deal(raws, cut):
    # Moments apart, since a copy's key sorts otherwise. A dispute names evidence of its own deal.
    raws = [
        raw | {"at": day(n / 1_000).isoformat()}
        for n, raw in enumerate(sorted(raws, key=lambda raw: raw["at"]))
        if raw["type"] != "deal" and "retracts" not in raw
    ]
    merged = Bench().send(crm(), crm(deal="bolt"), *raws[:cut]).send(merge()).send(*raws[cut:])
    single = Bench().send(crm(), *(raw | {"deal": "acme"} for raw in raws))
    assert merged.deal()["record"] == single.deal()["record"]
