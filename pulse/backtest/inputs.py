"""What a probability is worked out from. A past record and a live deal go through the same code.

Age and time in stage are left out: among closed deals they mostly tell how soon each kind of outcome comes.
So is whatever rests on the state of the sources, which imported history does not have, and whatever names a person.
"""

from bisect import bisect
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ledger.record.facts import NOTHING_KNOWN, Facts
from ledger.record.schema import SPICED
from predicates.replay import Snapshot
from predicates.rules import Rules
from predicates.standing import facts_of

# Raise it when a change here alters an input: earlier weights then no longer apply.
_VERSION = 1
STAGE = "Win rate of the CRM stage"
_LETTERS = ("Situation", "Pain", "Impact", "Critical event", "Decision")


class Inputs(NamedTuple):
    stage: str
    values: dict[str, float]


def _size_band(facts: Facts) -> int:
    return bisect(sorted(facts.basis.params.size_bands_from), facts.crm["attributes"].get("amount", 0))


def _called(category: str, facts: Facts) -> bool:
    return bool(facts.crm["attributes"].get("forecast_category") == category)


_READERS: dict[str, Callable[[Facts], float]] = {
    **{f"{name} index": partial(Facts.index, index=it) for name, it in zip(_LETTERS, SPICED.values(), strict=True)},
    "Buyers in touch": Facts.thread_count,
    "Buying roles missing": lambda it: len(it.roles_missing()),
    "Calls held": lambda it: it.contact["calls"],
    "Mails unanswered": lambda it: it.contact["unanswered_mails"],
    "Competitors named": partial(Facts.count, name="decision.competitors"),
    "Champion changed": partial(Facts.attested, name="decision.championChange"),
    "No critical event": partial(Facts.absent, name="criticalEvent.exists"),
    "No decision criteria": partial(Facts.absent, name="decision.criteria"),
    "Critical event slips": partial(Facts.count, name="criticalEvent.slips"),
    "Contradictions": Facts.contradictions,
    "Proposal accepted": partial(Facts.attested, name="commercial.proposalAccepted"),
    "Close date pushes": lambda it: it.crm["close_date_pushes"],
    "Close date passed": lambda it: (it.days_until(it.crm["attributes"].get("close_date")) or 0) < 0,
    "The rep says commit": partial(_called, "commit"),
    "The rep says best case": partial(_called, "best_case"),
    "Size band": _size_band,
}


def inputs_of(rules: Rules, snapshot: Snapshot, moment_us: int) -> Inputs:
    facts = facts_of(rules, snapshot, moment_us, NOTHING_KNOWN)
    stage = "/".join(facts.crm["attributes"].get(it, "").casefold() for it in ("pipeline", "crm_stage"))
    return Inputs(stage, {name: float(read(facts)) for name, read in _READERS.items()})


def inputs_digest(rules: Rules) -> str:
    return f"{_VERSION}:{rules.digest}"
