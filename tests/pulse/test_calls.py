"""Loading a call again: corrections, repeats and parts."""

import pytest

from tests.support.deals import jsonl

CALL = """Ana Ruiz: How do you schedule today?
Dana Okoye: We have 140 engineers across six depots.
Ben Ito: We have 300 customers across nine countries.
Ana Ruiz: Who else are you looking at?
Dana Okoye: We are also evaluating Fieldly and Routewise.
Ana Ruiz: Is there a deadline?
Dana Okoye: We have to be live by June 30, because that is when the regulator audits us.
"""
OTHER = "Ana Ruiz: Hello again.\nAna Silva: Good morning.\nDana Okoye: We have 12 planners across two offices.\n"
CAPTIONS = "WEBVTT\n" + "".join(
    f"\n00:00:0{n}.000 --> 00:00:0{n + 1}.000\n{line}\n" for n, line in enumerate(CALL.splitlines())
)
DEAL = ("--deal", "acme")
FIRST = (*DEAL, "--at", "2026-03-02", "--rep", "Ana", "--rep", "Ben")
ADDED_BY_THE_LEDGER = ("author", "recorded_at", "backfill", "partition", "position")


def sellers(pulse):
    return [it["sellers"] for it in pulse.events("--type", "activity")]


def sent(pulse):
    found = [it for it in pulse.events() if it.get("source") == "transcript"]
    return [{name: value for name, value in it.items() if name not in ADDED_BY_THE_LEDGER} for it in found]


def test_among_several_calls_a_rep_has_to_name_one_speaker_somewhere(pulse):
    files = (pulse.write("2026-03-02.txt", CALL), pulse.write("2026-03-09.txt", OTHER))
    error = pulse.refused("ingest", *files, *DEAL, "--rep", "Ana Ruiz", "--rep", "Ben Itto", "--skip-invalid")
    assert "--rep 'Ben Itto' matches no speaker. Did you mean 'Ben Ito'?" in error
    assert "could be any of" in pulse.refused("ingest", *files, *DEAL, "--rep", "Ana", "--rep", "Dana")
    assert pulse.json("deals") == []
    pulse.ok("ingest", *files, *DEAL, "--rep", "Ana Ruiz", "--rep", "Ben Ito")
    assert sellers(pulse) == [["Ana Ruiz", "Ben Ito"], ["Ana Ruiz"]]


def test_among_several_calls_a_correction_is_not_dropped(pulse):
    load = ("ingest", pulse.write("call.txt", CALL), pulse.write("2026-03-09.txt", OTHER), *DEAL, "--rep", "Ana Ruiz")
    pulse.ok(*load, "--at", "2026-03-02")
    assert "call.txt: this call is already on the deal" in pulse.refused(*load, "--rep", "Ben")
    assert "call.txt: this call is already on the deal" in pulse.refused(*load, "--at", "2026-03-03")
    pulse.ok(*load, "--rep", "Ben", "--replace")
    assert sellers(pulse) == [["Ana Ruiz"], ["Ana Ruiz"], ["Ana Ruiz", "Ben Ito"]]


def test_replacing_a_call_with_itself_changes_nothing(pulse):
    files = (pulse.write("call.txt", CALL), pulse.write("call.vtt", CAPTIONS))
    accepted = pulse.json("ingest", files[0], *FIRST)["accepted"]
    before = pulse.events()
    renamed = pulse.write("renamed.txt", CALL)
    assert pulse.json("ingest", renamed, *FIRST, "--replace") == {"accepted": 0, "duplicates": accepted}
    assert pulse.json("ingest", *files, *FIRST, "--replace") == {"accepted": 0, "duplicates": 2 * accepted}
    assert pulse.events() == before


def test_a_correction_can_be_repeated_and_undone_and_keeps_what_it_does_not_name(pulse):
    call = pulse.write("call.txt", CALL)
    pulse.ok("ingest", call, *FIRST)
    for at in ("2025-03-02", "2025-03-02", "2026-03-02"):
        pulse.ok("ingest", call, *DEAL, "--at", at, "--replace")
    assert [(it["revision"], it["at"][:4], it["sellers"]) for it in pulse.events("--type", "activity")] == [
        (revision, year, ["Ana Ruiz", "Ben Ito"]) for revision, year in enumerate(["2026", "2025", "2026"])
    ]


def test_a_finding_keeps_its_name_when_the_format_date_and_sellers_change(pulse):
    pulse.ok("ingest", pulse.write("call.txt", CALL), *FIRST)
    pulse.ok("ingest", pulse.write("call.vtt", CAPTIONS), *DEAL, "--at", "2025-03-02", "--rep", "Ana", "--replace")
    old, new = (
        {it["key"].partition(":")[2]: it["value"] for it in pulse.events("--type", "evidence") if it["revision"] == n}
        for n in (0, 1)
    )
    assert old == {
        "05-keyMoments": "We have 140 engineers across six depots.",
        "25-competitors": "Fieldly",
        "25-competitors-2": "Routewise",
        "36-date": "2026-06-30",
    }
    assert new == old | {"12-keyMoments": "We have 300 customers across nine countries.", "36-date": "2025-06-30"}


@pytest.mark.parametrize("lost", [":text", ":0", "-date"])
def test_a_call_stored_in_part_is_completed(pulse, lost):
    call = pulse.write("call.txt", CALL)
    pulse.ok("ingest", call, *FIRST)
    whole = sent(pulse)
    pulse.environment["PULSE_HOME"] = str(pulse.folder / "second")
    pulse.ok("ingest", pulse.write("part.jsonl", jsonl([it for it in whole if not it["key"].endswith(lost)])))
    pulse.ok("ingest", call, *FIRST)
    assert sorted(sent(pulse), key=lambda it: it["key"]) == whole


def test_a_call_that_lost_a_key_to_another_event_is_stored_whole_as_a_revision(pulse):
    call = pulse.write("call.txt", CALL)
    pulse.ok("ingest", call, *FIRST)
    key = next(it["key"] for it in sent(pulse) if it["key"].endswith("-date"))
    pulse.environment["PULSE_HOME"] = str(pulse.folder / "second")
    other = {"type": "deal", "key": key, "deal": "acme", "at": "2026-01-01T00:00:00Z", "source": "crm"}
    pulse.ok("ingest", pulse.write("other.jsonl", jsonl([other])))
    pulse.ok("ingest", call, *FIRST, "--skip-invalid")
    pulse.ok("ingest", call, *FIRST)
    assert pulse.json("deal", "acme")["record"]["criticalEvent"]["date"] == "2026-06-30"
    assert pulse.json("ingest", call, *FIRST)["accepted"] == 0


def test_a_call_is_gone_from_the_day_that_was_corrected_and_its_dispute_holds(pulse):
    pulse.ok("ingest", pulse.write("call.txt", CALL), *FIRST)
    key = next(it["key"] for it in sent(pulse) if it.get("value") == "Fieldly")
    pulse.ok("dispute", "acme", key, "--by", "Ana")
    pulse.ok("ingest", pulse.write("call.vtt", CAPTIONS), *DEAL, "--at", "2026-04-02", "--replace")
    assert pulse.json("deals", "--as-of", "2026-03-15") == []
    assert "first event is at 2026-04-02" in pulse.refused("deal", "acme", "--as-of", "2026-03-15")
    deal = pulse.json("deal", "acme")
    assert deal["record"]["decision"]["competitors"] == ["Routewise"]
    assert "2026-03-02" not in {it["at"][:10] for it in deal["deltas"]}
