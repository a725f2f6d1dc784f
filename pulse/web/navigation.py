"""Sends each role to its home."""

from fastapi import FastAPI, Response
from fastapi.responses import RedirectResponse
from fastapi.routing import iter_route_contexts

from pulse.access.viewers import EVERYONE, Role, allow, audience_of
from pulse.web.rendering import LINKS, may
from pulse.web.visits import DealRoute, Visiting, page_routes

routes = page_routes()


def audiences(app: FastAPI) -> dict[str | None, tuple[tuple[Role, ...], bool]]:
    """Who may open each page, and whether it needs the deal agents."""
    pages = (it for it in iter_route_contexts(app.routes) if "GET" in (it.methods or ()))
    return {it.path: (audience_of(it.endpoint).roles, isinstance(it.original_route, DealRoute)) for it in pages}


@routes.get("/")
@allow(*EVERYONE)
def home(visit: Visiting) -> Response:
    own_first = sorted(LINKS, key=lambda link: visit.viewer.role not in link[2])
    if path := next((path for path, *_ in own_first if may(visit.request, path)), None):
        return RedirectResponse(path, 303)
    return visit.render("error.html", heading="Nothing here yet", message="No page is open to your role.")
