"""Changing rules, through the commands."""

import json

import pytest

from actors.config import Config
from actors.golden import cases, check_golden
from ledger.errors import InvalidInput
from tests.support.commands import ROOT
from tests.support.deals import Bench, crm, edited, jsonl, said, shipped, through, with_json

SPONSOR = {"name": "sponsor", "when": {"attested": "decision.sponsorship"}, "missing": "Win a sponsor."}


def rewrite(path, change, to=None):
    change(parsed := json.loads(path.read_text()))
    (to or path).write_text(json.dumps(parsed, indent=1))


def tighten(gates, version=2):
    gates["gates"][1] |= {"version": version, "clauses": [*gates["gates"][1]["clauses"][:3], SPONSOR]}


def load(pulse, *raws):
    pulse.ok("ingest", pulse.write("e.jsonl", jsonl(raws)))


def g2(pulse):
    return {it["id"]: (it["gates"]["G2"]["version"], it["gates"]["G2"]["passed"]) for it in pulse.json("deals")}


def test_a_pinned_deal_keeps_its_version_until_it_is_migrated(pulse):
    load(pulse, *through("G1", deal="pinned"), *through("G1", deal="moved"))
    gates = pulse.home / "predicates/gates.json"
    rewrite(gates, lambda it: tighten(it, version=1))
    assert "gate G2: the gate, or a parameter that it reads, has changed. Raise its `version` to 2." in pulse.refused(
        "reload"
    )
    rewrite(gates, tighten)
    pulse.ok("reload")
    assert pulse.json("observe")["findings"] == {"pin_drift": 2}
    assert pulse.json("migrate", "moved", "--by", "Mo") == {"migrated": ["moved"]}
    load(
        pulse,
        *through("G1", deal="new"),
        *(raw for deal in ("pinned", "moved", "new") for raw in through("G2", deal=deal)),
    )
    assert g2(pulse) == {"pinned": (1, True), "moved": (2, False), "new": (2, False)}
    (migrated,) = pulse.events("--type", "gate_migrated")
    assert [migrated[it] for it in ("deal", "gate_id", "from_version", "to_version", "by")] == [
        "moved",
        "G2",
        1,
        2,
        "Mo",
    ]

    rewrite(gates, lambda it: it["gates"][1].update(version=3, clauses=it["gates"][1]["clauses"][:3]))
    assert pulse.json("migrate", "--all", "--by", "Mo") == {"migrated": ["moved", "new"]}
    assert g2(pulse) == {"pinned": (1, True), "moved": (3, True), "new": (3, True)}
    assert pulse.json("verify")["ok"]


def test_a_change_that_breaks_a_golden_case_is_refused_until_the_case_is_changed(pulse):
    load(pulse, crm())
    rewrite(
        pulse.home / "predicates/gates.json",
        lambda it: it["gates"][1].update(version=2, clauses=it["gates"][1]["clauses"][:2]),
    )
    for command in (
        ["reload"],
        ["predicates", "check"],
        ["serve", "--port", "0"],
        ["record", "acme", "situation.icpFit", "yes"],
    ):
        assert "golden case G2-needs-a-yes: it expects gates.G2 to be false" in pulse.refused(*command)
    assert len(pulse.events("--type", "configured")) == 1
    pulse.ok("golden", "accept", "G2-needs-a-yes")
    pulse.ok("reload")
    assert "# Each clause of each gate" in (pulse.home / "golden/shipped.yaml").read_text()


def test_a_real_deal_becomes_a_case_with_no_names_or_words(pulse):
    figure = said(
        "impact.projected.rationalImpact", "Zebulon loses $4k a week", quote="it is dreadful", speaker="Dana Quill"
    )
    load(
        pulse,
        crm(name="Acme rollout", owner="Ana Ruiz"),
        figure,
        *through("G1"),
        *through("G2"),
        said("decision.competitors", "Routewise"),
    )
    deal, expect = pulse.json("deal", "acme"), pulse.json("golden", "add", "acme", "--name", "first-win")["expect"]
    assert expect["plays"] == deal["plays"] and expect["gates"]["G2"] and expect["flags"]["competitor"]
    saved = (pulse.home / "golden/first-win.yaml").read_text().lower()
    assert not [it for it in ("zebulon", "dreadful", "dana", "acme", "ruiz", "routewise", "vans") if it in saved]
    pulse.ok("reload")
    rewrite(pulse.home / "predicates/gates.json", tighten)
    assert "golden case first-win: it expects gates.G2 to be true" in pulse.refused("reload")


