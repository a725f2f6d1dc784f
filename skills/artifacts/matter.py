"""What an artifact may say when it is about an agent's own material, and not a deal."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ledger.events import RESERVED
from skills.artifacts.dossier import Dossier, Fact, Stakeholder

MAX_FACT_CHARS = 600


class Matter(NamedTuple):
    """It answers what a Dossier does."""

    role: str
    id: str
    name: str
    facts: Sequence[Fact]
    values: Mapping[str, Any]  # For the template. No prompt holds any of it.
    named: Sequence[str]
    today: str
    people: Sequence[Stakeholder] = ()

    @property
    def place(self) -> dict[str, str | None]:
        return {"deal": None, "source": scope_of(self.role, self.id)}

    def names(self) -> list[str]:
        return sorted(self.named)

    def offered(self) -> dict[str, Any]:
        return {"about": {**self.values, "id": self.id, "name": self.name}}


Subject = Dossier | Matter


def scope_of(role: str, its_id: str) -> str:
    """In the artifact stream, where no deal can have it."""
    return f"{RESERVED}{role}:{its_id}"


def facts_from(notes: Mapping[str, Iterable[str]]) -> list[Fact]:
    """A long note becomes several, so that none is cut."""
    return [
        Fact(field, piece, f"{field}-{number:02}")
        for field, texts in notes.items()
        for number, piece in enumerate((it for text in texts for it in textwrap.wrap(text, MAX_FACT_CHARS)), 1)
    ]
