"""From a connection's settings to the source that reads it."""

from collections.abc import Sequence
from pkgutil import resolve_name

from actors.config import Config
from ledger.errors import NotFound, did_you_mean
from skills.services.settings import Connection
from skills.services.source import Listener, Source

# By name, so that a workspace imports only the services that it has.
_SOURCE_OF = {
    "hubspot": "skills.services.hubspot.source:HubSpot",
    "calendar": "skills.services.calendar_feed:CalendarFeed",
    "grain": "skills.services.grain:Grain",
    "docusign": "skills.services.docusign:DocuSign",
    "leads": "skills.leads.form:LeadForm",
}


def open_source(connection: Connection) -> Source | Listener:
    source: Source | Listener = resolve_name(_SOURCE_OF[connection.kind])(connection)
    return source


def named(names: Sequence[str], config: Config) -> list[Connection]:
    """With no names, all of them."""
    known = {it.name: it for it in config.settings.connections}
    if not known:
        raise NotFound("This workspace has no connections. Add them to pulse.yaml, which has examples.")
    for name in names:
        if name not in known:
            hint = did_you_mean(name, known) or f" It has: {', '.join(known)}."
            raise NotFound(f"pulse.yaml has no connection named {name[:100]!r}.{hint}")
    return [known[name] for name in dict.fromkeys(names or known)]
