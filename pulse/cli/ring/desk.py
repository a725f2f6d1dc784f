"""What the chief of staff's commands share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from pulse.cli import text
from pulse.cli.shared import open_reader, start

if TYPE_CHECKING:
    from pulse.ring.desk import Desk
    from pulse.ring.orders import Orders


def open_desk() -> "Desk":
    from ledger.times import now_us
    from pulse.ring.desk import Desk

    return Desk(open_reader(), now_us())


@contextmanager
def ordering() -> Iterator["Orders"]:
    """With nothing serving, mail and backlog rows go out as this ends."""
    from pulse.ring.orders import Orders
    from pulse.writing import writing

    with writing(start()) as (reader, destination):
        yield Orders(reader, destination)


def answer(as_json: bool, shown: Any, lines: Iterable[str]) -> None:
    if as_json:
        text.show_json(shown)
    else:
        text.show(lines)


def when(desk: "Desk", moment: str) -> str:
    from ledger.times import parse_us

    return desk.setting.said(parse_us(moment))
