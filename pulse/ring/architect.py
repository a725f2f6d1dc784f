"""The rest of the architect's work, as commands and pages show it."""

from typing import Any

from actors.agents.seat import onlooker
from actors.ring.architect.agent import Architect
from actors.ring.architect.likeness import reuse_matches
from actors.ring.architect.params import ROLE
from actors.ring.chief_of_staff.triage import bare
from ledger.errors import NotFound
from ledger.times import now_us
from pulse.asking import agent_named
from pulse.reading import Reader


def architect_of(reader: Reader) -> Architect:
    """It reads as the architect does, and can write nothing."""
    agent_named(reader, ROLE)
    if not isinstance(found := onlooker(reader.store, reader.config, ROLE), Architect):
        raise NotFound("The `code` in roles/ring/architect.yaml is not the shipped architect, or a subclass of it.")
    return found


def matches(architect: Architect, words: str) -> list[dict[str, Any]]:
    return reuse_matches(words, architect.desk(architect.adrs(), now_us()).earlier(), architect.rules.own)


def decisions(architect: Architect) -> list[dict[str, Any]]:
    """Newest first."""
    names = ("id", "at", "title", "note", "by", "pods", "regulated", "collides", "cause")
    return [{name: it.data[name] for name in names} for it in reversed(architect.decisions())]


def routed(architect: Architect, days: int | None = None) -> list[dict[str, Any]]:
    """Newest first, each with the ADRs that answer it. Commits are only for matching."""
    adrs = architect.adrs().values()
    return [
        {name: it.data[name] for name in ("signal", "at", "title", "excerpt", "tags", "pods", "why")}
        | {"matter": bare(it.data["title"])}
        | {"adrs": [adr.id for adr in adrs if it.data["signal"] in adr.text["signals"]]}
        for it in reversed(architect.signals(now_us(), days))
        if it.data["why"] != "reuse"
    ]
