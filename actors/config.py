"""The configuration in force: settings, rules and briefs, built from file texts that the ledger keeps."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from hashlib import sha256
from importlib.resources import files
from pathlib import PurePath
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

import orjson
from pydantic import (
    Field,
    NonNegativeInt,
    PositiveFloat,
    StringConstraints,
    ValidationInfo,
    field_validator,
    model_validator,
)

from actors import coaching, deal_health
from actors.deal import Concern, Policy
from actors.fiscal import FiscalYear, Quota, check_quotas
from actors.people import SERVING_ROLES, Person, Team, Weekday
from ledger.editable import Editable, Zone
from ledger.errors import InvalidInput, Problem, did_you_mean
from ledger.events import COACHING_STREAM, DEAL_STREAM, PARTITIONS, RESERVED, STREAM_OF, WORKSPACE_STREAM, canonical
from ledger.inputs import SourceKind
from ledger.record.persons import person_id
from ledger.store import Store
from predicates.file_names import RETIRED, RULE_FILES
from predicates.files import EditableFile
from predicates.language import Predicate, compile_rule
from predicates.loader import load_rules
from predicates.rules import Rules
from roles.brief import Brief, Name
from roles.loader import load_briefs
from skills.artifacts.kinds import FOLDER, kind_names
from skills.manifest import SKILLS
from skills.ring.settings import RingSettings
from skills.services.settings import Address, Connection, Variable
from skills.slack.settings import SKILL, SlackSettings

if TYPE_CHECKING:
    from actors.agents.agent import Agent

SETTINGS = "pulse.yaml"
GOLDEN = "golden/"
RING_BRIEFS = "roles/ring/"
OWN_CODE = "agents/"
AGENT_ESCALATION = "agent_escalation"  # For a webhook: those of the ring, and of a team's own agents.
Domain = Annotated[str, StringConstraints(to_lower=True, pattern=r"^[\w-]+(\.[\w-]+)+$")]


class Webhook(Editable):
    name: Name
    url_from: Variable  # The environment variable: a URL is often a secret.
    events: list[
        Literal[
            "handoff", "gate_regression", "ownership_moved", "owner_changed", "ack_request", "rep_notice", "escalation",
            "unowned_escalation", "observer_finding", "supervisor_escalation", "ledger_fault",
            "forecast_digest", "agent_escalation",
        ]
    ]  # fmt: skip
    per_minute: Annotated[float, Field(gt=0)] = 60
    idempotent: bool = False


class Supervision(Editable):
    hung_after_s: Annotated[float, Field(ge=1)] = 10
    restarts: NonNegativeInt = 30
    restart_window_s: PositiveFloat = 300
    standbys: Annotated[int, Field(ge=0, le=8)] = 1


class Settings(Editable):
    agents: list[Literal["deals", "ring"]] = ["deals"]
    time_zone: Zone = "UTC"
    conformance: Literal[1, 2] = 2
    people: list[Person] = []
    working_days: Annotated[list[Weekday], Field(min_length=1)] = ["mon", "tue", "wed", "thu", "fri"]
    holidays: list[date] = []
    fiscal_year: FiscalYear = Field(default_factory=FiscalYear)
    quotas: list[Quota] = []
    sources: dict[str, list[SourceKind]] = {}
    shards: Annotated[int, Field(ge=1, le=PARTITIONS[DEAL_STREAM])] = 2
    coaching_shards: Annotated[int, Field(ge=1, le=PARTITIONS[COACHING_STREAM])] = 1
    deal_cache_mb: PositiveFloat = 768
    supervision: Supervision = Field(default_factory=Supervision)
    webhooks: list[Webhook] = []
    domains: list[Domain] = []
    public_url: Address | None = None
    connections: list[Connection] = []
    slack: SlackSettings | None = None
    ring: RingSettings | None = None

    @property
    def everyone(self) -> list[Person]:
        """The ring's principal can sign in without being listed twice."""
        listed = {person_id(name) for it in self.people for name in (it.name, it.email) if name}
        if not self.ring or person_id(self.ring.principal.name) in listed:
            return self.people
        return [*self.people, Person(name=self.ring.principal.name, role="principal")]

    @property
    def tracks_deals(self) -> bool:
        return "deals" in self.agents

    @property
    def sends_to_slack(self) -> bool:
        return bool(self.slack and self.slack.send)

    @field_validator("people")
    @classmethod
    def _know_one_another(cls, people: list[Person]) -> list[Person]:
        names = [name for person in people for name in (person.name, person.email) if name]
        known = Counter(name for it in people for name in {person_id(it.name), person_id(it.email or it.name)})
        if twice := [name for name in names if known[person_id(name)] > 1]:  # One would sign in as the other.
            raise ValueError(f"two of the people are {twice[0]!r}. Give each a name and an email of their own.")
        for name in (getattr(person, role) for person in people for role in SERVING_ROLES):
            if name and person_id(name) not in known:
                raise ValueError(f"{name!r} is not one of the people.{did_you_mean(name, names)}")
        return people

    @field_validator("quotas")
    @classmethod
    def _are_of_the_people(cls, quotas: list[Quota], info: ValidationInfo) -> list[Quota]:
        return check_quotas(quotas, info.data["people"]) if "people" in info.data else quotas

    @field_validator("webhooks", "connections")
    @classmethod
    def _have_names_of_their_own(cls, listed: list[Any], info: ValidationInfo) -> list[Any]:
        if len({it.name for it in listed}) < len(listed):
            raise ValueError(f"two {info.field_name} have the same name. Give each a `name` of its own.")
        return listed

    @model_validator(mode="after")
    def _has_a_principal(self) -> Self:
        if "ring" in self.agents and not self.ring:
            raise ValueError("the ring is on, and has nobody to serve. Add `ring: {principal: {name: ...}}`.")
        return self


