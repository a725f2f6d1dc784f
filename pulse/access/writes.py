"""What a signed-in person may write. Every route's events pass through here, whichever form or request made them."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from typing import Any, NamedTuple

import orjson

from actors.batches import Batch, Receipt
from actors.people import Team
from ledger.events import AGENT_TYPE, Event, is_history
from ledger.record.history import COURSE, CRM
from ledger.times import now_us
from pulse.access.viewers import API, COMMANDS, MANAGERS, Forbidden, Viewer
from pulse.reading import Reader
from pulse.writing import Sender

_OF_MANAGERS = ("waiver", "approval", "migration", "merge")
_OF_ANYONE = ("note", "human_ack")  # The writer itself knows who may answer a handoff.
_OF_THOSE_ON_THE_DEAL = ("evidence", "snooze", "quote")
_BY_HAND = (*_OF_MANAGERS, *_OF_ANYONE, *_OF_THOSE_ON_THE_DEAL, "offer_answer")
# What a call or a calendar gives. A CRM's table is not among them: Closed Won would waive two gates.
_OF_READERS = ("evidence", "activity", "document", "adherence", "unplaced", "dequeued", "source_heartbeat")
# These tie evidence to a call or a question, and a later `revision` would set a whole call's evidence aside.
_PROVENANCE = (
    "document", "revision", "start", "end", "model_version", "prompt_version", "finding", "confirmed_by", "answers",
)  # fmt: skip


class Staff(NamedTuple):
    """Who is on a deal."""

    owner: str | None
    receivers: tuple[str, ...] = ()


def staff_of(reader: Reader, deal: str) -> Staff:
    parts = reader.snapshot(deal)[1]["parts"]
    handed = (*parts[COURSE]["asks"].values(), *parts[COURSE]["moves"])
    return Staff(parts[CRM]["attributes"].get("owner"), tuple(it["receiver"] for it in handed if it["receiver"]))


def manages(viewer: Viewer, owner: str | None, team: Team) -> bool:
    """Any manager may stand in for another. On a deal of their own, a manager is its rep."""
    return viewer.role in MANAGERS and not team.is_same(viewer.name, owner)


def is_on(viewer: Viewer, staff: Staff, team: Team) -> bool:
    if viewer.role != "rep":
        return viewer.role in (*MANAGERS, "operator")
    serving = (team.filling(role, staff.owner) for role in ("owner", "pm", "am", "deal_desk"))
    return not staff.owner or any(team.is_same(viewer.name, it) for it in (*serving, *staff.receivers))


def objections(
    viewer: Viewer, sent: Event, team: Team, staff: Callable[[str], Staff], now_us: int
) -> Iterator[tuple[str, str]]:
    """Each field that this person may not send as it is, and why."""
    kind, event = sent.type, orjson.loads(sent.body)
    if kind == "offer_answer":
        if viewer != COMMANDS and not (viewer.role == "rep" and team.is_same(viewer.name, event["rep"])):
            yield "type", "Only the rep can answer this."
        return
    if AGENT_TYPE.fullmatch(kind):  # The agent itself knows who may ask what, by the author.
        if viewer not in (COMMANDS, API) and not viewer.has_any(["principal"]):
            yield "type", "Only the principal, a command or PULSE_API_TOKEN can send this to an agent."
        return
    if kind == "backtest" and viewer != COMMANDS:
        yield "type", "Only `pulse backtest` writes this, run in the server's own workspace and without PULSE_URL."
        return
    if viewer.role == "operator":
        return
    if kind not in _BY_HAND or viewer.role == "principal":
        yield "type", f"Your role cannot send {kind} events. An operator can."
        return
    on_deal = staff(event["deal"])
    is_manager = manages(viewer, on_deal.owner, team)
    if is_history(sent, now_us, False):  # A handoff that it completed would ask nobody.
        yield "at", "This is old enough to count as history, which only an operator can load. Date it today."
    if "by" in event and not team.is_same(viewer.name, event["by"]):
        yield "by", _not_them(viewer)
    if kind in _OF_MANAGERS and not (is_manager or (kind == "approval" and _is_desk(viewer, on_deal, team))):
        yield "type", f"This {kind} needs a manager who does not own the deal."
    elif kind == "merge" and not manages(viewer, staff(event["into"]).owner, team):  # Waivers would come with it.
        yield "into", "This merge needs a manager who owns neither deal."
    if kind in _OF_THOSE_ON_THE_DEAL and not is_on(viewer, on_deal, team):
        yield "deal", _not_theirs(on_deal)
    if kind == "evidence":
        yield from _to_evidence(viewer, event, team, is_manager)


def _to_evidence(viewer: Viewer, event: Mapping[str, Any], team: Team, is_manager: bool) -> Iterator[tuple[str, str]]:
    source, side = event["source"], event.get("side")
    if source == "manager" and not is_manager:
        yield "source", "The manager's word needs a manager who does not own the deal."
    elif source not in ("rep", "manual", "manager"):
        yield "source", f"What you enter has the source {'manager' if is_manager else 'rep'}."
    elif side != "seller" and source != "rep" and not is_manager:
        yield "source", "Your own entry is never buyer-verified. Give it the source rep."
    if (side != "buyer" or "retracts" in event) and not team.is_same(viewer.name, event.get("speaker")):
        yield "speaker", f"You are signed in as {viewer.name}. Give that as the speaker."
    yield from ((name, "Only a call that Pulse has read can give this.") for name in _PROVENANCE if name in event)


def _is_a_reading(event: Event) -> bool:
    source = orjson.loads(event.body)["source"].casefold()
    # A call's addresses can show that a lead is a deal that the CRM has.
    return source != "manager" and (event.type in _OF_READERS or (event.type, source) == ("merge", "leads"))


def _is_desk(viewer: Viewer, staff: Staff, team: Team) -> bool:
    person = team.find(viewer.name)
    return bool(person and person.role == "deal_desk") and not team.is_same(viewer.name, staff.owner)


def _not_them(viewer: Viewer) -> str:
    return f"You are signed in as {viewer.name}, and cannot write in another's name."


def _not_theirs(staff: Staff) -> str:
    return f"This deal is {staff.owner}'s. Only those who work on it, and managers, can change it. You can add a note."


def check_on(viewer: Viewer, reader: Reader, deal: str) -> None:
    if viewer.role != "operator" and not is_on(viewer, staff := staff_of(reader, deal), reader.config.policy.team):
        raise Forbidden(_not_theirs(staff))


def speaking_for(viewer: Viewer, by: str | None, reader: Reader) -> str | None:
    """The operator may name anyone. A person speaks for themselves."""
    if viewer.role == "operator":
        return by
    if by and not reader.config.policy.team.is_same(viewer.name, by):
        raise Forbidden(_not_them(viewer))
    return viewer.name


def objector(viewer: Viewer, reader: Reader) -> Callable[[Event], Iterator[tuple[str, str]]]:
    """For one request, in which each deal is read once."""
    staff = cache(partial(staff_of, reader))
    return partial(objections, viewer, team=reader.config.policy.team, staff=staff, now_us=now_us())


class Checked:
    """A sender that refuses a whole batch if the viewer may not write one of its events.

    With `derived`, the events are Pulse's own reading of what the viewer gave, such as a transcript or a tap, and may
    be the buyer's word. Other types than those give are still checked.
    """

    def __init__(self, onward: Sender, viewer: Viewer, reader: Reader, derived: bool = False) -> None:
        self._onward, self._viewer, self._reader, self._derived = onward, viewer, reader, derived

    def send(self, batch: Batch) -> Receipt:
        object_to = objector(self._viewer, self._reader)
        for event in batch.events:
            if not (self._derived and _is_a_reading(event)):
                for _, why in object_to(event):
                    raise Forbidden(why)
        return self._onward.send(batch)
