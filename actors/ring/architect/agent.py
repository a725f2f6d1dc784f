"""The architect's shell: it gathers what a decision looks at, and turns concerns into escalations."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from actors.agents import Agent, Asked, Fact, Refused, Turn
from actors.ring.architect import concerns, diagnosis, drafting, inputs, planning, register, stages
from actors.ring.architect.concerns import Concern, Drift, Outcome, shared_risk
from actors.ring.architect.drafting import Desk
from actors.ring.architect.params import CHECKER, REVIEWER, ArchitectParams, Rules
from actors.ring.architect.register import Register, register_of
from actors.ring.principal import require_principal
from ledger.events import Entry
from ledger.signals import opaque_id
from ledger.times import DAY_US

ROUTED, CAPTURED, DECISIONS = "chief-of-staff.routed", "architect.captured", "decisions"
_ON_ADRS: Mapping[str, Callable[[Desk, Asked], Outcome]] = {
    "architect.propose": drafting.propose,
    "architect.edit": drafting.edit,
    "architect.prioritise": drafting.prioritise,
    "architect.submit": stages.submit,
    "architect.answer": stages.answer,
    "architect.ratify": stages.ratify,
    "architect.reject": stages.reject,
}
_FOR_THE_PRINCIPAL = {
    "architect.prioritise": "prioritise an ADR",
    "architect.answer": "record answers to a checklist",
    "architect.ratify": "ratify an ADR",
    "architect.reject": "reject an ADR",
}
_SCOPES = {
    **dict.fromkeys((*_ON_ADRS, *register.TYPES), register.SCOPE),
    **dict.fromkeys(("architect.decision", CAPTURED), DECISIONS),
    **dict.fromkeys(("architect.symptom", "architect.tested", *diagnosis.TYPES), diagnosis.SCOPE),
}
_A_DECISION = "technical decision"  # Told to the chief of staff, which may not record one.
_CHECKED_BY = {"draft": REVIEWER, "reviewed": CHECKER}


class KnowsAdrs(Agent):
    @cached_property
    def rules(self) -> Rules:
        return Rules.of(self.config)

    def adrs(self) -> Register:
        return register_of(self.read(*register.TYPES, scopes=[register.SCOPE]))


class Architect(KnowsAdrs):
    Params = ArchitectParams
    inputs = {
        "architect.propose": inputs.Propose,
        "architect.edit": inputs.Edit,
        "architect.prioritise": inputs.Prioritise,
        "architect.submit": inputs.Submit,
        "architect.answer": inputs.Answer,
        "architect.ratify": inputs.Ratify,
        "architect.reject": inputs.Reject,
        "architect.decision": inputs.Decision,
        "architect.symptom": inputs.Symptom,
        "architect.tested": inputs.Tested,
        "architect.plan": inputs.Plan,
    }
    decided_only = ("architect.text", "architect.placed", "architect.status", "architect.answered")
    follows = ("architect.asked", f"{REVIEWER}.verdict", f"{CHECKER}.verdict", ROUTED)
    variables = concerns.VARIABLES

    def scope_of(self, kind: str, key: str, data: Mapping[str, object]) -> str:
        return _SCOPES.get(kind) or f"plan {key}"

    def decide(self, asked: Asked, past: Sequence[Entry]) -> Iterable[Fact]:
        if " " in asked.key:  # It could take the key of a later stage change.
            raise Refused("Keys with a space in them are the architect's own. Choose another.")
        if to := _FOR_THE_PRINCIPAL.get(asked.type):
            require_principal(self.config, asked, to)
        return list(self._facts(self._outcome(asked, past)))

    def cares_for(self, heard: Entry) -> bool:
        """Most routed signals are only looked up later, for reuse."""
        return heard.type != ROUTED or "risk" in heard.data.get("tags", ()) or heard.data.get("why") == _A_DECISION

    def hear(self, turn: Turn, heard: Entry) -> None:
        if heard.type == ROUTED:
            turn.write(*self._facts(_of_a_signal(heard.data)))
        elif heard.type != "architect.asked":
            turn.write(*self._facts(stages.take_verdict(self.adrs(), heard)))
        elif (adr := self.adrs().get(heard.data["id"])) and adr.stage in _CHECKED_BY:
            turn.spawn(_CHECKED_BY[adr.stage], "check", {"id": adr.id})

    def open_state(self, now_us: int) -> Mapping[str, Sequence[str]]:
        undecided = [it for it in self.adrs().values() if it.status == "proposed"]
        return {
            "open_adrs": [register.key_of(it.id, it.revision, it.stage) for it in undecided if it.is_open],
            "waiting_adrs": [it.id for it in undecided if it.is_waiting],
            "open_cases": [name for name, it in self.cases().items() if it["status"] == "open"],
        }

    def _outcome(self, asked: Asked, past: Sequence[Entry]) -> Outcome:
        """The input's own scope comes from `past`, which has what this commit has added so far."""
        desk = self.desk(register_of(past) if asked.type in _ON_ADRS else self.adrs(), asked.now_us)
        match asked.type.partition(".")[2]:
            case "decision":
                return drafting.capture(desk._replace(decisions=[it for it in past if it.type == CAPTURED]), asked)
            case "symptom":
                return diagnosis.diagnose(desk, diagnosis.cases_of(past), asked)
            case "tested":
                return diagnosis.record_test(diagnosis.cases_of(past), asked)
            case "plan":
                return planning.plan(desk, self.plans(asked.now_us), asked)
        return _ON_ADRS[asked.type](desk, asked)

    def cases(self) -> dict[str, diagnosis.Case]:
        return diagnosis.cases_of(self.read(*diagnosis.TYPES, scopes=[diagnosis.SCOPE]))

    def plans(self, now_us: int) -> dict[str, dict[str, Any]]:
        """Each pod's latest, if it is recent."""
        return {it.data["pod"]: it.data for it in self.since(planning.PLANNED, now_us - self.params.plan_days * DAY_US)}

    def decisions(self) -> list[Entry]:
        return self.read(CAPTURED, scopes=[DECISIONS])

    def signals(self, now_us: int, days: int | None = None) -> list[Entry]:
        """Without the decisions among them, which have been captured."""
        found = self.since(ROUTED, now_us - (days or self.params.signal_days) * DAY_US)
        return [it for it in found if it.data["why"] != _A_DECISION]

    def pods(self) -> list[str]:
        return [it.name for it in ring.pods] if (ring := self.config.settings.ring) else []

    def people(self) -> list[str]:
        """Whose answers count."""
        settings = self.config.settings
        of_the_ring = [it.name for it in settings.ring.everyone] if settings.ring else []
        return list(dict.fromkeys(of_the_ring + [it.name for it in settings.people]))

    def desk(self, adrs: Register, now_us: int) -> Desk:
        return Desk(self.rules, adrs, self.pods(), self.people(), self.decisions(), self.signals(now_us))

    def _facts(self, outcome: Iterable[Fact | Concern | Drift]) -> Iterator[Fact]:
        for it in outcome:
            if isinstance(it, Concern):
                yield from self.escalations(it.values, it.about, it.says, words_of=it.words_of)
            else:
                yield self.flag("drift", it.about) if isinstance(it, Drift) else it


def _of_a_signal(signal: Mapping[str, Any]) -> Outcome:
    its_id, who = opaque_id(signal["signal"]), signal.get("words_of")
    if "risk" in signal["tags"]:
        yield shared_risk(its_id, signal["pods"], signal["title"])._replace(words_of=who)
    if signal["why"] == _A_DECISION:
        said = {"title": signal["title"], "note": signal["excerpt"], "pods": signal["pods"]}
        yield Fact("architect.decision", its_id, said | {"by": who, "words_of": who})
