"""Slack's Web API. Each call is tried once: retries are the outbox's."""

import logging
import re
from collections.abc import Callable
from http.client import HTTPException
from typing import Any
from urllib.error import URLError

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.web import SlackResponse

from ledger.errors import PulseError
from ledger.secrets import secret
from skills.deliver.outcome import Outcome
from skills.deliver.webhook import MAX_WAIT_S, TIMEOUT_S
from skills.slack.settings import SlackSettings

# The libraries' own logs quote whole messages.
SILENT = logging.Logger("slack", logging.CRITICAL + 1)
_MAY_HAVE_WORKED = ("internal_error", "fatal_error", "request_timeout")
# An operator can put these right, and the message should then still go.
_MENDABLE = {
    **dict.fromkeys(("invalid_auth", "not_authed", "token_revoked", "token_expired"), "check the token"),
    "account_inactive": "install the app again",
    "missing_scope": "install the app again from `pulse slack manifest`",
    "messages_tab_disabled": "turn on App Home > Messages Tab",
    "service_unavailable": "it is down",
}


class Failed(PulseError):
    """No note holds a token, or anything of the message."""

    def __init__(self, outcome: Outcome, code: str = "") -> None:
        super().__init__(outcome.note)
        self.outcome, self.code = outcome, code


def needed(variable: str) -> str:
    try:
        if (given := secret(variable)) and re.fullmatch(r"[!-~]+", given):
            return given
    except (OSError, PulseError):
        raise Failed(Outcome("not_sent", f"{variable}_FILE does not name a file with a secret in it")) from None
    raise Failed(Outcome("not_sent", f"{variable} holds more than a secret" if given else f"{variable} is not set"))


def web_client(settings: SlackSettings, token: str | None = None) -> WebClient:
    return WebClient(token, f"{settings.url.rstrip('/')}/", TIMEOUT_S, retry_handlers=[], logger=SILENT)


class Api:
    """Every method raises Failed."""

    def __init__(self, settings: SlackSettings) -> None:
        self._settings = settings

    def team(self) -> str:
        return str(self._call(lambda it: it.auth_test(), is_repeatable=True)["team"])

    def socket_url(self) -> str:
        token = needed(self._settings.app_token_from)
        return str(self._call(lambda it: it.apps_connections_open(app_token=token), is_repeatable=True)["url"])

    def user_with(self, email: str) -> str:
        try:
            return str(self._call(lambda it: it.users_lookupByEmail(email=email), is_repeatable=True)["user"]["id"])
        except Failed as failed:
            if failed.code == "users_not_found":
                note = f"nobody active in Slack has the address {email}. Put theirs under `people` in pulse.yaml"
                raise Failed(Outcome("refused", note)) from None
            raise

    def post(self, to: str, message: dict[str, Any], thread: str | None = None) -> tuple[str, str]:
        """Returns the channel and the `ts`."""
        plainly: dict[str, Any] = {"mrkdwn": False, "parse": "none", "unfurl_links": False, "unfurl_media": False}
        posted = self._call(lambda it: it.chat_postMessage(channel=to, thread_ts=thread, **message, **plainly))
        return posted["channel"], posted["ts"]

    def update(self, channel: str, ts: str, message: dict[str, Any]) -> None:
        self._call(lambda it: it.chat_update(channel=channel, ts=ts, parse="none", **message), is_repeatable=True)

    def _call(self, method: Callable[[WebClient], SlackResponse], is_repeatable: bool = False) -> SlackResponse:
        client = web_client(self._settings, needed(self._settings.token_from))
        try:
            return method(client)
        except SlackApiError as error:
            failed = _refusal(error.response)
        except URLError as error:  # Raised only until the whole request has gone.
            failed = Failed(Outcome("not_sent", f"could not connect ({type(error.reason).__name__})"))
        except (OSError, HTTPException, ValueError) as error:
            failed = Failed(Outcome("uncertain", f"no answer ({type(error).__name__})"))
        if is_repeatable and failed.outcome.result == "uncertain":
            raise Failed(failed.outcome._replace(result="not_sent"))
        raise failed


def _refusal(response: SlackResponse) -> Failed:
    given = str(response.data.get("error")) if isinstance(response.data, dict) else ""
    code, status = given if re.fullmatch(r"[a-z_]{1,60}", given) else "", response.status_code
    if status == 429 or code == "ratelimited":
        wait = str(response.headers.get("Retry-After", ""))
        return Failed(Outcome("not_sent", "Slack's rate limit", min(MAX_WAIT_S, int(wait)) if wait.isdecimal() else 30))
    if code in _MENDABLE:
        return Failed(Outcome("not_sent", f"Slack says {code}: {_MENDABLE[code]}"), code)
    note = f"Slack says {code}" if code else f"HTTP {status}, with no answer that Slack would give"
    if status in (408, 503):
        return Failed(Outcome("not_sent", note), code)
    is_uncertain = code in _MAY_HAVE_WORKED or status >= 500 or (status == 200 and not code)
    return Failed(Outcome("uncertain" if is_uncertain else "refused", note), code)
