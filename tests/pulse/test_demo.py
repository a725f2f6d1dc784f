"""What the demo's dashboard has to show. tests/supervisor/test_local_ray.py runs it on Ray."""

from collections import Counter
from datetime import UTC, datetime

import pytest

from ledger.times import to_us
from pulse.backtest.running import backtest
from pulse.demo.past import live_through
from pulse.demo.pipeline import lively
from pulse.demo.team import REPS
from pulse.demo.trickle import arrivals
from pulse.reading import Reader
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
