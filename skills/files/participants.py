"""Who was on a call, as its file says."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from skills.files.turns import bare_name, words_of

Side = Literal["seller", "buyer"]

MAX_LIST_CHARS = 20_000
EMAIL = re.compile(r"[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
LIST_HEADING = re.compile(
    r"[#*_\s]{0,8}(?:(\w+) )?(?:attendees?|participants?|speakers|present)(?: \(\d+\))?[*_]{0,2}(?::[*_]{0,2}|$)", re.I
)
_BULLET = re.compile(r"(?:[-*•]|\d{1,2}[.)])\s+")
_OTHER_FIELD = re.compile(r"#|-{3}|[*_]{0,2}\w+(?: \w+)?[*_]{0,2}:(?![^,]{0,60}@)|transcript$", re.I)
_NEXT_FIELD = re.compile(r"[*_]{0,2}(?:date|time|duration|outcome|deal|account|company|stage|agenda)\b", re.I)
_ENTRY = re.compile(r"(?:\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>|\"[^\"]*\"|[^,;])+")
_ENTRY_UNTIL_SEMICOLON = re.compile(r"(?:\([^()]*\)|[^;])+")
_AFTER_NAME = re.compile(r"[(\[<:|]|\s[-–—]\s")
_ROLE_PARTS = re.compile(r"[()\[\]<>,;:|]|\s[-–—]\s|\s(?:at|@)\s")
_ABSENT = re.compile(
    r"~~|\b(?:absent|declined|no.show|apologies|(?:did|could) ?n.t (?:attend|join)|not present)\b", re.I
)
# A title that only a seller has. A buyer may well be a sales manager, or the head of SDR.
_SELLS = re.compile(
    r"internal|seller|vendor|rep|(?:(?!of |head |vp )\S+ ){0,3}"
    r"(?:account exec(?:utive)?|ae|sdr|bdr|csm|sales ?(?:rep|representative|person)|(?:sales|solutions?) engineer)"
)
_BUYS = re.compile(r"external|buyer|customer|prospect|client")


@dataclass(frozen=True)
class Participant:
    """As the file describes them. One who speaks has the name of their turns."""

    name: str
    email: str | None = None
    side: Side | None = None
    listed_as: str = ""  # Their name in the list of attendees, if their turns have another.


def side_of(role: str) -> Side | None:
    role = " ".join(words_of(role))
    return "seller" if _SELLS.fullmatch(role) else "buyer" if _BUYS.fullmatch(role) else None


def email_in(text: str) -> str | None:
    return found[0].lower() if (found := EMAIL.search(text)) else None


def listed_in(header_lines: Sequence[str]) -> list[Participant]:
    """From `Attendees: A, B`, or a heading with the names below it."""
    people = [_described(entry, side) for entry, side in _entries(header_lines) if not _ABSENT.search(entry)]
    # In `Kim (CTO, Acme)` and `Ines (AE, Acme)`, Kim sells too.
    firms = {firm for person, firm in people if firm and person.side == "seller"}
    return [replace(it, side=it.side or "seller") if firm in firms else it for it, firm in people if it.name]


def named_as_speakers(people: Iterable[Participant], speakers: Sequence[str]) -> tuple[Participant, ...]:
    """`Dana Okafor` is the speaker `Dana` only if nobody else could be."""
    people = list(dict.fromkeys(people))
    exact = {person.name for person in people}.intersection(speakers)
    by_spelling: dict[str, set[str]] = defaultdict(set)
    for speaker in set(speakers) - exact:
        by_spelling[_whole(speaker)].add(speaker)
        if " " in _whole(speaker):
            by_spelling[f"first {_first(speaker)}"].add(speaker)
    wholes = {_whole(person.name) for person in people}
    claims: dict[str, list[Participant]] = defaultdict(list)
    for person in people:
        whole, first = _whole(person.name), _first(person.name)
        fits = by_spelling[whole] or by_spelling[_whole(person.email or "")]
        if not fits:
            near = by_spelling[first if " " in whole else f"first {first}"]
            fits = {speaker for speaker in near if _whole(speaker) not in wholes}
        if len(fits) == 1 and person.name not in exact:
            claims[min(fits)].append(person)
    spoken = {claimants[0]: speaker for speaker, claimants in claims.items() if len(claimants) == 1}
    return tuple(replace(it, name=spoken[it], listed_as=it.name) if it in spoken else it for it in people)


def _whole(name: str) -> str:
    return " ".join(sorted(words_of(bare_name(name)))) or name


def _first(name: str) -> str:
    return "".join(words_of(bare_name(name).rpartition(",")[2])[:1]) or name


def _entries(lines: Sequence[str]) -> Iterator[tuple[str, Side | None]]:
    side: Side | None = None
    listing = is_first = False
    for line in (line[:MAX_LIST_CHARS] for line in lines):
        unbulleted = line[bullet.end() :] if (bullet := _BULLET.match(line)) else line
        if heading := LIST_HEADING.match(unbulleted):
            kind, names = (heading[1] or "").lower(), unbulleted[heading.end() :].strip()
            if listing := kind not in ("absent", "not", "invited", "optional", "expected", "missing"):
                side, listing, is_first = side_of(kind), not names, True
                yield from ((entry, side) for entry in _split(names))
        elif listing and bullet and not _NEXT_FIELD.match(unbulleted):
            yield unbulleted, side
            is_first = False
        elif listing and not _OTHER_FIELD.match(line) and (is_first or "@" in line or line.endswith(")")):
            yield from ((entry, side) for entry in _split(line))
            is_first = False
        else:
            listing = False


def _split(names: str) -> list[str]:
    """Outlook parts `Moreau, Ines; Berg, Tomas` with semicolons."""
    entries = _ENTRY_UNTIL_SEMICOLON.findall(names)
    return entries if len(entries) > 1 else _ENTRY.findall(re.sub(r"(?<=[)>]) and ", ", ", names))


def _described(entry: str, side: Side | None) -> tuple[Participant, str]:
    """The person, and the firm if one follows their role."""
    email = email_in(entry := entry[:500].replace("*", "").strip().removeprefix("and "))
    entry = EMAIL.sub("", entry)
    name = _AFTER_NAME.split(entry)[0]
    if "," in name and " " in name.partition(",")[0].strip() and not name.startswith('"'):
        name = name.partition(",")[0]  # `Ines Moreau, Account Executive`, unlike `Moreau, Ines`.
    parts = [part.strip().casefold() for part in _ROLE_PARTS.split(entry[len(name) :]) if part.strip(" .")]
    side = side or next(filter(None, map(side_of, parts)), None)
    firm = parts[-1] if len(parts) > 1 and not side_of(parts[-1]) else ""
    return Participant(" ".join(name.strip(' "_').split()) or email or "", email, side), firm
