"""A deal's artifacts: asking for one, reading it and downloading it."""

from typing import Literal
from urllib.parse import urlencode

from fastapi import Response

from actors.artifacts import shelf
from ledger.record.history import COURSE, CRM
from pulse.access.viewers import DEAL_READERS, allow
from pulse.artifact_routes import Wanted, download, made_for
from pulse.web.papers import as_html
from pulse.web.visits import DealRoute, Visiting, page_routes

routes = page_routes(DealRoute)


@routes.post("/deal/artifact")
@allow(*DEAL_READERS)
async def ask(visit: Visiting) -> Response:
    wanted = Wanted.model_construct(
        deal=visit.field("deal"), kind=visit.field("kind"), upgrade=bool(visit.field("upgrade"))
    )
    made = await made_for(visit.viewer, visit.reader, wanted)
    told = "Drafted." if made["new"] else "Nothing has changed since this was drafted."
    return visit.done(told, f"/deal/artifact?{urlencode({'deal': made['deal'], 'id': made['id']})}")


@routes.get("/deal/artifact")
@allow(*DEAL_READERS)
def read(visit: Visiting, deal: str, id: str, format: Literal["html", "md", "docx"] = "html") -> Response:
    deal, snapshot = visit.reader.snapshot(deal)
    found = shelf.stored_as(visit.reader.store, id, [deal, *snapshot["parts"][COURSE]["aliases"]])
    if format != "html":
        return download(found, format)
    about = {"id": deal, "name": snapshot["parts"][CRM]["attributes"].get("name")}
    return visit.render("deal/artifact.html", deal=about, artifact=found, body=as_html(found["markdown"]))
