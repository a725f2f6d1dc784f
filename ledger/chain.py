"""The hash chain. It runs over salted digests of the bodies, so a body can be erased and the chain still holds."""

from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha256
from typing import Any

SALT_BYTES = 16


def digest_of(salt: bytes, body: str) -> bytes:
    return sha256(salt + body.encode()).digest()


def voucher(body: str | None) -> str:
    """What an `erasure` event says that a row now holds."""
    return "" if body is None else sha256(body.encode()).hexdigest()[:32]


def link(previous: bytes, row: tuple[Any, ...], digest: bytes) -> bytes:
    """`row` is an event's columns up to `epoch`. Names hold no control characters, so the joint is unambiguous."""
    stream, partition, position, at_us, scope, key, kind, _, recorded_us, author, backfill, version, epoch = row
    envelope = (
        f"{stream}\n{partition}\n{position}\n{at_us}\n{scope}\n{key}\n{kind}\n"
        f"{recorded_us}\n{author}\n{backfill:d}\n{version}\n{epoch}"
    )
    return sha256(previous + digest + envelope.encode()).digest()


def faults(rows: Iterable[tuple[Any, ...]], length: int, head: bytes, vouched: Mapping[int, str]) -> Iterator[str]:
    """What is wrong with one partition, given its whole rows in order and the end that its lease records."""
    previous, expected = b"", 1
    for row in rows:
        position, scope, key, body = row[2], row[4], row[5], row[7]
        salt, digest, chain = row[13:]
        event = f"position {position} (key {key!r} of {scope!r})"
        if position != expected:
            yield _missing(expected, position - 1, f"before {event}")
        elif link(previous, row[:13], digest) != chain:
            yield f"{event} has been altered: it does not follow from the event before it"
        if salt is None:
            if vouched.get(position) != voucher(body):
                yield f"{event} has been {'erased' if body is None else 'altered'}"
        elif body is None or digest_of(salt, body) != digest:
            yield f"{event} has been altered"
        previous, expected = chain, position + 1
    if expected <= length:
        yield _missing(expected, length, "at the end")
    elif previous != head:
        yield "the chain does not end at the recorded head"


def _missing(first: int, last: int, where: str) -> str:
    return (
        f"position {first} is missing, {where}"
        if first == last
        else f"positions {first} to {last} are missing, {where}"
    )
