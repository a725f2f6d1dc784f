"""The workspace's artifacts/ folder: one Markdown template a kind, and the model's settings."""

import re
from collections.abc import Iterable
from typing import Annotated, Literal, NamedTuple

from pydantic import Field, NonNegativeFloat, PositiveFloat, ValidationInfo, field_validator

from ledger.editable import Editable
from ledger.errors import InvalidInput, Problem, did_you_mean
from ledger.record.schema import FIELDS, GROUPS
from predicates.files import EditableFile

FOLDER = "artifacts/"
DEAL = "deal"
MODEL_FILE = f"{FOLDER}model.yaml"
_PARTS = re.compile(r"(---[ \t]*\n.*?\n)---[ \t]*\n(.*)", re.DOTALL)


class Rates(Editable):
    input: NonNegativeFloat
    output: NonNegativeFloat


class ModelSettings(Editable):
    model: Annotated[str, Field(min_length=1, max_length=100)]
    usd_per_million: Rates
    effort: Literal["low", "medium", "high", "xhigh", "max"] | None = None
    max_tokens: Annotated[int, Field(ge=256, le=64_000)] = 8_000
    timeout_s: Annotated[PositiveFloat, Field(le=240)] = 120


class Shape(Editable):
    title: Annotated[str, Field(min_length=1, max_length=100)]
    about: str = DEAL  # Or the role whose material it is made from.
    reader: Literal["seller", "buyer", "principal", "stakeholder"]
    purpose: str = ""
    fields: list[str] = []  # The evidence that the model is shown. Of an agent's material, by default all.
    sections: dict[Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")], str] = {}  # What it is asked to write.
    figures: bool = True  # Whether it may repeat a figure or a date at all.

    @field_validator("fields")
    @classmethod
    def _are_fields(cls, names: list[str], info: ValidationInfo) -> list[str]:
        return fields_under(names) if info.data.get("about") == DEAL else names

    @property
    def is_sent_out(self) -> bool:
        """Its body then has no marks of sources."""
        return self.reader in ("buyer", "stakeholder")


class Kind(NamedTuple):
    name: str
    shape: Shape
    template: str
    file: str
    lines_before: int  # Of the template, in its file.


def fields_under(names: Iterable[str]) -> list[str]:
    """A namespace stands for its fields."""
    found: list[str] = []
    for name in names:
        if name not in FIELDS and name not in GROUPS:
            hint = did_you_mean(name, [*FIELDS, *GROUPS]) or " `pulse fields` lists them."
            raise ValueError(f"{name!r} is not a field.{hint}")
        found += GROUPS.get(name, [name])
    return list(dict.fromkeys(found))


def kind_names(files: Iterable[str]) -> list[str]:
    return sorted(it[len(FOLDER) : -len(".md")] for it in files if it.startswith(FOLDER) and it.endswith(".md"))


def load_kind(name: str, file: EditableFile) -> Kind:
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,59}", name):
        raise InvalidInput([Problem("name a template in small letters, digits and hyphens, as my-sow.md.", file.name)])
    if not (parts := _PARTS.fullmatch(file.text.replace("\r\n", "\n").lstrip("\ufeff"))):
        advice = "a template begins with its `title` and `reader` between two lines of `---`, as the shipped ones do."
        raise InvalidInput([Problem(advice, file.name, 1)])
    return Kind(name, EditableFile(file.name, parts[1]).load(Shape), parts[2], file.name, parts[1].count("\n") + 1)
