"""Wires `pulse serve` together: the lock, the port, Ray, the supervisor and the web server."""

import gc
import json
import secrets
import signal
import socket
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from hashlib import sha256

import structlog
import uvicorn

from actors import deal_health
from actors.keeper import Keeper
from ledger.errors import PulseError
from ledger.store import Store
from ledger.times import now_us
from pulse.loading import OPERATOR
from pulse.reading import Reader
from pulse.workspace import Workspace, write_private
from pulse.writing import SERVING, turn_to_write
from supervisor.cluster import cluster

_LOOPBACK_OF = {"0.0.0.0": "127.0.0.1", "::": "::1"}
log = structlog.get_logger()


def serve(workspace: Workspace, host: str, port: int, when_up: Callable[[str], bool] = lambda url: True) -> None:
    """Runs until a signal. `when_up` runs beside the server with its address, and returns whether to go on serving."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # Respect nohup.
            signal.signal(number, _leave)
    with ExitStack() as stack:
        if other := stack.enter_context(turn_to_write(workspace)):
            raise PulseError(f"This workspace is already being served at {other.url}.")
        config = workspace.config()
        _ = config.briefs
        listener = stack.enter_context(_listen(host, port))
        store = Store(workspace.url)
        stack.callback(store.close)
        Keeper(store, config, now_us).require("spawn", deal_health.ROLE)  # A denial is clearer here than out of Ray.
        stack.enter_context(cluster(f"pulse-{sha256(workspace.url.encode()).hexdigest()[:12]}"))
        signal.signal(signal.SIGTERM, _leave)  # Ray has put in a handler of its own.
        # These import Ray, which has to wait until `cluster` has set its switches.
        from pulse.api import build_app
        from supervisor.agents import launch

        agents = stack.enter_context(launch(workspace.url, config, sys.stderr.isatty()))
        operator_token = secrets.token_urlsafe(32)
        app = build_app(Reader(store, config), agents, {workspace.api_token(): "api", operator_token: OPERATOR})
        settings = uvicorn.Config(app, log_level="warning", lifespan="off", ws="none", timeout_graceful_shutdown=10)
        server = uvicorn.Server(settings)
        url = _url(listener)
        listener.listen(settings.backlog)
        write_private(workspace.home / SERVING, json.dumps({"url": url, "token": operator_token}))
        stack.callback((workspace.home / SERVING).unlink, missing_ok=True)
        log.info("serving", url=url, workspace=str(workspace.home))
        gc.freeze()

        def run_beside() -> None:
            goes_on = False
            try:
                goes_on = when_up(url)
            finally:
                server.should_exit |= not goes_on

        beside = stack.enter_context(ThreadPoolExecutor(1)).submit(run_beside)
        server.run([listener])
        beside.result()


def _leave(number: int, _: object) -> None:
    """Unwinds, which shuts Ray down. A second Ctrl-C must not cut that short."""
    signal.signal(number, signal.SIG_IGN)
    raise SystemExit(0)


def _listen(host: str, port: int) -> socket.socket:
    """Bound before Ray starts, so that a taken port fails at once. It refuses connections until `listen`."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise PulseError(
            f"Cannot listen on {host} port {port}: {error.strerror}. Choose another with --port."
        ) from None
    return listener


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = _LOOPBACK_OF.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
