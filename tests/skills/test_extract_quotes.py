"""One invented call, saved in every format and cut up at random."""

import html
import random
import textwrap
from collections.abc import Callable, Iterator
from datetime import date

import pytest

from skills.extract.extractor import Extraction, extract
from skills.files.transcript import read_transcript

SELLER, BUYER = "Inès Moreau", "Tomas Berg"
CALL_DATE = date(2026, 10, 6)
CALL = [
    (SELLER, "The plan for today is your goals and then a short tour. How many sites do you run? 🙂"),
    (BUYER, "We operate fourteen clinics & two labs. The biggest problem is that R&D's rota is always out of date."),
    (SELLER, "What does that cost you?"),
    (BUYER, "It costs us about ninety thousand dollars a year, and that’s before overtime."),
    (SELLER, "Is there a deadline? And who else are you looking at?"),
    (BUYER, "Our licence expires on March thirty-first, and after that we can't open. We're also looking at Zentrix."),
    (SELLER, "I'll send an invite for Thursday."),
]


def cut(rng: random.Random) -> Iterator[tuple[str, str]]:
    for speaker, said in CALL:
        for part in textwrap.wrap(said, rng.randint(15, 120), break_on_hyphens=False):
            yield speaker, part


def teams(rng: random.Random) -> str:
    cues = (
        f"c/{index}-0\n00:00:{index:02}.000 --> 00:00:{index:02}.900\n<v {speaker}>"
        + textwrap.fill(html.escape(part), rng.randint(20, 60), break_on_hyphens=False)
        + "</v>"
        for index, (speaker, part) in enumerate(cut(rng))
    )
    return "WEBVTT\n\n" + "\n\n".join(cues)


def zoom(rng: random.Random) -> str:
    cues = (
        f"{index}\n00:00:{index:02}.000 --> 00:00:{index:02}.900\n{speaker}: {part}"
        for index, (speaker, part) in enumerate(cut(rng))
    )
    return "WEBVTT\n\n" + "\n\n".join(cues)


def stamped(rng: random.Random) -> str:
    return "\n".join(f"[00:00:{index:02}] {speaker}: {part}" for index, (speaker, part) in enumerate(cut(rng)))


def wrapped(rng: random.Random) -> str:
    turns = (
        textwrap.fill(f"**{who}:** {said}", rng.randint(30, 90), break_on_hyphens=False, subsequent_indent="  ")
        for who, said in CALL
    )
    return "# A call\n\n" + "\n\n".join(turns)


def found_in(text: str) -> Extraction:
    return extract(read_transcript(text, "call"), frozenset({SELLER}), CALL_DATE)


def meaning(found: Extraction) -> tuple[list[str], list[str]]:
    return sorted(f"{one.field} {one.value}" for one in found.evidence), [one.technique for one in found.adherence]


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("save", [teams, zoom, stamped, wrapped])
def test_every_quote_is_verbatim_speech_and_the_format_changes_no_finding(
    save: Callable[[random.Random], str], seed: int
) -> None:
    text, plain = save(random.Random(seed)), "\n".join(f"{who}: {said}" for who, said in CALL)
    found = found_in(text)
    quotes = [(one.start, one.end, one.quote, one.speaker) for one in found.evidence]
    quotes += [(one.start, one.end, one.quote, one.speaker) for one in found.adherence]
    assert len(quotes) >= 10
    for start, end, quote, speaker in quotes:
        assert text[start:end] == quote != ""
        assert any(" ".join(html.unescape(quote).split()) in said for who, said in CALL if who == speaker)
    assert meaning(found) == meaning(found_in(plain))
    assert read_transcript(text, "a").fingerprint() == read_transcript(plain, "b").fingerprint()


def test_a_sentence_cut_by_cue_times_is_quoted_where_the_date_is_said() -> None:
    text = (
        "WEBVTT\n\n00:01.000 --> 00:02.000\nTomas Berg: As far as anybody here knows the licence expires\n\n"
        "00:02.000 --> 00:03.000\nTomas Berg: on March third.\n"
    )
    assert [(one.value, one.quote) for one in found_in(text).evidence] == [("2027-03-03", "on March third.")]
