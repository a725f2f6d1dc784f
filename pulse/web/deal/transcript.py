"""Finds a quote in the text that it came from."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ledger.events import Entry

CHARS_A_PAGE = 120_000  # About two hours of talk.


class Passage(NamedTuple):
    before: str
    marked: str
    after: str
    earlier: int | None  # Where the stretch before this one starts.
    later: int | None


def documents(entries: Sequence[Entry]) -> dict[str, Entry]:
    """The latest reading of each."""
    found = sorted((it for it in entries if it.type == "document"), key=lambda it: it.data.get("revision", 0))
    return {it.data["document"]: it for it in found}


def source_of(said: dict[str, Any], entries: Sequence[Entry]) -> Entry | None:
    """The reading that its offsets count in, since a later one may have other text."""
    texts = [it for it in entries if it.type == "document" and it.data["document"] == said.get("document")]
    same = [it for it in texts if it.data.get("revision", 0) == said.get("revision", 0)]
    return documents(same or texts).get(said.get("document", ""))


def span_of(said: dict[str, Any], text: str) -> tuple[int, int] | None:
    """Offsets that hold other words than the quote are trusted only if the quote is nowhere, as when it is tidied."""
    quote, start, end = said.get("quote"), said.get("start", 0), said.get("end", 0)
    span = (start, end) if start < end <= len(text) else None
    if not quote or (span and text[start:end].split() == quote.split()):
        return span
    return (found, found + len(quote)) if (found := text.find(quote)) >= 0 else span


def passage(text: str, span: tuple[int, int] | None, start: int = 0) -> Passage:
    """A stretch around the span, or else from `start`."""
    first, last = span or (start, start)
    if span:
        start = 0 if last <= CHARS_A_PAGE else max(0, first - CHARS_A_PAGE // 2)
    end = start + CHARS_A_PAGE
    earlier, later = max(0, start - CHARS_A_PAGE) if start else None, end if end < len(text) else None
    return Passage(text[start:first], text[first : min(last, end)], text[last:end], earlier, later)
