"""The `ring:` part of pulse.yaml. Keys that end in `_from` name an environment variable."""

from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from ledger.editable import Editable, Zone
from ledger.errors import did_you_mean
from ledger.inputs import Name
from ledger.record.persons import person_id
from ledger.signals import Scout, Tag, Weight
from skills.ring.source_settings import Intake, Sources

Mailbox = Annotated[
    str, StringConstraints(strip_whitespace=True, to_lower=True, pattern=r"^\s*[^\s@<>]+@[^\s@<>]+\s*$")
]


class Member(Editable):
    name: Name
    addresses: list[Mailbox] = []
    logins: list[Name] = []  # On GitHub, and the ids by which Teams and Dataverse know them.
    pod: Name | None = None


class Principal(Member):
    time_zone: Zone | None = None  # With none, the workspace's.


class Stakeholder(Member):
    weight: Weight = 3
    customer: Name | None = None


class Pod(Editable):
    """An item is the pod's if it has one of these, or one of the pod's people sent it."""

    name: Name
    words: list[Name] = []
    areas: list[Name] = []  # Area paths in Azure DevOps.
    repositories: list[Name] = []


class Customer(Editable):
    name: Name
    aliases: list[Name] = []
    domains: list[Name] = []

    @model_validator(mode="before")
    @classmethod
    def _a_name_will_do(cls, given: object) -> object:
        return {"name": given} if isinstance(given, str) else given


class Switches(Editable):
    enabled: bool = False
    signal_scout: bool = Field(False, alias="signal-scout")
    backlog_sentinel: bool = Field(False, alias="backlog-sentinel")
    pipeline_watcher: bool = Field(False, alias="pipeline-watcher")
    reuse_scout: bool = Field(False, alias="reuse-scout")
    intake_triage: bool = Field(False, alias="intake-triage")

    def is_on(self, scout: Scout) -> bool:
        return bool(getattr(self, scout.replace("-", "_")))


class RingSettings(Editable):
    principal: Principal
    stakeholders: list[Stakeholder] = []
    team: list[Member] = []
    pods: list[Pod] = []
    customers: list[Customer] = []
    scouts: Switches = Field(default_factory=lambda: Switches.model_validate({}))
    sources: Sources = Field(default_factory=Sources)
    intake: Intake = Field(default_factory=Intake)
    tag_words: dict[Tag, list[Name]] = {}  # Besides the shipped ones.
    title_words: list[Name] = []  # Names of products and projects, which a title would otherwise lose.

    @property
    def everyone(self) -> list[Member]:
        return [self.principal, *self.stakeholders, *self.team]

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        seen: set[str] = set()
        for person in self.everyone:
            for mark in {person_id(it) for it in (person.name, *person.addresses, *person.logins)}:
                if mark in seen:
                    raise ValueError(f"{mark!r} is given for two people. List each person once.")
                seen.add(mark)
        pods, customers = [it.name for it in self.pods], [it.name for it in self.customers]
        named = [(it.pod, pods, "pods") for it in self.everyone]
        for name, known, key in named + [(it.customer, customers, "customers") for it in self.stakeholders]:
            if name and name not in known:
                raise ValueError(f"{name!r} is not one of the ring's `{key}`.{did_you_mean(name, known)}")
        sources, intake = self.sources, self.intake
        for key, source, is_needed in (
            ("graph", sources.graph, intake.mailboxes or intake.channels),
            ("dataverse", sources.dataverse, intake.forms),
            ("azure_devops", sources.azure_devops, intake.areas),
        ):
            if is_needed and not source:
                raise ValueError(f"`intake` needs `sources.{key}`, whose credentials it reads with.")
        if sources.graph and not set(sources.graph.channels).isdisjoint(intake.channels):
            raise ValueError(
                "a channel may be polled once a day, so list it under `sources.graph` or `intake`, not both."
            )
        return self
