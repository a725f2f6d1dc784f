"""Evidence that does not count: disputed, superseded, or not yet confirmed."""

from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger.events import to_entry
from ledger.record.claims import Claims
from ledger.record.contact import Contact
from ledger.record.history import History
from tests.support.deals import Bench, admitted, retraction, said, shipped, through, view

RIVALS, CRITERIA, CHANGE = "decision.competitors", "decision.criteria", "decision.championChange"


def found(field, value, start=10, end=40, on=0, **rest):
    return said(field, value, on, **{"document": "call", "start": start, "end": end, "model_version": "x-1", **rest})


def in_any_order(field, *raws):
    """The keys of the field's live evidence, which must not depend on the order of arrival."""
    results = set()
    for order in permutations(raws):
        bench = Bench()
        for raw in order:
            bench.send(raw)
        live = bench.host.shard.writer.scopes["acme"].state.history
        keys = bench.deal()["fields"][field]["evidence"]
        assert sorted(it.key for it in live.evidence.values() if live.is_live(it)) == keys
        results.add(tuple(keys))
    (keys,) = results
    return list(keys)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"model_version": "x-1"}, {"model_version": "x-2"}),
        ({"model_version": "x-9"}, {"model_version": "x-10"}),
        ({"prompt_version": "p-3"}, {"prompt_version": "p-4"}),
        ({"model_version": "x-2"}, {"model_version": "a-1", "revision": 1}),
    ],
)
def test_a_new_extractor_version_supersedes_the_whole_document(old, new):
    kept = found(CRITERIA, "c", **new)
    assert in_any_order(CRITERIA, found(CRITERIA, "a", **old), found(RIVALS, "b", **old), kept) == [kept["key"]]


def test_a_new_version_leaves_other_documents_other_sources_and_peoples_own_entries():
    others = [
        found(CRITERIA, "a", document="other"),
        found(CRITERIA, "b", source="gong"),
        found(CRITERIA, "c", model_version=None),
    ]
    deal = view(*others, found(CRITERIA, "d", model_version="x-2"))
    assert deal["record"]["decision"]["criteria"] == ["a", "b", "c", "d"]


def test_a_rep_cannot_supersede_a_call():
    deal = view(found(CRITERIA, None), found("pain.risksSurfaced", "late", source="rep", revision=1))
    assert deal["forecast"]["caps"] == ["criteria_absent"]


@pytest.mark.parametrize("again", [{"revision": 1}, {"model_version": "x-2"}])
@pytest.mark.parametrize("shift", [0, 3, 500])
@pytest.mark.parametrize("quote", [None, "we also see Rival and Other"])
def test_extracting_again_keeps_a_disputed_finding_out_and_its_neighbour_in(again, shift, quote):
    wrong, right = found(RIVALS, "Rival", quote=quote), found(RIVALS, "Other", quote=quote)
    anew = [found(RIVALS, name, 10 + shift, 40 + shift, quote=quote, **again) for name in ("Rival", "Other")]
    for order in ([wrong, right, retraction(wrong, 1), *anew], [*anew, retraction(wrong, 1), wrong, right]):
        bench = Bench()
        for raw in order:
            bench.send(raw)
        assert bench.deal()["fields"][RIVALS]["evidence"] == [anew[1]["key"]]


def test_a_finding_that_shifts_onto_a_disputed_span_is_not_taken_for_the_disputed_one():
    wrong, right = found(CHANGE, True, 50, 80, quote="I leave at five"), found(CHANGE, True, quote="I have resigned")
    shifted = found(CHANGE, True, 50, 80, quote="I have resigned", revision=1)
    assert in_any_order(CHANGE, wrong, right, retraction(wrong, 1), shifted) == [shifted["key"]]


def test_the_same_value_from_other_words_is_a_new_finding():
    wrong = found(CHANGE, True, quote="I leave at five")
    new = found(CHANGE, True, 200, 230, quote="I have resigned", revision=1)
    assert in_any_order(CHANGE, wrong, retraction(wrong, 1), new) == [new["key"]]


def test_a_dispute_follows_its_words_when_the_offsets_and_the_value_both_change():
    wrong = found("criticalEvent.date", "2026-03-06", 10, 19, quote="by Friday")
    redated = found("criticalEvent.date", "2026-03-13", 90, 99, quote="by Friday", revision=1)
    assert in_any_order("criticalEvent.date", wrong, retraction(wrong, 1), redated) == []


