"""Which numbers in a normalised statement are amounts, as opposed to names such as Q3, site 2 or a year."""

import re

_MONTHS = "january|february|march|april|may|june|july|august|september|october|november|december"
_NUMBERED = f"q|h|fy|site|plant|depot|line|phase|tier|step|level|version|{_MONTHS}"
_PERIOD = "minute|hour|day|week|month|quarter|year"
# A number that a unit or a plural follows counts something, whatever comes before it.
_COUNTS = r"(?! [$€£%]| (?:minutes|hours|days|weeks|months|years|units|people|times)\b)"
_NAME_OR_AMOUNT = re.compile(
    rf"\b(?:{_NUMBERED}) \d+(?![\d.]){_COUNTS}"
    rf"|\b(?:in|for|since|by|of|during|until) (?:19|20)\d\d(?![\d.]){_COUNTS}"
    r"|\d+ (?:st|nd|rd|th)\b(?! of\b)"
    r"|\b(?:no|any|every|some|this|that|which) 1(?![\d.])" + _COUNTS + r"|\b1 of (?:our|the|my|their|those|these)\b"
    r"|(?P<amount>\d+(?:\.\d+)?)"
)
_AMOUNT_IN_WORDS = re.compile(
    r"\b(?:half|doubl(?:e[sd]?|ing)|tripl(?:e[sd]?|ing)|twice|dozens?|(?:hundred|thousand|million|billion)s"
    rf"|a (?:third|quarter|fifth|tenth) of|an? (?:\w+ )?(?:{_PERIOD}) (?:an?|per|each|every))\b"
)


def split_figures(said: str) -> tuple[str, tuple[str, ...]]:
    """The statement with its amounts masked, and the amounts."""
    masked = _NAME_OR_AMOUNT.sub(lambda found: "#" if found["amount"] else found[0], said)
    return masked, tuple(filter(None, _NAME_OR_AMOUNT.findall(said)))


def has_amount(said: str) -> bool:
    return bool(split_figures(said)[1] or _AMOUNT_IN_WORDS.search(said))
