"""When two statements are about the same thing, and it has changed."""

import pytest

from tests.support.deals import said, view

DATE, FIGURE = "criticalEvent.date", "impact.projected.rationalImpact"


def dates(deal):
    return sorted(fact["value"] for fact in deal["fields"][DATE]["facts"])


@pytest.mark.parametrize(
    ("first", "second", "risks"),
    [
        ("audit", None, ["ce_slip"]),
        (None, "audit", ["ce_slip"]),
        ("audit", "Audit", ["ce_slip"]),
        ("audit", "lease", []),
    ],
)
def test_a_date_with_no_subject_may_be_of_any_event(first, second, risks):
    assert view(said(DATE, "2026-04-01", subject=first), said(DATE, "2026-06-01", 1, subject=second))["risks"] == risks


def test_an_event_keeps_its_subject_when_a_bare_date_moves_it():
    moved = [said(DATE, "2026-04-01", subject="audit"), said(DATE, "2026-06-01", 1)]
    assert dates(view(*moved, said(DATE, "2026-07-01", 2, subject="lease"))) == ["2026-06-01", "2026-07-01"]


def test_a_date_that_names_its_event_moves_it_before_a_bare_date_of_the_same_call_can():
    call = [said(DATE, "2026-09-01", 1, document="c"), said(DATE, "2026-03-20", 1, document="c", subject="audit")]
    deal = view(said(DATE, "2026-04-01", subject="audit"), *call)
    assert (dates(deal), deal["risks"]) == (["2026-03-20", "2026-09-01"], ["contradiction"])


@pytest.mark.parametrize(
    ("on", "subject", "risks"), [(40, None, ["ce_slip"]), (100, None, []), (100, "audit", ["ce_slip"])]
)
def test_a_new_date_long_after_a_deadline_passed_is_another_event_unless_it_names_the_old_one(on, subject, risks):
    deal = view(said(DATE, "2026-04-01", subject=subject), said(DATE, "2026-12-01", on, subject=subject), on=on)
    assert (dates(deal), deal["risks"]) == (["2026-12-01"], risks)


def test_a_long_passed_date_from_the_buyer_does_not_verify_the_reps_new_one():
    deal = view(said(DATE, "2026-04-01"), said(DATE, "2026-12-01", 100, source="rep"), on=100)
    assert "critical_event_verified" in deal["gates"]["G2"]["failing"]


@pytest.mark.parametrize(
    ("first", "second", "contradictions"),
    [
        ("$40k a month across 3 sites", "$60k a month across 3 sites", 1),
        ("12 reps lose 5 hours a week", "20 reps lose 5 hours a week", 1),
        ("in 2025 we lost $40k", "in 2025 we lost $60k", 1),
        ("we paid for 2000 hours", "we paid for 2050 hours", 1),
        ("in 2025 we lost $40k", "in 2026 we lost $60k", 0),
        ("site 1 loses $5k", "site 2 loses $9k", 0),
        ("Q1 cost us $5k", "Q2 cost us $9k", 0),
        ("the 3rd shift loses $5k", "the 4th shift loses $9k", 0),
    ],
)
def test_a_changed_figure_contradicts_whatever_other_numbers_are_beside_it(first, second, contradictions):
    deal = view(said(FIGURE, first), said(FIGURE, second, 1))
    assert deal["contradictions"] == contradictions
    assert deal["record"]["impact"]["projected"]["rationalImpact"] == (
        second if contradictions else f"{first}; {second}"
    )


@pytest.mark.parametrize(
    ("first", "second", "contradictions"), [("fines", None, 1), (None, "fines", 1), ("fines", "overtime", 0)]
)
def test_a_figure_in_the_same_words_is_for_the_same_thing_unless_subjects_differ(first, second, contradictions):
    deal = view(said(FIGURE, "costs $40k", subject=first), said(FIGURE, "costs $60k", 1, subject=second))
    assert deal["contradictions"] == contradictions


@pytest.mark.parametrize(
    ("first", "second", "shown"),
    [("a lot", "$40k", "$40k"), ("$40k", "$40k over 3 sites", "$40k over 3 sites"), ("$40k", "a lot", "$40k")],
)
def test_saying_more_or_less_of_one_subject_is_no_contradiction(first, second, shown):
    deal = view(said(FIGURE, first, subject="fines"), said(FIGURE, second, 1, subject="fines"))
    assert (deal["contradictions"], deal["record"]["impact"]["projected"]["rationalImpact"]) == (0, shown)


@pytest.mark.parametrize("words", ["$40k", "nine hours a week", "one day a month", "half a day each", "millions", "1%"])
def test_an_impact_with_an_amount_is_quantified(words):
    assert view(said(FIGURE, words))["record"]["impact"]["projected"]["quantified"] is True


@pytest.mark.parametrize("words", ["it costs a lot", "no one knows", "one of our biggest costs", "Q3 was bad in 2025"])
def test_an_impact_with_no_amount_is_not_quantified_and_leaves_provoke_due(words):
    deal = view(said(FIGURE, words), said("pain.risksSurfaced", "late"), said("criticalEvent.urgency", "now"))
    assert (deal["record"]["impact"]["projected"]["quantified"], deal["plays"]["4"]) == (False, "due")
