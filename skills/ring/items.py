"""What a reader gives a scout. An item holds people's words, so it lives only until it has become a signal."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from email.utils import parseaddr
from typing import NamedTuple

from ledger.signals import Kind
from skills.services.source import Cursor


class Party(NamedTuple):
    name: str = ""
    address: str = ""
    login: str = ""


@dataclass(frozen=True)
class Item:
    kind: Kind
    source: str
    identity: Sequence[object]  # What makes it this version of this item.
    thread: Sequence[object]
    at_us: int
    title: str = field(default="", repr=False)
    body: str = field(default="", repr=False)
    sender: Party | None = None
    to: Sequence[Party] = ()
    copied: Sequence[Party] = ()
    speakers: Sequence[Party] = ()
    owner: Party | None = None
    area: str = ""
    repository: str = ""
    is_bulk: bool = False
    state: str | None = None
    due_us: int | None = None
    start_us: int | None = None
    end_us: int | None = None
    # These reach the signal as they are, so they hold ids and the reader's own words alone.
    label: str = ""
    remark: str = ""
    ref: str = ""
    link: str | None = None


class Batch(NamedTuple):
    """Its cursor is kept only once every signal so far has been. With none, the last one stands."""

    items: Sequence[Item] = ()
    cursor: Cursor | None = None
    unread: Sequence[str] = ()  # Why something was passed over, with nobody's words.


class Unit(NamedTuple):
    """One folder, channel, feed or repository: what has a watermark of its own."""

    label: str  # For people, with nobody's name or address in it.
    identity: Sequence[object]
    read: Callable[[Cursor], Iterator[Batch]]


def party(written: object) -> Party | None:
    """From `Name <address>`, or either alone."""
    if not (text := str(written or "").strip()):
        return None
    name, bracket, address = text.rpartition("<")
    if bracket:
        return Party(name.strip(), address.rstrip(">"))
    return Party(*parseaddr(text)) if "@" in text else Party(text)


def text_of(html: str) -> str:
    from bs4 import BeautifulSoup

    if "<" not in html:  # The library would warn, with the text, that it looks like a file's name.
        from html import unescape

        return unescape(html)
    page = BeautifulSoup(html, "html.parser")
    for tag in page.find_all(["br", "p", "div", "li", "tr", "td", "blockquote", "hr", "h1", "h2", "h3"]):
        tag.insert(0, "\n")
    return page.get_text()
