"""Signing in and out."""

import asyncio
from contextlib import suppress

from fastapi import Response
from fastapi.responses import RedirectResponse

from ledger.errors import Unavailable
from ledger.logs import log
from ledger.times import now_us
from pulse.access import keys
from pulse.access.guard import NO_DATABASE, address_of, cookie_name
from pulse.access.origins import is_public_https
from pulse.access.viewers import EVERYONE, allow, public
from pulse.web.visits import Visiting, own_path, page_routes

routes = page_routes()


@routes.get(keys.SIGN_IN)
@public
def ask(visit: Visiting, next: str = "/") -> Response:
    """Opening a link uses nothing up, since a chat app or a mail scanner may open it first."""
    return _form(visit, 200, own_path(next))


@routes.post(keys.SIGN_IN)
@public
async def sign_in(visit: Visiting) -> Response:
    request, store, config = visit.request, visit.reader.store, visit.reader.config
    throttle, address, to = request.app.state.throttle, address_of(request), own_path(visit.field("next"))
    throttle.check(address, now_us())
    try:
        session = await asyncio.to_thread(keys.sign_in, store, config.policy.team, visit.field("key"), now_us())
    except Unavailable:
        raise Unavailable(NO_DATABASE) from None
    if not session:
        throttle.note_failure(address, visit.field("key"), now_us())
        log.warning("sign_in_failed", address=address)
        return await asyncio.to_thread(_form, visit, 401, to)
    if earlier := request.cookies.get(cookie_name(request)):
        await asyncio.to_thread(keys.sign_out, store, earlier)
    log.info("signed_in", grant=session.credential.id, address=address)
    response = RedirectResponse(to, 303)
    response.set_cookie(
        cookie_name(request),
        session.secret,
        max_age=(session.credential.expires_us - session.credential.issued_us) // 10**6,
        secure=request.url.scheme == "https" or is_public_https(request.headers, config.settings.public_url),
        httponly=True,
        samesite="lax",
    )
    return response


@routes.post("/signout")
@allow(*EVERYONE)
def sign_out(visit: Visiting) -> Response:
    if session := visit.request.state.session:
        keys.sign_out(visit.reader.store, session)
    response = RedirectResponse(f"{keys.SIGN_IN}?out", 303)
    response.delete_cookie(cookie_name(visit.request))
    return response


def _form(visit: Visiting, status: int, to: str) -> Response:
    """People open their link again long after it has signed them in."""
    session, already = visit.request.cookies.get(cookie_name(visit.request), ""), None
    with suppress(Unavailable):
        already = keys.identify(visit.reader.store, visit.reader.config.policy.team, session, "session", now_us())
    return visit.render("signin.html", status, next=to, has_failed=status != 200, already=already)
