"""What the demo's dashboard has to show. tests/supervisor/test_local_ray.py runs it on Ray."""

from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from ledger.times import to_us
from pulse.backtest.running import backtest
from pulse.demo.past import live_through
from pulse.demo.pipeline import lively
from pulse.demo.ring_day import ring_day
from pulse.demo.team import REPS
from pulse.demo.trickle import arrivals
from pulse.reading import Reader
from pulse.ring.adrs import Adrs
from pulse.ring.desk import Desk
from pulse.ring.steward import rotations
from pulse.workspace import Workspace
from tests.support.deals import admitted

NOW = datetime(2026, 9, 19, 15, tzinfo=UTC)  # A Saturday, when the fewest working days have passed.


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    live_through(workspace := Workspace(tmp_path_factory.mktemp("demo")), NOW)
    return Reader.of(workspace)


def test_the_pipeline_has_every_rep_both_currencies_and_the_usual_troubles(reader):
    deals = [it for it in reader.deals(to_us(NOW)) if not it["outcome"]]
    assert 40 <= len(deals) <= 60
    assert ({it["owner"] for it in deals}, {it["currency"] for it in deals}) == (set(REPS), {"USD", "EUR"})
    risks = Counter(risk for it in deals for risk in it["risks"])
    assert {"ce_slip", "close_date_pushed", "dark_gap", "competitor", "champion_change"} <= risks.keys()
    assert max(risks.values()) < len(deals) / 2


def test_timeouts_have_run_out_and_people_have_answered(reader):
    assert {it["reason"] for it in reader.events(None, "escalation")} >= {"unanswered", "contested", "contradictions"}
    assert not list(reader.events(None, "dead_letter"))


def test_the_closed_deals_are_enough_for_a_backtest_to_win(reader):
    assert backtest(reader.store, reader.config.rules)["verdict"] == "won"


def test_the_trickle_is_valid_and_never_repeats_a_key():
    deals = lively(NOW)
    events = admitted([it for tick in range(1, 61) for it in arrivals(deals, tick, NOW.replace(minute=tick - 1))])
    assert len({(it.scope, it.key) for it in events}) == len(events) > 60


def test_the_rings_day_gives_two_full_briefs_with_no_echo(reader):
    desk = Desk(reader, to_us(NOW))
    morning, evening = (desk.brief(it["id"]) for it in desk.briefs())
    assert (evening["slot"], morning["slot"]) == ("2026-09-18T21:00:00Z", "2026-09-19T11:00:00Z")
    assert morning["made_from"] == "From 123 new signals."
    assert morning["counts"]["signals"] + evening["counts"]["signals"] == 250
    assert [[len(part["items"]) for part in it["parts"]] for it in (morning, evening)] == [[5, 3, 2, 1]] * 2
    told = {it["title"] for part in evening["parts"] for it in part["items"]}
    assert "Check in with Omar Reyes" in told
    assert [it["change"] for part in morning["parts"] for it in part["items"] if it["title"] in told] == [
        "Raised again"
    ]


def test_the_principal_has_something_on_every_page(reader):
    desk = Desk(reader, to_us(NOW))
    assert {it["name"] for it in desk.escalations()} == {"regulatory_signal", "own_risk", "compliance_undetermined"}
    assert "regulatory" in {it["why"] for it in reader.events(None, "chief-of-staff.routed")}
    assert [it["status"] for it in desk.drafts()] == ["awaiting_signoff"] * 3
    assert desk.prep(desk.meetings()[0]["id"])["talking_points"]
    assert [Adrs(reader).one(it)["review_stage"] for it in "12"] == ["ratified", "reviewed"]
    assert [(it["role"], it["state"]) for it in rotations(reader)["rotations"]] == [("architect", "under_way")]


@pytest.mark.parametrize("now", ["2027-01-04T12:00:00Z", "2027-01-04T21:59:59Z", "2027-03-14T11:00:01Z"])
def test_at_any_hour_the_rings_day_is_past_and_its_briefs_are_the_last_two(now):
    steps = list(ring_day(datetime.fromisoformat(now)))
    first, second = (timedelta(it.days_ago) for it in steps if "daily_brief" in str(it.files))
    assert min(it.days_ago for it in steps) == 0
    assert second < timedelta(hours=14) and second + timedelta(hours=10) <= first < timedelta(hours=24)
