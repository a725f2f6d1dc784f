"""Files through the real command, with nothing serving."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.commands import Pulse
from tests.support.deals import crm, event, jsonl, said, through

HEADER = "Record ID,Deal Name,Deal Stage,Amount,Close Date,Deal owner\n"
CALL = """Ana Ruiz: How do you schedule today?
Dana Okoye: Café aside, we have 140 engineers across six depots.
Ana Ruiz: Is there a deadline?
Dana Okoye: We have to be live by {date}, because that is when the regulator audits us.
"""


def export(pulse, name, *rows):
    return pulse.write(name, HEADER + "".join(f"{row}\n" for row in rows))


def test_loading_events_again_changes_nothing(tmp_path, url):
    pulse = Pulse(tmp_path, url if url.startswith("postgresql") else None)
    file = pulse.write("events.jsonl", jsonl([crm(name="Acme"), *through("G1")]))
    assert pulse.json("ingest", file) == {"accepted": 4, "duplicates": 0}
    before = pulse.events()
    assert pulse.json("ingest", file) == {"accepted": 0, "duplicates": 4}
    assert pulse.events() == before
    assert [it["author"] for it in before if it.get("deal")] == ["operator"] * 4 + ["deal-health"]
    assert pulse.json("verify") == {"ok": True, "events": 6, "deals": 1, "records": 1, "board_rows": 1, "faults": []}


def test_a_bad_line_stops_the_whole_load_unless_told_to_skip_it(pulse):
    good, waiver = said("situation.icpFit"), event("waiver", gate_id="G1", clause="icp", by="mo", reason="r")
    file = pulse.write(
        "events.jsonl", jsonl([good]) + "\n{oops\n" + jsonl([said("pain.risk", "x"), good | {"value": False}, waiver])
    )
    error = pulse.refused("ingest", file)
    for place in (
        "events.jsonl:3: not valid JSON",
        "events.jsonl:4: field:",
        "events.jsonl:5: key:",
        "events.jsonl:6: clause:",
    ):
        assert place in error
    assert pulse.json("deals") == []
    loaded = pulse.json("ingest", file, "--skip-invalid")
    assert (loaded["accepted"], sorted(it["line"] for it in loaded["skipped"])) == (1, [3, 4, 5, 6])


def test_a_conflict_late_in_a_long_file_is_found_before_anything_is_written(pulse):
    taken = said("situation.icpFit", on=5)
    pulse.ok("ingest", pulse.write("first.jsonl", jsonl([taken])))
    file = pulse.write("long.jsonl", jsonl([*(crm(deal=f"d{n % 50}") for n in range(6_000)), taken | {"value": False}]))
    assert "long.jsonl:6001: key:" in pulse.refused("ingest", file)
    assert len(pulse.json("deals")) == 1
    assert pulse.json("ingest", file, "--skip-invalid")["accepted"] == 6_000


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_events_saved_by_another_program_read_the_same(pulse, encoding):
    text = json.dumps([crm(name="Café Müller’s")], ensure_ascii=False, indent=2).replace("\n", "\r\n")
    (pulse.folder / "events.txt").write_bytes(text.encode(encoding))
    pulse.ok("ingest", "events.txt")
    assert pulse.json("deal", "acme")["name"] == "Café Müller’s"


def test_an_export_is_a_snapshot_that_yields_only_what_changed(pulse):
    first = export(
        pulse, "first.csv", "1,Acme,Qualified To Buy,100,2026-05-01,Ana", "2,Bolt,Closed Won,5,2026-01-01,Ben"
    )
    second = export(pulse, "second.csv", "1,Acme,Contract Sent,,2026-06-01,Ana", "2,Bolt,Closed Won,5,2026-01-01,Ben")
    assert pulse.json("ingest", first) == {"accepted": 2, "duplicates": 0}
    assert pulse.json("ingest", second) == {"accepted": 1, "duplicates": 1}
    before = pulse.events()
    assert pulse.json("ingest", first, second) == {"accepted": 0, "duplicates": 4}
    assert pulse.events() == before
    deal = pulse.json("deal", "1")
    assert (deal["crm_stage"], deal["amount"], "close_date_pushed" in deal["risks"]) == ("Contract Sent", None, True)


def test_an_export_loaded_late_does_not_overrule_a_newer_one(pulse):
    usual = export(pulse, "usual.csv", "1,Acme,Demo,100,2026-05-01,Ana")
    between = export(pulse, "between.csv", "1,Acme,Demo,999,2026-05-01,Ana")
    for file, at in [(usual, "2026-01-01"), (usual, "2026-03-01"), (between, "2026-02-01")]:
        pulse.ok("ingest", file, "--at", at)
    assert [pulse.json("deals", "--as-of", at)[0]["amount"] for at in ("2026-01-15", "2026-02-01", "2026-03-15")] == [
        100,
        999,
        100,
    ]
    assert "Give --at a time of day" in pulse.refused("ingest", usual, "--at", "2026-02-01")


def test_an_unknown_stage_is_refused_until_the_map_has_it(pulse):
    file = export(pulse, "deals.csv", "1,Acme,Tyre Kicking,100,2026-05-01,Ana")
    assert "deals.csv:2: the stage 'Tyre Kicking'" in pulse.refused("ingest", file)
    pulse.edit("stages.yaml", "  # HubSpot", "  Tyre Kicking: {stage: DEVELOP, inherits: G1}")
    pulse.ok("ingest", file)
    assert pulse.json("deal", "1")["team"] == "WF2"


def test_calls_give_attested_evidence_that_points_at_its_words(pulse):
    first = pulse.write("2026-03-02 acme.txt", CALL.format(date="June 30").replace("\n", "\r\n"))
    second = pulse.write("2026-04-02 acme.txt", CALL.format(date="September 30"))
    pulse.ok("ingest", second, first, "--deal", "acme", "--rep", "ana")
    deal = pulse.json("deal", "acme")
    assert (deal["record"]["criticalEvent"]["date"], "ce_slip" in deal["risks"]) == ("2026-09-30", True)
    assert deal["fields"]["situation.keyMoments"]["conviction"] == 2
    texts = {it["document"]: it["text"] for it in pulse.events("--type", "document")}
    evidence = pulse.events("--type", "evidence")
    assert evidence and all(texts[it["document"]][it["start"] : it["end"]] == it["quote"] for it in evidence)
    assert pulse.ok("document", "acme", evidence[0]["document"]) == texts[evidence[0]["document"]]


def test_one_meeting_counts_once_in_any_format_and_a_correction_is_not_lost(pulse):
    text = CALL.format(date="June 30")
    cues = "".join(f"\n00:00:0{n}.000 --> 00:00:0{n + 1}.000\n{line}\n" for n, line in enumerate(text.splitlines()))
    call, captions = pulse.write("call.txt", text), pulse.write("call.vtt", f"WEBVTT\n{cues}")
    assert pulse.json("ingest", call, "--at", "2025-03-02", "--rep", "Ana")["waiting"] == 1
    assert "--at" in pulse.refused("ingest", call, "--deal", "acme", "--rep", "Ana")
    assert "--rep" in pulse.refused("ingest", call, "--deal", "acme", "--at", "2025-03-02")
    accepted = pulse.json("ingest", call, "--deal", "acme", "--at", "2025-03-02", "--rep", "Ana")["accepted"]
    assert pulse.json("ingest", captions, "--deal", "acme") == {"accepted": 0, "duplicates": accepted}
    corrected = ("ingest", call, "--deal", "acme", "--at", "2026-03-02", "--rep", "Ana")
    assert "add --replace" in pulse.refused(*corrected)
    pulse.ok(*corrected, "--replace")
    deal = pulse.json("deal", "acme")
    assert (deal["record"]["criticalEvent"]["date"], deal["risks"]) == ("2026-06-30", [])


def test_extract_stores_nothing(pulse):
    found = pulse.json(
        "extract", pulse.write("call.txt", CALL.format(date="June 30")), "--at", "2026-03-02", "--rep", "Ana"
    )
    assert found["speakers"] == ["Ana Ruiz", "Dana Okoye"]
    assert ("criticalEvent.date", "present", "2026-06-30") in [
        (it["field"], it["status"], it["value"]) for it in found["evidence"]
    ]
    assert {it["speaker"] for it in found["adherence"]} == {"Ana Ruiz"}
    assert not pulse.home.exists()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"Dear Ana,\n\nthanks for lunch.\n", "cannot tell what this is"),
        (bytes(range(256)) * 9, "file:"),
    ],
)
def test_a_file_that_is_not_input_is_named(pulse, content, words):
    (pulse.folder / "file").write_bytes(content)
    assert words in pulse.refused("ingest", "file")


def test_commands_that_write_at_once_take_turns(pulse):
    files = [pulse.write(f"{n}.jsonl", jsonl([raw])) for n, raw in enumerate(through("G1"))]
    with ThreadPoolExecutor() as pool:
        assert [it["accepted"] for it in pool.map(lambda file: pulse.json("ingest", file), files)] == [1, 1, 1]
    assert len(pulse.events("--type", "handoff")) == 1
