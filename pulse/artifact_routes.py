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
from pulse.access.viewers import DEAL_READERS, MANAGERS, allow
from pulse.access.writes import check_on
from pulse.reading import Reader

CALLS_AT_ONCE = 8


class Wanted(BaseModel):
    model_config = ConfigDict(extra="forbid")
    deal: Label
    kind: Label
    upgrade: bool = False


def artifact_routes(reader: Reader) -> APIRouter:
    routes = APIRouter(prefix="/v1")
    own_threads = CapacityLimiter(CALLS_AT_ONCE)  # A stalled model must not use up those of other requests.

    @routes.post("/artifacts", summary="Make an artifact, or give the stored one, as `pulse artifact --json`")
    @allow(*DEAL_READERS)
    async def make(it: Wanted, request: Request) -> dict[str, Any]:
        await to_thread.run_sync(check_on, request.user, reader, it.deal)
        asked = reader, it.deal, it.kind, request.user.author, it.upgrade
        return await to_thread.run_sync(artifacts.make, *asked, abandon_on_cancel=True, limiter=own_threads)

    @routes.get("/artifacts", summary="Stored artifacts, as `pulse artifacts list --json`")
    @allow(*DEAL_READERS)
    def listed(deal: str | None = None) -> list[dict[str, Any]]:
        return artifacts.listed(reader, deal)

    @routes.get("/artifacts/{id}", summary="One stored artifact, as `pulse artifacts show`")
    @allow(*DEAL_READERS)
    def one(id: str, format: Literal["json", "md", "docx"] = "json") -> Response:
        found = shelf.stored_as(reader.store, id)
        if format == "json":
            return JSONResponse(found)
        saving = {"Content-Disposition": f'attachment; filename="{found["kind"]}-{found["id"]}.{format}"'}
        return Response(artifacts.as_file(found, format), headers=saving, media_type=artifacts.MEDIA_TYPES[format])

    @routes.get("/spend", summary="Each role's spend on the model, as `pulse artifacts spend --json`")
    @allow(*MANAGERS, "operator")
    def spend() -> list[dict[str, Any]]:
        return shelf.spending(reader.store, reader.config, now_us())

    return routes
