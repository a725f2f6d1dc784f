"""Which deal a row is, where its export has no IDs or spells them another way."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import count, product
from typing import Any

from ledger.events import canonical
from ledger.tombstones import MASK
from skills.files.cells import fold

Attributes = Mapping[str, Any]
_SALESFORCE_ID = re.compile(r"00[16][0-9A-Za-z]{12}(?:[0-5A-Z]{3})?")
_MADE_ID = re.compile(r"(d-[0-9a-f]{10})(?:-\d+)?")
_ALL = ("crm_stage", "amount", "close_date", "owner", "pipeline", "contacts", "lost_reason", "forecast_category")
# What a row and a deal of one name must also share to be paired, from the most telling to the least.
_LIKENESSES = (
    (*_ALL, "name", "currency", "properties", "began"), _ALL, ("began",), ("amount", "close_date"),
    ("crm_stage", "amount"), ("close_date",), ("amount",), ("crm_stage",), ("owner",), (),
)  # fmt: skip


def short_id(crm_id: str) -> str:
    """Salesforce's reports give 15 characters of an ID, and its data exports add three that check their case."""
    return crm_id[:15] if _SALESFORCE_ID.fullmatch(crm_id) else crm_id


def other_spelling(crm_id: str) -> str | None:
    if not _SALESFORCE_ID.fullmatch(crm_id):
        return None
    if len(crm_id) > 15:
        return crm_id[:15]
    bits = (sum(it.isupper() << place for place, it in enumerate(crm_id[at : at + 5])) for at in (0, 5, 10))
    return crm_id + "".join("ABCDEFGHIJKLMNOPQRSTUVWXYZ012345"[it] for it in bits)


def name_id(attributes: Attributes) -> str:
    """A hash, because IDs outlive erasure and a deal may be named after a person."""
    name = attributes.get("name") or attributes.get("company", {}).get("name", "")
    return f"d-{sha256((fold(name) or name).encode()).hexdigest()[:10]}"


def namesakes(deals: Mapping[str, Attributes]) -> dict[str, list[str]]:
    """The deals under each `name_id`. A made ID keeps its place after the name in the ledger has been masked."""
    found = defaultdict(list)
    for deal, attributes in deals.items():
        made = _MADE_ID.fullmatch(deal)
        found[made[1] if made else name_id(attributes)].append(deal)
    return found


def assign_ids(rows: Sequence[Attributes], deals: Mapping[str, Attributes], closed: frozenset[str]) -> list[str]:
    """A different ID for each row, whatever their order. Of deals that fit alike, the earlier in `deals` is taken."""
    known = namesakes(deals)
    by_name = defaultdict(list)
    for at, row in enumerate(rows):
        by_name[name_id(row)].append(at)
    ids = [""] * len(rows)
    for base, places in by_name.items():
        waiting = {at: rows[at] for at in sorted(places, key=lambda at: canonical(rows[at]))}
        free = {deal: deals[deal] for deal in known.get(base, ())}
        for likeness in _LIKENESSES:
            for at, deal in _pairs(waiting, free, likeness, closed) if waiting and free else ():
                ids[at] = deal
        unused = (it for n in count(1) if (it := f"{base}-{n}" if n > 1 else base) not in deals)
        for at in waiting:
            ids[at] = next(unused)
    return ids


def _pairs(
    waiting: dict[int, Attributes], free: dict[str, Attributes], likeness: Sequence[str], closed: frozenset[str]
) -> Iterator[tuple[int, str]]:
    """Takes those that it pairs out of both. Another company or creation date means another deal."""
    said = {name for row in waiting.values() for name in (*row, *row.get("clears", ()))}
    shared = [name for name in likeness if name in said]
    if likeness and not shared:
        return
    # A closed deal seldom changes, so a row that differs much from it is new business of the same name.
    fits_closed = "close_date" not in said or "close_date" in shared or {"crm_stage", "amount"} <= set(shared)
    index = defaultdict(list)
    for deal, attributes in reversed(free.items()):
        if fits_closed or deal not in closed:
            index[_fixed(attributes, said), _like(attributes, shared)].append(deal)
    for at, row in list(waiting.items()):
        like = _like(row, shared)
        for fixed in product(*((value, "") for value in _fixed(row, said))):
            if fitting := index.get((fixed, like)):
                del waiting[at], free[fitting[-1]]
                yield at, fitting.pop()
                break


def _like(attributes: Attributes, names: Sequence[str]) -> str:
    return canonical({name: attributes.get(name) for name in names})


def _fixed(attributes: Attributes, said: set[str]) -> tuple[str, ...]:
    company = attributes.get("company", {}).get("name", "") if "company" in said else ""
    return "" if MASK in company else fold(company), attributes.get("created", "") if "created" in said else ""
