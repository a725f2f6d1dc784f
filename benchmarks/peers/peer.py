"""A peer's process: python -m benchmarks.peers.peer NAME URL [PORT]. With no port it rebuilds every record."""

import gc
import os
import sys
from importlib import import_module

import orjson

from benchmarks.peers.work import Deals, rebuilt


def serve(deals: Deals, port: int) -> None:
    """Behind the web server that Pulse uses."""
    import uvicorn
    from starlette.applications import Starlette
    from starlette.concurrency import run_in_threadpool
    from starlette.requests import Request
    from starlette.responses import Response
    from starlette.routing import Route

    async def events(request: Request) -> Response:
        return Response(orjson.dumps(await run_in_threadpool(deals.take, await request.body())))

    gc.freeze()
    app = Starlette(routes=[Route("/v1/events", events, methods=["POST"])])
    uvicorn.run(app, port=port, log_level="warning", lifespan="off", ws="none")


def main(name: str, url: str, port: str = "") -> None:
    gc.set_threshold(100_000, 50, 100)  # As in Pulse's shards.
    log = import_module(f"benchmarks.peers.on_{name}").Log(url)
    if port:
        serve(Deals(log), int(port))
    else:
        os.write(1, orjson.dumps(rebuilt(log.everything())))
        os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
