"""An app's token from Microsoft Entra, for Graph and Dataverse."""

import re
import time
from collections.abc import Generator
from urllib.parse import quote

import httpx

from ledger.errors import PulseError
from skills.ring.pace import Pace
from skills.ring.source_settings import EntraApp
from skills.services.http import Refused, Service, Unreached, required
from skills.services.source import ServiceError

_EARLY_S = 120


class EntraToken(httpx.Auth):
    def __init__(self, app: EntraApp, resource: str, pace: Pace) -> None:
        """`resource` is any address at the service."""
        self._app, self._pace = app, pace
        self._scope = str(httpx.URL(resource).join("/.default"))
        self._token, self._until_s = "", 0.0

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response, None]:
        """A request that was refused for its token has had no effect, so it is safe to repeat."""
        for _ in range(2):
            request.headers["Authorization"] = f"Bearer {self.current()}"
            if (yield request).status_code != 401:
                return
            self._until_s = 0

    def current(self) -> str:
        if time.monotonic() >= self._until_s:
            try:
                self._renew()
            except PulseError as error:  # Whatever went wrong here, the request that wanted the token never left.
                raise Unreached(str(error)) from None
        return self._token

    def _renew(self) -> None:
        app = self._app
        form = {"grant_type": "client_credentials", "client_id": app.client_id, "scope": self._scope}
        form["client_secret"] = required(app.secret_from)
        with Service("Microsoft Entra", app.login_url, sleep=self._pace.sleep, admit=self._pace.admit) as login:
            try:
                path = f"/{quote(app.tenant, safe='')}/oauth2/v2.0/token"
                granted = login.parsed(login.ask("POST", path, data=form, follow_redirects=False))
            except Refused as refused:
                why = code[0].upper() if (code := re.search(r"aadsts\d+", refused.said)) else refused.status
                advice = f"Check `tenant`, `client_id` and {app.secret_from}."
                raise ServiceError(f"Microsoft Entra gave no token ({why}). {advice}") from None
        if not isinstance(granted, dict) or "access_token" not in granted:
            raise ServiceError("Microsoft Entra gave no token. Check `login_url`.")
        self._token = granted["access_token"]
        self._until_s = time.monotonic() + float(granted.get("expires_in", 0)) - _EARLY_S
