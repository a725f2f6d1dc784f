import random

import pytest

from ledger.errors import InvalidInput
from pulse.verify import Verdict, check_records
from tests.support.deals import Bench, event, retraction, said, shipped, view, with_json

IDLE, TICKETS = "Few of their users are active", "Urgent tickets are piling up"


def reading(on, metric, value):
    return event("reading", on, metric=metric, value=value)


def test_a_signal_clears_alone_once_its_metric_has_recovered():
    uses = [reading(on, "active_users_percent", value) for on, value in enumerate((45, 30, 45, 55), 1)]
    bench = Bench().send(*uses, reading(2.5, "urgent_tickets", 4), reading(5, "urgent_tickets", 0))
    signals = [bench.as_of(on)["delivery"]["signals"] for on in range(1, 6)]
    assert signals == [[], [IDLE], [IDLE, TICKETS], [TICKETS], []]
    assert (bench.deal()["record"]["renewalRisk"]["riskIndex"], bench.deal()["contradictions"]) == (0, 0)
    by_hand = said("renewalRisk.signals", "A new CFO")
    assert view(by_hand, *uses)["delivery"]["signals"] == ["A new CFO"]


@pytest.mark.parametrize("seed", range(5))
def test_the_record_is_the_same_in_any_order_and_with_repeats(seed):
    chance, metrics = random.Random(seed), sorted(shipped().rules.metrics)
    raws = [reading(chance.randrange(9), chance.choice(metrics), chance.choice((-5, 0, 4, 45, 90))) for _ in range(30)]
    bench = Bench()
    for raw in chance.sample(raws * 2, 60):
        bench.send(raw)
    assert bench.deal() == view(*raws)
    bench.host.finish()
    check_records(bench.store, bench.config, verdict := Verdict(), lambda *_: None)
    assert (verdict.records, verdict.faults) == (1, [])


def test_first_value_is_the_earliest_reading_that_stands():
    first, later = reading(2, "hours_saved", 3), reading(5, "hours_saved", 9)
    bench = Bench().send(later).send(first)
    assert (bench.deal()["delivery"]["first_value"], bench.deal()["delivery"]["value"]) == (
        "2026-03-04",
        "9 hours saved",
    )
    (key,) = bench.deal()["fields"]["impact.realized.firstValueDate"]["evidence"]
    assert bench.send(retraction({"key": key}, 6)).deal()["delivery"]["first_value"] == "2026-03-07"
    assert bench.deal()["record"]["decision"]["threadCount"] == 0


def test_an_edited_rule_reads_the_old_readings():
    rule = {"id": "slow", "metric": "Days Late", "field": "renewalRisk.signals", "says": "Delivery is late"}
    bench = Bench().send(reading(1, "days_late", 9))
    bench.reconfigure(with_json(shipped(), "delivery", lambda it: it.update(version=2, rules=[*it["rules"], rule])))
    assert bench.deal()["delivery"]["signals"] == ["Delivery is late"]


@pytest.mark.parametrize(
    ("rule", "fault"),
    [
        ({"field": "commercial.paperSigned"}, "not a field that readings fill"),
        ({"field": "renewalRisk.signals"}, "needs a `says`"),
        ({"field": "renewalRisk.signals", "says": "{value} late"}, "says the same"),
    ],
)
def test_a_rule_that_cannot_work_is_refused(rule, fault):
    with pytest.raises(InvalidInput, match=fault):
        with_json(shipped(), "delivery", lambda it: it["rules"].append({"id": "x", "metric": "x"} | rule)).checked()
