"""What a buyer's turn says about the deal, dates apart."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from skills.extract.competitors import Names, competitors_in
from skills.extract.cues import FieldCues, cues
from skills.extract.sentences import Sentence

# "Yes, exactly" answers a question and tells nothing.
MIN_ANSWER_WORDS = 4
# To "any deadline?" or "is it just us?", a "no" may be the start of the evidence.
ANSWERED_BY_NO = frozenset({"ask.criticalEvent", "deadline", "ask.decision/competitors"})


class Claim(NamedTuple):
    cues: FieldCues
    sentence: Sentence
    value: str | bool | None


def claims_in(
    sentences: Sequence[Sentence],
    guards: Sequence[frozenset[str]],
    asked: frozenset[str],
    answers_first: bool,
    names: Names,
) -> Iterator[Claim]:
    if sentences and cues().turns["denial"].search(sentences[0].plain):
        asked &= ANSWERED_BY_NO
    for field in cues().evidence:
        said: set[str | bool | None] = set()
        # With no cue at all, only the first reply counts, and only if nothing in it gives cause for doubt.
        on_trust = answers_first and not any(raised & field.guards - {"question"} for raised in guards)
        for sentence, raised in zip(sentences, guards, strict=True):
            if raised & field.guards:
                continue
            for value in _values(field, sentence, asked, names, on_trust and not said):
                if value not in said:
                    said.add(value)
                    yield Claim(field, sentence, value)


def _values(
    field: FieldCues, sentence: Sentence, asked: Collection[str], names: Names, on_trust: bool
) -> Sequence[str | bool | None]:
    if field.field == "decision.competitors":
        return competitors_in(sentence, field, asked, names)
    plain = sentence.plain
    held = [rule for rule in field.rules if rule.holds(plain, asked)]
    if not held or (field.unless and field.unless.search(plain)):
        return []
    if all(rule.asked for rule in held) and field.status == "present":
        # The question is the only reason to believe this, so the answer has to be a real one.
        if cues().turns["evasive"].search(plain):
            return []
        if not any(rule.say for rule in held) and (not on_trust or len(plain.split()) < MIN_ANSWER_WORDS):
            return []
    if field.status == "absent":
        return [None]
    return [True if field.field == "decision.championChange" else field.value or sentence.text]
