"""Calls to an outside service. But for `attempt`, they only read or set a value, so trying again is safe."""

import re
import time
from collections.abc import Callable, Mapping
from hmac import compare_digest
from typing import Any, NamedTuple, Self
from urllib.parse import parse_qs, urlsplit

import httpx
import orjson
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt

from ledger.secrets import secret
from skills.deliver.outcome import Outcome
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

    def __init__(self, message: str, status: int, said: str = "") -> None:
        """`said` is the start of the answer, in lower case, for telling refusals apart. It is never shown."""
        super().__init__(message)
        self.status, self.said = status, said


class Unreached(ServiceError):
    """The request never left."""


class _Passing(ServiceError):
    def __init__(self, message: str, wait_s: float | None = None, is_throttled: bool = False) -> None:
        super().__init__(message)
        self.wait_s, self.is_throttled = wait_s, is_throttled


class Answer(NamedTuple):
    status: int
    headers: httpx.Headers
    data: bytes


def retry_after_s(headers: httpx.Headers) -> float | None:
    after = headers.get("Retry-After", "")
    return float(after) if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", after) else None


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
        *,
        auth: httpx.Auth | None = None,
        is_throttled: Callable[[Answer], bool] = lambda answer: answer.status == 429,
        admit: Callable[[], float] = lambda: TIMEOUT_S,
    ) -> None:
        """`throttled_wait_s` is for a throttled answer that has no Retry-After.

        `admit` is called before each request, and gives the seconds that it may take. It may raise, and so may `sleep`.
        """
        self._name, self._throttled_wait_s = name, throttled_wait_s
        self._is_throttled, self._admit = is_throttled, admit
        # httpx drops the token when a redirect leaves the host.
        self._http = httpx.Client(base_url=url, headers=headers, auth=auth, follow_redirects=True)
        self._retrying = Retrying(sleep, stop_after_attempt(TRIES), _wait_s, retry_if_exception(_passes), reraise=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def json(self, method: str, path: str, body: object = None, **params: Any) -> Any:
        return self.parsed(self.ask(method, path, json=body, params=params or None), path)

    def fetch(self, method: str, path: str, body: object = None, **params: Any) -> bytes:
        return self.ask(method, path, json=body, params=params or None).data

    def ask(self, method: str, path: str, **request: Any) -> Answer:
        """`request` is as httpx takes it."""
        return self._retrying(self._once, method, path, request)

    def parsed(self, answer: Answer, path: str = "") -> Any:
        try:
            return orjson.loads(answer.data) if answer.data else None
        except orjson.JSONDecodeError:
            asked = f"answer {path}" if path.startswith("/") else "answer"
            raise ServiceError(f"{self._name} did not {asked} with JSON. Check the connection's `url`.") from None

    def own(self, link: str) -> str:
        """A link that the service gave. It is followed with the token, so it has to stay on the service's host."""
        given, base = urlsplit(link), urlsplit(str(self._http.base_url))
        if (given.scheme, given.netloc.lower()) != (base.scheme, base.netloc):
            raise ServiceError(f"{self._name} gave a link to another host, which was not followed. Check its `url`.")
        return link

    def attempt(self, method: str, path: str, **request: Any) -> tuple[Outcome, Answer | None]:
        """One try at a call that must not be made twice."""
        try:
            answer = self._once(method, path, request | {"follow_redirects": False})
        except Unreached as error:
            return Outcome("not_sent", str(error)), None
        except Refused as error:
            if error.status >= 500:
                return Outcome("uncertain", str(error)), None
            return Outcome("not_sent" if error.status == 401 else "refused", str(error)), None
        except _Passing as error:
            if error.is_throttled:
                return Outcome("not_sent", f"{self._name} asks for a pause.", error.wait_s or 0), None
            return Outcome("uncertain", f"{self._name} failed or did not answer, and may have acted."), None
        except ServiceError as error:
            return Outcome("uncertain", str(error)), None
        return Outcome("sent"), answer

    def _once(self, method: str, path: str, request: Mapping[str, Any]) -> Answer:
        """A whole address may be a secret, and so may an answer, so no error repeats either."""
        asked = f"{self._name} answered {path}" if path.startswith("/") else f"{self._name} answered"
        data = bytearray()
        try:
            with self._http.stream(method, path, timeout=self._admit(), **request) as response:
                for chunk in response.iter_bytes():
                    data += chunk
                    if len(data) > MAX_ANSWER_BYTES:
                        raise ServiceError(f"{asked} with over {MAX_ANSWER_BYTES // 2**20} MB, which is the limit.")
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.TooManyRedirects):
            raise Unreached(f"The address of {self._name} does not lead to an http or https page.") from None
        except httpx.ConnectError:
            raise Unreached(f"Could not connect to {self._name}. Check its address and the network.") from None
        except httpx.HTTPError as error:
            raise _Passing(f"{self._name} did not answer ({type(error).__name__}).") from None
        answer = Answer(response.status_code, response.headers, bytes(data))
        if not response.is_success:
            raise self._trouble(asked, answer)
        return answer

    def _trouble(self, asked: str, answer: Answer) -> ServiceError:
        status, is_throttled = answer.status, self._is_throttled(answer)
        if status not in _PASSING and not is_throttled:
            said = answer.data[:2_000].decode(errors="replace").lower()
            return Refused(f"{asked} with {status}: {_MEANING.get(status, 'it refused the request')}.", status, said)
        if (wait_s := retry_after_s(answer.headers)) is None:
            wait_s = self._throttled_wait_s(answer.headers) if is_throttled else 2 if status == 423 else None
        if wait_s and wait_s > MAX_WAIT_S:
            message = f"{asked} with {status}, and asks for a pause of {wait_s:,.0f} s. Try again then."
        else:
            message = f"{asked} with {status}, {TRIES} times. Try again later."
        return _Passing(message, wait_s, is_throttled)


def _passes(error: BaseException) -> bool:
    return isinstance(error, _Passing) and (error.wait_s or 0) <= MAX_WAIT_S


def _wait_s(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    asked_s = error.wait_s if isinstance(error, _Passing) else None
    return float(0.25 * 2**state.attempt_number if asked_s is None else asked_s)
