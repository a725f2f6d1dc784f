"""Mail as .eml and .mbox files."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import getaddresses, parsedate_to_datetime
from hashlib import sha256
from itertools import chain
from typing import cast

from ledger.errors import InvalidInput, PulseError
from ledger.times import to_us
from skills.files.text import decode
from skills.ring.items import Item, Party, text_of
from skills.ring.vocabulary import words_in

MAX_MESSAGE_BYTES = 200 * 2**20
MAX_HEADER_CHARS = 100_000
# A body's line may start with "From " too, where the writer did not escape it.
_ENVELOPE = re.compile(rb"(?:\xef\xbb\xbf)?From \S* +\w{3},? .*\d\d?:\d\d")
_ID = re.compile(r"<[^<>\s]+>")
_PARSED = policy.default


class Unreadable(PulseError):
    """Its message says why, and quotes nothing."""


def messages(lines: Iterable[bytes]) -> Iterator[bytes]:
    """An .eml is one message, and an .mbox is many. Only one is held at a time."""
    rest = iter(lines)
    first = next((line for line in rest if line.strip()), b"")
    if first.startswith((b"\xff\xfe", b"\xfe\xff")) or b"\r" in first.rstrip():  # Saved again by an editor.
        try:
            rest = iter(decode(b"".join(_capped(chain([first], rest))), "").lstrip().encode().splitlines(True))
        except InvalidInput:
            raise Unreadable("it is not text") from None
        first = next(rest, b"")
    if not first:
        raise Unreadable("it is empty")
    is_mbox, held = _ENVELOPE.match(first), bytearray(first.removeprefix(b"\xef\xbb\xbf"))
    for line in rest:
        if is_mbox and _ENVELOPE.match(line):
            yield bytes(held)
            held.clear()
        if len(held) <= MAX_MESSAGE_BYTES:
            held += line
    yield bytes(held)


def read_mail(data: bytes, saved_us: int) -> Item:
    """`saved_us` dates a message that has no date of its own."""
    if len(data) > MAX_MESSAGE_BYTES:
        raise Unreadable(f"it is over {MAX_MESSAGE_BYTES // 2**20} MB, which is the limit")
    try:
        return _item(message_from_bytes(data, policy=_PARSED), saved_us)
    except (ValueError, LookupError, AttributeError, TypeError, RecursionError):
        raise Unreadable("its headers or parts are malformed") from None


def _item(message: EmailMessage, saved_us: int) -> Item:
    raw: dict[str, list[str]] = {}
    for name, value in message.raw_items():
        raw.setdefault(name.lower(), []).append(_text(value[:MAX_HEADER_CHARS].encode(errors="surrogateescape")))
    if "from" not in raw:
        raise Unreadable("it has no From header, so it is not mail. From Outlook, save as .eml and not .msg")
    title, body = _decoded(raw.get("subject", [""])[0]), _body(message)
    sender, at_us = next(iter(_parties(raw["from"])), None), _sent_us(raw, message.get_unixfrom() or "")
    own = _ID.findall(raw.get("message-id", [""])[0]) or [it.strip() for it in raw.get("message-id", []) if it.strip()]
    identity = own[0] if own else sha256(repr((sender, at_us, words_in(title), words_in(body))).encode()).hexdigest()
    earlier = _ID.findall(" ".join([*raw.get("references", []), *raw.get("in-reply-to", [])]))
    automatic = " ".join(raw.get("precedence", []) + raw.get("auto-submitted", [])).lower()
    return Item(
        "mail",
        "file",
        [identity],
        [earlier[0] if earlier else identity],
        saved_us if at_us is None else at_us,
        title,
        body,
        sender,
        _parties(raw.get("to", [])),
        _parties(raw.get("cc", [])),
        is_bulk="list-unsubscribe" in raw or bool(re.search("bulk|junk|auto", automatic)),
        remark="It has no date, so it is dated by its file" if at_us is None else "",
    )


def _capped(lines: Iterable[bytes]) -> Iterator[bytes]:
    size = 0
    for line in lines:
        if (size := size + len(line)) > MAX_MESSAGE_BYTES:
            raise Unreadable(f"it is over {MAX_MESSAGE_BYTES // 2**20} MB and not in UTF-8. Save it as UTF-8")
        yield line


def _text(data: bytes, charset: str | None = None) -> str:
    """Mail often names the wrong character set, and one bad byte should not hide a message."""
    try:
        return data.decode(charset or "utf-8")
    except (LookupError, ValueError):
        return data.decode(errors="replace")


def _decoded(header: str) -> str:
    return str(_PARSED.header_factory("subject", " ".join(header[:4_000].split())))


def _parties(headers: list[str]) -> list[Party]:
    """Outlook separates people with semicolons."""
    found = getaddresses([re.sub(r"[;\s,]+$", "", it).replace(">;", ">,") for it in headers])
    return [Party(_decoded(name), address.lower()) for name, address in found if "@" in address]


def _body(message: EmailMessage) -> str:
    """Its own text, and that of any message attached to it. Other attachments are not opened."""
    texts = []
    for each in (message, *(it.get_payload(0) for it in message.walk() if it.get_content_type() == "message/rfc822")):
        for kind in ("plain", "html"):
            if part := cast(EmailMessage, each).get_body((kind,)):
                if coding := part["Content-Transfer-Encoding"]:  # With a space after it, the library would not decode.
                    part.replace_header("Content-Transfer-Encoding", coding.strip())
                text = _text(cast(bytes, part.get_payload(decode=True)), part.get_content_charset())
                if (text := text_of(text) if kind == "html" else text).strip():
                    texts.append(text.replace("\r\n", "\n"))
                    break
    return "\n".join(texts)


def _sent_us(raw: dict[str, list[str]], envelope: str) -> int | None:
    received = (it.rpartition(";")[2] for it in raw.get("received", []))
    for text in (*raw.get("date", []), *received, *envelope.split(maxsplit=2)[2:]):
        try:
            moment = parsedate_to_datetime(" ".join(text.split()))
            return to_us(moment.replace(tzinfo=moment.tzinfo or UTC))
        except (ValueError, OverflowError):
            continue
    return None
