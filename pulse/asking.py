"""What commands and pages ask of an agent with `code`."""

import uuid
from collections.abc import Mapping
from typing import Any

from actors.agents import runs
from actors.agents.errand import run_errand
from actors.agents.pen import JOBS_SCOPE
from actors.agents.runner import Order
from actors.announce import key_of
from actors.batches import Batch, Receipt
from ledger.errors import Conflict, NotFound, Problem, PulseError, did_you_mean
from ledger.intake import admit
from ledger.times import iso, now_us
from pulse.loading import OPERATOR
from pulse.reading import Reader
from pulse.writing import Sender


def ask(sender: Sender, kind: str, data: Mapping[str, Any], key: str | None = None, author: str = OPERATOR) -> Receipt:
    """Sends one input. A form gives its own `key`, so that sending it twice counts once."""
    envelope = {"type": kind, "key": key or uuid.uuid4().hex, "at": iso(now_us()), "source": "person"}
    receipt = sender.send(Batch([admit({**data, **envelope}, now_us())], author, first_wins=True))
    if receipt.conflicts:
        raise Conflict([Problem("this has been sent already.")])
    return receipt


def run_skill(
    reader: Reader, sender: Sender, role: str, skill: str, given: Mapping[str, Any] = {}, author: str = OPERATOR
) -> runs.Run:
    """Returns once it has run, and raises if it failed. A short-lived agent runs in this process."""
    config, store, key, asked_us = reader.config, reader.store, uuid.uuid4().hex, now_us()
    skills = agent_named(reader, role)
    if skill not in skills:
        raise NotFound(f"{role} has no skill {skill!r}.{did_you_mean(skill, skills)} It has: {', '.join(skills)}.")
    if role in config.short_lived:
        run = run_errand(store, config, role, Order(skill, key, given, author), sender.send, now_us)
    else:
        ask(sender, f"{role}.job", {"skill": skill, "input": dict(given)}, key, author)
        order = key_of(f"{role}.job", JOBS_SCOPE, key)
        recent = runs.runs_since(store, role, asked_us - runs.CLOCK_SKEW_US)
        if not (found := [it for it in recent if it.data["order"] == order and it.closed_us]):
            raise PulseError(f"{role} has the request, and has not run it yet. `pulse runs {role}` will show it.")
        run = found[-1]
    if not run.data["success"]:
        raise PulseError(f"{role}: {runs.cause_of(store, run) or f'{skill} failed.'}")
    return run


def agent_named(reader: Reader, role: str) -> list[str]:
    """Its skills."""
    agents = reader.config.agents
    if role not in agents:
        hint = did_you_mean(role, agents) or " Is the ring among the `agents` in pulse.yaml, or its brief in roles/?"
        raise NotFound(f"There is no agent {role[:100]!r} with code of its own here.{hint}")
    return list(agents[role].skills)
