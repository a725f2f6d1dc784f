"""What the architect may escalate. The brief's predicates say which of these it does."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from actors.agents import Fact
from actors.ring.architect.register import Adr
from ledger.errors import InvalidInput, Problem, did_you_mean
from ledger.record.persons import person_id
from ledger.record.variables import Type

VARIABLES: Mapping[str, Type] = {
    "adr.compliance": "text",
    "adr.rejections": "number",
    "adr.waiting": "boolean",
    "proposal.collisions": "number",
    "risk.pods": "number",
    "case.failed": "number",
}


class Concern(NamedTuple):
    values: Mapping[str, Any]
    about: str  # Ids only. It makes the escalation once only.
    says: str
    words_of: str | None = None  # Whose words it repeats, for `pulse forget`.


class Drift(NamedTuple):
    about: str


Outcome = Iterator[Fact | Concern | Drift]


def collided(about: str, name: str, others: Iterable[Adr]) -> Iterator[Concern]:
    for it in (found := list(others)):
        says = f"{name} collides with {it.id}, “{it.text['title']}”, which chose {it.text['chosen']}."
        yield Concern({"proposal.collisions": len(found)}, f"{about} {it.id}", says)


def shared_risk(about: str, pods: Sequence[str], risk: str) -> Concern:
    return Concern({"risk.pods": len({*pods})}, about, f"A risk crosses {' and '.join(pods)}: {risk}")


def spelt(given: Iterable[str], known: Iterable[str], field: str, where: str) -> list[str]:
    """As the workspace spells them."""
    by_id = {person_id(it): it for it in known}
    for name in given:
        if person_id(name) not in by_id:
            hint = did_you_mean(name, by_id.values()) or f" There are: {', '.join([*by_id.values()][:20]) or 'none'}."
            raise InvalidInput([Problem(f"{name!r} is not among {where}.{hint}", field=field)])
    return list(dict.fromkeys(by_id[person_id(it)] for it in given))
