import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.errors import InvalidInput
from ledger.inputs import INPUTS
from ledger.intake import admit
from ledger.times import to_us
from tests.support.deals import crm, day, event, said

NOW_US = to_us(day(0))


@pytest.mark.parametrize(
    ("raw", "words"),
    [
        ([1], "an event is a JSON object"),
        (event("evidense"), "Did you mean 'evidence'?"),
        (event("handoff"), "written by agents"),
        (said("decision.critera", "x"), "Did you mean 'decision.criteria'?"),
        (said("situation.captureIndex", 90), "not a field that evidence can set"),
        (said("situation.icpFit", "no"), "takes true or false"),
        (said("decision.criteria", ["a", "b"]), "one event for each item"),
        (said("decision.criteria", "  "), "takes text"),
        (said("decision.playCalled", "consul"), "Did you mean 'consult'?"),
        (said("decision.rolesPresent", "champoin"), "Did you mean 'champion'?"),
        (said("decision.rolesPresent", "Decidors"), "Did you mean 'decider'?"),
        (said("criticalEvent.date", "03/04/2027"), "Write it as 2027-03-31"),
        (said("impact.realized.recurringImpactScore", 101), "from 0 to 100"),
        (said("situation.icpFit", speeker="x"), "Did you mean 'speaker'?"),
        (said("situation.icpFit", status="absent"), "has no value"),
        (said("situation.icpFit", start=5, end=2), "`end` is not before `start`"),
        (said("situation.icpFit", retracts="k1"), "Send two events"),
        (said("situation.icpFit", key="pulse:handoff:G1:1"), "kept for Pulse"),
        (said("situation.icpFit", key="a\nb"), "control characters"),
        (said("situation.icpFit", on=1.01), "over a day in the future"),
        (said("situation.icpFit", at="2026-03-02T09:00:00"), "has no time zone"),
        (said("situation.icpFit", at="0001-01-01T00:00:00+05:00"), "the year 1"),
        (said("situation.icpFit", deal=None), "deal: this is required"),
        (event("evidence"), "needs a `field`"),
        (event("evidence", field="situation.icpFit"), "needs a `value`"),
        (event("activity", kind="booking"), "scheduled_for: this is required"),
        (crm(amount="12,000"), "amount: this should be a valid number"),
        (crm(amount=-1), "amount"),
        (crm(forecast_category="comit"), "Did you mean 'commit'?"),
        (crm(properties={"pain.risks": "x"}), "Did you mean 'pain.risksSurfaced'?"),
    ],
)
def test_a_bad_event_is_refused_with_its_cause(raw, words):
    with pytest.raises(InvalidInput) as caught:
        admit(raw, NOW_US)
    assert words in str(caught.value)


def test_two_spellings_of_one_event_are_the_same_content():
    one = crm(key="a", at="2026-03-02T09:00:00Z", amount=1200, currency="USD", forecast_category="best_case")
    other = crm(
        key="a",
        at="2026-03-02 10:00:00.000+01:00",
        amount=1200.0,
        currency="usd",
        forecast_category="Best Case",
        owner=None,
    )
    assert admit(one, NOW_US) == admit(dict(reversed(other.items())), NOW_US)


@pytest.mark.parametrize(
    "field", ["decision.criteria", "decision.competitors", "impact.hypothesis", "criticalEvent.date"]
)
@pytest.mark.parametrize("word", ["no", "None", "none."])
def test_a_bare_no_is_absence_and_not_an_item(field, word):
    assert admit(said(field, word, key="a"), NOW_US) == admit(said(field, None, key="a"), NOW_US)
    assert json.loads(admit(crm(properties={field: word}), NOW_US).body)["properties"] == {field: None}


@pytest.mark.parametrize(
    ("field", "given", "stored"),
    [
        ("decision.rolesPresent", "Users", "user"),
        ("decision.rolesPresent", "champions", "champion"),
        ("decision.rolesPresent", "Decision-Makers", "decider"),
        ("decision.rolesPresent", "influencers", "influencer"),
        ("decision.rolesPresent", "Operations", "operations"),
        ("decision.rolesPresent", "buyer", "buyer"),
        ("decision.criteria", "No downtime", "No downtime"),
    ],
)
def test_a_role_has_one_spelling_and_other_words_are_kept(field, given, stored):
    assert json.loads(admit(said(field, given), NOW_US).body)["value"] == stored


json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**63)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)
names = sorted({name for shape in INPUTS.values() for name in shape.__annotations__})


@given(
    st.sampled_from([said("decision.criteria", "x"), crm(name="x"), event("activity", kind="meeting")]),
    st.dictionaries(st.sampled_from(names), json_values, max_size=2),
)
def test_any_json_is_admitted_or_refused_in_words(base, changes):
    try:
        assert admit(base | changes, NOW_US).type in INPUTS
    except InvalidInput as refusal:
        assert all(problem.message for problem in refusal.problems)
