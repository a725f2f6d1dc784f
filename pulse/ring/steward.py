"""The steward's view: each peer's signals, the rotation log and the ring's cost."""

from collections import defaultdict
from datetime import timedelta
from typing import Any

from actors.agents.seat import onlooker, open_state_of
from actors.ring.steward import ROLE, log, readings, signs
from actors.ring.steward.agent import Steward
from ledger import erasure
from ledger.errors import NotFound, PulseError
from ledger.events import to_entry
from ledger.times import from_us, iso
from pulse.asking import ask
from pulse.reading import Reader
from pulse.writing import Sender

LISTED_ROTATIONS = 50


def steward_of(reader: Reader) -> Steward:
    if ROLE not in reader.config.peers:
        raise NotFound("The ring is off in this workspace. Add ring to `agents` in pulse.yaml.")
    found = onlooker(reader.store, reader.config, ROLE)
    if not isinstance(found, Steward):
        raise NotFound("The steward's brief names other code than Pulse's own.")
    return found


def rotations(reader: Reader) -> dict[str, Any]:
    """The newest first."""
    steward = steward_of(reader)
    kept, params, peers = steward.kept(), steward.params, []
    for role in steward.brief.rotates:
        found = readings.signs_of(steward.handle, role, kept)
        colour, why = signs.classify(role, found, params)
        limits = {"turn_limit": params.turns_by_role.get(role, params.turns), "drift_limit": params.drift}
        state = {"colour": colour, "why": why, "rotating": bool(kept.under_way(role))}
        peers.append({"role": role, **state, **found._asdict(), **limits})
    phase = kept.phase(params.phases)
    following = params.phases[params.phases.index(phase) + 1 :][:1] if phase in params.phases else []
    return {
        "phase": phase,
        "next_phase": next(iter(following), None),
        "is_proposed": any(kept.last(log.PHASE_PROPOSED, to=it) for it in following),
        "peers": peers,
        "rotations": [_shown(it) for it in reversed([*kept.rotations.values()][-LISTED_ROTATIONS:])],
    }


def cost(reader: Reader, days: int, now_us: int) -> list[dict[str, Any]]:
    """For each day and role that has a run or a call."""
    steward, zone = steward_of(reader), reader.config.zone_of(ROLE)
    first = from_us(now_us).astimezone(zone).date() - timedelta(days - 1)
    grouped = defaultdict(list)
    for it in readings.costs(steward.handle, reader.config.ring_roles, first, zone):
        grouped[it.day, it.role].append(it)
    return [
        {
            "day": day.isoformat(),
            "role": role,
            "usd": round(sum(it.usd for it in its), 6),
            "tokens": sum(it.tokens for it in its),
        }
        for (day, role), its in sorted(grouped.items())
    ]


def synthesise(reader: Reader, sender: Sender, its_id: str, ack: str) -> None:
    """Makes the snapshot that a silent peer could not give, from what it left in the ledger."""
    ask(sender, log.DISPOSAL, {"id": its_id, "action": "synthesis", "ack": ack})
    rotation = steward_of(reader).kept().rotations[its_id]
    found = open_state_of(lambda: onlooker(reader.store, reader.config, rotation.role), rotation.opened.at_us)
    if isinstance(found, PulseError):
        raise PulseError(f"The open work of {rotation.role} cannot be read: {found}.")
    ask(sender, log.SNAPSHOT, {"id": its_id, "open": found})


def delete_snapshots(reader: Reader, its_id: str, now_us: int) -> int:
    """Once the principal's ack is in the log. Every writer takes its lease again, as after `pulse forget`."""
    disposals = steward_of(reader).kept().rotations[its_id].disposals
    if not any(it.data["action"] == "deletion" for it in disposals):
        raise PulseError(f"The log has no ack for deleting the snapshots of {its_id}.")
    stored = reader.store.read(ROLE, [log.SCOPE], [log.SNAPSHOT])
    doomed: list[erasure.Change] = [(ROLE, it, None) for it in stored if to_entry(it).data.get("id") == its_id]
    if doomed:
        erasure.rewrite(reader.store, doomed, lambda body: body, now_us)
    return len(doomed)


def _shown(rotation: log.Rotation) -> dict[str, Any]:
    opened = rotation.opened.data
    first = {"step": "classify", "at": iso(rotation.opened.at_us), "pid": None, "failure": None}
    return {
        "id": rotation.id,
        "role": rotation.role,
        "state": rotation.state,
        "why": opened["why"],
        "cold": rotation.is_cold,
        "phase": opened.get("phase"),
        "steps": [first, *({name: it.data[name] for name in first} for it in rotation.steps)],
        "snapshot": rotation.snapshot,
        "acks": [
            *({"for": "rotation", "words": it} for it in (opened.get("ack"), opened.get("phase_ack")) if it),
            *({"for": it.data["action"], "words": it.data["ack"]} for it in rotation.disposals),
        ],
    }
