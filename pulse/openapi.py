"""The parts of the API's description that FastAPI cannot work out: intake reads its own body, for speed."""

from typing import Any

from pydantic import TypeAdapter

from ledger.inputs import INPUTS
from ledger.record.schema import Record
from skills.slack.settings import EVENTS_PATH

_REFERENCE = "#/components/schemas/{model}"
_ANSWERS = {
    200: "Committed. The body counts the events accepted and the duplicates",
    403: "The writer's brief does not allow it",
    409: "A key is taken by other content. Nothing was written",
    413: "Too large. Nothing was written",
    422: "Bad input, with the line and field of each problem. Nothing was written",
    429: "Too much is waiting. Send again after Retry-After",
    503: "No writer or no database. Send again after Retry-After",
}


def describe(document: dict[str, Any]) -> None:
    components = document.setdefault("components", {})
    components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    document["security"] = [{"token": []}]
    schemas = components.setdefault("schemas", {})
    for kind, shape in INPUTS.items():
        schemas[kind] = TypeAdapter(shape).json_schema(ref_template=_REFERENCE)
        schemas |= schemas[kind].pop("$defs", {})
        schemas[kind]["properties"]["type"] = {"const": kind}
    schemas["Record"] = Record.model_json_schema(ref_template=_REFERENCE)
    schemas |= schemas["Record"].pop("$defs")
    event = {"oneOf": [{"$ref": _REFERENCE.format(model=kind)} for kind in INPUTS]}
    options = {
        "backfill": ("boolean", "The events are history"),
        "dry_run": ("boolean", "Check and count, but write nothing"),
        "skills": ("string", "The skills that produced the events, with commas between"),
    }
    document["paths"]["/v1/events"] = {
        "post": {
            "summary": "Append events",
            "parameters": [
                {"name": name, "in": "query", "description": says, "schema": {"type": kind}}
                for name, (kind, says) in options.items()
            ],
            "requestBody": {
                "required": True,
                "content": {
                    "application/json": {"schema": {"type": "array", "items": event}},
                    "application/x-ndjson": {"schema": {"type": "string", "description": "One event a line"}},
                },
            },
            "responses": {str(status): {"description": says} for status, says in _ANSWERS.items()},
        }
    }
    signed = {"200": {"description": "Stored"}, "401": {"description": "The signature is missing, wrong or too old"}}
    document["paths"][EVENTS_PATH] = {
        "post": {"summary": "Slack's taps and replies", "security": [], "responses": signed}
    }
    document["paths"]["/v1/hooks/{name}"] = {
        "post": {
            "summary": "A connection's webhook, in its sender's own format",
            "security": [],
            "parameters": [{"name": "name", "in": "path", "required": True, "schema": {"type": "string"}}],
            "responses": {
                "200": {"description": "Taken"},
                "401": {"description": "The signature or token is missing, wrong or too old"},
                **{str(status): {"description": _ANSWERS[status]} for status in (413, 422, 503)},
            },
        }
    }
