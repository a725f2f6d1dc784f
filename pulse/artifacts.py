"""Artifacts, for the commands and the API alike."""

from collections.abc import Mapping
from typing import Any

from actors.artifacts import shelf
from ledger.record.history import COURSE
from ledger.times import now_us
from pulse.reading import Reader

MEDIA_TYPES = {"md": "text/markdown", "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document"}


def make(reader: Reader, deal: str, kind: str, author: str, upgrade: bool = False) -> dict[str, Any]:
    from actors.artifacts.drafter import Drafter, Order

    order = Order(reader.snapshot(deal)[0], kind, author, upgrade=upgrade)
    return Drafter(reader.store, reader.config, now_us, order).make()


def listed(reader: Reader, deal: str | None) -> list[dict[str, Any]]:
    """A deal's include those of the deals that were merged into it."""
    if deal is None:
        return shelf.listed(reader.store)
    survivor, snapshot = reader.snapshot(deal)
    return shelf.listed(reader.store, [survivor, *snapshot["parts"][COURSE]["aliases"]])


def as_file(artifact: Mapping[str, Any], suffix: str) -> bytes:
    markdown: str = artifact["markdown"]
    if suffix == "md":
        return markdown.encode()
    from skills.artifacts.word import to_docx

    return to_docx(markdown, artifact["title"])
