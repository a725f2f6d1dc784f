"""The `params` of the architect's brief, and of the two that check its ADRs."""

from functools import cached_property
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, field_validator, model_validator

from actors.config import Config
from ledger.editable import Editable
from ledger.inputs import Label, Name
from roles.brief import Name as Id
from skills.ring.vocabulary import Phrases, words_in

ROLE, REVIEWER, CHECKER = "architect", "reviewer", "compliance-checker"
Share = Annotated[float, Field(ge=0, le=1)]


class Suspect(Editable):
    says: Label
    test: Label
    cues: list[Name] = []
    weight: PositiveFloat = 1


class ArchitectParams(Editable):
    max_open: PositiveInt
    matches_from: Share
    matches_kept: PositiveInt
    collides_from: Share
    signal_days: PositiveInt
    hypotheses: PositiveInt
    recent_days: PositiveInt
    suspects: Annotated[list[Suspect], Field(min_length=1)]
    reserve: Annotated[float, Field(ge=0, lt=1)]
    adr_points: NonNegativeFloat
    plan_days: PositiveInt


class Question(Editable):
    id: Id
    asks: Label
    surfaces: list[Name] = []  # With none, it is always asked.


class Checklist(Editable):
    # Never empty, so that no stage passes without a person's word.
    checklist: Annotated[list[Question], Field(min_length=1, max_length=100)]

    @field_validator("checklist")
    @classmethod
    def _can_be_answered(cls, questions: list[Question]) -> list[Question]:
        if len({it.id for it in questions}) < len(questions):
            raise ValueError("two questions have the same id. Give each its own.")
        if all(it.surfaces for it in questions):
            raise ValueError("one question at least has to be for every ADR. Leave out its `surfaces`.")
        return questions

    def asked_of(self, surfaces: list[str]) -> list[Question]:
        return [it for it in self.checklist if not it.surfaces or {*it.surfaces} & {*surfaces}]


class Check(Editable):
    passes: Any  # A predicate.
    otherwise: Label


class ReviewParams(Checklist):
    checks: list[Check] = []


class ComplianceParams(Checklist):
    surfaces: dict[Name, list[Name]]  # The words that show each, besides its name.

    @model_validator(mode="after")
    def _asks_of_known_surfaces(self) -> Self:
        for name in (it for question in self.checklist for it in question.surfaces if it not in self.surfaces):
            raise ValueError(f"{name!r} is not one of the `surfaces`: {', '.join(self.surfaces)}.")
        return self

    @cached_property
    def _phrases(self) -> dict[str, Phrases]:
        return {name: Phrases([name, *words], exact_capitals=False) for name, words in self.surfaces.items()}

    def surfaces_in(self, text: str) -> list[str]:
        words = words_in(text)
        return [name for name, phrases in self._phrases.items() if phrases.found_in(words)]


class Rules(NamedTuple):
    own: ArchitectParams
    review: ReviewParams
    compliance: ComplianceParams

    @classmethod
    def of(cls, config: Config) -> "Rules":
        return cls(
            ArchitectParams.model_validate(config.briefs[ROLE].params),
            ReviewParams.model_validate(config.briefs[REVIEWER].params),
            ComplianceParams.model_validate(config.briefs[CHECKER].params),
        )
