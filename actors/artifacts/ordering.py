"""How an agent with `code` has an artifact made about its own material.

    effects = {"reviewer.artifact_wanted": ARTIFACT}
    turn.write(wanted("reviewer.artifact_wanted", "adr-review", "ADR-0001-r1", title, {"context": [text]}))

The order goes through the outbox, so the agent never waits for a model. `shelf.about` finds the result.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import orjson

from actors.agents import Effect, Fact
from actors.artifacts.shelf import SKILL
from actors.config import Config
from ledger.events import stream_of
from ledger.outbox import Row
from ledger.store import Store
from ledger.times import now_us
from skills.artifacts.dossier import day_of
from skills.artifacts.matter import Matter, facts_from
from skills.artifacts.prompt import digest_of
from skills.deliver.outcome import Outcome


def wanted(
    event_type: str,
    kind: str,
    its_id: str,
    name: str,
    notes: Mapping[str, Sequence[str]],
    values: Mapping[str, Any] = {},
    people: Iterable[str] = (),
) -> Fact:
    """`its_id` holds nobody's name. The model is shown `name` and `notes`, and the template has `values` too.

    `people` are those whose words the notes may hold unattributed: forgetting one erases the artifact.
    """
    # Pairs, since erasure leaves alone whatever is under a key such as `state`.
    material = {"name": name, "notes": [*map(list, notes.items())], "values": [*map(list, values.items())]}
    order = {"kind": kind, "id": its_id, "named": sorted(people), **material}
    return Fact(event_type, f"{its_id} {kind} {digest_of(order)}", order)


def _make(config: Config, store: Store, row: Row) -> Outcome:
    from actors.artifacts.drafter import Order  # An agent that only orders does not load the drafter.
    from actors.artifacts.due import attempt

    order = orjson.loads(row.body)
    role = stream_of(order["type"])
    facts, today = facts_from(dict(order["notes"])), day_of(now_us(), config.zone_of(role))
    matter = Matter(role, order["id"], order["name"], facts, dict(order["values"]), order["named"], today)
    return attempt(store, config, now_us, Order(matter, order["kind"], role, role), row)


ARTIFACT = Effect(SKILL, _make, idempotent=True)
