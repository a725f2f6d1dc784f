"""Calls to an outside service. They only read, or set a value, so trying again is always safe."""

import time
from collections.abc import Callable, Mapping
from hmac import compare_digest
from typing import Any
from urllib.parse import parse_qs, urlsplit

import httpx
import orjson
from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt

from ledger.secrets import secret
from skills.services.source import Forged, Hook, ServiceError

TRIES = 6
TIMEOUT_S = 30
# A longer wait is left to the next poll, so that the source shows as stale instead of hanging.
MAX_WAIT_S = 120
MAX_ANSWER_BYTES = 64 * 2**20
_PASSING = frozenset({408, 423, 429, 477, 500, 502, 503, 504, 521, 523, 524})
_MEANING = {401: "the token is wrong or has expired", 403: "the token may not read this", 404: "it is not there"}


class Refused(ServiceError):
    """An answer that asking again would not change."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class _Passing(ServiceError):
    def __init__(self, message: str, wait_s: float | None = None) -> None:
        super().__init__(message)
        self.wait_s = wait_s


def required(variable: str) -> str:
    if not (value := secret(variable)):
        raise ServiceError(f"{variable} is not set. Set it, or {variable}_FILE, where Pulse runs.")
    return value


def bearer(variable: str) -> dict[str, str]:
    if not (token := required(variable)).isascii() or not token.isprintable():
        raise ServiceError(f"{variable} holds characters that no token has. Copy it again.")
    return {"Authorization": f"Bearer {token}"}


def check_token(hook: Hook, variable: str | None) -> None:
    """For senders that sign nothing. It comes as `?token=`, or as a bearer token."""
    query = parse_qs(urlsplit(hook.url).query).get("token", [])
    given = [*query, hook.headers.get("authorization", "").partition(" ")[2]]
    wanted = variable and secret(variable)
    if not wanted or not any(compare_digest(wanted.encode(), it.encode()) for it in given):
        raise Forged("This webhook's token is missing or wrong.")


class Service:
    def __init__(
        self,
        name: str,
        url: str = "",
        headers: Mapping[str, str] | None = None,
        throttled_wait_s: Callable[[httpx.Headers], float] = lambda headers: 10,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        """`throttled_wait_s` is for a 429 that has no Retry-After."""
        self._name, self._throttled_wait_s = name, throttled_wait_s
        # httpx drops the token when a redirect leaves the host.
        self._http = httpx.Client(base_url=url, headers=headers, timeout=TIMEOUT_S, follow_redirects=True)
        self._retrying = Retrying(
            sleep, stop_after_attempt(TRIES), _wait_s, retry_if_exception_type(_Passing), reraise=True
        )

    def json(self, method: str, path: str, body: object = None, **params: Any) -> Any:
        data = self.fetch(method, path, body, **params)
        try:
            return orjson.loads(data) if data else None
        except orjson.JSONDecodeError:
            raise ServiceError(f"{self._name} did not answer {path} with JSON. Check the connection's `url`.") from None

    def fetch(self, method: str, path: str, body: object = None, **params: Any) -> bytes:
        return self._retrying(self._once, method, path, body, params)

    def _once(self, method: str, path: str, body: object, params: Mapping[str, Any]) -> bytes:
        """A whole address may be a secret, and so may an answer, so no error repeats either."""
        asked = f"{self._name} answered {path}" if path.startswith("/") else f"{self._name} answered"
        data = bytearray()
        try:
            with self._http.stream(method, path, json=body, params=params or None) as response:
                if not response.is_success:
                    raise self._trouble(asked, response)
                for chunk in response.iter_bytes():
                    data += chunk
                    if len(data) > MAX_ANSWER_BYTES:
                        raise ServiceError(f"{asked} with over {MAX_ANSWER_BYTES // 2**20} MB, which is the limit.")
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.TooManyRedirects):
            raise ServiceError(f"The address of {self._name} does not lead to an http or https page.") from None
        except httpx.ConnectError:
            raise ServiceError(f"Could not connect to {self._name}. Check its address and the network.") from None
        except httpx.HTTPError as error:
            raise _Passing(f"{self._name} did not answer ({type(error).__name__}).") from None
        return bytes(data)

    def _trouble(self, asked: str, response: httpx.Response) -> ServiceError:
        status, after = response.status_code, response.headers.get("Retry-After", "")
        if status not in _PASSING:
            return Refused(f"{asked} with {status}: {_MEANING.get(status, 'it refused the request')}.", status)
        unsaid_s = self._throttled_wait_s(response.headers) if status == 429 else 2 if status == 423 else None
        wait_s = int(after) if after.isdecimal() else unsaid_s
        if wait_s and wait_s > MAX_WAIT_S:
            return ServiceError(f"{asked} with {status}, and asks for a pause of {wait_s:,.0f} s. Try again then.")
        return _Passing(f"{asked} with {status}, {TRIES} times. Try again later.", wait_s)


def _wait_s(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    asked_s = error.wait_s if isinstance(error, _Passing) else None
    return float(0.25 * 2**state.attempt_number if asked_s is None else asked_s)
