"""What the Supervisor page says, from the status and the ledger's queues."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from actors import coaching, deal_health
from actors.announce import SLACK_HEARD, SLACK_RESPONSES
from actors.dead_letters import open_dead_letters
from ledger import outbox
from ledger.events import RESERVED
from ledger.times import parse_us
from pulse.queues import messages
from pulse.reading import Reader
from pulse.status import recent_denials, recent_failovers
from pulse.web.filters import NOTHING, plain

LISTED = 20
_FAILOVERS, _DENIALS = 100, 5
_NEW_FOR_US = 60_000_000
_SHARDED = (deal_health.ROLE, coaching.ROLE)
Status = Mapping[str, Any]
MESSAGE_STATES = {
    "failed": ("Failed", "bad"),
    "unknown": ("May have arrived", "warn"),
    "held": ("Held", "warn"),
    "pending": ("Queued", ""),
    "sending": ("Sending", "info"),
}


class Lists(NamedTuple):
    failovers: list[dict[str, Any]]
    denials: list[dict[str, Any]]
    messages: list[dict[str, Any]]
    dead_letters: list[dict[str, Any]]


class Health(NamedTuple):
    word: str
    note: str
    tone: str


class Actor(NamedTuple):
    name: str
    state: str
    tone: str
    said: Status  # As the supervisor reports it. Empty for one that is not there yet.
    is_shard: bool = False


def lists(reader: Reader) -> Lists:
    rows = outbox.rows(reader.store, outbox.NEEDS_A_PERSON, LISTED)
    rows += outbox.rows(reader.store, ("pending", "sending"), LISTED - len(rows))
    letters = open_dead_letters(reader.store)[:LISTED]
    return Lists(recent_failovers(reader, _FAILOVERS), recent_denials(reader, _DENIALS), messages(rows), letters)


def health(status: Status, standbys: int) -> Health:
    if status["database_trouble"]:
        return Health("Database down", "Writes are refused", "bad")
    if status["supervisor_trouble"]:
        return Health("No supervisor", "Shards serve on without it", "bad")
    if status["escalation"]:
        return Health("Escalated", "No more shards are started", "bad")
    if not status["ready"]:
        return Health("Recovering", "Some partitions have no writer", "warn")
    if _standbys(status) < standbys:
        return Health("Serving", "A new standby is starting", "warn")
    return Health("Healthy", "Every partition has a writer", "good")


def actors(status: Status, failovers: Sequence[Status], standbys: int, now_us: int) -> list[Actor]:
    """With a row for each that is missing, so that the table keeps its shape through a failover."""
    if status["supervisor_trouble"]:
        return []
    new = {it["successor_pid"] for it in failovers if now_us - parse_us(it["at"]) < _NEW_FOR_US}
    rows = [Actor("Supervisor", "Active", "good", it) for it in status["actors"] if "slot" not in it]
    others = [it for it in status["actors"] if "slot" in it]
    writers = {(it["role"], it["slot"]): it for it in others if it["state"] == "active"}
    places = dict.fromkeys([*writers, *((it["role"], it["slot"]) for it in status["vacancies"])])
    for role, slot in sorted(places, key=lambda it: ([it[0] != role for role in _SHARDED], it)):
        if said := writers.get((role, slot)):
            state = ("Took over", "info") if said["pid"] in new else ("Active", "good")
            rows.append(Actor(writer(role, slot), *state, said, is_shard=True))
        else:
            rows.append(Actor(writer(role, slot), "No writer", "bad", {}))
    rows += [Actor("Standby", "Warm", "", it) for it in others if it["state"] == "standby"]
    lacking = Actor("Standby", *(("Not started", "bad") if status["escalation"] else ("Starting", "warn")), {})
    return rows + [lacking] * (standbys - _standbys(status))


def can_fail_over(status: Status) -> bool:
    return bool(status["ready"] and _standbys(status))


def waiting(status: Status) -> int:
    return sum(status["outbox"].get(it, 0) for it in outbox.NEEDS_A_PERSON)


def writer(role: str, slot: int) -> str:
    return f"{plain(role)} {slot + 1}" if role in _SHARDED else plain(role)


def partitions(held: Sequence[int]) -> str:
    """A shard's are evenly spaced."""
    return f"{held[0]}, {held[1]} … {held[-1]}" if len(held) > 3 else ", ".join(map(str, held))


def duration(seconds: float | None) -> str:
    if seconds is None:
        return NOTHING
    return f"{seconds * 1000:.0f} ms" if seconds < 0.9995 else f"{seconds:,.1f} s"


def cause(said: str) -> str:
    """Ray's go on for several sentences."""
    first = said.removeprefix("The actor is dead because ").partition(". ")[0].rstrip(".")
    return first[:1].upper() + first[1:]


def destination(name: str) -> str:
    if name in (SLACK_HEARD, SLACK_RESPONSES):
        return "Pulse, from Slack" if name == SLACK_HEARD else "Slack"
    return plain(name.removeprefix(RESERVED)) if name.startswith(RESERVED) else f"Webhook {name}"


def _standbys(status: Status) -> int:
    return sum(it["state"] == "standby" for it in status["actors"])
