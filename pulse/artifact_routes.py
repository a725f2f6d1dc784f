"""The HTTP side of artifacts."""

from typing import Any, Literal

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict

from actors.artifacts import shelf
from ledger.inputs import Label
from ledger.times import now_us
from pulse import artifacts
from pulse.access.viewers import DEAL_READERS, MANAGERS, Viewer, allow
from pulse.access.writes import check_on
from pulse.reading import Reader

CALLS_AT_ONCE = 8
_OWN_THREADS = CapacityLimiter(CALLS_AT_ONCE)  # A stalled model must not use up those of other requests.


class Wanted(BaseModel):
    model_config = ConfigDict(extra="forbid")
    deal: Label
    kind: Label
    upgrade: bool = False


async def made_for(viewer: Viewer, reader: Reader, it: Wanted) -> dict[str, Any]:
    await to_thread.run_sync(check_on, viewer, reader, it.deal)
    asked = reader, it.deal, it.kind, viewer.author, it.upgrade
    return await to_thread.run_sync(artifacts.make, *asked, abandon_on_cancel=True, limiter=_OWN_THREADS)


def download(found: dict[str, Any], suffix: str) -> Response:
    saving = {"Content-Disposition": f'attachment; filename="{found["kind"]}-{found["id"]}.{suffix}"'}
    return Response(artifacts.as_file(found, suffix), headers=saving, media_type=artifacts.MEDIA_TYPES[suffix])


def artifact_routes(reader: Reader) -> APIRouter:
    routes = APIRouter(prefix="/v1")

    @routes.post("/artifacts", summary="Make an artifact, or give the stored one, as `pulse artifact --json`")
    @allow(*DEAL_READERS)
    async def make(it: Wanted, request: Request) -> dict[str, Any]:
        return await made_for(request.user, reader, it)

    @routes.get("/artifacts", summary="Stored artifacts, as `pulse artifacts list --json`")
    @allow(*DEAL_READERS)
    def listed(deal: str | None = None) -> list[dict[str, Any]]:
        return artifacts.listed(reader, deal)

    @routes.get("/artifacts/{id}", summary="One stored artifact, as `pulse artifacts show`")
    @allow(*DEAL_READERS)
    def one(id: str, format: Literal["json", "md", "docx"] = "json") -> Response:
        found = shelf.stored_as(reader.store, id)
        return JSONResponse(found) if format == "json" else download(found, format)

    @routes.get("/spend", summary="Each role's spend on the model, as `pulse artifacts spend --json`")
    @allow(*MANAGERS, "operator")
    def spend() -> list[dict[str, Any]]:
        return shelf.spending(reader.store, reader.config, now_us())

    return routes
