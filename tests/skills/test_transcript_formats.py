"""One meeting as each recorder saves it."""

import json
import random
import time
import zipfile
from datetime import UTC, date, datetime
from io import BytesIO

import pytest

from ledger.errors import InvalidInput, TooLarge
from skills.files import json_turns, word_document
from skills.files.transcript import (
    Participant,
    Transcript,
    looks_like_transcript,
    read_grain,
    read_json,
    read_transcript,
    read_transcript_bytes,
)
from tests.support.documents import word

INES, TOMAS = "Ines Moreau", "Tomas Berg"
CUES = [(INES, 4, "Good morning."), (INES, 6, "Shall we start?"), (TOMAS, 65, "Budget: we open at 9:30.")]
TURNS = [(INES, 4, "Good morning. Shall we start?"), CUES[2]]
SUMMARY = "Pricing: Tomas will sign in May.\n\nTomas Berg: send the budget."
MEET = (
    "Sep 8, 2026\n\nBerg renewal - Transcript\n\n00:00:04\n\nInes Moreau: Good morning. Shall we start?\n\n00:01:05\n\n"
    "Tomas Berg: Budget: we open at 9:30.\n\nTranscription ended after 00:02:35\n\n"
    "This editable transcript was computer generated and might contain errors."
)


def each(layout: str, between: str = "\n\n") -> str:
    cues = enumerate(CUES, 1)
    return between.join(layout.format(n=n, who=who, m=s // 60, s=s % 60, text=text) for n, (who, s, text) in cues)


def read(content: object) -> Transcript:
    if not isinstance(content, bytes):
        content = (content if isinstance(content, str) else json.dumps(content)).encode()
    return read_transcript_bytes(content, "call")


def said(transcript: Transcript) -> list[tuple[str, int | None, str]]:
    return [(turn.speaker, turn.start_s, turn.text) for turn in transcript.turns]


def spoken(content: object) -> list[tuple[str, str]]:
    return [(turn.speaker, turn.text) for turn in read(content).turns]


def subrip(*cues: str) -> str:
    return "\n\n".join(f"{n}\n00:00:{n:02},000 --> 00:00:{n:02},900\n{cue}" for n, cue in enumerate(cues, 1))


SEGMENTS = [{"participant_id": who[0], "speaker": who, "start": s * 1000, "text": text} for who, s, text in CUES]
RECORDING = {
    "title": "Berg: renewal",
    "start_datetime": "2026-09-08T15:00:00Z",
    "duration_ms": 1_800_000,
    "participants": [
        {"id": "I", "name": INES, "email": "Ines@seller.example", "scope": "internal", "confirmed_attendee": True},
        {"id": "T", "name": "T. Berg", "email": "tomas@berg.example", "scope": "external", "confirmed_attendee": True},
        {"id": "Q", "name": "Quiet One", "email": None, "scope": "unknown", "confirmed_attendee": True},
        {"id": "A", "name": "Away", "email": "away@berg.example", "scope": "external", "confirmed_attendee": False},
    ],
    "hubspot": {"hubspot_company_ids": ["31"], "hubspot_deal_ids": ["901", "902"]},
    "highlights": [{"speaker": TOMAS, "text": "A clip."}],
    "ai_summary": {"text": SUMMARY},
}
GONG = {
    "calls": [
        {"metaData": {"id": "other", "title": "Another call"}, "parties": [{"speakerId": "4", "name": "Nobody"}]},
        {
            "metaData": {"id": "7", "title": "Berg: renewal", "started": "2026-09-08T11:00:00-04:00"},
            "context": [
                {"objects": [{"objectType": "Account", "objectId": "31"}]},
                {"objects": [{"objectType": "Opportunity", "objectId": it} for it in ("901", "902")]},
            ],
            "parties": [
                {"speakerId": "11", "name": INES, "emailAddress": "ines@seller.example", "affiliation": "Internal"},
                {"speakerId": "10", "name": TOMAS, "emailAddress": "tomas@berg.example", "affiliation": "External"},
                {"speakerId": None, "name": "Quiet One", "affiliation": "Unknown", "methods": ["Attendee"]},
                {"speakerId": None, "name": "Away", "affiliation": "External", "methods": ["Invitee"]},
            ],
        },
    ],
    "callTranscripts": [
        {
            "callId": "7",
            "transcript": [
                {"speakerId": str(len(who)), "sentences": [{"start": s * 1000, "text": text}, {"text": ""}]}
                for who, s, text in CUES
            ],
        }
    ],
}
FIREFLIES = {
    "date": 1788879600000,
    "participants": ["ines@seller.example,away@berg.example"],
    "meeting_attendees": [{"name": INES, "email": "ines@seller.example"}, {"name": "A", "email": "away@berg.example"}],
    "meeting_attendance": [{"name": INES}, {"name": TOMAS}],
    "sentences": [
        {"speaker_id": 0, "speaker_name": who, "start_time": f"{s}.2", "text": text} for who, s, text in CUES
    ],
    "summary": {"overview": SUMMARY},
}
FORMATS = {
    "Zoom VTT": "WEBVTT\n\n" + each("{n}\n00:0{m}:{s:02}.000 --> 00:02:00.000\n{who}: {text}"),
    "Teams VTT": "WEBVTT\n\n" + each("00:0{m}:{s:02}.000 --> 00:02:00.000\n<v {who}>{text}</v>"),
    "SubRip": each("{n}\n00:0{m}:{s:02},000 --> 00:02:00,000\n>> {who}: {text}"),
    "Teams DOCX of 2023": word(*each("0:{m}:{s}.90 --> 0:2:0.0\n{who}\n{text}").split("\n\n")),
    "Teams DOCX of 2026": word(
        "Berg renewal-20260908_170000-Meeting Recording",
        "8 September 2026, 03:00pm",
        "2m 35s",
        f"{INES} started transcription",
        *each("\n{who}   {m}:{s:02}\n{text}", "|").split("|"),
        f"{INES} stopped transcription",
    ),
    "Meet DOCX": word("📝 Notes", "Sep 8, 2026", "Summary", *f"{SUMMARY}\n\n📖 Transcript\n\n{MEET}".split("\n\n")),
    "Meet text": MEET,
    "Meet Markdown": MEET.replace("\n00:0", "\n### 00:0")
    .replace(f"{INES}:", f"**{INES}:**")
    .replace("\nTra", "\n### Tra"),
    "Otter": "SUMMARY KEYWORDS\nbudget, start\n\n"
    + each("{who}  {m}:{s:02}\n{text}")
    + "\n\nTranscribed by https://otter.ai",
    "Otter with its spaces closed up": each("{who} {m}:{s:02}\n{text}"),
    "a list in Markdown": each("- **{who}** [{m}:{s:02}]: {text}", "\n"),
    "a numbered list": each("{n}. [{m}:{s:02}] {who}: {text}", "\n"),
    "Zoom's saved captions": each("[{who}] 00:0{m}:{s:02}\n{text}"),
    "Gong text": each("{m}:{s:02} | {who}\n{text}"),
    "Markdown": f"# Berg\n\n## Summary\n\n{SUMMARY}\n\n## Transcript\n\n"
    + each("**{who}** ({m}:{s:02}): {text}")
    + f"\n\n## Action items\n\n{SUMMARY}",
    "Grain's array": SEGMENTS,
    "Grain's recording": RECORDING | {"transcript": SEGMENTS},
    "Grain's two answers": {"recording": RECORDING, "transcript": SEGMENTS},
    "Gong": GONG,
    "Fireflies": {"data": {"transcript": FIREFLIES}},
    "Fireflies' download": [
        {"sentence": it, "startTime": f"{s // 60}:{s % 60}", "speaker_name": who} for who, s, it in CUES
    ],
    "JSONL": each('{{"Speaker": "{who}", "timestamp": "00:0{m}:{s:02}", "content": "{text}"}}', "\n"),
    "a list under a key": {"said": [{"name": who, "startMs": s * 1000, "message": text} for who, s, text in CUES]},
    "bare milliseconds": {
        "utterances": [{"speaker": {"name": who}, "start": s * 1000, "text": it} for who, s, it in CUES]
    },
}


@pytest.mark.parametrize("name", FORMATS)
def test_one_meeting_has_the_same_turns_and_fingerprint_in_every_format(name):
    transcript = read(FORMATS[name])
    assert said(transcript) == TURNS
    assert transcript.fingerprint() == read(each("{who}: {text}")).fingerprint()
    assert looks_like_transcript(transcript.text)
    assert read_transcript(transcript.text, "") == transcript
    assert "sign in May" not in transcript.header


@pytest.mark.parametrize("name", ["Grain's recording", "Grain's two answers", "Gong"])
def test_a_recorder_gives_the_title_date_deals_and_those_who_came(name):
    transcript = read(FORMATS[name])
    assert (transcript.title, transcript.started) == ("Berg: renewal", datetime(2026, 9, 8, 15, tzinfo=UTC))
    assert transcript.crm_deals == ("901", "902")
    assert transcript.participants == (
        Participant(INES, "ines@seller.example", "seller"),
        Participant(TOMAS, "tomas@berg.example", "buyer"),
        Participant("Quiet One"),
    )


def test_grain_reads_the_same_from_its_api_as_from_a_file():
    assert read_grain(RECORDING, SEGMENTS) == read(FORMATS["Grain's recording"])
    assert read_grain(RECORDING, SEGMENTS).duration_s == 1800


def test_someone_whom_fireflies_did_not_see_join_is_left_out():
    transcript = read(FIREFLIES)
    assert transcript.participants == (Participant(INES, "ines@seller.example"),)
    assert transcript.started == datetime(2026, 9, 8, 15, tzinfo=UTC)


@pytest.mark.parametrize(
    ("name", "title", "started"),
    [
        ("Meet DOCX", "Berg renewal", date(2026, 9, 8)),
        ("Meet text", "Berg renewal", date(2026, 9, 8)),
        (
            "Teams DOCX of 2026",
            "Berg renewal-20260908_170000-Meeting Recording",
            datetime.fromisoformat("2026-09-08T15"),
        ),
    ],
)
def test_teams_and_meet_give_a_title_date_and_length(name, title, started):
    transcript = read(FORMATS[name])
    assert (transcript.title, transcript.started, transcript.duration_s) == (title, started, 155)


def test_two_people_with_one_name_stay_on_their_own_sides():
    people = [{"id": scope, "name": "Alex", "scope": scope} for scope in ("internal", "external")]
    segments = [{"participant_id": it["id"], "speaker": "Alex", "text": "Hello."} for it in people * 2]
    transcript = read_grain({"participants": people}, segments)
    assert [turn.speaker for turn in transcript.turns] == ["Alex", "Alex #2"] * 2
    assert transcript.participants == (Participant("Alex", side="seller"), Participant("Alex #2", side="buyer"))


def test_numbered_speakers_are_kept_and_a_turn_with_no_speaker_is_given_to_nobody():
    turns = [{"speaker": 0, "text": "One."}, {"speaker": None, "text": "Two."}, {"speaker": 1, "text": "Three."}]
    assert spoken(turns) == [("Speaker 0", "One."), ("Speaker 1", "Three.")]


PIECES = [*'aZ9é李ש🌻:："<>[]()#*\\,@ \n\t\x00\u2028', ": ", "Date", "Title: ", "[00:00:01] ", "WEBVTT", "-->", "&amp;"]
PIECES += ["Participant", " [seller]", "\nTomas: ", "\n\nSummary\n", "Transcript, as read by Pulse", '"speaker": "']


@pytest.mark.parametrize("seed", range(10))
def test_any_names_and_words_are_stored_as_text_that_reads_back_exactly(seed):
    chance = random.Random(seed)

    def noise() -> str:
        return "".join(chance.choices(PIECES, k=chance.randint(1, 6)))

    def plain(text: str) -> str:
        return " ".join(text.replace("\x00", " ").split())

    for _ in range(60):
        names = [noise(), noise() + "other"]
        if not plain(names[0]) or plain(names[0]).isdecimal():
            continue
        turns = [(names[n % 2], chance.choice([None, 4000 * n]), noise() + "." + noise()) for n in range(4)]
        people = [{"id": n, "name": name, "scope": "external"} for n, name in enumerate(names)]
        segments = [
            {"participant_id": names.index(who), "speaker": who, "start": s and s * 1000, "text": text}
            for who, s, text in turns
        ]
        transcript = read_grain({"title": noise(), "participants": people}, segments)
        assert said(transcript) == [(plain(who), s, plain(text)) for who, s, text in turns]
        assert transcript.participants == tuple(Participant(plain(name), side="buyer") for name in names)
        assert read_transcript_bytes(transcript.text.encode(), "") == transcript
        for turn in transcript.turns:
            assert [transcript.text[start:end] for start, end in turn.spans(0, len(turn.text))] == [turn.text]


@pytest.mark.parametrize(
    ("cues", "speakers"),
    [
        (["Dan Ott: One.", "Two.", "Kim: Three.", "Dan: Four."], ["Dan Ott", "Kim", "Dan Ott"]),
        (["Dan Ott: One.", "Two.", "Dan: Three."], ["Dan Ott", "Dan"]),
        (["Dan Ott: One.", "Two.", "Dan Wu: Three.", "Kim: Four.", "Dan: Five."], ["Dan Ott", "Dan Wu", "Kim", "Dan"]),
        (["Dan Ott: One.", "Kim: Two.", "Dan: Three."], ["Dan Ott", "Kim", "Dan"]),  # Display names, as Zoom's are.
        (["Dan: One.", "- Kim: Two.\n- Li Wei: Three."], ["Dan", "Kim", "Li Wei"]),
    ],
)
def test_a_first_name_stands_for_a_full_one_only_where_it_can_be_nobody_else(cues, speakers):
    assert [speaker for speaker, _ in spoken(subrip(*cues))] == speakers


def test_subtitles_that_repeat_a_name_once_lose_nothing():
    cues = ["Dan: A.", "B.", "Kim: C.", "D.", "Kim: E.", "F.", "Dan: G.", "H."]
    assert spoken(subrip(*cues)) == [("Dan", "A. B."), ("Kim", "C. D. E. F."), ("Dan", "G. H.")]


def test_a_number_alone_is_speech_where_cues_have_no_numbers():
    cues = ["0:0:1.0 --> 0:0:2.0\nKim Wu\n40", "0:0:2.0 --> 0:0:3.0\nDan Ott\nThanks."]
    assert spoken(word(*cues)) == [("Kim Wu", "40"), ("Dan Ott", "Thanks.")]


@pytest.mark.parametrize(
    "layout",
    [
        "## Summary\n\nBudget: approved.\n\nTimeline: March.\n\n## Conversation\n\n{}",
        "Summary\nBudget: approved.\n\n{}",
        "{}\n\nSummary: it went well.\nBudget: approved.",
        "{}\n\n## Action items\n\nTomas: send the budget.",
    ],
)
def test_a_summary_is_not_speech_though_its_lines_look_like_it(layout):
    turns = [("Ines", "Hello."), ("Tomas", "Hi."), ("Ines", "Thanks."), ("Tomas", "Bye.")]
    assert spoken(layout.format("\n\n".join(map(": ".join, turns)))) == turns


def test_under_a_name_and_time_any_name_is_a_speaker_and_any_line_is_speech():
    names, words = (
        ['Robert "Bob" de la Cruz y Santos', "+1 555-010-9999", "bo li"],
        "Date: March 3, 2027\nSummary\nKim: no",
    )
    expected = [(name, words.replace("\n", " ")) for name in names]
    assert spoken(word(*(f"{name}   0:04\n{words}" for name in names))) == expected


def test_meet_hears_a_lower_case_name_that_speaks_once():
    assert spoken(MEET.replace(TOMAS, "tomas van der berg"))[1][0] == "tomas van der berg"


SELLER = Participant("Ines", side="seller", listed_as=INES)
BUYER = Participant("Tomas", listed_as=TOMAS)


@pytest.mark.parametrize(
    ("header", "participants"),
    [
        ("Attendees: Ines Moreau (Account Executive), Tomas Berg (Head of SDR, Berg)", [SELLER, BUYER]),
        ("**Participants:**\n- Ines Moreau - AE\n- Tomas Berg\n- Kim (absent)\n**Outcome:** Demo", [SELLER, BUYER]),
        ("## Attendees\n\n1. Ines Moreau, Acme Sales Rep\n2. Tomas Berg: Sales Manager\n\n## Agenda", [SELLER, BUYER]),
        ("Attendees\nTomas Berg, Kim\nTranscript", [BUYER, Participant("Kim")]),
        ("Attendees: Tomas Berg\nAbsent: Kim Wu\nInvitees: Li Wei", [BUYER]),
        ("Present: Berg, Tomas <T@berg.example>; Wu, Kim", [
            Participant("Tomas", "t@berg.example", listed_as="Berg, Tomas"), Participant("Wu, Kim")
        ]),
        ("Attendees: Ines Moreau (AE, Acme), Kim (CTO, Acme)", [SELLER, Participant("Kim", side="seller")]),
        ("Attendees: Tomas Berg (AE), Tomas Wu", [Participant(TOMAS, side="seller"), Participant("Tomas Wu")]),
    ],
)  # fmt: skip
def test_a_header_lists_who_came_and_on_which_side(header, participants):
    transcript = read(f"{header}\n\nInes: Hello.\nTomas: Hi.\nInes: Bye.")
    assert list(transcript.participants) == participants
    assert transcript.speakers == ("Ines", "Tomas")
    assert read(word(*transcript.text.split("\n"))).participants == transcript.participants


@pytest.mark.parametrize(
    "content", ["Date: 03/04/2026\nA: Hi.", word("03/04/2026", "A: Hi."), {"date": "3.4.2026", "turns": SEGMENTS}]
)
def test_a_date_that_reads_two_ways_is_kept_as_both(content):
    transcript = read(content)
    assert (transcript.started, transcript.possible_dates) == (None, (date(2026, 4, 3), date(2026, 3, 4)))
    assert read_transcript(transcript.text, "2026-03-04.txt").started == date(2026, 3, 4)
    assert read_transcript(transcript.text, "saved 2026-05-01.txt").started is None


@pytest.mark.parametrize(
    "value",
    [
        [{"type": "document", "key": "1", "deal": "a", "speaker": "Kim", "text": "Hello."}],
        [{"type": "evidnce", "key": "1", "deal": "a", "speaker": "Kim", "text": "Hello."}],
        {"type": "evidence", "deal": "a", "speaker": "Kim", "quote": "Hello."},
        {"situation": {"keyMoments": ["Forty vans."]}, "pain": {}},
        [],
    ],
)
def test_events_and_other_json_are_not_calls(value):
    assert read_json(json.dumps(value), "file") is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"callTranscripts": GONG["callTranscripts"] * 3}, "holds 3 calls"),
        ([{"call_id": n, "speaker": "Kim", "text": "Hi."} for n in range(2)], "holds 2 calls"),
        ("\n".join([json.dumps({"transcript": SEGMENTS})] * 2), "holds 2 calls"),
        (FORMATS["Zoom VTT"] + "\n\n" + FORMATS["Zoom VTT"], "call:15: a second transcript"),
        (f"Date: 2026-09-08\n{each('{who}: {text}', chr(10))}\n" * 2, "call:5: a second call"),
        (f"{MEET}\n\n{MEET}", "a second call"),
        ({"segments": [{"start": 0, "text": "Hi."}]}, "name no speakers"),
        ([*SEGMENTS, {"speaker": "Kim", "txt": "Hello there."}], "turn 4 has no text"),
        (json.dumps(SEGMENTS)[:-9], "call:1: not valid JSON"),
        (FORMATS["JSONL"][:-9], "call:3: not valid JSON"),
        (f"```json\n{json.dumps(SEGMENTS, indent=1)}\n```", "something comes before it"),
        ('{"transcript":' + "[" * 100_000, "not valid JSON"),
        (word("Summary", "They met.", "Details", "Pricing Concerns: too high."), "found no speaker's turn"),
        ({"title": "No call"}, "found no speaker's turn"),
        (FORMATS["Meet DOCX"][:-200], "Word document is damaged"),
        (word("A letter.", "With no call in it."), "found no speaker's turn"),
        ("Some prose.\n" * 20 + "Quote: a line.\nVerdict: another.", "found no speaker's turn"),
    ],
    ids=lambda it: it if isinstance(it, str) and len(it) < 40 else "",
)
def test_what_is_not_one_whole_call_is_refused_with_its_cause(content, message):
    with pytest.raises(InvalidInput, match=message):
        read(content)


def test_json_and_documents_past_their_limits_are_refused(monkeypatch):
    monkeypatch.setattr(json_turns, "MAX_JSON_CHARS", 100)
    with pytest.raises(TooLarge, match="may hold 100 characters"):
        read(SEGMENTS)
    monkeypatch.setattr(word_document, "MAX_UNPACKED_BYTES", 2**20)
    file = BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * 2**21)
    with pytest.raises(TooLarge, match="unpacks to over the limit of 1 MB"):
        read(file.getvalue())


def test_many_turns_and_attendees_are_read_in_linear_time():
    people = [{"id": n, "name": f"Guest {n}", "email": f"{n}@berg.example"} for n in range(5000)]
    began_s = time.process_time()
    transcript = read_grain({"participants": people}, SEGMENTS * 3000)
    assert (len(transcript.turns), len(transcript.participants)) == (6000, 5000)
    assert time.process_time() - began_s < 5
