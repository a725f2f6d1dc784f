"""The derivation rules, seen through the real shard and reader."""

import pytest

from actors.jobs import measure_stages
from ledger.errors import NotFound
from ledger.record.deadlines import MAX_AT_ONCE
from ledger.record.normalise import normalise
from ledger.record.schema import FIELDS
from tests.support.deals import Bench, crm, edited, meeting, retraction, said, view

DATE, FIGURE = "criticalEvent.date", "impact.projected.rationalImpact"


def test_an_unknown_field_is_left_out_of_the_record_and_listed_in_fields():
    deal = view(crm(name="Acme"))
    assert deal["record"]["criticalEvent"] == {"captureIndex": 0, "confidence": 0}
    assert list(deal["fields"]) == list(FIELDS)
    assert {field["status"] for field in deal["fields"].values()} == {"unknown"}
    assert (deal["risks"], deal["forecast"]["caps"]) == ([], [])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("We have 120 reps", "we have  a hundred and twenty reps."),
        ("$40,000 a month", "forty thousand dollars a month"),
        ("$40k a month", "40000 USD a month"),
        ("€1.5M", "one point five million euros"),
        ("25%", "twenty-five per cent"),
        ("2.50 hours, 3.0 days", "2.5 hours; three days"),
    ],
)
def test_a_restatement_adds_conviction_and_moves_no_index(one, other):
    once, twice = (
        view(said("situation.keyMoments", one)),
        view(said("situation.keyMoments", one), said("situation.keyMoments", other, 1)),
    )
    assert twice["record"]["situation"]["keyMoments"] == [one]
    assert twice["record"]["situation"]["captureIndex"] == once["record"]["situation"]["captureIndex"] == 25
    assert twice["fields"]["situation.keyMoments"]["conviction"] == 2


@pytest.mark.parametrize(
    ("one", "other"),
    [("1.5 hours", "15 hours"), ("-5%", "5%"), ("$5", "€5"), ("C++", "C#"), ("工場", "倉庫"), ("100", "10")],
)
def test_different_statements_stay_different(one, other):
    assert normalise(one) != normalise(other)


def test_confidence_halves_with_each_median_stage_duration_and_then_greys():
    bench = Bench().send(said("pain.risksSurfaced", "late"))
    assert [bench.deal(on)["record"]["pain"]["confidence"] for on in (0, 30, 60)] == [1, 0.5, 0.25]
    assert (bench.deal(30)["decayed"], bench.deal(60)["decayed"]) == ([], ["pain"])
    assert bench.deal(0)["record_hash"] == bench.deal(600)["record_hash"]


@pytest.mark.parametrize(("closed", "confidence"), [(19, 0.794), (20, 0.5)])
def test_decay_follows_the_segments_own_median_once_twenty_deals_have_closed(closed, confidence):
    bench = Bench().send(said("pain.risksSurfaced", "late"))
    for n in range(closed):
        bench.send(crm(-20, deal=f"d{n}", crm_stage="Contract Sent"), crm(-10, deal=f"d{n}", crm_stage="Closed Won"))
    measure_stages(bench.host.keeper)
    assert bench.deal(10)["record"]["pain"]["confidence"] == confidence


def test_absence_raises_risk_only_where_the_deal_needs_the_thing():
    assert view(said("decision.competitors", None))["risks"] == []
    deal = view(said("decision.criteria", None), said("situation.icpFit", False))
    assert (
        deal["fields"]["decision.criteria"]["status"]
        == deal["fields"]["situation.icpFit"]["status"]
        == "verified_absent"
    )
    assert (deal["risks"], deal["forecast"]["caps"], deal["edge"]) == (["verified_gap"], ["criteria_absent"], "NO_FIT")


@pytest.mark.parametrize(
    ("negative", "index", "because"),
    [
        ([said(DATE, "2026-12-31", 2)], "criticalEvent.captureIndex", {"criticalEvent.slips": -25}),
        ([said("decision.competitors", "Rival", 2)], "decision.coverageIndex", {"decision.competitors": -10}),
        ([said("decision.championChange", True, 2)], "decision.coverageIndex", {"decision.championChange": -20}),
        ([meeting(2, "dana"), meeting(3, "dana")], "decision.coverageIndex", {"decision.lapsedPeople": -10}),
    ],
)
def test_negative_evidence_lowers_its_index_and_the_delta_names_the_cause(negative, index, because):
    known = [said(DATE, "2026-09-30"), said("decision.criteria", "a"), said("decision.process", "b")]
    last = view(*known, meeting(0, "dana", "lee"), meeting(1, "dana", "lee"), *negative)["deltas"][-1]
    assert (last["index"], last["because"], last["cause"]) == (index, because, negative[-1]["key"])
    assert last["delta"] == last["to"] - last["from"] < 0


