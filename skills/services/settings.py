"""A workspace's connections, as `pulse.yaml` gives them. Keys that end in `_from` name an environment variable."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, field_validator

from ledger.editable import Editable
from ledger.errors import did_you_mean
from ledger.record.schema import FIELDS
from roles.brief import Name


def _unrepeated(pattern: str, advice: str) -> AfterValidator:
    """What is wrong here is often a secret, so the message leaves it out."""

    def check(given: str) -> str:
        if not re.fullmatch(pattern, given):
            raise ValueError(advice)
        return given

    return AfterValidator(check)


def _not_reserved(name: str) -> str:
    if name in ("rep", "manager", "transcript", "tap", "icp", "inbox"):
        raise ValueError(f"{name!r} means something else as the source of an event. Choose another name.")
    return name


_NAME_ONE = "give the name of an environment variable, in capitals. The secret goes in that variable, and not here."
Variable = Annotated[str, _unrepeated(r"[A-Z][A-Z0-9_]*", _NAME_ONE)]
Address = Annotated[str, _unrepeated(r"https?://[^\s/@]+(/\S*)?", "give an http or https address, with no password.")]
Source = Annotated[Name, AfterValidator(_not_reserved)]
Days = Annotated[int, Field(ge=8, le=3_650)]


class Polled(Editable):
    every_minutes: Annotated[float, Field(ge=0.01, le=720)] = 5


class HubSpotSettings(Polled):
    kind: Literal["hubspot"]
    name: Source = "hubspot"
    url: Address = "https://api.hubapi.com"
    token_from: Variable = "HUBSPOT_TOKEN"
    secret_from: Variable | None = None  # An app's client secret. Without it no webhook is taken.
    properties: dict[str, str] = {}  # HubSpot's property, and the SPICED field that it fills at Level 1.
    activity: list[Literal["emails", "calls", "meetings"]] = ["emails", "calls", "meetings"]
    write_back: bool = False

    @field_validator("properties")
    @classmethod
    def _check_properties(cls, mapped: dict[str, str]) -> dict[str, str]:
        for name, field in mapped.items():
            if not re.fullmatch(r"[a-z0-9_]+", name):
                raise ValueError(f"{name!r} is not a property's internal name, which is like go_live_date.")
            if name.startswith("pulse_"):
                raise ValueError(f"Pulse writes properties that start with pulse_, so it does not read {name!r}.")
            if field not in FIELDS:
                raise ValueError(f"{field!r} is not a field.{did_you_mean(field, FIELDS) or ' See `pulse fields`.'}")
        return mapped


class CalendarSettings(Polled):
    kind: Literal["calendar"]
    name: Source = "calendar"
    url_from: Variable
    person: str | None = None  # Whose it is. With nobody, it is taken to hold the whole team's meetings.
    history_days: Days = 90


class GrainSettings(Polled):
    kind: Literal["grain"]
    name: Source = "grain"
    url: Address = "https://api.grain.com/_/public-api/v2"
    token_from: Variable = "GRAIN_TOKEN"
    hook_token_from: Variable | None = None  # Without it no webhook is taken.
    history_days: Days = 90


class DocuSignSettings(Editable):
    kind: Literal["docusign"]
    name: Source = "docusign"
    secret_from: Variable = "DOCUSIGN_CONNECT_KEY"
    deal_field: str = "deal_id"  # The envelope's custom field.
    # An envelope with one of these in its subject is not the contract.
    not_contracts: list[Annotated[str, Field(min_length=1)]] = [
        "NDA", "MNDA", "non-disclosure", "nondisclosure", "confidentiality", "DPA", "data processing", "BAA", "pilot",
        "trial", "evaluation", "letter of intent", "LOI",
    ]  # fmt: skip


class LeadSettings(Editable):
    kind: Literal["leads"]
    name: Source = "leads"
    channel: Literal["inbound", "referral"] = "inbound"
    token_from: Variable = "LEADS_TOKEN"


Connection = Annotated[
    HubSpotSettings | CalendarSettings | GrainSettings | DocuSignSettings | LeadSettings, Field(discriminator="kind")
]
