"""Proposing and editing an ADR, giving it one of the open places, and capturing a decision too small for one."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from actors.agents import Asked, Fact, Refused
from actors.ring.architect.concerns import Concern, Outcome, collided, shared_risk, spelt
from actors.ring.architect.likeness import Earlier, collisions, earlier_work, gist, reuse_matches
from actors.ring.architect.params import Rules
from actors.ring.architect.register import (
    BLANK,
    MAX_ADRS,
    MAX_REVISIONS,
    UNDETERMINED,
    Adr,
    Register,
    all_words,
    find,
    key_of,
    stage_change,
)
from ledger.errors import InvalidInput, Problem
from ledger.events import Entry

PODS = "the ring's `pods` in pulse.yaml"
FROM_A_SIGNAL = "regulatory signal"


class Desk(NamedTuple):
    """All that a decision looks at."""

    rules: Rules
    register: Register
    pods: Sequence[str] = ()
    people: Sequence[str] = ()
    decisions: Sequence[Entry] = ()
    signals: Sequence[Entry] = ()  # As the chief of staff routed them.

    def earlier(self) -> list[Earlier]:
        return list(earlier_work(self.register, self.decisions, self.signals))

    def open_ids(self) -> list[str]:
        return [it.id for it in self.register.values() if it.is_open]


def propose(desk: Desk, asked: Asked) -> Outcome:
    """Past the limit it is kept, and waits for the principal."""
    if len(desk.register) >= MAX_ADRS:
        raise Refused(f"A workspace holds {MAX_ADRS:,} ADRs.")
    adr, held = Adr(f"ADR-{len(desk.register) + 1:04}"), desk.open_ids()
    yield from _revised(desk, adr, asked)
    is_full = len(held) >= desk.rules.own.max_open
    yield _placed(adr, "waiting" if is_full else "open")
    says = f"{adr.id}, “{asked.data['title']}”, waits: {', '.join(held)} are open. Choose which goes first."
    yield Concern({"adr.waiting": is_full}, adr.id, says)


def edit(desk: Desk, asked: Asked) -> Outcome:
    adr = undecided(desk.register, asked)
    if adr.revision >= MAX_REVISIONS:
        raise Refused(f"An ADR may have {MAX_REVISIONS} revisions. Reject {adr.id}, and propose it afresh.")
    yield from _revised(desk, adr, asked)


def prioritise(desk: Desk, asked: Asked) -> Outcome:
    adr, held = undecided(desk.register, asked), desk.open_ids()
    if adr.is_open:
        raise Refused(f"{adr.id} is open already.")
    if other := asked.data["instead_of"]:
        if other not in held:
            raise Refused(f"{other} is not open, so it has no place to give. Open now: {', '.join(held) or 'none'}.")
        yield _placed(desk.register[other], "waiting")
    if len(held) - bool(other) >= (limit := desk.rules.own.max_open):
        raise Refused(f"The architect holds at most {limit} open ADRs. Say which waits instead: {', '.join(held)}.")
    yield _placed(adr, "open")


def capture(desk: Desk, asked: Asked) -> Outcome:
    """It is on record whatever it says. One that needed an ADR is escalated."""
    its_id, title = f"TD-{len(desk.decisions) + 1:04}", asked.data["title"]
    pods = spelt(asked.data["pods"], desk.pods, "pods", PODS)
    others = collisions({**BLANK, "title": title, "pods": pods}, desk.register, desk.rules.own)
    surfaces = desk.rules.compliance.surfaces_in(f"{title}\n{asked.data['note']}")
    who = asked.data.get("words_of")
    said = {"words_of": who, "title": title, "note": asked.data["note"], "by": asked.data["by"], "pods": pods}
    found = {"regulated": surfaces, "collides": [it.id for it in others]}
    yield Fact("architect.captured", f"{its_id} captured", {"id": its_id, "cause": asked.key, **said, **found})
    yield from (it._replace(words_of=who) for it in collided(its_id, f"The decision “{title}”", others))
    if surfaces:
        says = (
            f"The decision “{title}” touches {', '.join(surfaces)}, and has had no compliance check. It needs an ADR."
        )
        yield Concern({"adr.compliance": UNDETERMINED}, its_id, says, who)


def undecided(register: Register, asked: Asked) -> Adr:
    """The compare of compare-and-swap."""
    adr = find(register, asked.data["adr"])
    if adr.status != "proposed":
        advice = " To change it, propose an ADR that supersedes it." if adr.status == "accepted" else ""
        raise Refused(f"{adr.id} has been {adr.status}.{advice}")
    if (seen := asked.data.get("revision", adr.revision)) != adr.revision:
        raise Refused(f"{adr.id} is at revision {adr.revision}, and this was for revision {seen}. Read it again first.")
    return adr


def require_standing(register: Register, ids: Sequence[str]) -> None:
    for old in (find(register, it) for it in ids):
        if old.status != "accepted":
            since = f" by {old.superseded_by}" if old.superseded_by else ""
            raise Refused(f"Only an accepted ADR can be superseded, and {old.id} is {old.status}{since}.")


def _revised(desk: Desk, adr: Adr, asked: Asked) -> Outcome:
    text = _checked(desk, adr, {name: it for name in BLANK if (it := asked.data[name]) is not None})
    regulated, revision = _regulated(desk, adr, text), adr.revision + 1
    if (text, regulated) == (adr.text, adr.regulated):
        raise Refused(f"This changes nothing in {adr.id}, so its reviews stand.")
    earlier = (it for it in desk.earlier() if it.id not in (adr.id, *text["signals"]))
    found = {"regulated": regulated, "matches": reuse_matches(gist(text), earlier, desk.rules.own)}
    yield stage_change(adr.id, revision, "draft")
    yield Fact("architect.text", key_of(adr.id, revision, "text"), {"cause": asked.key, "text": text, **found})
    yield from collided(adr.id, f"{adr.id}, “{text['title']}”,", collisions(text, desk.register, desk.rules.own))
    if text["risks"]:
        yield shared_risk(adr.id, text["pods"], f"{text['risks'][0]} ({adr.id})")


def _checked(desk: Desk, adr: Adr, changes: Mapping[str, Any]) -> dict[str, Any]:
    text = {**adr.text, **changes}
    signals = [*adr.text["signals"], *(it.data["signal"] for it in desk.signals)]
    for name, known, where in (
        ("pods", desk.pods, PODS),
        ("surfaces", desk.rules.compliance.surfaces, "the regulated surfaces"),
        ("signals", signals, "the signals routed to the architect"),
    ):
        if name in changes:
            text[name] = spelt(text[name], known, name, where)
    text["options"] = spelt(text["options"], reversed(text["options"]), "options", "")  # Each counts once.
    if text["chosen"]:
        (text["chosen"],) = spelt([text["chosen"]], text["options"], "chosen", "its options")
    require_standing(desk.register, changes.get("supersedes", ()))
    for other in changes.get("beside", ()):
        if find(desk.register, other).stage != "ratified":
            raise InvalidInput([Problem(f"{other} is not ratified, so nothing collides with it.", field="beside")])
    return text


def _regulated(desk: Desk, adr: Adr, text: Mapping[str, Any]) -> list[str]:
    """It only grows, so rewording an ADR, or superseding it, is no way round compliance."""
    params = desk.rules.compliance
    found = {*adr.surfaces(params), *text["surfaces"], *params.surfaces_in(all_words(text))}
    found.update(*(desk.register[it].surfaces(params) for it in text["supersedes"]))
    for signal in (it.data for it in desk.signals if it.data["signal"] in text["signals"]):
        if "regulatory" in signal["tags"]:
            found.update(params.surfaces_in("\n".join([signal["title"], *signal["terms"]])) or [FROM_A_SIGNAL])
    return sorted(found)


def _placed(adr: Adr, state: str) -> Fact:
    return Fact("architect.placed", f"{adr.id} {state} {len(adr.history)}", {"state": state})