def test_what_if_lists_what_would_change_and_writes_nothing(pulse):
    rival = said("decision.competitors", "Rival", deal="bolt")
    load(pulse, *through("G1"), *through("G2"), crm(deal="bolt", forecast_category="commit"), rival, crm(deal="same"))
    before, cap = (
        pulse.events(),
        {"id": "rival", "band": "pipeline", "when": {"attested": "decision.competitors"}, "says": "x"},
    )
    rewrite(pulse.home / "predicates/gates.json", tighten, to=pulse.folder / "gates.json")
    (found,) = pulse.json("what-if", "gates.json")
    assert found == {
        "id": "acme",
        "gates": {"G2": {"from": True, "to": False}},
        "flags": {},
        "band": None,
        "pinned": True,
    }
    rewrite(pulse.home / "predicates/forecast.json", lambda it: it["caps"].append(cap))
    rewrite(
        pulse.home / "predicates/flags.json",
        lambda it: it.update(flags=[f for f in it["flags"] if f["id"] != "competitor"]),
    )
    assert pulse.ok("what-if").split("\n")[1].split() == ["bolt", "competitor", "cleared", "commit", "to", "pipeline"]
    assert pulse.events() == before


def test_the_shipped_cases_cover_every_gate_play_and_flag_both_ways():
    rules, expected = shipped().rules, [case.expect for *_, case in cases(shipped())]
    assert check_golden(shipped()) == check_golden(edited("pulse.yaml", "conformance: 2", "conformance: 1"))
    for gate in rules.gates:
        assert {it.gates.get(gate.id) for it in expected} >= {True, False}, gate.id
    for flag in rules.flags:
        assert {it.flags.get(flag.shape.id) for it in expected} >= {True, False}, flag.shape.id
    for play in rules.plays:
        assert "due" in (states := {it.plays.get(play.shape.id) for it in expected} - {None}) and len(states) > 1


@pytest.mark.parametrize("name", ["plays", "flags", "forecast", "params", "people", "observer"])
def test_a_changed_file_needs_a_higher_version(name):
    def change(parsed):
        if name in ("plays", "flags"):
            parsed[name].append(parsed[name][0] | {"id": "own"})
        part, key, value = {"forecast": ("stage_bands", "TEAM", "pipeline"), "params": ("params", "dark_days", 21)}.get(
            name, (None,) * 3
        )
        parsed.get(part, {})[key] = value
        parsed |= {it: 4 for it in ("grace_days", "contradictions_from") if it in parsed}

    bench, edit = Bench(), with_json(shipped(), name, change)
    with pytest.raises(InvalidInput, match=rf"{name}.json:1: version: this file has changed. Raise its `version` to 2"):
        bench.reconfigure(edit)
    bench.reconfigure(with_json(edit, name, lambda it: it.update(version=2)))
    assert len(bench.events("configured")) == 2


def test_wording_is_free_and_a_pinned_gate_keeps_its_parameters():
    bench = Bench().reconfigure(edited("predicates/gates.json", "Book a meeting", "Get a meeting")).send(*through("G1"))
    higher = with_json(
        bench.config, "params", lambda it: it.update(version=2, params=it["params"] | {"situation_floor": 50})
    )
    with pytest.raises(InvalidInput, match="gate G1: the gate, or a parameter"):
        bench.reconfigure(higher)
    bench.reconfigure(with_json(higher, "gates", lambda it: it["gates"][0].update(version=2)))
    bench.send(said("situation.keyMoments", "40 vans"), *through("G1", deal="new"))
    assert [bench.deal(deal=it)["gates"]["G1"]["failing"] for it in ("acme", "new")] == [[], ["situation_captured"]]


CALL = """Ana: Who else is there?
Dana: We are also evaluating Routewise.
Ana: By when?
Dana: We need to be live by March 31.
"""


def test_a_new_extractor_reads_stored_calls_again_and_a_dispute_holds(pulse):
    for deal in ("acme", "bolt"):
        pulse.ok("ingest", pulse.write("call.txt", CALL), "--deal", deal, "--at", "2026-03-02", "--rep", "Ana")
    key = next(it["key"] for it in pulse.events("--deal", "acme") if it.get("value") == "Routewise")
    pulse.ok("dispute", "acme", key, "--by", "Ana")
    assert pulse.json("rederive") == {"calls": 0, "records": 0, "unread": []}

    pulse.alter_code("skills/extract/extractor.py", 'MODEL_VERSION = "', 'MODEL_VERSION = "z')
    pulse.alter_code("predicates/loader.py", "DERIVATION_VERSION = ", "DERIVATION_VERSION = 1 + ")
    assert pulse.json("rederive") == {"calls": 2, "records": 2, "unread": []}
    assert pulse.json("rederive") == {"calls": 0, "records": 0, "unread": []}
    acme, bolt = (pulse.json("deal", it) for it in ("acme", "bolt"))
    assert [it["risks"] for it in (acme, bolt)] == [[], ["competitor"]]
    ((said_once,),) = [fact["said"] for fact in acme["fields"]["criticalEvent.date"]["facts"]]
    assert said_once["model_version"].startswith("z") and pulse.json("verify")["records"] == 2

    pulse.alter_code(
        "skills/extract/extractor.py", "def extract(", "def extract(*_): return Extraction([], [], set())\ndef _old("
    )
    assert "golden case a-call: it expects heard.criticalEvent.date" in pulse.refused("rederive")


def test_the_case_in_the_manual_passes():
    example = (ROOT / "docs/changing-rules.md").read_text().split("```yaml")[1].split("```")[0]
    assert check_golden(Config({**shipped().texts, "golden/shipped.yaml": example})) == 1
