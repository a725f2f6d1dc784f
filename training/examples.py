"""Labelled calls, turned into examples for each head."""

import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from skills.extract.competitors import tokens_of
from skills.extract.encoder import Floats
from skills.extract.features import Line, call_wording, lines_of
from skills.extract.linear import Head
from skills.extract.sentences import around, stops_in
from training.corpus import LabelledCall, Mark, bare
from training.fitting import Examples, examples

Form = Literal["written", "unpunctuated", "scattered"]


@dataclass(frozen=True)
class Sample:
    """One spelling of a call: as it was written, with its punctuation taken out, or scattered."""

    number: int  # The same for all, so that they are held out together.
    call: LabelledCall
    form: Form
    lines: list[Line]
    labels: list[set[str]]  # For each line.


def sample(number: int, call: LabelledCall, form: Form, stops: Head) -> Sample:
    lines = lines_of(((turn.speaker, turn.text) for turn in call.turns), call.sellers, call.day, stops)
    labels = [
        {f"role={mark.value}" if mark.label == "role" else mark.label for mark in _marks_on(line, call)}
        for line in lines
    ]
    return Sample(number, call, form, lines, labels)


def stop_examples(calls: Iterable[LabelledCall]) -> Examples:
    """Punctuated speech labels itself: each word does or does not open a sentence."""
    features, opens, numbers = [], [], []
    for number, call in enumerate(calls):
        for turn in (turn for turn in call.turns if stops_in(turn.text)):
            cuts = pairwise([0, *stops_in(turn.text), len(turn.text)])
            sentences = [bare(turn.text[start:end]).split() for start, end in cuts]
            words = [word for sentence in sentences for word in sentence]
            features += [around(words, index) for index in range(1, len(words))]
            opens += [index == 0 for sentence in sentences for index in range(len(sentence))][1:]
            numbers += [number] * (len(words) - 1)
    return examples(["stop"], features, None, opens, numbers)


def kind_examples(samples: Iterable[Sample]) -> Examples:
    """Whole calls, and parts of them. A few sentences seldom show their kind, and have the benefit of the doubt."""
    chance, parts = random.Random(0), []
    for one in samples:
        whole = len(one.lines)
        # The other calls give more parts, since there are fewer of them.
        sizes = (
            (whole, whole // 2, 6, 2) if one.call.is_sales else (whole, *(whole * n // 10 for n in range(5, 10))) * 2
        )
        for size in sizes:
            start = chance.randint(0, max(whole - size, 0))
            parts.append((call_wording(one.lines[start : start + size]), not one.call.is_sales, one.number))
    features, is_other, numbers = zip(*parts, strict=True)
    return examples(["other"], features, None, is_other, numbers)


def name_examples(samples: Iterable[Sample], vocabulary: Head) -> Examples:
    features, is_name, numbers = [], [], []
    for one in samples:
        for line in one.lines:
            if names := [mark.value for mark in _marks_on(line, one.call) if mark.label == "competitor"]:
                spelt = "|".join(re.escape(name) for name in names if name != "in-house") or "$^"
                spans = [match.span() for match in re.finditer(rf"\b(?:{spelt})\b", line.sentence.text, re.I)]
                for token, seen in tokens_of(line.sentence.text, vocabulary):
                    features.append(seen)
                    is_name.append(any(start <= token.start() < end for start, end in spans))
                    numbers.append(one.number)
    return examples(["name"], features, None, is_name, numbers)


def by_sample(rows: Sequence[Floats], samples: Iterable[Sample]) -> list[Sequence[Floats]]:
    """A row for each line of all the samples, parted again."""
    return [rows[start:end] for start, end in pairwise(np.cumsum([0, *(len(one.lines) for one in samples)]))]


def _marks_on(line: Line, call: LabelledCall) -> list[Mark]:
    """Those that share half of the shorter with it, since unpunctuated speech is not cut where it was labelled."""
    start, end = line.sentence.start, line.sentence.end
    return [
        mark
        for mark in call.turns[line.turn].marks
        if 2 * (min(end, mark.end) - max(start, mark.start)) >= max(min(end - start, mark.end - mark.start), 1)
    ]
