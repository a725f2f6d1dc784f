"""A file from the browser goes through the readers of `pulse ingest`. Its name is only ever a label."""

import re
from collections.abc import Mapping
from typing import Any, Literal

from starlette.datastructures import UploadFile

from ledger.errors import InvalidInput, Problem
from ledger.events import DEAL_STREAM, stream_of
from ledger.logs import warnings_kept
from ledger.times import now_us
from pulse.access.viewers import Forbidden
from pulse.ingest.files import read_content, within_limit
from pulse.ingest.job import Job, Options
from pulse.ingest.running import commit
from pulse.moments import parse_moment
from pulse.web.deal.words import for_the_form
from pulse.web.deal.writes import Submission

_NAME_CHARS = 200
_ORDERS: dict[str | None, Literal["dmy", "mdy"]] = {"dmy": "dmy", "mdy": "mdy"}


def upload(it: Submission) -> list[str]:
    sender, file, is_operator = it.visit.sender(it.id), it.visit.form.get("file"), it.visit.viewer.role == "operator"
    if not isinstance(file, UploadFile) or not file.filename:
        raise InvalidInput([Problem("Choose a file first.")])
    if it.given("replace") and not it.rights.is_impartial:  # It would take findings out, as a dispute does.
        raise Forbidden("Only a manager can replace a stored call.")
    name, home = _plain_name(file.filename), it.visit.monitor.minder.workspace.home
    job = Job(it.reader, _options(it), now_us(), home, takes_events=is_operator)
    with warnings_kept() as warnings:
        read_content(within_limit(file.file, file.size or 0, name), name, job)
        if not is_operator:
            _check_reach(job, it.id, name)
        outcome = commit(job, sender)
    return [*outcome.lines(), *map(_worded, warnings)]


def _options(it: Submission) -> Options:
    at, reps = it.given("at"), (rep.strip() for rep in (it.given("reps") or "").split(";"))
    return Options(
        it.id,
        parse_moment(at, it.reader.config.rules.basis.zone, "date") if at else None,
        tuple(filter(None, reps)),
        _ORDERS.get(it.given("date_order")),
        bool(it.given("replace")),
        it.given("encoding"),
    )


def _plain_name(sent_as: str) -> str:
    """Its end is kept, which has the kind of file. Some browsers send the folders too."""
    last = re.split(r"[/\\]", sent_as)[-1]
    return "".join(it for it in last if it.isprintable())[-_NAME_CHARS:].strip() or "the file"


def _check_reach(job: Job, deal: str, name: str) -> None:
    for event in (line.event for line in job.reading.lines):
        if event.type in ("deal", "crm_export") or (stream_of(event.type) == DEAL_STREAM and event.scope != deal):
            advice = "only an operator may load the CRM's data. You can upload a transcript or a calendar."
            raise InvalidInput([Problem(advice, name)])


def _worded(warning: Mapping[str, Any]) -> str:
    details = "; ".join(f"{name}: {value}" for name, value in warning.items() if name not in ("event", "file"))
    return f"Note: {for_the_form(warning['event'])}" + f" ({details})" * bool(details)
