"""FastAPI's own encoder takes several times as long over a large answer."""

from collections.abc import Mapping

import orjson
from fastapi import Response


def json_answer(content: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(orjson.dumps(content), status, headers, "application/json")
