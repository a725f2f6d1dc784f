"""A turn cut into sentences, each with the plain form that cues are matched against."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from text_to_num import alpha2digit

from skills.extract.cues import cues

# Speech with no full stops is cut here, which bounds both a finding's length and the work of each pattern.
MAX_SENTENCE_CHARS = 600

_END = re.compile(r"(?<![.?!…])[.?!…]++[\"'”’)]?(?=\s|$)")
_ABBREVIATION = re.compile(
    r"(?:\b(?:mr|mrs|ms|dr|st|vs|approx|e\.g|i\.e|u\.s|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec))\.$", re.I
)
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"[’‘`]", "'"),
        (r"[\"“”*]", ""),
        (r"\s?(?:—|--|;)\s?|\s[-–]\s", ", "),
        (r"\b(?:um+|uh+|erm?|hmm+)\b,?|\b(?:you know|like),", " "),
        (r"\b(?:can't|cannot)\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"\blet's\b", "let us"),
        (r"n't\b", " not"),
        (r"'re\b", " are"),
        (r"'ve\b", " have"),
        (r"'ll\b", " will"),
        (r"'d\b", " would"),
        (r"\bi'm\b", "i am"),
        (r"'s (?=been\b|got\b)", " has "),
        (r"\b(it|that|there|here|what|who|he|she|how|where|when|(?:no|every|some)(?:thing|body|one))'s\b", r"\1 is"),
        (r"\bgonna\b", "going to"),
        (r"\bgotta\b", "got to"),
        (r"\bwanna\b", "want to"),
    )
]
_SPOKEN_YEAR = re.compile(r"\b20 ([23]\d)\b(?! (?:percent|people|hours|days|minutes))")
_ROUND_NUMBER = re.compile(r"\ba (?=100+\b)")
_CLAUSE_BREAK = re.compile(r",? (?=but )|, (?=(?:and|so|because|which|then|though|although) )")


@dataclass(frozen=True)
class Sentence:
    start: int  # Offsets in the turn's text.
    end: int
    text: str
    plain: str


def sentences_of(turn_text: str) -> list[Sentence]:
    sentences = []
    for start, end in _bounds(turn_text):
        written = turn_text[start:end]
        if stripped := written.strip():
            left = start + len(written) - len(written.lstrip())
            text = " ".join(stripped.split())
            sentences.append(Sentence(left, left + len(stripped), text, plain_form(text)))
    return sentences


def plain_form(text: str) -> str:
    plain = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    for pattern, replacement in _REWRITES:
        plain = pattern.sub(replacement, plain)
    plain = alpha2digit(" ".join(plain.split()), "en", 0)
    return _ROUND_NUMBER.sub("", _SPOKEN_YEAR.sub(r"20\1", plain))


def clauses_of(plain: str) -> list[str]:
    return _CLAUSE_BREAK.split(plain)


def guards_of(sentences: list[Sentence]) -> list[frozenset[str]]:
    """For each sentence of a turn, the reasons why it may not be a fact about the speaker's own present."""
    raised: list[frozenset[str]] = []
    for sentence in sentences:
        names = {name for name, pattern in cues().guards.items() if pattern.search(sentence.plain)}
        if raised and cues().turns["same_story"].search(sentence.plain):
            names |= raised[-1] & {"other_company", "hypothetical", "sellers_claim"}
        raised.append(frozenset(names))
    # "It was a mess. We fixed that." takes the first sentence back.
    for index in range(len(sentences) - 1):
        if "solved" in raised[index + 1] and cues().turns["takes_back"].search(sentences[index + 1].plain):
            raised[index] |= {"solved"}
    return raised


def _bounds(text: str) -> Iterator[tuple[int, int]]:
    ends = [m.end() for m in _END.finditer(text) if not _ABBREVIATION.search(text, max(m.end() - 8, 0), m.end())]
    start = 0
    for end in [*ends, len(text)]:
        while end - start > MAX_SENTENCE_CHARS:
            limit = start + MAX_SENTENCE_CHARS
            space = text.rfind(" ", start + MAX_SENTENCE_CHARS // 2, limit)
            cut = space if space > 0 else limit
            yield start, cut
            start = cut
        yield start, end
        start = end
