"""An error as its asker can use it: JSON for a program, a page for a browser, or a message beside the form."""

from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.responses import RedirectResponse
from starlette.exceptions import HTTPException

from ledger.errors import SHOWN_PROBLEMS, InvalidInput, Problem
from pulse.access.guard import READING, NotSignedIn, WrongHost
from pulse.access.keys import SIGN_IN
from pulse.refusals import in_our_words, json_refusal, status_of
from pulse.web.filters import plain, without_commands
from pulse.web.flashes import Flash
from pulse.web.rendering import here, render
from pulse.web.visits import own_path

_HEADINGS = {403: "This is not open to you", 404: "Not found", 429: "Please wait", 503: "Pulse cannot answer just now"}
_TYPED_CHARS = 40_000


def refusal(request: Request, error: Exception) -> Response:
    is_browser = "text/html" in request.headers.get("accept", "") and not request.scope["path"].startswith("/v1/")
    if not is_browser or isinstance(error, WrongHost):
        return json_refusal(error)
    if isinstance(error, NotSignedIn):
        is_elsewhere = request.method in READING and here(request) != "/"
        return RedirectResponse(f"{SIGN_IN}?{urlencode({'next': here(request)})}" if is_elsewhere else SIGN_IN, 303)
    error = in_our_words(error)
    form, session = getattr(request.state, "form", {}), request.state.session
    if session and (back := own_path(form.get("_back"), "")):
        typed = {name: it[:_TYPED_CHARS] for name, it in form.items() if isinstance(it, str)}
        request.app.state.flashes.leave(session, Flash("bad", _worded(error), typed.get("_form", ""), typed))
        # Back to the form itself, which may be far down the page. One that is named by its action has no id.
        is_named = not typed.get("_form", "/").startswith("/") and "#" not in back
        return RedirectResponse(f"{back}#{typed['_form']}" if is_named else back, 303)
    status = status_of(error)
    context = {"heading": _HEADINGS.get(status, "That did not work"), "message": _worded(error)}
    return render(request, "error.html", status, context)


def _worded(error: Exception) -> str:
    if isinstance(error, HTTPException):
        return "There is no page at this address." if error.status_code in (404, 405) else error.detail
    if isinstance(error, InvalidInput):
        return "\n".join(map(_sentence, error.problems[:SHOWN_PROBLEMS]))
    return without_commands(str(error))


def _sentence(problem: Problem) -> str:
    if problem.file:
        return str(problem)
    message = problem.message
    return f"{plain(problem.field)}: {message}" if problem.field else message[:1].upper() + message[1:]
