"""Reads stored artifacts and the account of spending."""

from collections.abc import Iterable, Mapping
from typing import Any

from actors.artifacts.accounts import capped_until_us, charges, horizon_us, spend_of
from actors.config import Config
from ledger.errors import NotFound
from ledger.events import ARTIFACT_STREAM, RESERVED, to_entry
from ledger.store import Store
from ledger.times import iso
from skills.artifacts.matter import scope_of

ROLE = "artifacts"
SKILL = "write_artifact"
_PUBLIC = (
    "id", "deal", "kind", "title", "at", "made_by", "why", "role", "record_hash", "model", "prompt_version",
    "input_tokens", "output_tokens", "cost_usd", "dropped",
)  # fmt: skip


def shown(stored: Mapping[str, Any], whole: bool = True) -> dict[str, Any]:
    return {name: stored[name] for name in (*_PUBLIC, *(("claims", "markdown") if whole else ()))}


def listed(store: Store, deals: Iterable[str] | None = None) -> list[dict[str, Any]]:
    """Of deals, oldest first. An agent's are shown by its own commands and pages, to those who may see them."""
    found = store.read(ARTIFACT_STREAM, deals, ["artifact"])
    return [shown(to_entry(it).data, False) for it in found if it.body and not it.scope.startswith(RESERVED)]


def about(store: Store, role: str, its_id: str, kind: str) -> dict[str, Any] | None:
    """The latest that an agent has had made about one piece of its material, unless it has been erased."""
    found = [to_entry(it).data for it in store.read(ARTIFACT_STREAM, [scope_of(role, its_id)], ["artifact"])]
    return next((shown(it) for it in reversed(found) if it.get("kind") == kind), None)


def stored_as(store: Store, its_id: str, deals: Iterable[str] | None = None) -> dict[str, Any]:
    heads = (it for it in store.read(ARTIFACT_STREAM, deals, ["artifact"], False) if not it.scope.startswith(RESERVED))
    for found in store.find(ARTIFACT_STREAM, {it.scope: [it.key] for it in heads if it.key == its_id}):
        if not found.body:
            raise NotFound(f"Artifact {its_id} was erased with a person who has been forgotten. Ask for a new one.")
        return shown(to_entry(found).data)
    raise NotFound(f"There is no artifact {its_id[:100]!r}. `pulse artifacts list` has their ids.")


def spending(store: Store, config: Config, now_us: int) -> list[dict[str, Any]]:
    """Of each role that may call the model, or has."""
    since_us = horizon_us((it.budget for it in config.briefs.values()), now_us)
    charged = charges(*(store.since(ARTIFACT_STREAM, kind, since_us) for kind in ("model_call", "model_usage")))
    until_us = capped_until_us(charged, now_us)
    return [
        {"role": role, **spend._asdict(), **brief.budget.model_dump(), "capped_until": until_us and iso(until_us)}
        for role, brief in config.briefs.items()
        for spend in [spend_of(charged, role, brief.budget, config.rules.basis.zone, now_us)]
        if SKILL in brief.skills or spend.calls
    ]
