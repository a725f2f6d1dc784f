"""Invariants, over seeded random histories."""

import json
from itertools import pairwise

import jsonschema
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger.events import to_entry
from ledger.record.facts import Facts
from ledger.record.history import History
from ledger.record.schema import Record
from ledger.times import iso, to_us
from predicates.replay import replay
from pulse.verify import check_chains, check_records
from tests.support.deals import Bench, admitted, day, edited, shipped
from tests.support.strategies import deliveries, histories

configs = st.sampled_from([shipped(), shipped(), edited("pulse.yaml", "conformance: 2", "conformance: 1")])
ORDER_FREE = ("record", "record_hash", "fields", "deltas", "disputes", "contradictions", "outcome", "crm_stage")


def delivered(data, raws, config, restarts=False):
    bench, batches = Bench(config=config), data.draw(deliveries(raws))
    for batch in batches:
        bench.send(*batch)
        if restarts and data.draw(st.integers(0, 7)) == 0:
            bench.restart()
    return bench, batches


def deals_of(raws):
    return sorted({raw["deal"] for raw in raws})


@given(histories(), configs, st.data())
def test_any_order_batching_and_duplication_gives_the_same_record(raws, config, data):
    plain, (shuffled, _) = Bench(config=config).send(*raws), delivered(data, raws, config)
    for deal in deals_of(raws):
        one, other = plain.deal(deal=deal), shuffled.deal(deal=deal)
        assert {name: one[name] for name in ORDER_FREE} == {name: other[name] for name in ORDER_FREE}


@given(histories(), configs, st.data())
def test_the_live_state_equals_replay_after_every_batch(raws, config, data):
    bench = Bench(config=config)
    for batch in data.draw(deliveries(raws)):
        for deal, scope in bench.send(*batch).host.shard.writer.scopes.items():
            assert scope.state.history.snapshot() == replay(config.rules, bench.reader.entries(deal)).snapshot["parts"]
    replayed = bench.reader.deals(to_us(day(10)))
    bench.host.finish()
    verdict = check_chains(bench.store)
    check_records(bench.store, config, verdict, lambda *_: None)
    assert (verdict.faults, verdict.records) == ([], len(deals_of(raws)))
    assert bench.reader.deals(to_us(day(10))) == replayed


def reference_loop(batches, rules, deal):
    """After each event, derive everything from nothing and try every gate. No caching and no skipping."""
    seen, passed, held, decided, cycle = {}, [], {}, [], 1
    for event in (event for batch in batches for event in sorted(admitted(batch))):
        if event.scope != deal or event.key in seen:
            continue
        seen[event.key] = to_entry(event)
        history = History(rules.basis, seen.values())
        facts = Facts(history, rules.basis, history.first_us, history.last_us)
        waived = {(it.data["gate_id"], it.data["clause"]) for it in seen.values() if it.type == "waiver"}
        stages = [rules.basis.stages.find(it.data) for it in sorted(seen.values()) if "crm_stage" in it.data]
        stages = [stage for stage in stages if stage]
        reopenings = [now for was, now in pairwise(stages) if was.outcome and not now.outcome]
        inherits = next((stage.inherits or "" for stage in (*reopenings[::-1], *stages)), "")
        if len(reopenings) >= cycle:
            cycle, passed = len(reopenings) + 1, []
            decided.append(("reopened", None, None, None))
        for gate in rules.gates:
            won = facts.outcome() == "won" and gate.id in ("G1", "G2", "G3")
            holds = won or all(it.when.run(facts) or (gate.id, it.name) in waived for it in gate.clauses)
            if gate.id in passed:
                if held[gate.id] and not holds:
                    decided.append(("gate_regression", gate.id, None, None))
            elif (holds and facts.outcome() != "lost") or gate.id <= inherits:
                passed.append(gate.id)
                decided.append(("handoff", gate.id, iso(event.at_us), facts.record_hash()))
            else:
                break
            held[gate.id] = holds
    return decided


@settings(max_examples=200)
@given(histories(), configs, st.data())
def test_handoffs_and_regressions_are_exactly_those_of_a_plain_loop(raws, config, data):
    bench, batches = delivered(data, raws, config, restarts=True)
    for deal in deals_of(raws):
        decided = [
            it for it in bench.reader.events(deal, None) if it["type"] in ("handoff", "gate_regression", "reopened")
        ]
        found = [(it["type"], it.get("gate_id"), it.get("ts"), it.get("record_hash")) for it in decided]
        assert found == reference_loop(batches, config.rules, deal)


@given(histories(), st.integers(0, 6))
def test_the_past_is_what_the_events_up_to_then_give(raws, on):
    earlier = [raw for raw in raws if raw["at"] <= day(on).isoformat() and raw["deal"] == "acme"]
    if earlier:
        assert Bench().send(*raws).as_of(on) == Bench().send(*earlier).deal(on)


def records(raws, config):
    bench = Bench(config=config).send(*raws)
    return [bench.deal(on, deal)["record"] for deal in deals_of(raws) for on in (0, 400)]


@given(histories(), configs)
def test_every_record_is_what_the_models_define(raws, config):
    for record in records(raws, config):
        assert Record.model_validate(record, strict=True).model_dump(exclude_unset=True, exclude_none=True) == record


@given(histories(), configs)
def test_every_record_validates_against_the_published_spiced_schema(samples, raws, config):
    schema = jsonschema.Draft202012Validator(json.loads((samples / "spiced-spec/spiced.schema.json").read_text()))
    for record in records(raws, config):
        assert list(schema.iter_errors(record)) == []
