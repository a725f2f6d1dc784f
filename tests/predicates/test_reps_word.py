"""What a rep can and cannot do alone."""

import pytest

from tests.support.deals import Bench, crm, retraction, said, view

DATE = "criticalEvent.date"
SLIPPED = [said(DATE, "2026-04-01"), said(DATE, "2026-06-01", 1)]
AS_REP = [{"source": "rep"}, {"source": "Rep"}, {"source": "manual", "side": "seller", "speaker": "ana"}]


@pytest.mark.parametrize("rep", AS_REP)
@pytest.mark.parametrize(
    ("cap", "known", "field", "value", "rest"),
    [
        ("ce_slip", SLIPPED, DATE, "2026-06-01", {"confirms": True}),
        ("ce_slip", SLIPPED, DATE, "2026-04-01", {}),
        ("ce_slip", SLIPPED, DATE, None, {}),
        ("criteria_absent", [said("decision.criteria", None)], "decision.criteria", "price", {"confirms": True}),
        ("critical_event_absent", [said("criticalEvent.exists", False)], DATE, "2026-06-01", {}),
        ("champion_change", [said("decision.championChange")], "decision.championChange", False, {}),
    ],
)
def test_a_reps_word_lifts_no_cap_until_the_manager_says_the_same(cap, known, field, value, rest, rep):
    bench = Bench().send(crm(forecast_category="commit"), *known, said(field, value, 2, **rest, **rep))
    assert bench.deal()["forecast"]["caps"] == [cap]
    bench.send(said(field, value, 3, **rest, source="manager", side="seller", speaker="mo"))
    assert (bench.deal()["forecast"]["caps"], bench.deal()["forecast"]["band"]) == ([], "commit")


@pytest.mark.parametrize("source", ["rep", "REP", "manual"])
def test_a_cap_that_only_the_rep_denies_says_who_can_lift_it(source):
    absent = said("decision.criteria", None)
    assert view(absent, retraction(absent, 1, source))["forecast"]["reasons"] == {
        "criteria_absent": "The buyer has no decision criteria. The rep says otherwise; the manager has to agree."
    }


def test_a_rep_can_raise_a_cap_and_update_what_nobody_else_has_spoken_of():
    bench = Bench().send(said("decision.criteria", None, source="rep"))
    assert bench.deal()["forecast"]["caps"] == ["criteria_absent"]
    assert bench.send(said("decision.criteria", "price", 1, source="rep")).deal()["forecast"]["caps"] == []


def test_disputing_their_own_entry_too_does_not_get_a_rep_round_a_cap():
    absent, own = said("decision.criteria", None), said("decision.criteria", "price", 1, source="rep")
    assert view(absent, own, retraction(absent, 2), retraction(own, 3))["forecast"]["caps"] == ["criteria_absent"]


def test_a_rep_cannot_speak_for_the_buyer_in_any_letter_case():
    assert "critical_event_verified" in view(said(DATE, "2026-09-30", source="Rep"))["gates"]["G2"]["failing"]