@dataclass(frozen=True)
class Config:
    """Each part is checked when it is first used. `folder` only makes errors name the whole path."""

    texts: Mapping[str, str]
    folder: str = ""

    @cached_property
    def settings(self) -> Settings:
        return self.file(SETTINGS).load(Settings)

    @cached_property
    def rules(self) -> Rules:
        return load_rules(self.rule_files(), self.settings.conformance, ZoneInfo(self.settings.time_zone))

    @cached_property
    def briefs(self) -> dict[str, Brief]:
        briefs = load_briefs(self.brief_files.values(), SKILLS, self.rules.variables)
        if problems := [
            self.brief_files[role].problem(["name"], f"it has to grant {need}, {why}.", "")
            for role, need, why in self._essentials(briefs)
            if need not in briefs[role].capabilities()
        ]:
            raise InvalidInput(problems)
        if problems := [it for brief in briefs.values() for it in self._unknown_drafts(brief)]:
            raise InvalidInput(problems)
        return briefs

    @cached_property
    def brief_files(self) -> dict[str, EditableFile]:
        """The ring's are read only while it is on."""
        found: dict[str, EditableFile] = {}
        for name in self.texts:
            if name.startswith("roles/") and ("ring" in self.settings.agents or not name.startswith(RING_BRIEFS)):
                if (role := PurePath(name).stem) in found:
                    raise InvalidInput([Problem(f"{found[role].name} has this name too. Rename one.", name)])
                found[role] = self.file(name)
        return found

    @cached_property
    def agents(self) -> dict[str, type["Agent"]]:
        """Of the briefs that name their code."""
        if not (briefs := [it for it in self.briefs.values() if it.code]):
            return {}
        from actors.agents.code import agent_class

        sources = {name: self.file(name) for name in self.texts if name.startswith(OWN_CODE)}
        return {it.name: agent_class(it, self.brief_files[it.name], sources) for it in briefs}

    @cached_property
    def short_lived(self) -> list[str]:
        return [it.name for it in self.briefs.values() if it.code and it.mode == "short_lived"]

    @cached_property
    def peers(self) -> list[str]:
        return [it.name for it in self.briefs.values() if it.code and it.mode == "single"]

    @cached_property
    def slots(self) -> dict[str, int]:
        """How many long-lived actors write each stream."""
        sharded = {DEAL_STREAM: self.settings.shards, COACHING_STREAM: self.settings.coaching_shards}
        return (sharded if self.settings.tracks_deals else {}) | dict.fromkeys(self.peers, 1)

    @cached_property
    def ring_roles(self) -> list[str]:
        return [role for role in self.briefs if f"{RING_BRIEFS}{role}.yaml" in self.texts]

    def zone_of(self, role: str) -> ZoneInfo:
        """The ring keeps its principal's hours."""
        ring, is_of_it = self.settings.ring, role in self.ring_roles
        return ZoneInfo((is_of_it and ring and ring.principal.time_zone) or self.settings.time_zone)

    def _unknown_drafts(self, brief: Brief) -> Iterator[Problem]:
        plays = [it.shape.id for it in self.rules.plays if not it.shape.edge]  # No event makes an edge fall due.
        for n, draft in enumerate(brief.drafts):
            for key, name, known in (("kind", draft.kind, kind_names(self.texts)), ("play", draft.play, plays)):
                if name not in known:
                    advice = f"{name!r} is not one of: {', '.join(known)}.{did_you_mean(name, known)}"
                    yield self.brief_files[brief.name].problem(["drafts", n, key], advice)

    def _essentials(self, briefs: Mapping[str, Brief]) -> Iterator[tuple[str, str, str]]:
        """Without these no refusal could be recorded, or a webhook would stop the writing of what it announces."""
        own = ("configured", "trigger_set", "trigger_fired", "supervisor_escalation", "supervisor_resumed", "failover")
        kept = (kind for kind, stream in STREAM_OF.items() if stream == WORKSPACE_STREAM)
        for need in (
            f"spawn:{deal_health.ROLE}",
            f"spawn:{coaching.ROLE}",
            *(f"write:{it}" for it in own),
            *(f"read:{it}" for it in kept),
        ):
            yield "supervisor", need, "or the supervisor cannot work"
        for role, brief in briefs.items():
            if brief.code:
                yield "supervisor", f"spawn:{role}", "or that agent cannot run"
            if brief.drafts:
                yield role, "skill:write_artifact", "since it has `drafts`"
            if self.settings.sends_to_slack and not {"letter", "escalation"}.isdisjoint(brief.writes):
                yield role, f"skill:{SKILL}", "since pulse.yaml has Slack sending on"
            for webhook in self.settings.webhooks:
                if not set(webhook.events).isdisjoint([AGENT_ESCALATION] if brief.code else brief.writes):
                    yield role, "skill:post_webhook", f"since the webhook {webhook.name!r} takes its events"

    @cached_property
    def policy(self) -> Policy:
        settings, rules = self.settings, self.rules
        escalations = self.briefs[deal_health.ROLE].escalates
        concerns = {it.name: Concern(compile_rule(it.when, rules.variables), it.to) for it in escalations}
        principal = settings.ring.principal.name if settings.ring else None
        team = Team(settings.everyone, settings.working_days, settings.holidays, rules.basis.zone, principal)
        return Policy(rules, team, concerns)

    @cached_property
    def gap_steps(self) -> dict[str, Predicate]:
        return {it.to: compile_rule(it.when, it.variables({})) for it in self.briefs[coaching.ROLE].escalates}

    @cached_property
    def digest(self) -> str:
        return sha256(canonical(self.texts).encode()).hexdigest()[:16]

    def checked(self) -> "Config":
        _ = self.policy, self.agents  # They rest on the briefs, those on the rules, and those on the settings.
        return self

    def rule_files(self) -> dict[str, EditableFile]:
        return {name: self.file(name) for name in (*RULE_FILES, RETIRED) if name in self.texts}

    def file(self, name: str) -> EditableFile:
        return EditableFile(str(PurePath(self.folder, name)), self.texts[name])


