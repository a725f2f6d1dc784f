"""A workspace's connections, as `pulse.yaml` gives them. Keys that end in `_from` name an environment variable."""

from typing import Annotated, Literal

from pydantic import Field

from ledger.editable import Editable
from roles.brief import Name

Variable = Annotated[str, Field(pattern=r"^[A-Z][A-Z0-9_]*$")]
Address = Annotated[str, Field(pattern=r"^https?://[^\s/@]+(/\S*)?$")]


class Polled(Editable):
    every_minutes: Annotated[float, Field(ge=0.01, le=720)] = 5


class HubSpotSettings(Polled):
    kind: Literal["hubspot"]
    name: Name = "hubspot"
    url: Address = "https://api.hubapi.com"
    token_from: Variable = "HUBSPOT_TOKEN"
    secret_from: Variable | None = None  # An app's client secret. Without it no webhook is taken.
    properties: dict[str, str] = {}  # HubSpot's property, and the SPICED field that it fills at Level 1.
    write_back: bool = False