@pytest.mark.parametrize(
    ("field", "first", "second", "contradictions"),
    [
        ("situation.icpFit", True, False, 1),
        ("situation.icpFit", False, True, 1),
        ("commercial.paperSigned", False, True, 0),
        ("commercial.paperSigned", True, False, 1),
        ("impact.hypothesis", "less waste", "more sales", 0),
        ("impact.realized.recurringImpactScore", 40, 70, 0),
        ("renewalRisk.signals", "usage fell", None, 0),
        ("decision.criteria", "offline", None, 1),
        ("decision.criteria", None, "offline", 1),
        (FIGURE, "costs $40k a month", "costs $60,000 a month", 1),
        (FIGURE, "costs $40k a month", "takes 9 hours a week", 0),
        (DATE, "2026-09-30", "2026-08-31", 1),
        (DATE, "2026-09-30", "2026-10-31", 0),
        (DATE, "2026-09-30", None, 1),
    ],
)
def test_each_field_says_whether_a_change_contradicts(field, first, second, contradictions):
    later = said(field, second, 1)
    deal = view(later, said(field, first, 0))
    assert deal["contradictions"] == contradictions
    assert deal["fields"][field]["evidence"][-1] == later["key"]


def test_a_contradiction_stands_until_someone_confirms_the_value():
    bench = Bench().send(said(FIGURE, "about 40k", 0, subject="fines"), said(FIGURE, "nearer 60k", 1, subject="Fines"))
    assert bench.send(said(FIGURE, "nearer 60k", 2, subject="fines")).deal()["risks"] == ["contradiction"]
    deal = bench.send(said(FIGURE, "nearer 60k", 3, subject="fines", confirms=True)).deal()
    assert (deal["risks"], deal["record"]["impact"]["projected"]) == (
        [],
        {"rationalImpact": "nearer 60k", "quantified": True},
    )


def test_denying_the_event_takes_its_date_away_and_contradicts_once():
    deal = view(said(DATE, "2026-09-30"), said("criticalEvent.exists", False, 1))
    assert (deal["record"]["criticalEvent"]["exists"], deal["record"]["criticalEvent"].get("date")) == (False, None)
    assert deal["contradictions"] == 1
    deal = view(said("criticalEvent.exists", False), said(DATE, "2026-09-30", 1))
    assert (deal["record"]["criticalEvent"]["exists"], deal["contradictions"]) == (True, 1)


@pytest.mark.parametrize("apart", [[{"document": "call"}] * 2, [{"subject": "audit"}, {"subject": "lease"}]])
def test_of_several_critical_events_the_earliest_still_ahead_governs(apart):
    bench = Bench().send(said(DATE, "2026-04-01", **apart[0]), said(DATE, "2026-06-01", **apart[1]))
    assert [bench.deal(on)["record"]["criticalEvent"]["date"] for on in (1, 40, 200)] == [
        "2026-04-01",
        "2026-06-01",
        "2026-06-01",
    ]
    assert bench.deal()["risks"] == []


def test_a_new_date_beside_a_restated_one_is_no_slip_whichever_is_said_first():
    first = said(DATE, "2026-04-01", document="one")
    assert (
        view(first, said(DATE, "2026-06-01", 1, document="two"), said(DATE, "2026-04-01", 1, document="two"))["risks"]
        == []
    )


def test_a_slip_stands_until_it_moves_back_or_someone_but_the_rep_confirms():
    slipped = [said(DATE, "2026-04-01"), said(DATE, "2026-06-01", 1)]
    assert "ce_slip" in view(*slipped, said(DATE, "2026-05-01", 2))["risks"]
    assert "ce_slip" in view(*slipped, said(DATE, "2026-06-01", 2, confirms=True, source="rep"))["risks"]
    assert "ce_slip" not in view(*slipped, said(DATE, "2026-06-01", 2, confirms=True))["risks"]
    assert "ce_slip" not in view(*slipped, said(DATE, "2026-04-01", 2))["risks"]


def test_a_value_names_the_versions_and_words_behind_it():
    source = {
        "quote": "by March",
        "document": "c",
        "start": 4,
        "end": 12,
        "model_version": "x-1",
        "prompt_version": "p-3",
    }
    (fact,) = view(said(DATE, "2026-03-31", **source))["fields"][DATE]["facts"]
    assert source.items() <= fact["said"][0].items()


def test_a_new_revision_supersedes_its_whole_document_and_no_other():
    old = [said("decision.criteria", "a", document="one"), said("pain.risksSurfaced", "b", document="one")]
    deal = view(
        said("decision.criteria", "c", document="one", revision=1), *old, said("decision.criteria", "d", document="two")
    )
    assert (deal["record"]["decision"]["criteria"], deal["fields"]["pain.risksSurfaced"]["status"]) == (
        ["c", "d"],
        "unknown",
    )


def test_a_dispute_removes_the_event_stays_visible_and_outlasts_extracting_again():
    span = {"document": "call", "start": 10, "end": 40}
    wrong, right = said("decision.competitors", "Rival", **span), said("decision.competitors", "Other", **span)
    bench = Bench().send(retraction(wrong, 1)).send(wrong, right)
    assert bench.deal()["record"]["decision"]["competitors"] == ["Other"]
    assert [(it["retracts"], it["value"]) for it in bench.deal()["disputes"]] == [(wrong["key"], "Rival")]
    bench.send(said("decision.competitors", "Rival Inc", document="call", start=12, end=44, revision=1))
    assert bench.deal()["fields"]["decision.competitors"]["status"] == "unknown"


