"""Whole calls: raw speech recognition, real meetings that sell nothing, and what holds for any call."""

import random
from collections import Counter
from datetime import date

import numpy as np
import pytest

from skills.extract.claims import MAX_UNSURE, TO_CONFIRM, buyers_claims
from skills.extract.extractor import FIELDS, extract
from skills.extract.features import LABELS, lines_of
from skills.extract.linear import load
from skills.extract.sentences import MAX_CLAUSE_WORDS, plain_form, sentences_of
from skills.extract.spoken_dates import mentions
from skills.files.transcript import read_transcript
from training.corpus import read_calls

TUESDAY = date(2026, 10, 6)
RAW = """Ana: so how many clinics have you got
Dana: we have nine clinics and everything is on paper the biggest problem is that referrals get lost all the time
Ana: what does that cost you
Dana: um probably twenty thousand dollars a month
Ana: when do you need it by and who else are you looking at
Dana: our contract runs out on the first of march so it has to be live by then we're also talking to zentrix
"""


def test_speech_with_no_punctuation_or_capitals_is_cut_into_clauses_and_read():
    found = extract(read_transcript(RAW, "call.txt"), frozenset({"Ana"}), TUESDAY)
    assert {(it.field, it.value) for it in found.evidence if not it.unsure} >= {
        (FIELDS["impact"], "um probably twenty thousand dollars a month"),
        (FIELDS["date"], "2027-03-01"),
        (FIELDS["competitor"], "zentrix"),
    }
    quotes = {it.field: it.quote for it in found.evidence}
    assert quotes[FIELDS["competitor"]] == "we're also talking to zentrix"
    assert quotes[FIELDS["pain"]].endswith("referrals get lost all the time")
    assert [it.technique for it in found.adherence][:2] == ["ask.situation", "ask.impact"]


@pytest.mark.parametrize("seed", range(10))
def test_cutting_speech_loses_no_word_and_leaves_no_long_clause(seed):
    chance = random.Random(seed)
    words = chance.choices(RAW.replace(":", "").split(), k=chance.randint(1, 300))
    clauses = [it.text.split() for it in sentences_of(" ".join(words), load()["stops"])]
    assert [word for clause in clauses for word in clause] == words
    assert max(map(len, clauses)) <= MAX_CLAUSE_WORDS


@pytest.mark.parametrize("seed", range(10))
def test_whatever_the_scores_few_findings_are_unsure_and_those_to_confirm_are_never_sure(seed):
    lines = lines_of((line.split(": ") for line in RAW.splitlines() * 5), {"Ana"}, TUESDAY, load()["stops"])
    chance = np.random.default_rng(seed)
    logits = [chance.normal(-2, 1, len(LABELS[line.side])) for line in lines]
    claims = buyers_claims(lines, logits, TUESDAY, "", load())
    unsure = Counter(it.label in TO_CONFIRM for it in claims if it.unsure)
    assert 0 < unsure[True] <= len(TO_CONFIRM) and unsure[False] <= MAX_UNSURE
    assert all(it.unsure for it in claims if it.label in TO_CONFIRM or it.logit <= 0)


@pytest.mark.parametrize(
    ("said", "days"),
    [
        ("on the fifteenth of next month", ["2026-11-15"]),
        ("it lapses on the thirty-first, sadly", ["2026-10-31"]),
        ("by the second", ["2026-11-02"]),
        ("on the second floor", []),
        ("eight weeks from today", ["2026-12-01"]),
        ("they gave us ninety days", ["2027-01-04"]),
        ("we have three days a week", []),
        ("in a fortnight", ["2026-10-20"]),
        ("by Friday", ["2026-10-09"]),
        ("by Friday, March 5", ["2027-03-05"]),
        ("next Friday", []),
        ("till Christmas Eve", ["2026-12-24"]),
    ],
)
def test_a_relative_date_is_counted_from_the_call(said, days):
    assert [str(it.day) for it in mentions(plain_form(said), TUESDAY)] == days


@pytest.mark.parametrize("pattern", ["zoom-rpc*", "zoom-focil*", "zoom-acde*", "podcast*"])
def test_a_real_meeting_that_sells_nothing_yields_nothing(samples, pattern):
    (file,) = (samples / "transcript-formats").glob(pattern)
    transcript = read_transcript(file.read_text(encoding="utf-8"), file.name)
    found = extract(transcript, frozenset(transcript.speakers[:1]), TUESDAY)
    assert (found.evidence, found.adherence) == ((), ())


def test_every_training_label_is_one_that_its_side_can_have():
    known = {side: {label.partition("=")[0] for label in labels} for side, labels in LABELS.items()}
    strays = [
        (call.name, mark.label)
        for call in read_calls()
        for turn in call.turns
        for mark in turn.marks
        if mark.label not in known["seller" if turn.speaker in call.sellers else "buyer"]
    ]
    assert strays == []
