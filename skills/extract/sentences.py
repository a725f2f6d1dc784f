"""A turn cut into sentences, each with the plain form that cues are matched against."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from text_to_num import alpha2digit

from skills.extract.linear import Features, Head
from skills.files.turns import Turn

# Bounds both a finding's length and the work of each pattern.
MAX_SENTENCE_CHARS = 600
# Speech with no full stops is cut into clauses of this many words.
MIN_CLAUSE_WORDS, MAX_CLAUSE_WORDS = 4, 40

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
_INNER_MARK = re.compile(r"[,;:—] ")
_CLAUSE_BREAK = re.compile(r",? (?=but )|, (?=(?:and|so|because|which|then|though|although) )")


@dataclass(frozen=True)
class Sentence:
    start: int  # Offsets in the turn's text.
    end: int
    text: str
    plain: str


def sentences_of(turn_text: str, stops: Head) -> list[Sentence]:
    """`stops` knows where a sentence would end in speech that has no punctuation."""
    sentences = []
    for start, end in _bounds(turn_text, stops):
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


def quoted(text: str, turn: Turn, sentence: Sentence, words: str) -> tuple[int, int]:
    """Where the file has the sentence; or, if cue times cut it up, the part with the words, else with most text."""
    spans, wanted = turn.spans(sentence.start, sentence.end), plain_form(words)

    def weight(span: tuple[int, int]) -> tuple[bool, int]:
        plain = plain_form(text[span[0] : span[1]])
        return wanted in plain, len(plain)

    return max(spans, key=weight) if len(spans) > 1 else spans[0]


def stops_in(text: str) -> list[int]:
    """Where punctuation ends a sentence."""
    return [m.end() for m in _END.finditer(text) if not _ABBREVIATION.search(text, max(m.end() - 8, 0), m.end())]


def around(words: Sequence[str], index: int) -> Features:
    """A word's neighbours, singly and in twos and threes."""
    near = [words[at] if 0 <= at < len(words) else "|" for at in range(index - 3, index + 3)]
    return {f"{at}{size} {' '.join(near[at : at + size])}": 1 for size in (1, 2, 3) for at in range(7 - size)}


def _bounds(text: str, stops: Head) -> Iterator[tuple[int, int]]:
    for first, last in pairwise([0, *stops_in(text), len(text)]):
        for start, end in pairwise([first, *_unmarked_stops(text, first, last, stops), last]):
            while end - start > MAX_SENTENCE_CHARS:
                limit = start + MAX_SENTENCE_CHARS
                space = text.rfind(" ", start + MAX_SENTENCE_CHARS // 2, limit)
                cut = space if space > 0 else limit
                yield start, cut
                start = cut
            yield start, end


def _unmarked_stops(text: str, start: int, end: int, stops: Head) -> Iterator[int]:
    said = text[start:end]
    found = list(re.finditer(r"\S+", said))
    is_punctuated = _END.search(said) or _INNER_MARK.search(said)
    if len(found) < (1.5 * MAX_CLAUSE_WORDS if is_punctuated else 2 * MIN_CLAUSE_WORDS):
        return
    words = [word[0].lower().replace("’", "'").strip(",;:") for word in found]
    odds = [float(stops.logit(around(words, index))[0]) for index in range(len(words))]
    at = 0
    while gaps := range(at + MIN_CLAUSE_WORDS, min(at + MAX_CLAUSE_WORDS, len(words) - MIN_CLAUSE_WORDS) + 1):
        likely = next((gap for gap in gaps if odds[gap] > 0), None)
        if not likely and len(words) - at <= MAX_CLAUSE_WORDS:
            return
        at = likely or max(gaps, key=odds.__getitem__)
        yield start + found[at].start()
