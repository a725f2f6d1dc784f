"""What each person may write, by whichever route."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from actors.batches import Batch
from actors.people import pseudonym
from ledger.events import to_entry
from ledger.record.claims import from_buyer, from_rep
from ledger.times import now_us
from pulse import forgetting
from pulse.access.viewers import Forbidden, viewer_of
from pulse.access.writes import Checked, Staff, objections
from tests.support.browser import ANA, BEN, DEE, MAYA, MO, PAT, PRIYA, Site, with_people
from tests.support.deals import admitted, crm, event, jsonl, meeting, said, through, today

NOW = today() - 0.5
PEOPLE = (ANA, BEN, PAT, DEE, MO, MAYA, PRIYA, "operator")
ON_IT = {ANA, PAT, DEE, MO, MAYA, "operator"}
ABOVE = {MO, MAYA, "operator"}
FIT = {"field": "situation.icpFit", "value": True}
ME = object()
# On a deal of Ana's: the type, what it says, and who may send it.
EVENTS = {
    "a note": ("note", {"by": ME, "note": "Hi"}, {*ON_IT, BEN}),
    "a note in Ana's name": ("note", {"by": "ana@seller.example", "note": "Hi"}, {ANA, "operator"}),
    "own word": ("evidence", {**FIT, "source": "rep", "speaker": ME, "side": "seller"}, ON_IT),
    "own report of the buyer": ("evidence", {**FIT, "source": "rep", "speaker": "Dana", "side": "buyer"}, ON_IT),
    "the buyer's word": ("evidence", {**FIT, "source": "manual", "speaker": "Dana", "side": "BUYER"}, ABOVE),
    "nobody's word": ("evidence", {**FIT, "source": "manual", "speaker": ME}, ABOVE),
    "a recorder's word": ("evidence", {**FIT, "source": "grain", "speaker": "Dana", "side": "buyer"}, {"operator"}),
    "a call's next reading": ("evidence", {**FIT, "speaker": ME, "document": "call", "revision": 9}, {"operator"}),
    "a dispute": ("evidence", {"retracts": "e", "source": "rep", "speaker": ME, "side": "seller"}, ON_IT),
    "agreeing to one": ("evidence", {"retracts": "e", "source": "manager", "speaker": ME, "side": "seller"}, ABOVE),
    "history": ("evidence", {**FIT, "source": "rep", "speaker": ME, "at": "2026-03-02T09:00:00Z"}, {"operator"}),
    "a waiver": ("waiver", {"gate_id": "G2", "clause": "criteria_attested", "by": ME, "reason": "r"}, ABOVE),
    "a waiver in Mo's name": (
        "waiver", {"gate_id": "G2", "clause": "criteria_attested", "by": MO, "reason": "r"}, {MO, "operator"},
    ),
    "an approval": ("approval", {"quote_id": "q", "checks": ["discount"], "by": ME, "reason": "r"}, {*ABOVE, DEE}),
    "Pat's ack": ("human_ack", {"gate_id": "G3", "by": PAT, "direction": "ack"}, {PAT, "operator"}),
    "a merge": ("merge", {"into": "other"}, ABOVE),
    "a migration": ("migration", {"by": ME}, ABOVE),
    "Closed Won": ("deal", {"crm_stage": "Closed Won"}, {"operator"}),
    "a meeting": ("activity", {"kind": "meeting"}, {"operator"}),
    "Ana's answer to an offer": ("offer_answer", {"deal": None, "rep": ANA, "gap": "2", "choice": "yes"}, {ANA}),
}  # fmt: skip
TEAM = with_people().policy.team


def viewer(name):
    return viewer_of(name if name == "operator" else pseudonym(name), TEAM)


def raw(what, name):
    kind, says, _ = EVENTS[what]
    return event(kind, NOW, **{"source": "manual"} | {key: name if it is ME else it for key, it in says.items()})


def may(name, sent, owner=ANA):
    return not any(objections(viewer(name), admitted([sent])[0], TEAM, lambda _: Staff(owner), now_us()))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("writes")) as served:
        yield served.send(crm(NOW - 1, owner="ana@seller.example"))


@pytest.mark.parametrize("what", EVENTS)
def test_who_may_send_it(what):
    assert {name for name in PEOPLE if may(name, raw(what, name))} == EVENTS[what][2]


@pytest.mark.parametrize("what", ["the buyer's word", "agreeing to one", "a waiver", "an approval"])
def test_on_their_own_deal_a_manager_is_its_rep(what):
    assert [may(name, raw(what, name), owner=MO) for name in (MO, MAYA)] == [False, True]


@settings(max_examples=150)
@given(
    source=st.sampled_from(["rep", "Rep", "manual", "manager", "Manager", "tap", "transcript", "hubspot"]),
    side=st.sampled_from(["buyer", "seller", None]),
    speaker=st.sampled_from([ANA, MO, "Dana", None]),
    claim=st.sampled_from([FIT, FIT | {"confirms": True}, {"retracts": "e"}]),
)
def test_whatever_evidence_a_rep_may_send_counts_as_the_reps_word(source, side, speaker, claim):
    sent = event("evidence", NOW, source=source, side=side, speaker=speaker, **claim)
    entry = to_entry(admitted([sent])[0])
    assert not may(ANA, sent) or (from_rep(entry) and not from_buyer(entry))


def test_a_request_with_one_line_that_is_not_theirs_writes_nothing_and_names_the_line(site):
    ana, before = site.api(ANA), site.events()
    answer = ana.post("/v1/events", content=jsonl([raw("a note", ANA), raw("a waiver", ANA)]))
    assert (answer.status_code, [it["line"] for it in answer.json()["problems"]]) == (403, [2])
    assert ana.post("/v1/events?backfill=true", content=jsonl([raw("a note", ANA)])).status_code == 403
    assert ana.post("/v1/events", content=jsonl([raw("a note", ANA) | {"deal": "new"}])).status_code == 404
    assert site.events() == before


def test_questions_the_inbox_and_artifacts_are_for_those_on_the_deal_in_their_own_name(site):
    site.send(*through("G1", NOW), meeting(NOW, "Dana"))
    ana, ben = site.api(ANA), site.api(BEN)
    question = ana.get("/v1/questions?deal=acme").json()[0]
    answer = {"deal": "acme", "question": question["id"], "choice": question["choices"][0]}
    for client, route, body in (
        (ben, "answers", answer),
        (ana, "answers", answer | {"by": MO}),
        (ben, "inbox", {"id": "call", "deal": "acme"}),
        (ana, "inbox", {"id": "call", "deal": None}),
        (ben, "artifacts", {"deal": "acme", "kind": "sow"}),
    ):
        assert client.post(f"/v1/{route}", json=body).status_code == 403, body
    assert ana.post("/v1/answers", json=answer).json() == {"accepted": 1, "duplicates": 0}
    assert [(it["speaker"], it["author"]) for it in site.events("evidence") if "answers" in it] == [(ANA, ANA)]


def test_what_is_read_from_a_reps_file_may_be_the_buyers_word_but_not_the_crms_or_a_managers(site):
    sender = Checked(site.host, viewer(ANA), site.reader, derived=True)
    assert sender.send(Batch(admitted([said("pain.risksSurfaced", "fines", NOW)]), "test")).accepted == 1
    for what in ("Closed Won", "a waiver", "agreeing to one", "a merge"):
        with pytest.raises(Forbidden):
            sender.send(Batch(admitted([raw(what, ANA)]), "test"))


def test_the_author_is_the_person_and_forgetting_them_leaves_no_trace_of_the_name(tmp_path):
    with Site(tmp_path) as site:
        site.send(crm(NOW, owner=ANA))
        for client in (site.api(BEN), site.api()):
            assert client.post("/v1/events", content=jsonl([raw("a note", BEN)])).status_code == 200
        assert [it["author"] for it in site.events("note")] == [BEN, "api"]
        site.reconfigure(with_people({ANA: "rep"}))
        forgetting.forget(site.store, [forgetting.tombstone_for(site.store, [BEN])], now_us())
    assert not any(BEN.lower().encode() in it.read_bytes().lower() for it in tmp_path.glob("ledger.db*"))


def test_a_manager_cannot_merge_a_deal_into_their_own():
    (merge,), owners = admitted([raw("a merge", MO)]), {"acme": ANA, "other": MO}
    found = objections(viewer(MO), merge, TEAM, lambda deal: Staff(owners[deal]), now_us())
    assert [field for field, _ in found] == ["into"]
