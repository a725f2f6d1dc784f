"""The web app: the API, the pages, and the guard in front of both."""

from collections.abc import Mapping
from importlib.metadata import version
from typing import Annotated

from fastapi import Depends, FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.exceptions import HTTPException

from ledger.errors import PulseError, Unavailable
from ledger.times import now_us
from pulse.access.guard import Guard
from pulse.access.viewers import DEAL_READERS, EVERYONE, Viewer, allow, for_machines
from pulse.artifact_routes import artifact_routes
from pulse.event_route import Intake
from pulse.json_answers import json_answer
from pulse.moments import parse_moment
from pulse.monitoring.monitor import Monitor
from pulse.openapi import describe
from pulse.refusals import check_options
from pulse.slack.door import Door
from pulse.sources import hooks
from pulse.sources.polling import Poller
from pulse.tap_routes import tap_routes
from pulse.web.errors import refusal
from pulse.web.forecast import forecast_routes
from pulse.web.pages import add_pages
from pulse.web.visits import PageRoute
from skills.slack.settings import EVENTS_PATH


def build_app(
    monitor: Monitor, poller: Poller, slack: Door, programs: Mapping[str, Viewer], host: str = "127.0.0.1"
) -> Guard:
    """`programs` are those whose tokens are not in the database, and `host` is where the server listens."""
    app = FastAPI(
        title="Pulse",
        version=version("pulse"),
        openapi_url=None,
        dependencies=[Depends(_refuse_unknown_options)],
    )
    minder, metrics = monitor.minder, monitor.metrics
    reader, agents = minder.reader, minder.agents
    for kind in (PulseError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _refused)
    app.add_route("/v1/events", Intake(reader, minder.router, metrics).post, methods=["POST"])

    @for_machines
    async def hook(request: Request) -> Response:
        return json_answer(await hooks.receive(request.path_params["name"], request, minder, poller))

    @for_machines
    async def from_slack(request: Request) -> Response:
        return await slack.receive(request)

    app.add_route(hooks.PREFIX + "{name}", hook, methods=["POST"])
    app.add_route(EVENTS_PATH, from_slack, methods=["POST"])
    AsOf = Annotated[str | None, Query(description="A past moment, such as 2027-01-04")]

    def moment(as_of: str | None) -> int | None:
        return parse_moment(as_of, reader.config.rules.basis.zone, "as_of", end_of_day=True) if as_of else None

    @app.get("/v1/deals", summary="Every deal, as `pulse deals --json`")
    @allow(*DEAL_READERS)
    def deals(as_of: AsOf = None) -> Response:
        return json_answer(reader.deals(now_us(), moment(as_of)))

    @app.get("/v1/deals/{id:path}", summary="One deal, as `pulse deal --json`")
    @allow(*DEAL_READERS)
    def deal(id: str, as_of: AsOf = None) -> Response:
        return json_answer(reader.deal(id, now_us(), moment(as_of)))

    @app.get("/v1/status", summary="Actors, queues and sources, as `pulse status --json`")
    @allow("operator")
    async def status() -> Response:
        return json_answer(await monitor.status())

    @app.post("/v1/reload", summary="Put the workspace's files in force, as `pulse reload`")
    @allow("operator")
    async def reload() -> Response:
        await minder.reload()
        return json_answer({"config": reader.config.digest})

    @app.post("/v1/resume", summary="Start shards again after an escalation, as `pulse resume`")
    @allow("operator")
    async def resume() -> Response:
        await agents.resume()
        return json_answer({"ok": True})

    @app.get("/healthz", summary="200 while every partition has a writer", openapi_extra={"security": []})
    @for_machines
    async def health() -> Response:
        if not (await agents.status())["ready"]:
            raise Unavailable("Some partitions have no writer, or the database is not answering.")
        return json_answer({"ok": True})

    @app.get("/metrics", summary="Prometheus metrics", response_class=Response)
    @allow("operator")
    async def prometheus() -> Response:
        return Response(metrics.text(await monitor.status()), media_type=CONTENT_TYPE_LATEST)

    @app.get("/openapi.json", include_in_schema=False)
    @allow(*EVERYONE)
    def description() -> Response:
        return json_answer(app.openapi())

    app.include_router(tap_routes(minder))
    app.include_router(artifact_routes(reader))
    app.include_router(forecast_routes(reader))
    add_pages(app, monitor)
    describe(app.openapi())
    return Guard(app, reader, programs, host, refusal)


async def _refuse_unknown_options(request: Request) -> None:
    """A misspelt as_of must not answer with today's figures."""
    if not isinstance(route := request.scope["route"], PageRoute):
        check_options(request.query_params, [option.alias for option in route.dependant.query_params])


async def _refused(request: Request, error: Exception) -> Response:
    return refusal(request, error)
