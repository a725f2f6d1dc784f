"""When two statements are the same one: equal after case, spacing, punctuation and number spelling."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from text_to_num import alpha2digit

_SCALES = {"k": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6, "bn": 10**9, "billion": 10**9}
_UNITS = {"dollar": "$", "usd": "$", "euro": "€", "eur": "€", "pound": "£", "gbp": "£", "percent": "%"}
_NUMBER = r"\d+(?:\.\d+)?"
_FIGURE = r"\d(?<![\d.]\d)\d*(?:\.\d+)?"  # Leading with the digit lets the regex engine skip ahead to one.
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}(?!\d))")
_A_HUNDRED = re.compile(r"a (?<!\wa )(?=(?:hundred|thousand|million|billion)\b)")
_SCALED = re.compile(rf"({_FIGURE}) ?({'|'.join(_SCALES)})\b")
_SPLIT_SCALE = re.compile(rf"({_FIGURE}) (1(?:000){{1,3}})\b")
_MONEY = re.compile(rf"([$€£]) ?({_NUMBER})")
_UNIT_WORD = re.compile(rf"(\d) ?({'|'.join(_UNITS)})s?\b")
_ZEROS = re.compile(r"\.(?<=\d\.)(\d*[1-9])?0+(?!\d)")
_TOKEN = re.compile(rf"[^\W\d]+|{_NUMBER}|[$€£%+#<>]|(?<!\w)-(?=\d)")


@lru_cache(maxsize=20_000)
def normalise(text: str) -> str:
    said = " ".join(unicodedata.normalize("NFKC", text).casefold().split()).replace("per cent", "percent")
    said = _SCALED.sub(lambda found: _times(found[1], _SCALES[found[2]]), _THOUSANDS.sub("", said))
    said = alpha2digit(_A_HUNDRED.sub("one ", said), "en", threshold=0)
    said = _SPLIT_SCALE.sub(lambda found: _times(found[1], int(found[2])), said)  # "one point five million"
    said = _MONEY.sub(lambda found: found[2] + found[1], said)
    said = _UNIT_WORD.sub(lambda found: found[1] + _UNITS[found[2]], said)
    said = _ZEROS.sub(lambda found: f".{found[1]}" if found[1] else "", said)
    return " ".join(_TOKEN.findall(said)) or said


def _times(number: str, scale: int) -> str:
    return f"{Decimal(number) * scale:f}"
