import pytest

from actors.batches import Batch
from actors.config import Config, shipped_texts
from actors.redaction import redact
from ledger.events import DEAL_STREAM, canonical, partition_of
from ledger.tombstones import Tombstones, tombstone
from tests.support.deals import Bench, admitted, crm, event, jsonl, meeting, said, through, today
from tests.support.desk import ANA, DANA, Desk, calendar, contacts, entry

ON = today() - 10


def sold(on=ON, **attributes):
    about = {"owner": "Ana Ruiz", "contacts": contacts(DANA), "company": {"name": "Acme"}}
    result = said("impact.realized.realizedValue", "kumquats doubled", on, speaker="Dana Okoye", quote="they doubled")
    gates = [raw for gate in ("G1", "G2", "G3", "G4") for raw in through(gate, on)]
    return [crm(on, **about, **attributes), result, *gates]


def leads(bench):
    return [it["id"] for it in bench.reader.deals(0) if it["id"].startswith("lead-")]


@pytest.mark.parametrize("repair", ["resend", "observe", "merge"])
def test_a_crash_between_the_two_commits_is_made_good_once(repair):
    bench, last = Bench().send(*sold(), crm(deal="bolt")), through("G5", ON + 1)
    bench.host.shard.submit([Batch(admitted(last), "test")])  # Nothing carries its answer on.
    assert leads(bench) == []
    bench.restart()
    for _ in range(2):
        if repair == "observe":
            bench.observe()
        else:
            bench.send(*(last if repair == "resend" else [event("merge", ON + 2, into="bolt", key="m")]))
    (lead,) = leads(bench)
    assert partition_of(DEAL_STREAM, lead) != partition_of(DEAL_STREAM, "acme")
    assert (bench.now()["opened_lead"], len(bench.events("seeded"))) == (lead, 1)


def test_reopening_the_deal_opens_no_second_lead():
    bench = Bench().send(*sold(), *through("G5", ON)).send(crm(ON + 1, outcome="won")).send(crm(ON + 2, outcome="open"))
    assert (bench.gates_passed().count("G5"), len(bench.events("lead_opened")), len(leads(bench))) == (2, 1, 1)


def test_an_inherited_gate_opens_none_and_history_tells_nobody():
    stages = shipped_texts()["stages.yaml"].replace("inherits: G3", "inherits: G5")
    bench = Bench(config=Config(shipped_texts() | {"stages.yaml": stages})).send(crm(crm_stage="Closed Won"))
    assert (bench.gates_passed()[-1], leads(bench)) == ("G5", [])
    bench = Bench()
    bench.host.send(Batch(admitted([*sold(), *through("G5", ON)]), "test", backfill=True))
    (lead,) = leads(bench)
    assert all(it["backfill"] for it in bench.reader.events(lead, None))
    assert bench.events("ack_request") == []


def test_seeds_name_their_origin_and_are_no_word_from_the_buyer():
    bench = Bench().send(*(raws := sold()), *through("G5", ON))
    (lead,) = leads(bench)
    bench.send(said("situation.icpFit", on=ON + 1, deal=lead, side="seller"))
    found = bench.now(lead)
    origins = [it["said"][0]["seeded_from"] for it in found["fields"]["situation.keyMoments"]["facts"]]
    assert ("acme", raws[1]["key"]) in [(it["deal"], it["key"]) for it in origins]
    assert found["record"]["pain"]["risksSurfaced"] == ["The rest of the account goes without this: fewer fines"]
    assert found["gates"]["G1"]["failing"] == ["meeting_booked"]
    assert bench.reader.snapshot(lead)[1]["parts"]["contact"]["last_buyer_us"] is None
    assert bench.send(meeting(ON + 2, "Dana", deal=lead)).now(lead)["gates"]["G1"]["passed"]


def test_forgetting_a_buyer_reaches_the_seeds_and_the_taps(tmp_path):
    desk = Desk(tmp_path).send(*sold())
    for question, choice in (("expand", "more users"), ("expand_buyer", "Dana Okoye")):
        desk.tap(question, choice)
    desk.tap("expand_basis", "First value on 2026-03-01")
    gone = Tombstones([tombstone(["Dana Okoye"], "salt")])
    assert leads(desk)
    left = " ".join(redact(canonical(it), gone) or "" for it in desk.events() if it["type"] != "configured")
    assert not any(word in left for word in ("Okoye", "kumquat", "doubled"))


@pytest.mark.parametrize("outcome", ["open", "won"])
def test_new_meetings_find_the_lead_and_standing_ones_stay(tmp_path, outcome):
    desk = Desk(tmp_path).send(*sold(outcome=outcome), *through("G5", ON + 3))
    (lead,) = leads(desk)
    weekly = entry("weekly", ON + 1, ANA, DANA, more=["RRULE:FREQ=DAILY;INTERVAL=3;COUNT=3"])
    desk.ingest("a.ics", calendar(weekly, entry("before", ON + 2, ANA, DANA)))
    assert (leads(desk), desk.activity(lead), desk.inbox()) == ([lead], [], [])
    desk.ingest("b.ics", calendar(entry("new", ON + 5, ANA, DANA)))
    assert "meeting" in {kind for _, kind in desk.activity(lead)}


def test_the_lead_joins_only_a_new_deal_that_is_no_renewal(tmp_path):
    desk = Desk(tmp_path).send(*sold(), *through("G5", ON + 3))
    (lead,) = leads(desk)
    others = [crm(ON, deal="older"), crm(ON + 5, deal="renewal", pipeline="Renewals"), crm(ON + 5, deal="more")]
    desk.ingest("a.jsonl", jsonl(it | {"contacts": contacts(DANA)} for it in others[:2]))
    assert leads(desk) == [lead]
    desk.ingest("b.jsonl", jsonl([others[2] | {"contacts": contacts(DANA)}]))
    desk.observe()
    assert (leads(desk), desk.now(lead)["id"], desk.now("more")["parent"]) == ([], "more", "acme")
