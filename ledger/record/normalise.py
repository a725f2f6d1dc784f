"""When two statements are the same one: equal after case, spacing, punctuation and number spelling."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from text_to_num import alpha2digit

_SCALES = {"k": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6, "bn": 10**9, "billion": 10**9}
_UNITS = {"dollar": "$", "usd": "$", "euro": "€", "eur": "€", "pound": "£", "gbp": "£", "percent": "%"}
_NUMBER = r"\d+(?:\.\d+)?"
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_A_HUNDRED = re.compile(r"\ba (?=(?:hundred|thousand|million|billion)\b)")
_SCALED = re.compile(rf"(?<![\d.])({_NUMBER}) ?({'|'.join(_SCALES)})\b")
_SPLIT_SCALE = re.compile(rf"(?<![\d.])({_NUMBER}) 1(000(?:000){{0,2}})\b")
_SYMBOL_FIRST = re.compile(rf"([$€£]) ?({_NUMBER})")
_UNIT_WORD = re.compile(rf"(?<=\d) ?({'|'.join(_UNITS)})s?\b")
_TOKEN = re.compile(rf"(?<!\w)-(?=\d)|{_NUMBER}|[^\W\d]+|[$€£%+#<>]")


@lru_cache(maxsize=50_000)
def normalise(text: str) -> str:
    said = " ".join(unicodedata.normalize("NFKC", text).casefold().replace("per cent", "percent").split())
    said = _SCALED.sub(lambda found: _times(found[1], _SCALES[found[2]]), _THOUSANDS.sub("", said))
    said = alpha2digit(_A_HUNDRED.sub("one ", said), "en", threshold=0)
    said = _SPLIT_SCALE.sub(lambda found: _times(found[1], int(f"1{found[2]}")), said)  # "one point five million"
    said = _UNIT_WORD.sub(lambda found: _UNITS[found[1]], _SYMBOL_FIRST.sub(r"\2\1", said))
    tokens = [token.rstrip("0").rstrip(".") if "." in token else token for token in _TOKEN.findall(said)]
    return " ".join(tokens) or said


def split_figures(said: str) -> tuple[str, tuple[str, ...]]:
    """A normalised statement with its numbers masked, and the numbers."""
    return re.sub(_NUMBER, "#", said), tuple(re.findall(_NUMBER, said))


def _times(number: str, scale: int) -> str:
    return f"{Decimal(number) * scale:f}"
