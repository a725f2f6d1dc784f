"""Makes a backlog work item once. Azure DevOps has no idempotency key, so the item carries its key as a tag."""

from html import escape
from urllib.parse import quote

from ledger.errors import PulseError
from ledger.signals import opaque_id
from skills.deliver.outcome import Outcome
from skills.ring.devops.api import VERSION, devops, signed_in
from skills.ring.pace import UNHURRIED, Pace
from skills.ring.source_settings import AzureDevOpsSettings
from skills.services.http import Service

MAX_TITLE_CHARS = 255
# A request whose answer was lost may still be running there, and a look-up would not see it yet.
SETTLE_S = 120


def write_work_item(
    settings: AzureDevOpsSettings, key: str, title: str, text: str, area: str | None = None, pace: Pace = UNHURRIED
) -> Outcome:
    """One try, which looks for the key first, so it may be repeated once `wait_s` has passed.

    The note of `sent` is the work item's id.
    """
    tag = f"pulse-{opaque_id(key)}"
    fields = {
        "System.Title": " ".join(title.split())[:MAX_TITLE_CHARS],
        "System.Description": "<br>".join(escape(text).splitlines()),
        "System.Tags": tag,
        "System.AreaPath": area,
    }
    patch = [{"op": "add", "path": f"/fields/{name}", "value": value} for name, value in fields.items() if value]
    try:
        with devops(settings, pace) as service:
            return _found(service, settings, tag) or _made(service, settings, patch)
    except PulseError as error:
        return Outcome("not_sent", str(error))


def _found(service: Service, settings: AzureDevOpsSettings, tag: str) -> Outcome | None:
    """None only if it is certainly not there."""
    query = {"query": f"SELECT [System.Id] FROM WorkItems WHERE [System.Tags] CONTAINS '{tag}'"}
    outcome, answer = service.attempt("POST", "/wiql", json=query, params=VERSION)
    if answer is None:
        return outcome._replace(result="not_sent") if outcome.result == "uncertain" else outcome
    found = signed_in(service, answer, settings)["workItems"]
    return Outcome("sent", str(found[0]["id"])) if found else None


def _made(service: Service, settings: AzureDevOpsSettings, patch: object) -> Outcome:
    path, headers = f"/workitems/${quote(settings.item_type, safe='')}", {"Content-Type": "application/json-patch+json"}
    outcome, answer = service.attempt("POST", path, json=patch, params=VERSION, headers=headers)
    if answer is None:
        return outcome._replace(wait_s=SETTLE_S) if outcome.result == "uncertain" else outcome
    return Outcome("sent", str(signed_in(service, answer, settings)["id"]))
