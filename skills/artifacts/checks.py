"""Keeps those of the model's claims that the evidence bears out. When in doubt, a claim goes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import orjson
from dateutil.parser import parserinfo

from ledger.record.normalise import normalise
from skills.artifacts.dossier import Fact
from skills.artifacts.kinds import Shape
from skills.artifacts.markdown import links, one_line
from skills.artifacts.matter import Subject
from skills.artifacts.quantities import quantities, unsupported

MAX_CLAIM_CHARS = 600
MAX_CLAIMS_A_SECTION = 6
_MARKUP = re.compile(r"[\[\]<>`*{}|\\]|://|www\.")
_QUOTED = re.compile(r'["“„«]([^"”“»]+)["”“»]|(?<!\w)[\'‘](.+?)[\'’](?!\w)')
_PRICE = re.compile(
    r"\b(?:pric|fees?\b|discount|total|quoted?\b|subscription|invoic|invest|charge|licen[cs]|offer|pay\b)"
)
_NAME = re.compile(r"(?<=[^\s.!?:\"“] )[^\W\d_]{2,}")
_MONTHS = " ".join(name for names in parserinfo.MONTHS for name in names)


class Claim(NamedTuple):
    section: str
    text: str
    cites: Sequence[str]


class Checked(NamedTuple):
    claims: list[Claim]
    dropped: dict[str, int]  # By reason. The words themselves are kept nowhere.


def check_reply(reply: str, shape: Shape, evidence: Mapping[str, Fact], dossier: Subject) -> Checked:
    kept: list[Claim] = []
    dropped, counts = Counter[str](), Counter[str]()
    names = [*dossier.names(), dossier.name, *(it.title for it in dossier.people if it.title)]
    everything = " ".join(
        [
            *names,
            _MONTHS,
            shape.purpose,
            *shape.sections.values(),
            *(text for fact in evidence.values() for text in _texts(fact)),
        ]
    )
    known = set(normalise(everything).split())
    for claim in _claims(reply):
        if claim is None or claim.section not in shape.sections:
            dropped["shape"] += 1
        elif not claim.cites or not all(key in evidence for key in claim.cites):
            dropped["citation"] += 1
        elif fault := _fault(claim.text, [evidence[key] for key in claim.cites], shape, names, known):
            dropped[fault] += 1
        elif claim not in kept and counts[claim.section] < MAX_CLAIMS_A_SECTION:
            counts[claim.section] += 1
            kept.append(claim)
    return Checked(kept, dict(dropped))


def _claims(reply: str) -> Iterator[Claim | None]:
    try:
        listed: Any = orjson.loads(reply)["claims"]
    except (ValueError, LookupError, TypeError):
        listed = None
    for it in listed if isinstance(listed, list) else [None]:
        match it:
            case {"section": str(section), "text": str(text), "cites": list(cites)} if (
                0 < len(one_line(text)) <= MAX_CLAIM_CHARS
            ):
                yield Claim(section.strip().lower(), one_line(text), list(dict.fromkeys(map(str, cites))))
            case _:
                yield None


def _fault(text: str, cited: Sequence[Fact], shape: Shape, names: Sequence[str], known: set[str]) -> str | None:
    sources = [it for fact in cited for it in _texts(fact)]
    said = [f" {normalise(it)} " for it in sources]
    text = unicodedata.normalize("NFC", text)
    if _MARKUP.search(text) or any(text[start:end] not in " ".join([*sources, *names]) for start, end in links(text)):
        return "markup"
    if any(all(f" {normalise(it[1] or it[2])} " not in source for source in said) for it in _QUOTED.finditer(text)):
        return "quotation"
    for name in sorted(names, key=len, reverse=True):  # The 3 in 3M and the May in May Chen are no quantities.
        if re.search(r"[^\W\d]", name) and (" " in name or not name.isalpha()):
            text = re.sub(rf"(?<![\w$€£.]){re.escape(name)}(?!\w)", "they", text)
    found = quantities(text)
    if fault := unsupported(found, map(quantities, sources if shape.figures else ())):
        return fault
    if found.figures and any(word not in "".join(said) for word in _PRICE.findall(text.casefold())):
        return "price"
    if any(word.istitle() and not known.issuperset(normalise(word).split()) for word in _NAME.findall(text)):
        return "name"
    return None


def _texts(fact: Fact) -> list[str]:
    return [str(it) for it in (fact.value, fact.quote) if it is not None and not isinstance(it, bool)]
