import time
from datetime import UTC, date, datetime

import pytest

from ledger.errors import InvalidInput, TooLarge
from skills.files.sides import Sellers, split_sides
from skills.files.transcript import MAX_CHARS, MAX_SPEAKERS, looks_like_transcript, read_transcript

TURNS = [("Ines Moreau", "Good morning. Shall we start?"), ("Tomas Berg", "Yes, we open at 9:30.")]
PLAIN = "Ines Moreau: Good morning. Shall we start?\nTomas Berg: Yes, we open at 9:30.\n"


def turns(text: str) -> list[tuple[str, str]]:
    return [(turn.speaker, turn.text) for turn in read_transcript(text, "call.txt").turns]


def captions(*cues: str) -> str:
    return "WEBVTT\n\n" + "\n\n".join(f"00:0{n}.000 --> 00:0{n + 1}.000\n{cue}" for n, cue in enumerate(cues))


@pytest.mark.parametrize(
    "line",
    [
        "{}: {}",
        "[00:01:02] {}: {}",
        "(01:02) {}: {}",
        "01:02 {}: {}",
        "{} [00:01:02]: {}",
        "{} (01:02): {}",
        "{}: [01:02] {}",
        "**{}:** {}",
        "**{}**: {}",
        "**[01:02] {}:** {}",
        "**{}** (01:02): {}",
        "  {} :\t{}  ",
        "{}:\n{}",
        "{}  1:02\n{}",
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n\n"])
def test_stamps_bold_names_and_blank_rows_do_not_change_the_turns(line: str, gap: str) -> None:
    text = gap.join(line.format(*turn) for turn in TURNS)
    assert looks_like_transcript(text)
    assert turns(text) == TURNS


def test_titles_headers_and_closing_notes_are_not_speech() -> None:
    header = "# Discovery: Berg Clinics\nCall: first\nRegion: North\n**Attendees:**\n- Ines Moreau (AE)\n\n---\n"
    assert turns(header + PLAIN + "[Recording stopped]\n\n**Call Notes:**\n- Tomas: keen\n") == TURNS


def test_a_wrapped_line_with_a_colon_does_not_invent_a_speaker() -> None:
    opening = "There is one site that gives us far more trouble than the rest, in"
    text = f"Ines: Go on.\n\nTomas: {opening}\nLisbon: it floods.\n\nInes: Oh."
    assert turns(text)[1] == ("Tomas", f"{opening} Lisbon: it floods.")


@pytest.mark.parametrize("name", ["Zoë O’Hara 🌻", "李伟", "प्रिया", "Speaker 2", "kim@berg.example", "Jan van Dijk"])
def test_a_speaker_who_talks_once_is_heard_whatever_their_display_name(name: str) -> None:
    assert turns(f"{PLAIN}{name}: Hello.") == [*TURNS, (name, "Hello.")]


def test_one_person_keeps_one_name_however_it_is_typed() -> None:
    text = "Kim (CFO): One.\nInes: Two.\nKim: Three.\nINES: Four.\nInes.: Five.\n\uff29nes: Six."
    assert read_transcript(text, "call.txt").speakers == ("Kim (CFO)", "Ines")


def test_teams_cues_are_joined_without_tags_notes_or_entities() -> None:
    text = captions(
        "<v Ines Moreau>Good\n<i>morning</i>.</v>\n\nNOTE checked\nby: nobody",
        "<v Ines Moreau>Agenda: R&amp;D &lt;draft&gt;</v>",
        "<v O&#39;Neil, Pat>Fine.</v>",
    )
    assert turns(text) == [("Ines Moreau", "Good morning. Agenda: R&D <draft>"), ("O'Neil, Pat", "Fine.")]


def test_a_nameless_cue_finishes_a_sentence_but_is_never_given_to_someone_on_a_guess() -> None:
    text = captions("<v Tomas>Yes.</v>", "<v Tomas>We open</v>", "at nine.", "It saves a million.", "<v Ines>Good.</v>")
    assert turns(text) == [("Tomas", "Yes. We open at nine."), ("Ines", "Good.")]


def test_captions_that_name_a_speaker_only_when_it_changes_lose_nothing() -> None:
    assert turns(captions("Tomas: Yes.", "We open.", "Ines: Good.")) == [("Tomas", "Yes. We open."), ("Ines", "Good.")]


def test_one_meeting_has_one_fingerprint_in_any_format_and_another_meeting_has_another() -> None:
    zoom = captions("INES MOREAU: good  morning.", "INES MOREAU: Shall we start?", "Tomas Berg: Yes, we open at 9:30.")
    same, other = (read_transcript(text, "a").fingerprint() for text in (zoom, PLAIN.replace("9:30", "9:45")))
    assert same == read_transcript(PLAIN, "b").fingerprint() != other


@pytest.mark.parametrize(
    ("header", "file", "started"),
    [
        ("Date: 2026-09-08\n", "2025-01-01.txt", date(2026, 9, 8)),
        ("**Date:** September 8, 2026\n", "a.md", date(2026, 9, 8)),
        ("Date: Tue 8th Sept 2026, 3:30 PM UTC\n", "a.txt", datetime(2026, 9, 8, 15, 30, tzinfo=UTC)),
        ("Date: 2026-09-08T15:00:00-04:00\n", "a.txt", datetime(2026, 9, 8, 19, tzinfo=UTC)),
        ("Date: 2026-09-08 14:00-15:00\n", "a.txt", datetime.fromisoformat("2026-09-08T14:00")),
        ("Date: 23/04/2026\n", "a.txt", date(2026, 4, 23)),
        ("Date: 03/04/2026\n", "a.txt", None),
        ("Date: September 8\n", "a.txt", None),
        ("Date: 2026-02-30\n", "a.txt", None),
        ("", "calls/berg_2026-09-08.txt", date(2026, 9, 8)),
        ("", "GMT20260908-150000_Recording.transcript.vtt", datetime(2026, 9, 8, 15, tzinfo=UTC)),
        ("", "2026-09-08/call.txt", None),
        ("Outcome: demo on 2026-10-01\n", "call.txt", None),
    ],
)
def test_a_call_is_dated_by_its_header_or_its_name_and_never_by_a_guess(
    header: str, file: str, started: date | None
) -> None:
    assert read_transcript(header + PLAIN, file).started == started


@pytest.mark.parametrize(
    ("text", "duration_s"),
    [
        ("Duration: 1 hour 5 minutes\n" + PLAIN, 3900),
        ("[00:05] Ines: Hello.\n[12:30] Tomas: Bye.", 750),
        ("[14:00:00] Ines: Hello.\n[14:20:00] Tomas: Bye.", 1200),
        (captions("Ines: Hello.", "Tomas: Bye."), 2),
        (PLAIN, None),
    ],
)
def test_a_calls_length_comes_from_its_header_or_its_last_stamp(text: str, duration_s: int | None) -> None:
    assert read_transcript(text, "call.txt").duration_s == duration_s


@pytest.mark.parametrize(
    "text",
    [
        "Deal,Amount\nBerg: renewal,100\nOkapi: pilot,200\n",
        '{"type":"deal","name":"Berg: renewal"}\n{"type":"deal"}\n',
        "BEGIN:VCALENDAR\nVERSION:2.0\n",
        "From: ines@seller.example\nTo: tomas@berg.example\n\nHello.",
        "Just a note to myself.",
        "",
    ],
)
def test_tables_events_calendars_and_mail_are_not_transcripts(text: str) -> None:
    assert not looks_like_transcript(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "call.txt: the file is empty"),
        ("Just a note.", "found no speaker's turn"),
        ("WEBVTT\n", "hold no speech"),
        (PLAIN + "\x1b[31mInes Moreau: Hi.\x1b[0m", "call.txt:3: the text holds terminal colour codes"),
        (captions("hello there", "and welcome"), "name no speakers"),
        (captions("Ines: Hello.") + "\n\n00:0x.000 --> 00:09.000\nTomas: Hi.", "call.txt:6: cannot read the cue times"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(text: str, message: str) -> None:
    with pytest.raises(InvalidInput, match=message):
        read_transcript(text, "call.txt")


def test_a_file_past_a_limit_is_refused() -> None:
    with pytest.raises(TooLarge, match="characters"):
        read_transcript("Ines: " + "a" * MAX_CHARS, "call.txt")
    with pytest.raises(TooLarge, match="speakers"):
        read_transcript("".join(f"Guest {n}: Hello.\n" for n in range(MAX_SPEAKERS + 1)), "call.txt")


@pytest.mark.parametrize("filler", ["a", "word ", "<v ", "(", "1:", "* ", "&"])
def test_a_megabyte_on_one_line_is_read_in_linear_time(filler: str) -> None:
    line = filler * (1_000_000 // len(filler))
    began_s = time.process_time()
    for text in (f"Title {line}\n{PLAIN}{line}", captions(f"Ines Moreau: Hello {line}")):
        assert "Ines Moreau" in read_transcript(text, "call.txt").speakers
    assert time.process_time() - began_s < 10


@pytest.mark.parametrize(
    ("speakers", "reps", "team", "sellers"),
    [
        (["Ines Moreau", "Tomas Berg"], ["ines moreau"], [], {"Ines Moreau"}),
        (["Ines Moreau", "Tomas Berg"], ["Ines"], [], {"Ines Moreau"}),
        (["Ines", "Tomas"], ["Ines Moreau"], [], {"Ines"}),
        (["Moreau, Ines", "Tomas Berg"], [], ["Ines Moreau", "Not Here"], {"Moreau, Ines"}),
        (["Ines Moreau", "Li Wei", "Tomas Berg"], ["Ines"], ["Li Wei"], {"Ines Moreau", "Li Wei"}),
        (["Sales Rep", "Tomas"], [], [], {"Sales Rep"}),
        (["Ines (AE)", "Tomas (CFO)"], [], [], {"Ines (AE)"}),
        (["Ines", "Prospect 1", "Tomas (Customer)"], [], [], {"Ines"}),
    ],
)
def test_sellers_are_those_named_in_the_team_or_labelled(
    speakers: list[str], reps: list[str], team: list[str], sellers: set[str]
) -> None:
    assert split_sides(speakers, reps, Sellers().with_people(team), "call.txt") == sellers


@pytest.mark.parametrize(
    ("speakers", "reps", "team", "message"),
    [
        (["Ines", "Tomas"], [], [], "'Ines', 'Tomas'. Pass --rep NAME"),
        (["Ines", "Tomas"], [], ["Tomas Lindqvist"], "Pass --rep NAME"),
        (["Ines", "Tomas", "Customer"], [], [], "Pass --rep NAME"),
        (["Ines Moreau", "Tomas"], ["Ines Moreu"], [], "Did you mean 'Ines Moreau'"),
        (["Ines Moreau", "Ines Berg"], ["Ines"], [], "could be any of"),
    ],
)
def test_the_sellers_side_is_never_guessed(speakers: list[str], reps: list[str], team: list[str], message: str) -> None:
    with pytest.raises(InvalidInput, match=message):
        split_sides(speakers, reps, Sellers().with_people(team), "call.txt")


def test_an_accent_written_two_ways_is_one_speaker():
    text = "Dana Mu\u0308ller: Hello.\nAna Ruiz: Good morning.\nDana M\u00fcller: Shall we start?\n"
    assert read_transcript(text, "call.txt").speakers == ("Dana M\u00fcller", "Ana Ruiz")
