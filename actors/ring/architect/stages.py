"""An ADR's way from draft to ratified. Only a verdict from another role's stream, or the principal, moves it on."""

from actors.agents import Asked, Fact, Refused
from actors.ring.architect.concerns import Concern, Drift, Outcome, spelt
from actors.ring.architect.drafting import Desk, require_standing, undecided
from actors.ring.architect.likeness import collisions
from actors.ring.architect.params import Question, Rules
from actors.ring.architect.register import CHECKLIST_AT, STAGES, UNDETERMINED, Adr, Register, stage_change
from ledger.errors import InvalidInput, Problem
from ledger.events import Entry


def questions(adr: Adr, checklist: str, rules: Rules) -> list[Question]:
    surfaces = adr.surfaces(rules.compliance)
    if checklist == "review":
        return rules.review.asked_of(surfaces)
    return rules.compliance.asked_of(surfaces) if surfaces else []


def submit(desk: Desk, asked: Asked) -> Outcome:
    yield _check_asked_for(_being_checked(desk.register, asked), submitted=True)


def answer(desk: Desk, asked: Asked) -> Outcome:
    adr, given = _being_checked(desk.register, asked), asked.data["answers"]
    checklist = CHECKLIST_AT[adr.stage]
    (by,) = spelt([asked.data["by"]], desk.people, "by", "the people in pulse.yaml")
    asks = {it.id: it.asks for it in questions(adr, checklist, desk.rules)}
    where = f"the {checklist} questions of {adr.id}, which is at {adr.stage}"
    answers = {spelt([name], asks, "answers", where)[0]: it for name, it in given.items()}
    if {*answers.values()} != {"yes"} and not asked.data["note"]:
        raise InvalidInput([Problem("say why, for an answer of no or not applicable.", field="note")])
    said = {"kind": checklist, "by": by, "answers": answers, "note": asked.data["note"]}
    worded = {"asks": {it: asks[it] for it in answers}}  # The brief may be edited later.
    yield Fact("architect.answered", f"{adr.id} answered {adr.rounds + 1}", said | worded)
    yield _check_asked_for(adr)


def take_verdict(register: Register, verdict: Entry) -> Outcome:
    """One that an edit or a later answer has overtaken is left alone."""
    said, adr = verdict.data, register.get(verdict.data["id"])
    awaited = adr and adr.status == "proposed" and (adr.revision, adr.rounds, CHECKLIST_AT.get(adr.stage))
    if not adr or awaited != (said["revision"], said["round"], said["kind"]):
        return
    kept = {name: said[name] for name in ("kind", "outcome", "reasons", "surfaces")}
    yield Fact("architect.checked", f"{adr.id} checked {adr.rounds}", kept)
    name, why = f"{adr.id}, “{adr.text['title']}”", " ".join(said["reasons"])
    if said["passed"]:
        yield stage_change(adr.id, adr.revision, following := STAGES[STAGES.index(adr.stage) + 1])
        if following in CHECKLIST_AT:
            yield _check_asked_for(adr)
    elif said["outcome"] == "rejected":
        count = len(adr.rejections | {(adr.revision, adr.submissions)})
        yield Drift(f"{adr.id} rejection {count}")
        yield Concern({"adr.rejections": count}, adr.id, f"The reviewer has rejected {name}, {count} times. {why}")
    elif said["kind"] == "compliance":
        state = "waits for a named person's answers" if said["outcome"] == UNDETERMINED else "is blocked"
        says = f"{name}, touches {', '.join(said['surfaces'])}. Its compliance check {state}. {why}".strip()
        yield Concern({"adr.compliance": said["outcome"]}, f"{adr.id} r{adr.revision} {said['outcome']}", says)


def ratify(desk: Desk, asked: Asked) -> Outcome:
    adr = _open(desk.register, asked)
    if adr.stage != "compliance-checked":
        lacking = "its review" if adr.stage == "draft" else "its compliance check"
        raise Refused(f"{adr.id} has not passed {lacking}, which nobody can skip. It is at {adr.stage}.")
    if adr.compliance(desk.rules.compliance) == UNDETERMINED:
        raise Refused(
            f"The regulated list has grown to cover {adr.id}. Save an edit, even an empty one, to check it again."
        )
    require_standing(desk.register, adr.text["supersedes"])
    for other in collisions(adr.text, desk.register, desk.rules.own):
        raise Refused(
            f"{adr.id} collides with {other.id}, ratified since. Edit it to supersede that, or stand beside it."
        )
    yield stage_change(adr.id, adr.revision, "ratified")  # First: the database wants it right after the ack.
    yield Fact("architect.status", f"{adr.id} accepted", {"status": "accepted", "note": asked.data["note"]})
    for old in adr.text["supersedes"]:
        yield Fact("architect.status", f"{old} superseded", {"status": "superseded", "into": adr.id})


def reject(desk: Desk, asked: Asked) -> Outcome:
    adr = undecided(desk.register, asked)
    yield Fact("architect.status", f"{adr.id} rejected", {"status": "rejected", "note": asked.data["note"]})
    yield Drift(f"{adr.id} rejected")


def _open(register: Register, asked: Asked) -> Adr:
    if (adr := undecided(register, asked)).is_waiting:
        raise Refused(f"{adr.id} is not open. It waits until the principal prioritises it.")
    return adr


def _being_checked(register: Register, asked: Asked) -> Adr:
    if (adr := _open(register, asked)).stage not in CHECKLIST_AT:
        raise Refused(f"{adr.id} has passed both checks, and waits for the principal's ack.")
    return adr


def _check_asked_for(adr: Adr, submitted: bool = False) -> Fact:
    return Fact("architect.asked", f"{adr.id} asked {adr.rounds + 1}", {"id": adr.id, "submitted": submitted})
