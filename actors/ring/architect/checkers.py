"""The reviewer and the compliance checker. Each writes a verdict in its own stream, where the architect cannot."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from pydantic import field_validator

from actors.agents import Fact, Turn
from actors.artifacts.ordering import ARTIFACT, wanted
from actors.ring.architect.agent import KnowsAdrs
from actors.ring.architect.likeness import collisions
from actors.ring.architect.params import Check, ComplianceParams, Question, ReviewParams
from actors.ring.architect.register import CHECKLIST_AT, NOT_REGULATED, UNDETERMINED, Adr, Register, key_of
from actors.ring.architect.stages import questions
from predicates.language import RuleError

ADVERSARIAL_REVIEW = "adr-review"
_COUNTED = ("drivers", "options", "upsides", "downsides", "risks", "pods")
_WORDED = ("context", "chosen", "because", "reuse")


class Verdict(NamedTuple):
    outcome: str
    passed: bool = False
    reasons: Sequence[str] = ()


def judge(asked: Sequence[Question], answers: Mapping[str, Mapping[str, Any]]) -> tuple[list[str], bool]:
    """Each no as a reason, and whether every question has an answer."""
    given = [(it, answers[it.id]) for it in asked if it.id in answers]
    noes = [f"{said['by']} answered no to “{it.asks}”" for it, said in given if said["answer"] == "no"]
    return noes, len(given) == len(asked)


def artifact_id(adr: Adr) -> str:
    return f"{adr.id}-r{adr.revision}"


class _Checker(KnowsAdrs):
    checklist: ClassVar[str]
    skills = {"check": "turn"}
    lease_s = 60

    def scope_of(self, kind: str, key: str, data: Mapping[str, Any]) -> str:
        return str(data.get("id", key))

    def check(self, turn: Turn) -> None:
        """Of the ADR as it is now, whatever it was when the check was asked for."""
        register = self.adrs()
        adr = register.get(turn.input.get("id", ""))
        if not adr or adr.status != "proposed" or CHECKLIST_AT.get(adr.stage) != self.checklist:
            turn.skipped_reason = "nothing-to-check"
            return
        noes, is_answered = judge(questions(adr, self.checklist, self.rules), adr.answers.get(self.checklist, {}))
        verdict = self.verdict(turn, adr, register, noes, is_answered)
        # The database looks for `passed` in this key before it stores the next stage.
        key = key_of(adr.id, adr.revision, f"{'passed' if verdict.passed else 'held'} {adr.rounds}")
        of = {"id": adr.id, "revision": adr.revision, "round": adr.rounds, "kind": self.checklist}
        said = verdict._asdict() | {"surfaces": adr.surfaces(self.rules.compliance)}
        turn.write(Fact(f"{self.role}.verdict", key, of | said))

    def verdict(self, turn: Turn, adr: Adr, register: Register, noes: list[str], is_answered: bool) -> Verdict:
        raise NotImplementedError


class Reviewer(_Checker):
    class Params(ReviewParams):
        @field_validator("checks")
        @classmethod
        def _compile(cls, checks: list[Check]) -> list[Check]:
            for number, check in enumerate(checks, 1):
                try:
                    Reviewer.compiled(check.passes)
                except RuleError as error:
                    raise ValueError(f"check {number}: {error}") from None
            return checks

    checklist = "review"
    effects = {"reviewer.artifact_wanted": ARTIFACT}
    variables = dict.fromkeys(
        (f"adr.{it}" for it in (*_COUNTED, *(f"{it}_words" for it in _WORDED), "matches", "collisions")), "number"
    )

    def verdict(self, turn: Turn, adr: Adr, register: Register, noes: list[str], is_answered: bool) -> Verdict:
        text = adr.text
        values = {
            **{f"adr.{it}": len(text[it]) for it in _COUNTED},
            **{f"adr.{it}_words": len(text[it].split()) for it in _WORDED},
            "adr.matches": sum(it["id"] not in (*text["supersedes"], *text["beside"]) for it in adr.matches),
            "adr.collisions": len(collisions(text, register, self.rules.own)),
        }
        faults = [it.otherwise for it in self.params.checks if self.compiled(it.passes).run(values) is not True]
        if not faults and self.handle.may("skill", ARTIFACT.skill):  # No money goes on a draft that has to change.
            turn.write(_adversarial_review(adr))
        if faults or noes:
            return Verdict("rejected", reasons=faults + noes)
        return Verdict("passed", True) if is_answered else Verdict("unanswered")


class ComplianceChecker(_Checker):
    """It sees every ADR, so it and not the architect says that one is not regulated."""

    Params = ComplianceParams
    checklist = "compliance"

    def verdict(self, turn: Turn, adr: Adr, register: Register, noes: list[str], is_answered: bool) -> Verdict:
        if not adr.surfaces(self.rules.compliance):
            return Verdict(NOT_REGULATED, True)
        if noes:
            return Verdict("blocked", reasons=noes)
        return Verdict("cleared", True) if is_answered else Verdict(UNDETERMINED)


def _adversarial_review(adr: Adr) -> Fact:
    text = adr.text
    notes = {
        **{it: [text[it]] for it in _WORDED},
        **{it: text[it] for it in ("drivers", "upsides", "downsides", "risks")},
        "passed_over": [it for it in text["options"] if it != text["chosen"]],
        "earlier_work": [it["title"] for it in adr.matches if not it["words_of"]],
    }
    values = {"adr": adr.id, "revision": adr.revision}
    return wanted("reviewer.artifact_wanted", ADVERSARIAL_REVIEW, artifact_id(adr), text["title"], notes, values)
