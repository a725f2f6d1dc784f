"""The feed of work items' revisions."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qs, urlsplit

from ledger.times import iso, parse_us
from skills.ring.devops.api import VERSION, project_url, signed_in
from skills.ring.items import Batch, Item, party, text_of
from skills.ring.pace import Pace
from skills.ring.source_settings import AzureDevOpsSettings
from skills.services.http import Refused, Service, retry_after_s
from skills.services.source import Cursor

_OPTIONS = {**VERSION, "$expand": "fields", "includeDeleted": "true", "$maxPageSize": 200}
_TEXTS = ("System.History", "System.Description", "Microsoft.VSTS.TCM.ReproSteps", "System.Tags")
_DUE = ("Microsoft.VSTS.Scheduling.DueDate", "Microsoft.VSTS.Scheduling.TargetDate")


def read_revisions(
    service: Service, settings: AzureDevOpsSettings, pace: Pace, back_us: int, now_us: int, cursor: Cursor
) -> Iterator[Batch]:
    """The token is kept and not the link, which may leave out the options that bring the descriptions."""
    token, since_us, may_restart = cursor.get("token"), cursor.get("since_us", now_us - back_us), True
    while True:
        start = {"continuationToken": token} if token else {"startDateTime": iso(since_us // 10**6 * 10**6)}
        try:
            answer = service.ask("GET", "/reporting/workitemrevisions", params=_OPTIONS | start)
        except Refused as refused:
            if not (token and may_restart and refused.status in (400, 410)):
                raise
            token, may_restart = None, False
            continue
        found = signed_in(service, answer, settings)
        token = found.get("continuationToken") or parse_qs(urlsplit(found["nextLink"]).query)["continuationToken"][0]
        since_us = now_us - back_us if found["isLastBatch"] else since_us
        yield Batch([_revision(it, settings) for it in found["values"]], {"token": token, "since_us": since_us})
        if found["isLastBatch"]:
            return
        if wait_s := retry_after_s(answer.headers):  # It can come with a good answer.
            pace.sleep(wait_s)


def _revision(row: dict[str, Any], settings: AzureDevOpsSettings) -> Item:
    fields, number, url = row["fields"], int(row["id"]), settings.url.rstrip("/").lower()
    return Item(
        "work_item",
        "azure-devops",
        [url, number, row["rev"]],
        [url, number],
        parse_us(fields["System.ChangedDate"]),
        fields.get("System.Title", ""),
        "\n".join(text_of(fields[name]) for name in _TEXTS if fields.get(name)),
        party(fields.get("System.ChangedBy")),
        owner=party(fields.get("System.AssignedTo")),
        area=fields.get("System.AreaPath", ""),
        state="deleted" if fields.get("System.IsDeleted") else fields.get("System.State"),
        due_us=next((parse_us(fields[name]) for name in _DUE if fields.get(name)), None),
        label=f"Work item {number}",
        remark=f"Revision {int(row['rev'])}",
        ref=str(number),
        link=f"{project_url(settings)}/_workitems/edit/{number}",
    )
