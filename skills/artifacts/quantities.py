"""The figures, dates and vaguer quantities in a sentence, whether in digits or words, and whether others hold them."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from dateutil.parser import parserinfo

from ledger.record.normalise import normalise

_MONTHS = {name.lower(): number for number, names in enumerate(parserinfo.MONTHS, 1) for name in names}
_MONTH = f"(?P<month>{'|'.join(_MONTHS)})"
_PERIOD = "second|minute|hour|day|week|fortnight|month|quarter|year|decade"
_DAY = rf"(?P<day>\d\d?)(?: (?:st|nd|rd|th))?(?![\d.]| [$€£%]| (?:{_PERIOD})s\b)"
_YEAR = r"(?: (?:of )?(?P<year>(?:19|20) ?\d\d)(?![\d.]| [$€£%]))?"
# These run on normalised text. The first to match some words keeps them.
_DATES = [
    re.compile(rf"(?<!\S){form}(?!\S)")
    for form in (
        r"(?P<year>(?:19|20)\d\d) (?P<month>0\d|1[012]) (?P<day>[0-3]\d)",
        rf"{_DAY} (?:of )?{_MONTH}{_YEAR}",
        rf"{_MONTH} (?:the )?{_DAY}{_YEAR}",
        rf"{_MONTH}{_YEAR}",
    )
]
# "May" and "march" are verbs too.
_VERB = re.compile(
    r"\b(?<!\bin )(?<!\bby )(?<!\bof )(?<!before )(?<!until )(?:may|march|mar)\b(?! (?:the )?\d)|^May\b(?= (?:I|we)\b)"
)
_NO_COUNT = re.compile(
    r"\b(?:no|any|every|some|which|this|that|the|each)[ -]one\b(?![ -](?:hundred|thousand|million|billion))"
    r"|\bone (?:of|another)\b"
    r"|(?<![\w-])(?<!ty )(?:first|second)(?= (?!of\b|quarter|half|week|month|day|year)[a-z])",
    re.IGNORECASE,
)
# Number words are read only where they stand alone, and not in "five-year" or "ten/twelve".
_JOINER = re.compile(r"(?<=[^\W\d_])[^\w\s](?=[^\W\d_])|[()“”‘’\"'…—–]")
_VAGUE = re.compile(
    r"\b(?:half|halv|doubl|tripl|quadrupl|twice|thrice|dozen|couple|grand\b|hundred|thousand|million|billion|trillion"
    r"|(?:zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b"
    r"|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)t[yi]"
    r"|\w+fold\b|percent|thirds|quarters\b|fifths|tenths|a quarter of|today|tomorrow|yesterday|tonight|overnight"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|spring\b|summer|autumn|winter|christmas|easter\b"
    rf"|(?:next|last|this) (?:{_PERIOD})\b|end of (?:the )?(?:{_PERIOD})\b|(?:{_PERIOD}) end\b"
    rf"|(?:in|within|after|takes?|took|saves?|loses?|for) an? (?:{_PERIOD})\b)"
)
# As a whole: taken apart, "two thirds" would vouch for "three thirds".
_FRACTION = re.compile(r"\b\w+ (?:third|quarter|fifth|sixth|seventh|eighth|ninth|tenth)s\b", re.IGNORECASE)
_FIGURE = re.compile(r"(?:\b(?P<label>q|h|fy|usd|eur|gbp) )?(?P<sign>- )?(?P<number>\d+(?:\.\d+)?)")
_UNITS = {"usd": "$", "eur": "€", "gbp": "£"}
_RATE = re.compile(
    rf"[$€£] ({_PERIOD})\b|\b(?:an?|per|each|every) ({_PERIOD})\b|\b(hour|dai|week|month|quarter|year)ly\b|\b(annu)"
)
_SAME_RATE = {"dai": "day", "annu": "year"}
_FILLER = re.compile(
    "a|about|across|after|an|and|are|as|at|because|before|but|by|each|every|for|from|has|have|in|is|it|of|on|or|over"
    "|per|so|that|the|to|was|we|were|which|will|with"
)


class Figure(NamedTuple):
    number: str
    unit: str  # A currency, a percent sign, or a label such as q.
    rate: str  # The period in "a month".
    words: tuple[str, ...]  # What follows it, such as the thing counted.


class Quantities(NamedTuple):
    figures: list[Figure]
    dates: list[tuple[int | None, int, int | None]]
    vague: set[str]
    rates: set[str]


def quantities(text: str) -> Quantities:
    plain = _VERB.sub(lambda verb: verb[0] if re.search(r"\d\w* (?:of )?$", verb.string[: verb.start()]) else "_", text)
    plain = re.sub(r"(?<=\d) ?[-–] ?(?=\d+ ?%)", "% to ", plain)
    plain = _JOINER.sub(" ", _NO_COUNT.sub("_", _dated_in_digits(plain)))
    said, dates = normalise(plain), []
    for form in _DATES:
        for found in form.finditer(said):
            year, month, day = (found.groupdict().get(part) for part in ("year", "month", "day"))
            number = _MONTHS.get(month or "") or int(month or 0)
            dates.append((int(year.replace(" ", "")) if year else None, number, int(day) if day else None))
        said = form.sub("|", said)
    numerals = {it for it in text if not it.isdecimal() and unicodedata.numeric(it, None) is not None}
    figures = [_figure(it) for it in _FIGURE.finditer(said)]
    fractions = map(normalise, _FRACTION.findall(plain))
    return Quantities(figures, dates, {*_VAGUE.findall(said), *numerals, *fractions}, set(_rates(said)))


def unsupported(claim: Quantities, sources: Iterable[Quantities]) -> str | None:
    """What sort of thing the claim has that no source has. It may say less than a source, but never more."""
    sources = list(sources)
    for date in claim.dates:
        known = (it for source in sources for it in source.dates)
        if not any(all(part in (None, its) for part, its in zip(date, it, strict=True)) for it in known):
            return "date"
    for figure in claim.figures:
        if not any(_is_same(figure, it) for source in sources for it in source.figures):
            return "figure"
    if claim.figures and claim.rates.difference(*(it.rates for it in sources)):
        return "figure"
    return "figure" if claim.vague.difference(*(it.vague for it in sources)) else None


def _dated_in_digits(text: str) -> str:
    """So that "May first" is not taken for a figure of speech."""
    ordinals = {"first": "1", "second": "2"}
    return re.sub(
        rf"(?i)\b({'|'.join(_MONTHS)})(?: the)? (first|second)\b", lambda it: f"{it[1]} {ordinals[it[2].lower()]}", text
    )


def _rates(said: str) -> list[str]:
    return [_SAME_RATE.get(rate := "".join(it), rate) for it in _RATE.findall(said)]


def _figure(found: re.Match[str]) -> Figure:
    words = re.split(r"[\d|]", found.string[found.end() :], maxsplit=1)[0].split()[:8]
    label = found["label"] or ""
    unit = _UNITS.get(label, label) or (words[0] if words and words[0] in "$€£%" else "")
    rate = next(iter(_rates(" ".join(words))), "")
    return Figure(f"{'-' * bool(found['sign'])}{found['number']}", unit, rate, tuple(words))


def _is_same(claimed: Figure, said: Figure) -> bool:
    if (claimed.number, claimed.unit) != (said.number, said.unit) or claimed.rate not in ("", said.rate):
        return False
    counted, said_counted = _counted(claimed), _counted(said)
    return bool(said.unit) or not counted or not set(counted).isdisjoint(said_counted)


def _counted(figure: Figure) -> list[str]:
    """In "140 field engineers across", `field` and `engineer`."""
    found: list[str] = []
    for word in figure.words[:2]:
        if _FILLER.fullmatch(word):
            break
        found.append(word.removesuffix("s"))
    return found