def test_evidence_that_is_taken_out_latches_no_exit_stage_or_band():
    proposal = [said("commercial.proposalPresented", document="d"), said("commercial.proposalMapped", document="d")]
    before = view(*proposal)
    assert (before["plays"]["9"], before["stage"], before["forecast"]["band"]) == ("exited", "COMMIT", "commit")
    for undoing in ([retraction(it, 1) for it in proposal], [said(CRITERIA, "a", 1, document="d", revision=1)]):
        bench = Bench().send(*proposal, *undoing)
        after = bench.deal()
        assert (after["plays"]["9"], after["stage"], after["forecast"]["band"]) == ("not_due", "TARGET", "pipeline")
        assert bench.as_of(0.5)["plays"]["9"] == "exited"


@pytest.mark.parametrize("origin", [{"source": "transcript"}, {"document": "call", "model_version": "x-1"}])
def test_a_commercial_finding_waits_for_a_person(origin):
    criteria, date, _ = through("G2")
    heard = said("commercial.proposalAccepted", **origin)
    bench = Bench().send(*through("G1"), criteria, date, heard)
    field = bench.deal()["fields"]["commercial.proposalAccepted"]
    assert (bench.gates_passed(), field["status"]) == (["G1"], "unknown")
    assert [(it["key"], it["value"]) for it in field["unconfirmed"]] == [(heard["key"], True)]
    field = bench.send(said("commercial.proposalAccepted", on=1, confirms=True, **origin)).deal()["fields"][
        heard["field"]
    ]
    assert (bench.gates_passed(), field["status"], field["unconfirmed"]) == (["G1", "G2"], "verified_present", [])


def many_revisions(count):
    return [said("situation.keyMoments", f"fact {n}", n / count, document=f"c{n}", revision=1) for n in range(count)]


def many_disputes(field, value):
    def events(count):
        facts = [said(field, value or f"fact {n}", n / count) for n in range(count)]
        return [*facts, *(retraction(fact, 1 + n / count) for n, fact in enumerate(facts))]

    return events


@pytest.mark.parametrize(
    "events", [many_revisions, many_disputes("situation.keyMoments", None), many_disputes("situation.icpFit", True)]
)
def test_work_grows_in_step_with_the_events(events, monkeypatch):
    steps = []
    for fold in (Claims, Contact):
        monkeypatch.setattr(fold, "step", lambda *both, step=fold.step: steps.append(step(*both)))

    def work(count):
        steps.clear()
        view(*events(count))
        return len(steps)

    assert work(1_200) < 5 * work(300)


def test_deltas_end_at_the_index_however_many_disputes_there_are():
    deal = view(*many_disputes("situation.keyMoments", None)(150)[:-1])
    assert sum(it["delta"] for it in deal["deltas"]) == deal["record"]["situation"]["captureIndex"] == 25


_findings = st.builds(
    lambda field, value, start, on, run: found(
        field, bool(value) if field == CHANGE else value, start, start + 30, on, **run
    ),
    st.sampled_from([RIVALS, RIVALS, CHANGE]),
    st.sampled_from(["Rival", "Rival", "Rival Inc", "Other", "Other", None]),
    st.sampled_from([10, 20, 100]),
    st.integers(0, 2),
    st.sampled_from([{}, {}, {"revision": 1}, {"model_version": "x-2"}, {"source": "gong"}, {"side": "seller"}]),
)


@settings(max_examples=300)
@given(st.lists(_findings, min_size=2, max_size=10), st.data())
def test_taking_evidence_out_as_it_goes_gives_what_folding_afresh_does(findings, data):
    disputes = [retraction(it, 3) for it in data.draw(st.lists(st.sampled_from(findings), max_size=4))]
    entries = list(map(to_entry, admitted(data.draw(st.permutations([*findings, *disputes])))))
    history = History(shipped().rules.basis)
    for count, entry in enumerate(entries, 1):
        history.add(entry)
        afresh = History(history.basis, entries[:count])
        assert (history.withdrawn, history.snapshot()) == (afresh.withdrawn, afresh.snapshot())