def test_a_reps_dispute_lifts_a_cap_only_once_the_manager_agrees():
    absent = said("decision.criteria", None)
    bench = Bench().send(crm(forecast_category="commit"), absent, retraction(absent, 1))
    assert (bench.deal()["fields"]["decision.criteria"]["status"], bench.deal()["forecast"]["band"]) == (
        "unknown",
        "pipeline",
    )
    assert bench.send(retraction(absent, 2, "manager")).deal()["forecast"]["band"] == "commit"


def test_a_reps_own_entry_is_never_buyer_verified():
    deal = view(said(DATE, "2026-09-30", source="rep"))
    assert "critical_event_verified" in deal["gates"]["G2"]["failing"]
    assert deal["record"]["decision"]["threadCount"] == 0


def test_threads_are_the_buyers_heard_or_met_in_the_last_45_days():
    bench = Bench().send(
        said("decision.criteria", "a", speaker="Dana"),
        meeting(20, "dana ", "Lee"),
        said("decision.process", "b", 30, speaker="Lee"),
    )
    assert [bench.deal(on)["record"]["decision"]["threadCount"] for on in (30, 70, 80)] == [2, 1, 0]


PROPERTIES = {"situation.icpFit": True, "situation.meetingBooked": True, "situation.keyMoments": ["40 vans"]}


def test_a_crm_property_is_unattested_passes_no_gate_and_never_overrides_evidence():
    bench = Bench().send(said("situation.icpFit", False), crm(1, properties=PROPERTIES))
    deal = bench.deal()
    assert (deal["record"]["situation"]["icpFit"], deal["record"]["situation"]["keyMoments"]) == (False, ["40 vans"])
    assert deal["fields"]["situation.keyMoments"]["attestation"] == "none"
    assert deal["gates"]["G1"]["failing"] == ["meeting_booked", "icp_fit", "situation_captured"]


def test_at_level_one_a_populated_field_passes_and_the_handoff_warns():
    bench = Bench(config=edited("pulse.yaml", "conformance: 2", "conformance: 1")).send(crm(properties=PROPERTIES))
    (handoff,) = bench.events("handoff")
    assert (handoff["attestation"], "Level 1" in handoff["conformance_warning"]) == ("none", True)


def test_any_past_moment_shows_what_had_happened_by_then():
    first = said(DATE, "2026-04-01", 1)
    bench = Bench().send(retraction(first, 9), said(DATE, "2026-06-01", 5), first, crm(3, amount=5), crm(7, amount=9))
    seen = [(it["record"]["criticalEvent"]["date"], it["risks"], it["amount"]) for it in map(bench.as_of, (1, 6, 9))]
    assert seen == [("2026-04-01", [], None), ("2026-06-01", ["ce_slip"], 5), ("2026-06-01", [], 9)]
    with pytest.raises(NotFound, match="did not exist yet"):
        bench.as_of(0)


def test_the_record_can_be_sliced_by_persona():
    bench = Bench().send(
        said("pain.risksSurfaced", "slow", persona="user"), said("pain.risksSurfaced", "costly", persona="decider")
    )
    assert bench.deal(persona="decider")["record"]["pain"]["risksSurfaced"] == ["costly"]


def test_what_a_buyer_says_on_a_call_is_in_the_slice_of_their_role():
    role, pain = "decision.rolesPresent", "pain.risksSurfaced"
    bench = Bench().send(
        said(pain, "costly", 1, speaker="Tomas"),
        said(pain, "fiddly", 1, speaker="Tomas", persona="user"),
        said(pain, "slow", 1),
        said(pain, "my own guess", 1, speaker="Tomas", source="rep"),
        said(role, "decider", 2, speaker="tomas"),
        mistaken := said(role, "decider", 2),
        retraction(mistaken, 3, "manager"),
    )
    assert bench.deal(persona="decider")["record"]["pain"]["risksSurfaced"] == ["costly"]


def test_renewal_signals_raise_the_risk_index_and_recommend_a_play():
    risk = view(*(said("renewalRisk.signals", signal) for signal in ("usage fell", "tickets rose", "invoice late")))[
        "record"
    ]["renewalRisk"]
    assert (risk["riskIndex"], risk["recommendedPlay"]) == (75, "Meet the decider and agree a recovery plan")


def test_one_name_is_one_person_however_its_accents_are_encoded():
    deal = view(said("decision.criteria", "a", speaker="Zo\u00eb"), meeting(1, "Zoe\u0308", "ZO\u00cb"))
    assert deal["record"]["decision"]["threadCount"] == 1


def test_only_the_latest_critical_events_are_followed():
    raws = [said("criticalEvent.date", "2026-09-30", subject=f"audit {n}") for n in range(MAX_AT_ONCE + 50)]
    assert len(view(*raws)["fields"]["criticalEvent.date"]["facts"]) == MAX_AT_ONCE + 1
