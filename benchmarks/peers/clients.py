"""HTTP clients that cost as little as they can, since they share the cores with what they time."""

import asyncio
import re
import time
from collections.abc import Iterator, Sequence

import orjson
import uvloop

from tests.support.commands import TOKEN

_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)


def post_all(port: int, bodies: Sequence[bytes], clients: int) -> tuple[float, int]:
    """The seconds taken and the events accepted. Each client waits for its answer before it sends again."""
    head = f"POST /v1/events HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nAuthorization: Bearer {TOKEN}\r\nContent-Length: "
    requests = iter([b"%s%d\r\n\r\n%s" % (head.encode(), len(it), it) for it in bodies])

    async def together() -> int:
        return sum(await asyncio.gather(*(_client(port, requests) for _ in range(clients))))

    started = time.perf_counter()
    accepted = uvloop.run(together())
    return time.perf_counter() - started, accepted


def post_until_taken(port: int, body: bytes) -> None:
    while True:
        try:
            post_all(port, [body], 1)
            return
        except (OSError, asyncio.IncompleteReadError):
            time.sleep(0.005)


async def _client(port: int, requests: Iterator[bytes]) -> int:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    accepted = 0
    try:
        for request in requests:
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            answer = await reader.readexactly(int(_LENGTH.findall(head)[0]))
            if not head.startswith(b"HTTP/1.1 200"):
                raise RuntimeError(head + answer)
            accepted += orjson.loads(answer)["accepted"]
    finally:
        writer.close()
    return accepted
