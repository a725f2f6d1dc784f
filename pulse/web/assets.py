"""The stylesheets and scripts. They hold nothing private, and the sign-in page needs them."""

from fastapi import Response
from fastapi.responses import FileResponse

from ledger.errors import NotFound
from pulse.access.viewers import public
from pulse.web.rendering import static_files
from pulse.web.visits import page_routes

routes = page_routes()


@routes.get("/static/{name}")
@public
def asset(name: str) -> Response:
    if name not in static_files():
        raise NotFound("There is no such file.")
    return FileResponse(static_files()[name], headers={"Cache-Control": "public, max-age=31536000, immutable"})
