"""The chief of staff: what follows from each input. Its skills are in routines.py."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from actors.agents import Asked, Fact
from actors.ring.chief_of_staff import backlog, briefing, drafts, kinds, notes, prep, triage, upkeep
from actors.ring.chief_of_staff.inputs import INPUTS
from actors.ring.chief_of_staff.routines import Routines
from actors.ring.chief_of_staff.sending import EFFECTS
from actors.ring.chief_of_staff.setting import short_id
from actors.ring.chief_of_staff.triage import Seen
from actors.ring.principal import require_principal
from ledger.errors import NotFound
from ledger.events import Entry
from ledger.times import DAY_US, parse_us

_OF_A_DRAFT = (kinds.DRAFT, kinds.EDIT, *drafts.TYPES)
_OF_A_ROW = (kinds.PROPOSE_ROW, *backlog.TYPES)
_OF_A_BRIEF = (kinds.BRIEF, kinds.BRIEF_MADE, kinds.BRIEF_READ, kinds.OPEN_BRIEF)
_THE_PRINCIPALS = {
    kinds.SIGN_OFF: "sign off a draft",
    kinds.DISCARD: "discard a draft",
    kinds.SETTLE: "say whether a draft was sent",
    kinds.QUEUE_ROW: "queue a backlog row",
    kinds.DROP_ROW: "drop a backlog row",
    kinds.OPEN_BRIEF: "mark a brief read",
    kinds.DECISION: "record a decision",
    kinds.ACKNOWLEDGE: "acknowledge an escalation",
}


class ChiefOfStaff(Routines):
    inputs = INPUTS
    first_wins = (kinds.SIGNAL,)
    effects = EFFECTS
    variables = {
        "health.weight": "number",
        "health.bands_dropped": "number",
        "signal.is_risk": "boolean",
        "signal.is_owned_by_principal": "boolean",
        "signal.is_regulatory": "boolean",
        "signal.weight": "number",
        "drafts.waiting_long": "number",
        "briefs.unread_in_a_row": "number",
    }

    def scope_of(self, kind: str, key: str, data: Mapping[str, Any]) -> str:
        for types, scope in ((_OF_A_DRAFT, drafts.scope), (_OF_A_ROW, backlog.scope), (_OF_A_BRIEF, briefing.scope)):
            if kind in types:
                return scope(data.get("id") or short_id(key))
        if kind == kinds.HEALTH:
            return notes.health_scope(data["who"])
        return prep.scope(data["id"]) if kind == kinds.PREP else key

    def decide(self, asked: Asked, past: Sequence[Entry]) -> Iterable[Fact]:
        if asked.type in _THE_PRINCIPALS:
            require_principal(self.config, asked, _THE_PRINCIPALS[asked.type])
        if asked.type in _OF_A_DRAFT:
            draft = drafts.current(self.books, past)
            is_rejected = asked.type == kinds.DISCARD and draft and draft.by != "person"
            return [
                *drafts.decide(asked, draft, sum(it.type == kinds.SEND for it in past), self.setting),
                *([self.flag("drift", asked.key)] if is_rejected else []),
            ]
        if asked.type in _OF_A_ROW:
            return backlog.decide(asked, past, self.setting)
        match asked.type:
            case kinds.SIGNAL:
                signal = triage.seen(Entry(asked.at_us, asked.key, asked.type, asked.data))
                return [*self._passed_on(signal, asked.now_us), *_diary(signal)]
            case kinds.POD_NOTE:
                note = notes.pod_note(asked, self.setting)
                return [notes.fact(kinds.NOTED, note), *self._passed_on(note, asked.now_us)]
            case kinds.HEALTH:
                return self._health(asked, past)
            case kinds.DECISION:
                return self._decision(asked)
            case kinds.OPEN_BRIEF:
                if not (made := [it.data for it in past if it.type == kinds.BRIEF_MADE]):
                    raise NotFound(f"There is no brief {asked.data['id']}.")
                return [Fact(kinds.BRIEF_READ, "read", {"id": made[0]["id"], "slot": made[0]["slot"]})]
        return ()

    def open_state(self, now_us: int) -> Mapping[str, Sequence[str]]:
        """Only its own: another agent's escalation can come at any moment of a rotation."""
        raised = upkeep.escalations(self.books, self.config, upkeep.open_since_us(self.books, "escalations"))
        return {
            "drafts": [it.id for it in self.open_drafts() if it.status == "awaiting_signoff"],
            "backlog_rows": [it.id for it in self.open_rows() if it.status in ("proposed", "queued")],
            "unread_briefs": [it["id"] for it in briefing.listed(self.books, now_us) if not it["read"]],
            "escalations": [it["id"] for it in raised if it["role"] == self.role],
        }

    def _passed_on(self, signal: Seen, now_us: int) -> list[Fact]:
        """To the architect and to the principal. History is routed, and alarms nobody."""
        facts = [_routed(signal, why)] if (why := triage.why_routed(signal)) else []
        if now_us - signal.at_us > self.params.brief.stale_days * DAY_US:
            return facts
        is_risk = "risk" in signal.tags and not self.params.is_finished(signal.state)
        is_owned, is_regulatory = self.setting.is_principal(signal.owner), "regulatory" in signal.tags
        values = {"signal.is_risk": is_risk, "signal.is_owned_by_principal": is_owned}
        values |= {"signal.is_regulatory": is_regulatory}
        what = [
            is_regulatory and "Regulatory, and passed to the architect",
            is_risk and is_owned and "A risk that you own",
        ]
        says = f"{'. '.join(it for it in what if it) or 'A signal'}: {triage.bare(signal.title)}"
        about = {"signal": signal.id, "thread": signal.thread, "link": signal.link, "words_of": signal.words_of}
        if raised := self.escalations({**values, "signal.weight": signal.weight}, signal.id, says, **about):
            lately = {(it.data["name"], it.data.get("thread")) for it in self.since(kinds.ESCALATION, now_us - DAY_US)}
            facts += [it for it in raised if (it.data["name"], signal.thread) not in lately]
        return facts

    def _health(self, asked: Asked, past: Sequence[Entry]) -> list[Fact]:
        note, fell = notes.health_change(asked, past, self.setting)
        if not note:
            return []
        values = {"health.weight": note.weight, "health.bands_dropped": fell}
        return [notes.fact(kinds.NOTED, note), *self.escalations(values, note.id, f"{note.title}.")]

    def _decision(self, asked: Asked) -> list[Fact]:
        """A technical one is never recorded as made."""
        asking = self.read(kinds.SIGNAL, scopes=[asked.data["signal"]]) if asked.data["signal"] else []
        if asked.data["signal"] and not asking:
            asking = [
                it for it in self.since(kinds.NOTED, asked.now_us - briefing.KEPT_US) if it.key == asked.data["signal"]
            ]
            if not asking:
                raise NotFound(f"There is no signal {asked.data['signal']!r}. A brief gives the ids of its signals.")
        decision = notes.decision(asked, triage.seen(asking[0]) if asking else None, self.setting)
        if "technical" in decision.tags:
            return [_routed(decision, "technical decision")]
        routed = [_routed(decision, "regulatory")] if "regulatory" in decision.tags else []
        return [notes.fact(kinds.DECIDED, decision), *routed]


def _routed(signal: Seen, why: str) -> Fact:
    said = {name: getattr(signal, name) for name in ("title", "excerpt", "tags", "terms", "pods", "thread", "words_of")}
    return Fact(kinds.ROUTED, f"routed {signal.id}", {**said, "signal": signal.id, "why": why})


def _diary(signal: Seen) -> list[Fact]:
    if signal.kind != "meeting":
        return []
    at_us = max(signal.at_us, parse_us(signal.start) if signal.start else 0)
    data = {"signal": signal.id, "thread": signal.thread, "changed_us": signal.at_us}
    return [Fact(kinds.MEETING, f"meeting {signal.id}", data, at_us)]
