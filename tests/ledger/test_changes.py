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
