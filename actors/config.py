"""The configuration in force: settings, rules and briefs, built from file texts that the ledger keeps."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from importlib.resources import files
from pathlib import PurePath
from typing import Annotated, Literal
from zoneinfo import ZoneInfo, available_timezones

import orjson
from pydantic import Field, NonNegativeInt, PositiveFloat, field_validator

from ledger.editable import Editable
from ledger.errors import did_you_mean
from ledger.events import DEAL_STREAM, PARTITIONS, RESERVED, WORKSPACE_STREAM, canonical
from ledger.inputs import SourceKind
from ledger.store import Store
from predicates.files import EditableFile
from predicates.loader import RULE_FILES, load_rules
from predicates.rules import Rules
from roles.brief import Brief, Name
from roles.loader import load_briefs
from skills.manifest import SKILLS

SETTINGS = "pulse.yaml"


class Person(Editable):
    name: str
    email: str | None = None


class Webhook(Editable):
    name: Name
    url_from: Annotated[str, Field(pattern=r"^[A-Z][A-Z0-9_]*$")]  # The environment variable: a URL is often a secret.
    events: list[Literal["handoff", "gate_regression", "supervisor_escalation", "ledger_fault"]]
    per_minute: Annotated[float, Field(gt=0)] = 60
    idempotent: bool = False


class Supervision(Editable):
    hung_after_s: Annotated[float, Field(ge=1)] = 10
    restarts: NonNegativeInt = 30
    restart_window_s: PositiveFloat = 300
    standbys: Annotated[int, Field(ge=0, le=8)] = 1


class Settings(Editable):
    time_zone: str = "UTC"
    conformance: Literal[1, 2] = 2
    people: list[Person] = []
    sources: dict[str, list[SourceKind]] = {}
    shards: Annotated[int, Field(ge=1, le=PARTITIONS[DEAL_STREAM])] = 2
    deal_cache_mb: PositiveFloat = 768
    supervision: Supervision = Field(default_factory=Supervision)
    webhooks: list[Webhook] = []

    @field_validator("webhooks")
    @classmethod
    def _have_names_of_their_own(cls, webhooks: list[Webhook]) -> list[Webhook]:
        if len({webhook.name for webhook in webhooks}) < len(webhooks):
            raise ValueError("two webhooks have the same name. Rename one.")
        return webhooks

    @field_validator("time_zone")
    @classmethod
    def _is_a_zone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            hint = did_you_mean(name, available_timezones()) or " Write it as Europe/London."
            raise ValueError(f"{name!r} is not a time zone.{hint}") from None
        return name


@dataclass(frozen=True)
class Config:
    """Each part is checked when it is first used. `folder` only makes errors name the whole path."""

    texts: Mapping[str, str]
    folder: str = ""

    @cached_property
    def settings(self) -> Settings:
        return self._file(SETTINGS).load(Settings)

    @cached_property
    def rules(self) -> Rules:
        found = {name: self._file(name) for name in RULE_FILES}
        return load_rules(found, self.settings.conformance, ZoneInfo(self.settings.time_zone))

    @cached_property
    def briefs(self) -> dict[str, Brief]:
        found = [self._file(name) for name in self.texts if name.startswith("roles/")]
        return load_briefs(found, SKILLS, self.rules.variables)

    @cached_property
    def digest(self) -> str:
        return sha256(canonical(self.texts).encode()).hexdigest()[:16]

    def checked(self) -> "Config":
        _ = self.briefs  # They rest on the rules, and those on the settings.
        return self

    def _file(self, name: str) -> EditableFile:
        return EditableFile(str(PurePath(self.folder, name)), self.texts[name])


def shipped_texts() -> dict[str, str]:
    """The defaults, by their path in a workspace."""
    found = {SETTINGS: files("actors") / SETTINGS}
    found |= {name: files("predicates") / "defaults" / PurePath(name).name for name in RULE_FILES}
    found |= {f"roles/{brief.name}": brief for brief in sorted((files("roles") / "briefs").iterdir(), key=str)}
    return {name: path.read_text(encoding="utf-8") for name, path in found.items()}


def recorded_texts(store: Store) -> dict[str, str] | None:
    found = store.latest(WORKSPACE_STREAM, "configured", scope=f"{RESERVED}configured")
    return orjson.loads(found[0].body)["files"] if found and found[0].body else None
