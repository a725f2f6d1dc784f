"""Wires `pulse serve` together: the lock, the port, Ray, the supervisor and the web server."""

import asyncio
import gc
import json
import secrets
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from hashlib import sha256
from typing import TYPE_CHECKING

import httpx
import uvicorn
import uvloop

from actors.config import Config
from ledger.errors import PulseError
from ledger.logs import log
from ledger.store import SERVE, Store
from pulse.access.viewers import API, COMMANDS
from pulse.reading import Reader
from pulse.workspace import Workspace, write_private
from pulse.writing import SERVING, turn_to_write
from supervisor import cluster
from supervisor.office import take_office

if TYPE_CHECKING:
    from pulse.monitoring.monitor import Monitor

HANDOVER_S = 60
_LOOPBACK_OF = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def serve(
    workspace: Workspace, host: str, port: int, when_up: Callable[[str], bool] = lambda url: True, is_demo: bool = False
) -> None:
    """Runs until a signal. `when_up` runs beside the server with its address, and returns whether to go on serving."""
    _leave_on_signals()
    workspace.create()
    run_id, is_shared = secrets.token_hex(4), cluster.is_shared()
    with ExitStack() as stack:
        store = stack.enter_context(closing(Store(workspace.url, f"{SERVE}-{run_id}")))
        config = workspace.next_config(store, going_live=True)
        if not is_shared:  # Before Ray starts, so that a second server or a taken port fails at once.
            listener = _move_in(stack, workspace, host, port, wait_s=0)
        stack.enter_context(cluster.join(f"pulse-{sha256(workspace.identity.encode()).hexdigest()[:12]}"))
        _leave_on_signals()  # Ray has put in a handler of its own.
        # These import Ray, which has to wait until `join` has set its switches.
        from pulse.monitoring.monitor import Monitor
        from pulse.reloading import Minder
        from supervisor.launch import launch
        from supervisor.run import Run

        cluster.refuse_exposed(_secret_names(config))
        only_node = cluster.only_node() if store.engine.dialect.name == "sqlite" else None
        run = Run(run_id, workspace.url, sys.stderr.isatty(), only_node)
        if is_shared:
            _check_port(host, port)
        # Everything that can be checked has been. Only now does an earlier run give way.
        take_office(store, config)
        run.end_actors(own=False)
        take_office(store, config)  # Its supervisor may have taken the lease back as it went.
        if is_shared:
            listener = _move_in(stack, workspace, host, port, HANDOVER_S)
        minder = Minder(workspace, Reader(store, config), stack.enter_context(launch(run)))
        stack.callback((workspace.home / SERVING).unlink, missing_ok=True)
        uvloop.run(_run(workspace, Monitor(minder, may_kill=is_demo), host, listener, when_up))


async def _run(
    workspace: Workspace, monitor: "Monitor", host: str, listener: socket.socket, when_up: Callable[[str], bool]
) -> None:
    from pulse.api import build_app
    from pulse.reloading import ThroughRouter
    from pulse.slack.door import Door
    from pulse.sources.polling import Poller

    operator_token, url = secrets.token_urlsafe(32), _url(*listener.getsockname()[:2])
    minder = monitor.minder
    poller = Poller(workspace, minder.reader)
    slack = Door(minder.reader, ThroughRouter(minder, "slack"))
    app = build_app(monitor, poller, slack, {workspace.api_token(): API, operator_token: COMMANDS}, host)
    # `ray job stop` allows three seconds, and the actors have to be ended within them too.
    settings = uvicorn.Config(app, log_level="warning", lifespan="off", ws="none", timeout_graceful_shutdown=1)
    server = uvicorn.Server(settings)

    def stop() -> None:
        server.should_exit = True

    def beside() -> None:
        goes_on = False
        try:
            goes_on = when_up(url)
        finally:
            server.should_exit |= not goes_on

    listener.listen(settings.backlog)
    write_private(
        workspace.home / SERVING, json.dumps({"url": url, "token": operator_token, "ledger": workspace.identity})
    )
    log.info("serving", url=url, workspace=str(workspace.home))
    if not monitor.may_kill:  # The demo prints links of its own. Here a link would end up in the log.
        log.info("to sign in to the dashboard, run `pulse access grant operator`, or give it a name from pulse.yaml")
    gc.freeze()
    duties = (minder.watch_files(), minder.watch_supervisor(stop), poller.run(), monitor.run())
    watchers = [asyncio.create_task(it) for it in duties]
    tour = asyncio.get_running_loop().run_in_executor(None, beside)
    try:
        await server.serve([listener])
    finally:
        slack.close()
        for watcher in watchers:
            watcher.cancel()
    await tour


def _move_in(stack: ExitStack, workspace: Workspace, host: str, port: int, wait_s: float) -> socket.socket:
    """Takes the workspace's lock and the port, which a superseded run needs a moment to let go of."""
    deadline_s = time.monotonic() + wait_s
    while True:
        try:
            with ExitStack() as attempt:
                if other := attempt.enter_context(turn_to_write(workspace)):
                    raise PulseError(f"This workspace is already being served at {other.url}.")
                listener = attempt.enter_context(_listen(host, port))
                stack.enter_context(attempt.pop_all())
                return listener
        except PulseError:
            if time.monotonic() >= deadline_s:
                raise
            time.sleep(0.1)


def _check_port(host: str, port: int) -> None:
    """It has to be free, or an earlier run's."""
    try:
        _listen(host, port).close()
    except PulseError:
        with suppress(httpx.HTTPError):
            if "PULSE_API_TOKEN" in httpx.get(_url(host, port), trust_env=False, timeout=5).text:
                return
        raise


def _secret_names(config: Config) -> list[str]:
    users = (*config.settings.webhooks, *config.settings.connections, config.settings.slack or ())
    named = (value for user in users for key, value in user if key.endswith("_from") and value)
    return ["PULSE_DATABASE_URL", "PULSE_API_TOKEN", "ANTHROPIC_API_KEY", *named]


def _leave_on_signals() -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # Respect nohup.
            signal.signal(number, _leave)


def _leave(number: int, _: object) -> None:
    """Unwinds, which ends the actors. A second Ctrl-C must not cut that short."""
    signal.signal(number, signal.SIG_IGN)
    raise SystemExit(0)


def _listen(host: str, port: int) -> socket.socket:
    """It refuses connections until `listen`."""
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


def _url(host: str, port: int) -> str:
    host = _LOOPBACK_OF.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
