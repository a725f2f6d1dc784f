"""Anthropic's Messages API, on loopback. It refuses what the service refuses, and counts the calls."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler

from tests.support.local_server import LocalServer

KEY = "sk-ant-key-for-tests"
USAGE = {
    "input_tokens": 1_200,
    "output_tokens": 300,
    "cache_creation_input_tokens": None,
    "cache_read_input_tokens": None,
}
_ERRORS = {
    400: "invalid_request_error", 401: "authentication_error", 404: "not_found_error", 429: "rate_limit_error",
    500: "api_error", 504: "timeout_error", 529: "overloaded_error",
}  # fmt: skip
_THINKING = {"type": "thinking", "thinking": "", "signature": "c2ln"}


def evidence_in(request):
    return json.loads(request["messages"][0]["content"])["evidence"]


def sections_in(request):
    return [line[2:].partition(":")[0] for line in request["system"].partition("\nSections:\n")[2].split("\n")]


def valid_claims(request):
    """One a section, each repeating a statement from the prompt where the kind allows that."""
    evidence = evidence_in(request)
    may_repeat = "no figure and no date" not in request["system"]
    words = [it for it in evidence if may_repeat and " " in str(it.get("value", ""))]
    words = words or [evidence[0] | {"value": "This is on record."}]
    return [
        {"section": section, "text": f"We heard this: {it['value']}", "cites": [it["key"]]}
        for number, section in enumerate(sections_in(request))
        for it in [words[number % len(words)]]
    ]


def valid_reply(request):
    return json.dumps({"claims": valid_claims(request)})


def message(text=valid_reply, stop_reason="end_turn", thinking=True, **rest):
    """`text` may be a function of the request. It comes in two blocks, after a thinking block."""

    def answer(request):
        said = text(request) if callable(text) else text
        halves = [said[: len(said) // 2], said[len(said) // 2 :]]
        content = [_THINKING] * thinking + [{"type": "text", "text": it} for it in halves if it]
        body = {"id": "msg_1", "type": "message", "role": "assistant", "model": request["model"], "content": content}
        return 200, {}, body | {"stop_reason": stop_reason, "stop_sequence": None, "usage": USAGE, **rest}

    return answer


def claims(*listed):
    """Each is a text and the keys that it cites. They go in the first section."""

    def text(request):
        section = sections_in(request)[0]
        return json.dumps({"claims": [{"section": section, "text": it, "cites": keys} for it, *keys in listed]})

    return message(text)


def refusal():
    return message("", "refusal", stop_details={"type": "refusal", "category": None, "explanation": None})


def cut_off():
    return message(lambda request: valid_reply(request)[:-20], "max_tokens")


def error(status, headers=None, says="It went wrong.", **rest):
    body = {"type": "error", "error": {"type": _ERRORS[status], "message": says, **rest}, "request_id": "req_1"}
    return lambda request: (status, headers or {}, body)


def monthly_cap():
    return error(429, details={"error_code": "enforced_spend_limit_reached"})


def hang_up():
    return lambda request: None


class FakeAnthropic(LocalServer):
    """Gives the `answers` in turn, and then valid ones. While `gate` is cleared, calls are counted and then wait."""

    def __init__(self):
        self.calls, self.answers, self.gate = [], [], threading.Event()
        self.gate.set()
        fake = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                answer = _objection(self.path, self.headers, request) or (fake.answers or [message()]).pop(0)
                fake.calls.append(request)
                fake.gate.wait()
                if reply := answer(request):
                    status, headers, body = reply
                    with suppress(ConnectionError):  # Its caller was killed.
                        self.send_response(status)
                        for name, value in {"Content-Type": "application/json", **headers}.items():
                            self.send_header(name, value)
                        self.end_headers()
                        self.wfile.write(json.dumps(body).encode())

        super().__init__(Handler)
        self.environment = {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": KEY}

    def __exit__(self, *_):
        self.gate.set()
        super().__exit__()


def _objection(path, headers, request):
    if path != "/v1/messages":
        return error(404)
    if headers["Authorization"] != f"Bearer {KEY}":
        return error(401)
    is_wrong = (
        not headers["anthropic-version"]
        or not request.keys() >= {"model", "max_tokens", "messages"}
        or request.keys() & {"temperature", "top_p", "top_k", "tool_choice"}
        or request["messages"][-1]["role"] != "user"
        or not _is_allowed(request["output_config"]["format"]["schema"])
    )
    return error(400) if is_wrong else None


def _is_allowed(schema):
    if schema.keys() & {"minimum", "maximum", "minLength", "maxLength", "maxItems"} or schema.get("minItems", 0) > 1:
        return False
    if schema["type"] == "object":
        return schema.get("additionalProperties") is False and all(map(_is_allowed, schema["properties"].values()))
    return schema["type"] != "array" or _is_allowed(schema["items"])