def shipped_texts() -> dict[str, str]:
    """The defaults, by their path in a workspace."""
    found = {SETTINGS: files("actors") / SETTINGS}
    found |= {name: files("predicates") / "defaults" / PurePath(name).name for name in RULE_FILES}
    found[f"{GOLDEN}shipped.yaml"] = files("predicates") / "defaults" / "golden.yaml"
    for folder, shipped in (("roles/", files("roles") / "briefs"), (RING_BRIEFS, files("roles") / "briefs" / "ring")):
        found |= {folder + it.name: it for it in sorted(shipped.iterdir(), key=str) if it.name.endswith(".yaml")}
    found |= {FOLDER + it.name: it for it in sorted((files("skills.artifacts") / "defaults").iterdir(), key=str)}
    return {name: path.read_text(encoding="utf-8") for name, path in found.items()}


def own_lines(name: str, text: str) -> str:
    """What a team has written in a file. The people in shipped examples are nobody."""
    shipped = set(shipped_texts().get(name, "").splitlines())
    return "\n".join(line for line in text.splitlines() if line not in shipped)


def recorded_texts(store: Store) -> dict[str, str] | None:
    found = store.latest(WORKSPACE_STREAM, "configured", scope=f"{RESERVED}configured")
    return orjson.loads(found[0].body)["files"] if found and found[0].body else None
