"""What the fakes of the ring's services share: JSON over HTTP, troubles on demand, and Entra's tokens."""

import json
import threading
from http.server import BaseHTTPRequestHandler
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.support.local_server import LocalServer

SECRET = "ring-secret"
VARIABLES = ("GRAPH_CLIENT_SECRET", "DATAVERSE_CLIENT_SECRET", "AZURE_DEVOPS_TOKEN", "GITHUB_TOKEN")
SECRETS = dict.fromkeys(VARIABLES, SECRET)
LOST = "lost"  # The request takes effect, and the connection closes with no answer.


class Request(NamedTuple):
    method: str
    parts: list
    query: dict
    headers: object
    data: bytes

    @property
    def path(self):
        return "/" + "/".join(self.parts)


class JsonService(LocalServer):
    """`answer` gives a status, a body and perhaps headers. `watch` is called with each request before that."""

    def __init__(self):
        self.asked, self.troubles, self.page, self.watch = [], [], 3, lambda request: None
        service, lock = self, threading.RLock()

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                url, data = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
                parts, query = [unquote(it) for it in url.path.split("/")[1:]], dict(parse_qsl(url.query))
                request = Request(self.command, parts, query, self.headers, data)
                service.watch(request)
                with lock:
                    service.asked.append(request)
                    trouble = service._trouble_for(request)
                    status, body, *more = trouble if trouble and trouble != LOST else service.answer(request)
                if trouble == LOST:
                    return
                data = (body if isinstance(body, str) else json.dumps(body)).encode()
                kind = "text/html" if isinstance(body, str) else "application/json"
                try:
                    self.send_response(status)
                    for name, value in {"Content-Type": kind, "Content-Length": len(data), **dict(*more)}.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(data)
                except ConnectionError:  # The caller was killed, or gave up.
                    pass

            do_POST = do_GET

        super().__init__(Handler)

    def trouble(self, path_has, answer, after=0):
        """Once, for the next request with that in its path, when `after` of them have been let through."""
        self.troubles.append([path_has, answer, after])

    def count(self, path_has=""):
        return sum(path_has in it.path for it in self.asked)

    def _trouble_for(self, request):
        for trouble in self.troubles:
            if trouble[0] in request.path:
                trouble[2] -= 1
                if trouble[2] < 0:
                    self.troubles.remove(trouble)
                    return trouble[1]
        return None


class EntraService(JsonService):
    """It is its own token endpoint. Clearing `tokens` expires them."""

    def __init__(self):
        super().__init__()
        self.tokens = set()
        self.app = {"tenant": "seller.example", "client_id": "app-1", "login_url": self.url}

    def answer(self, request):
        if request.parts == ["seller.example", "oauth2", "v2.0", "token"]:
            wanted = {"grant_type": "client_credentials", "client_id": "app-1", "client_secret": SECRET}
            if dict(parse_qsl(request.data.decode())) != wanted | {"scope": f"{self.url}/.default"}:
                return 400, {"error": "invalid_client", "error_description": "AADSTS7000215: Invalid secret."}
            self.tokens.add(token := f"t{len(self.asked)}")
            return 200, {"token_type": "Bearer", "expires_in": 3599, "access_token": token}
        if request.headers.get("Authorization", "").removeprefix("Bearer ") not in self.tokens:
            return refusal(401, "InvalidAuthenticationToken")
        return self.serve(request)


def refusal(status, code, **headers):
    return status, {"error": {"code": code, "message": "Refused."}}, headers


def throttled(seconds):
    return refusal(429, "TooManyRequests", **{"Retry-After": seconds})
