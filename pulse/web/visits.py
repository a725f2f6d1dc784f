"""What a page's handler is given: who is asking, their form, and the ways to answer and to write."""

import re
import secrets
from collections.abc import Mapping
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import RedirectResponse
from fastapi.routing import APIRoute
from starlette.datastructures import FormData

from ledger.errors import NotFound, TooLarge
from ledger.times import iso, now_us
from pulse.access.guard import READING, check_csrf
from pulse.access.viewers import Viewer
from pulse.access.writes import Checked, check_on
from pulse.ingest.files import MAX_FILE_BYTES, too_large
from pulse.loading import Loaded, load
from pulse.monitoring.monitor import Monitor
from pulse.reading import Reader
from pulse.reloading import ThroughRouter
from pulse.web.flashes import Flash
from pulse.web.rendering import render, tracks_deals
from pulse.writing import Sender
from skills.files.event_lines import Reading

MAX_FORM_BYTES = 2**20
_OWN_PATH = re.compile(r"/(?![/\\])[!-~]*")


def own_path(given: object, otherwise: str = "/") -> str:
    """A redirect must not leave the site."""
    return given if isinstance(given, str) and _OWN_PATH.fullmatch(given) else otherwise


class Visit:
    def __init__(self, request: Request, form: FormData) -> None:
        self.request, self.form = request, form
        self.viewer: Viewer = request.user
        self.monitor: Monitor = request.app.state.monitor
        self.reader: Reader = self.monitor.minder.reader
        self._router = ThroughRouter(self.monitor.minder, self.viewer.author if self.viewer else "")

    def field(self, name: str) -> str:
        """Trimmed, and empty if it was not sent."""
        value = self.form.get(name)
        return value.replace("\r\n", "\n").strip() if isinstance(value, str) else ""

    def render(self, template: str, status: int = 200, /, **context: Any) -> Response:
        return render(self.request, template, status, context)

    def done(self, message: str, to: str | None = None) -> Response:
        if session := self.request.state.session:
            self.request.app.state.flashes.leave(session, Flash("good", message))
        return RedirectResponse(to or own_path(self.field("_back")), 303)

    def sender(self, derived_for: str | None = None) -> Sender:
        """For a thread, such as that of a plain `def` handler."""
        if derived_for is not None:
            check_on(self.viewer, self.reader, derived_for)
        return Checked(self._router, self.viewer, self.reader, derived=derived_for is not None)

    def write(self, *events: Mapping[str, Any]) -> Loaded:
        reading, at_us = Reading(), now_us()
        filled = ({"key": f"web-{secrets.token_hex(6)}", "at": iso(at_us), "source": "manual", **it} for it in events)
        reading.admit(((None, it) for it in filled), "", self.reader.config.rules, at_us)
        return load(reading, self.sender())


async def _visit(request: Request) -> Visit:
    if isinstance(request.scope["route"], DealRoute) and not tracks_deals(request):
        raise NotFound("The deal agents are off in this workspace. Add deals to `agents` in pulse.yaml.")
    if request.method in READING:
        return Visit(request, FormData())
    is_upload = request.user and request.headers.get("content-type", "").startswith("multipart/")
    limit = MAX_FORM_BYTES + (MAX_FILE_BYTES if is_upload else 0)
    if int(request.headers.get("content-length", limit + 1 if "transfer-encoding" in request.headers else 0)) > limit:
        raise too_large("The upload") if is_upload else TooLarge(f"This form may hold {limit // 2**20} MB.")
    request.state.form = form = await request.form()
    check_csrf(request, str(form.get("_csrf") or request.headers.get("x-csrf-token", "")))
    return Visit(request, form)


Visiting = Annotated[Visit, Depends(_visit)]


class PageRoute(APIRoute):
    is_page = True


class DealRoute(PageRoute):
    """With the deal agents off, nothing keeps it up to date. It then says so, and has no link."""


def page_routes(kind: type[PageRoute] = PageRoute) -> APIRouter:
    return APIRouter(route_class=kind, include_in_schema=False, dependencies=[Depends(_visit)])
