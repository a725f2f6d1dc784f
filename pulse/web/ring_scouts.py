"""The principal's page on the scouts."""

from fastapi import Response

from actors.ring.scouts.state import scouts_state
from ledger.times import now_us
from pulse.access.viewers import allow
from pulse.web.visits import Visiting, page_routes

routes = page_routes()


@routes.get("/ring/scouts")
@allow("principal")
def scouts(visit: Visiting) -> Response:
    return visit.render("ring/scouts.html", scouts=scouts_state(visit.reader.store, visit.reader.config, now_us()))
