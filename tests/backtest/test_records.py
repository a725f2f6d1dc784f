"""What is known only at or after the close changes no input."""

from hypothesis import given, settings
from hypothesis import strategies as st

from ledger.events import to_entry
from ledger.times import DAY_US, to_us
from pulse.backtest.periods import split
from pulse.backtest.records import Learnt, Life, life_of, records_of
from tests.support.deals import admitted, crm, day, meeting, retraction, said, shipped

RULES = shipped().rules
PAIN = said("pain.risksSurfaced", "missed visits", 2)
OPEN = [crm(0, crm_stage="Discovery", close_date="2026-05-01"), PAIN, crm(8, crm_stage="Demo")]
MOMENTS = [to_us(day(on)) for on in (1, 7, 14, 20)]


def learnt(raws, recorded_on=100, is_history=True):
    return [Learnt(to_entry(it, is_history), to_us(day(recorded_on))) for it in admitted(raws)]


def inputs(history):
    return [it.inputs for it in records_of(RULES, "acme", history, life_of(RULES, history), MOMENTS)]


PLAIN = learnt([*OPEN, crm(20, crm_stage="Lost")])


def test_a_record_holds_what_was_known_by_its_moment():
    found = inputs(PLAIN)
    assert [it.stage for it in found] == ["/discovery", "/discovery", "/demo", "/demo"]
    assert [it.values["Pain index"] for it in found] == [0, 30, 30, 30]


@settings(max_examples=40)
@given(st.sampled_from(["Won", "Lost"]), st.integers(20, 60), st.integers(0, 10**6), st.integers(0, 9))
def test_nothing_from_the_close_on_changes_an_input(stage, on, amount, later):
    close = crm(on, crm_stage=stage, amount=amount, close_date=f"{day(on):%F}", forecast_category="commit")
    after = [
        crm(on + later, owner="Ana", pipeline="Big", properties={"decision.criteria": ["offline"]}, amount=amount + 1),
        said("commercial.proposalAccepted", True, on + later),
        meeting(on + later, "Dana"),
        retraction(PAIN, on + later),
    ]
    assert inputs(learnt([*OPEN, close, *after])) == inputs(PLAIN)


def test_an_entry_that_is_dated_back_counts_for_nothing():
    late = learnt([said("decision.criteria", "offline", 3)], recorded_on=21, is_history=False)
    typed = learnt([said("decision.process", "the board", 3, source="manual")], recorded_on=101)
    assert inputs([*PLAIN, *late, *typed]) == inputs(PLAIN)


def test_a_deal_is_not_open_between_its_close_and_the_export_that_tells_of_it():
    life = life_of(RULES, learnt([*OPEN, crm(50, crm_stage="Won", close_date=f"{day(15):%F}")]))
    assert (life.closed_us, life.known_us) == (to_us(day(15).replace(hour=0)), to_us(day(50)))


def test_a_deal_that_was_first_seen_closed_gives_no_record():
    assert life_of(RULES, learnt([crm(0, name="Acme"), crm(9, crm_stage="Won", amount=5)])) is None


@settings(max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 500), st.integers(1, 60), st.integers(0, 9)), min_size=30, max_size=60))
def test_every_outcome_in_the_fit_is_known_before_the_test_begins(spans):
    lives = [Life(a * DAY_US, (a + b) * DAY_US, (a + b + c) * DAY_US, True, 0) for a, b, c in spans]
    periods = split(lives)
    assert periods == split([it._replace(is_won=False) for it in lives])
    for life in lives if periods else ():
        for moment_us in periods.moments_of(life):
            assert life.opened_us < moment_us < life.closed_us
            assert moment_us >= periods.later[0] or life.known_us < periods.later[0]
            assert moment_us + periods.follow_us <= max(it.known_us for it in lives)
