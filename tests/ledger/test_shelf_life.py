"""A verdict stays as it is for as long as its shelf life says."""

import random

import pytest

from ledger.record.facts import NOTHING_KNOWN
from ledger.record.shelf_life import NEVER_US, RECHECK_US, Drift, Watched
from ledger.record.variables import deal_variables
from ledger.times import DAY_US, to_us
from predicates.language import compile_rule
from predicates.standing import facts_of
from tests.support.deals import Bench, crm, day, event, meeting, said, shipped

AGE, TO_CLOSE, QUIET = ({"var": it} for it in ("deal.age_days", "deal.days_to_close", "activity.quiet_days"))


@pytest.fixture(scope="module")
def facts_at():
    date = str(day(9).date())
    bench = Bench().send(
        crm(-40, crm_stage="Lead", close_date=date),
        *(said(it, "vans", -1) for it in ("situation.keyMoments", "pain.risksSurfaced", "impact.hypothesis")),
        *(said("decision.criteria", "offline", -1), said("criticalEvent.date", date, -1)),
        *(meeting(-40, "lee"), meeting(-1, "dana")),
        event("activity", kind="booking", scheduled_for=day(3).isoformat()),
    )
    snapshot = bench.reader.snapshot("acme")[1]
    return lambda at_us: facts_of(shipped().rules, snapshot, at_us, NOTHING_KNOWN)


def test_every_variable_that_reads_the_clock_or_the_world_is_followed(facts_at):
    for name, variable in deal_variables(shipped().rules.basis.params).items():
        value = variable.get(facts := Watched(facts_at(to_us(day(0)))))
        is_followed = isinstance(value, Drift) or facts.life.rests_on_world or facts.life.until_us < NEVER_US
        assert is_followed == variable.clocked, name


@pytest.mark.parametrize(
    "rule",
    [
        {">=": [QUIET, 14]},
        {"<": [TO_CLOSE, 0]},
        {"!=": [TO_CLOSE, 4]},
        {"in": [TO_CLOSE, [2, 5]]},
        {"==": [{"%": [TO_CLOSE, 3]}, 0]},
        {"<": [{"-": [100, {"*": [2, AGE]}]}, {"max": [TO_CLOSE, 1]}]},
        {"<": [{"/": [TO_CLOSE, -2]}, {"-": [QUIET, 8]}]},
        {"<": [{"var": "pain.confidence"}, 0.8]},
        {"<": [{"var": "criticalEvent.daysAway"}, 4]},
        {"var": "decision.singleThreadedRisk"},
        {"var": "activity.meeting_ahead"},
    ],
)
def test_a_verdict_does_not_change_before_its_time(facts_at, rule):
    run, chance, seen = compile_rule(rule, shipped().rules.variables).run, random.Random(1), set()
    for _ in range(150):
        now_us = to_us(day(chance.uniform(0, 20)))
        seen.add(verdict := run(watched := Watched(facts_at(now_us))))
        end_us = min(watched.life.until_us, now_us + 100 * DAY_US)
        for at_us in (now_us, chance.randrange(now_us, end_us), end_us - 1):
            assert run(facts_at(at_us)) == verdict
    assert {True, False} <= seen


@pytest.mark.parametrize("term", [{"/": [QUIET, AGE]}, {"/": [1, AGE]}, {"*": [QUIET, AGE]}, {"%": [AGE, 7]}])
def test_what_is_not_linear_in_time_is_soon_looked_at_again(facts_at, term):
    run = compile_rule({">": [term, 0.5]}, shipped().rules.variables).run
    verdict = run(watched := Watched(facts := facts_at(to_us(day(0)))))
    assert (verdict, watched.life.until_us) == (run(facts), facts.now_us + RECHECK_US)
