"""The principal's pages from the chief of staff: the brief, prep, the sign-off queue, quiet watch and the backlog."""

import re
import secrets
from contextlib import suppress
from typing import Any

from fastapi import Response

from actors.ring.chief_of_staff import kinds
from ledger.errors import Unavailable
from ledger.times import now_us
from pulse.access.viewers import allow
from pulse.ring.desk import Desk
from pulse.ring.orders import STATUSES, Orders
from pulse.web.papers import as_html
from pulse.web.visits import Visit, Visiting, page_routes

routes = page_routes()
# A comma parts two recipients, unless it is within quotes.
_RECIPIENT = re.compile(r'(?:"[^"]{0,200}"|[^,;\n])+')


@routes.get("/ring")
@allow("principal")
def brief(visit: Visiting, brief: str | None = None) -> Response:
    desk = _desk(visit)
    # A page that the browser fetches ahead of a click has not been read.
    if (found := desk.brief(brief)) and "prefetch" not in visit.request.headers.get("sec-purpose", ""):
        with suppress(Unavailable):  # It is still worth reading while its writer is away.
            _orders(visit).mark_read(found)
    return _page(visit, "brief", brief=found, briefs=desk.briefs(), health=desk.health(), **desk.around())


@routes.post("/ring/briefs")
@allow("principal")
def brief_now(visit: Visiting) -> Response:
    is_made = _orders(visit).brief_now(extra=True)
    return visit.done("Here is a new brief." if is_made else "Nothing is new enough for another brief yet.", "/ring")


@routes.post("/ring/escalations")
@allow("principal")
def acknowledge(visit: Visiting) -> Response:
    _orders(visit).acknowledge(visit.field("id"))
    return visit.done("The escalation is acknowledged.")


@routes.get("/ring/prep/{name}")
@allow("principal")
def prep(visit: Visiting, name: str) -> Response:
    points = (found := _desk(visit).prep(name))["talking_points"]
    return _page(visit, "prep", prep=found, points=points and as_html(points["markdown"]))


@routes.get("/ring/drafts")
@allow("principal")
def drafts(visit: Visiting) -> Response:
    desk = _desk(visit)
    return _page(visit, "drafts", drafts=desk.drafts(finished=True), statuses=STATUSES, can_send=desk.can_send)


@routes.post("/ring/drafts")
@allow("principal")
def write_draft(visit: Visiting) -> Response:
    said = {"to": _recipients(visit.field("to")), "subject": visit.field("subject"), "text": visit.field("text")}
    if visit.field("id"):
        _orders(visit).give(kinds.EDIT, {"id": visit.field("id"), **said})
        return visit.done("The draft is changed, and waits for your sign-off.")
    _orders(visit).make(kinds.DRAFT, said, visit.field("key") or None)
    return visit.done("The draft waits for your sign-off.")


@routes.post("/ring/drafts/answer")
@allow("principal")
def answer_draft(visit: Visiting) -> Response:
    orders, name = _orders(visit), visit.field("id")
    match visit.field("answer"):
        case "discard":
            orders.give(kinds.DISCARD, {"id": name})
            return visit.done("The draft is discarded.")
        case "sent" | "not_sent" as said:
            orders.settle(name, said == "sent")
            return visit.done("It is marked as sent." if said == "sent" else "It waits for your sign-off again.")
    orders.give(kinds.SIGN_OFF, {"id": name, "digest": visit.field("digest")})
    return visit.done(f"{STATUSES[orders.desk.draft(name)['status']]}.")


@routes.get("/ring/quiet")
@allow("principal")
def quiet(visit: Visiting) -> Response:
    return _page(visit, "quiet", **_desk(visit).quiet())


@routes.get("/ring/backlog")
@allow("principal")
def backlog(visit: Visiting) -> Response:
    desk = _desk(visit)
    return _page(visit, "backlog", can_write=desk.can_write_rows, **desk.backlog())


@routes.post("/ring/backlog")
@allow("principal")
def answer_row(visit: Visiting) -> Response:
    if visit.field("answer") == "queue":
        _orders(visit).queue(visit.field("id"))
        return visit.done("The work item is queued.")
    _orders(visit).give(kinds.DROP_ROW, {"id": visit.field("id")})
    return visit.done("The work item is dropped.")


def _recipients(typed: str) -> list[str]:
    return [name for it in _RECIPIENT.findall(typed) if (name := it.strip())]


def _desk(visit: Visit) -> Desk:
    return Desk(visit.reader, now_us())


def _orders(visit: Visit) -> Orders:
    return Orders(visit.reader, visit.sender())


def _page(visit: Visit, template: str, /, **context: Any) -> Response:
    """A form's `key` makes sending it twice count once."""
    return visit.render(f"ring/{template}.html", key=secrets.token_hex(16), **context)
