"""In front of the whole app, so that no route can be added without it."""

import asyncio
from collections.abc import Callable, Mapping
from hmac import compare_digest
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.routing import iter_route_contexts
from starlette.types import Message, Receive, Scope, Send

from ledger.credentials import Kind
from ledger.errors import PulseError, Unavailable
from ledger.times import now_us
from pulse.access import keys
from pulse.access.origins import is_from_our_page, is_loopback, is_our_host
from pulse.access.policy import HEADERS
from pulse.access.throttle import Throttle
from pulse.access.viewers import EVERYONE, Audience, Forbidden, Viewer, audience_of
from pulse.reading import Reader

READING = ("GET", "HEAD")
# An operator who is watching as the database goes down stays signed in, to see that. Nothing can be revoked meanwhile.
WATCHING_US = 60_000_000
# The cause would name the database to someone who may be nobody.
NO_DATABASE = "The database is not answering, so nobody can sign in. Try again shortly."
# `pulse serve` knows an earlier run on its port by the variable's name.
_HOW_TO_SIGN_IN = (
    "Send `Authorization: Bearer` with PULSE_API_TOKEN, the workspace's api_token file, or a token from "
    f"`pulse access grant --token`. In a browser, open {keys.SIGN_IN}."
)


class NotSignedIn(PulseError):
    """No key, or one that is not live."""


class WrongHost(PulseError):
    """Asked for under a name that is not this server's."""


def cookie_name(request: Request) -> str:
    """Browsers share cookies among a host's ports, where a demo may run beside the real thing."""
    port = request.headers.get("host", "").rpartition(":")[2]
    return f"pulse_session_{port}" if port.isascii() and port.isdigit() else "pulse_session"


def address_of(request: Request) -> str:
    return request.client.host if request.client else ""


def check_csrf(request: Request, given: str) -> None:
    session = request.state.session
    if session and not compare_digest(keys.csrf_token(session).encode(), given.encode(errors="replace")):
        raise Forbidden("This form is from before you last signed in. Nothing was saved: send it again.")


class Guard:
    """Leaves the viewer in `request.user`, and a browser's session in `request.state.session`."""

    def __init__(
        self,
        app: FastAPI,
        reader: Reader,
        programs: Mapping[str, Viewer],
        listening_on: str,
        refusal: Callable[[Request, Exception], Response],
    ) -> None:
        self.app, self._reader, self._listening_on, self._refusal = app, reader, listening_on, refusal
        self._programs = {token.encode(): viewer for token, viewer in programs.items()}
        self._routes = list(iter_route_contexts(app.routes))
        self._throttle = app.state.throttle = Throttle()
        self._watching: dict[tuple[str, Kind], tuple[int, Viewer | None]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = {name for name, _ in message["headers"]}
                message["headers"] = [*message["headers"], *(it for it in HEADERS.items() if it[0] not in own)]
            await send(message)

        scope.update(app=self.app, user=None, state={"session": None})
        request = Request(scope)
        try:
            await self._admit(request)
        except PulseError as error:
            await self._refusal(request, error)(scope, receive, with_headers)
        else:
            await self.app(scope, receive, with_headers)

    async def _admit(self, request: Request) -> None:
        route = self._route(request.method, request.scope["path"])
        audience = audience_of(route.endpoint) if route else Audience(EVERYONE)  # The app will say what is missing.
        if audience.any_host:
            return
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        bearer = bearer.strip() if scheme.lower() == "bearer" else ""
        self._check_host(request, bool(bearer) and audience.needs_login)
        is_write = request.method not in READING
        if is_write and not bearer and not is_from_our_page(request.headers, self._reader.config.settings.public_url):
            raise Forbidden("This request came from another site's page, so nothing was done.")
        if not audience.needs_login:
            return
        request.scope["user"] = viewer = await (self._by_token(request, bearer) if bearer else self._by_cookie(request))
        if not viewer:
            raise NotSignedIn(_HOW_TO_SIGN_IN)
        if not audience.roles:
            raise Forbidden("This route does not say whom it is for. Give it `@allow(...)`.")
        if not viewer.has_any(audience.roles):
            raise Forbidden(f"This is for the role {' or '.join(audience.roles)}, and yours is {viewer.role}.")
        if is_write and route and not hasattr(route.original_route, "is_page"):  # A page checks its form.
            check_csrf(request, request.headers.get("x-csrf-token", ""))

    def _route(self, method: str, path: str) -> Any:
        wanted = set(READING if method == "HEAD" else [method])
        return next((it for it in self._routes if wanted & (it.methods or wanted) and it.path_regex.match(path)), None)

    def _check_host(self, request: Request, needs_its_token: bool) -> None:
        if needs_its_token and not is_loopback(self._listening_on):  # A scraper may know it by any service name.
            return
        host = request.headers.get("host", "")
        if not is_our_host(host, self._listening_on, self._reader.config.settings.public_url):
            raise WrongHost(f"Pulse does not answer to the name {host[:200]!r}. Set `public_url` in pulse.yaml to it.")

    async def _by_token(self, request: Request, token: str) -> Viewer | None:
        if known := [it for own, it in self._programs.items() if compare_digest(own, token.encode("latin-1"))]:
            return known[0]
        self._throttle.check(address_of(request), now_us())
        if not (viewer := await self._identify(request, token, "token")) and keys.SECRET.fullmatch(token):
            self._throttle.note_failure(address_of(request), token, now_us())
        return viewer

    async def _by_cookie(self, request: Request) -> Viewer | None:
        session = request.cookies.get(cookie_name(request))
        if viewer := await self._identify(request, session, "session") if session else None:
            request.state.session = session
        return viewer

    async def _identify(self, request: Request, secret: str, kind: Kind) -> Viewer | None:
        store, team, key = self._reader.store, self._reader.config.policy.team, (secret, kind)
        # Whoever is watching does not wait for a database that hangs.
        read = self.app.state.monitor.read if key in self._watching and request.method in READING else asyncio.to_thread
        try:
            viewer: Viewer | None = await read(lambda: keys.identify(store, team, secret, kind, now_us()))
        except Unavailable:
            seen_us, viewer = self._watching.get(key, (0, None))
            if seen_us < now_us() - WATCHING_US:
                raise Unavailable(NO_DATABASE) from None
        self._watching = {
            it: seen for it, seen in self._watching.items() if it != key and seen[0] > now_us() - WATCHING_US
        }
        if viewer and viewer.role == "operator":
            self._watching[key] = now_us(), viewer
        return viewer
