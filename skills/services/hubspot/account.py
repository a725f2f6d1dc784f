"""What an account's ids stand for: its pipelines, stages and owners, with its time zone and currency."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from skills.services.http import Refused
from skills.services.hubspot.api import VERSION, Api, is_denied
from skills.services.hubspot.values import Record, number, someone, text


class Stage(NamedTuple):
    created: str
    id: str
    pipeline_id: str
    label: str
    pipeline: str
    outcome: str | None  # None where the stage's metadata does not say.


@dataclass(frozen=True)
class Account:
    """`details` and `owners` are None where the token may not read them."""

    details: Record | None
    pipelines: list[Record]
    owners: list[Record] | None
    workspace_zone: ZoneInfo

    @cached_property
    def own_zone(self) -> ZoneInfo | None:
        try:
            return ZoneInfo((self.details or {}).get("timeZone") or "")
        except (ValueError, ZoneInfoNotFoundError):
            return None

    @property
    def zone(self) -> ZoneInfo:
        return self.own_zone or self.workspace_zone

    @cached_property
    def stages(self) -> list[Stage]:
        """The oldest first."""
        return sorted(
            Stage(it.get("createdAt", ""), it["id"], its["id"], _label(it), _label(its), _outcome(it))
            for its in self.pipelines
            for it in its["stages"]
        )

    @cached_property
    def _stages(self) -> dict[tuple[str | None, str | None], Stage]:
        return {(pipeline, it.id): it for it in self.stages for pipeline in (None, it.pipeline_id)}

    def stage(self, pipeline: str | None, stage: str | None) -> Stage | None:
        return self._stages.get((pipeline, stage)) or self._stages.get((None, stage))

    @cached_property
    def people(self) -> dict[str, dict[str, str]]:
        """Owners by id, the oldest first. Queues are nobody."""
        owners = sorted(self.owners or (), key=lambda it: (it.get("createdAt", ""), int(it["id"])))
        return {
            str(it["id"]): person
            for it in owners
            if it.get("type") != "QUEUE"
            and (person := someone(it.get("firstName"), it.get("lastName"), it.get("email")))
        }

    def owner(self, id: str | None) -> str | None:
        person = self.people.get(id or "", {})
        return person.get("email") or person.get("name")

    def meanings(self) -> dict[str, list[Any]]:
        """All that can change what a deal says without its being modified. What is new comes last in each list."""
        return {
            "stages": [tuple(it) for it in self.stages],
            "owners": [(id, self.owner(id)) for id in self.people],
            "details": [(str(self.zone), (self.details or {}).get("companyCurrency"), self.owners is None)],
        }


def read_account(api: Api, workspace_zone: ZoneInfo) -> Account:
    pipelines = api.listed(f"/crm/pipelines/{VERSION}/deals")
    details = owners = None
    try:
        details = api.call("GET", f"/account-info/{VERSION}/details")
    except Refused as error:
        if not is_denied(error):
            raise
    try:
        path = f"/crm/owners/{VERSION}"
        owners = [it for archived in (True, False) for it in api.listed(path, limit=100, archived=archived)]
    except Refused as error:
        if not is_denied(error):
            raise
    return Account(details, pipelines, owners, workspace_zone)


def _label(named: Record) -> str:
    return text(named.get("label")) or str(named["id"])


def _outcome(stage: Record) -> str | None:
    metadata = stage.get("metadata") or {}
    if (is_closed := str(metadata.get("isClosed")).lower()) != "true":
        return "open" if is_closed == "false" else None
    return {1.0: "won", 0.0: "lost", None: None}.get(number(metadata.get("probability")))
