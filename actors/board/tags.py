"""The tags by which deals are listed and added up."""

import re
import unicodedata
from datetime import date

from actors.fiscal import Period
from ledger.record.persons import person_id

AT_RISK = "risk"
ASKED = "asked"  # A handoff has not been answered.
ESCALATED = "escalated"  # A handoff is overdue or contested, or a concern has outlasted the rep's grace.
FOR_MANAGER = "for-manager"  # Either of those.
OWNED = "owned"  # Only added up: it gives the list of owners.
# Only added up, each by the month of the close date: under Pulse's band, and under the rep's category.
BANDED, CALLED = "banded", "called"
CLOSES, AHEAD = "closes", "ahead"  # By that month too. A rep is ahead where their category is above the band.
UNDATED = "undated"
# How a deal stood a week ago, where that is not a band: not there yet, or there in the CRM but not in Pulse.
NEW, IMPORTED = "new", "imported"
# Chinese and Japanese have no spaces, so each character counts as a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]{{1,40}}")


def risk(flag: str) -> str:
    return f"risk:{flag}"


def was(standing: str) -> str:
    """Only a deal that stands otherwise now has one."""
    return f"was:{standing}"


def monthly(kind: str, month: int) -> str:
    return f"{kind}:{month:06}"


def during(kind: str, period: Period) -> list[str]:
    return [monthly(kind, month) for month in period.months]


def pushed_out_of(period: Period) -> str:
    return f"pushed:{period.first}+{period.span}"


def meets(day: date) -> str:
    """By the day of its next meeting."""
    return f"meets:{day}"


def asked_of(person: str) -> str:
    return f"asked:{person_id(person)[:200]}"


def plain(text: str) -> str:
    """Without case or accents."""
    letters = unicodedata.normalize("NFKD", person_id(text))
    return letters if letters.isascii() else "".join(it for it in letters if not unicodedata.combining(it))


def name_key(name: str) -> str:
    return plain(name)[:60]


def words_of(text: str) -> list[str]:
    return list(dict.fromkeys(_WORD.findall(plain(text))))
