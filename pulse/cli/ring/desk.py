"""What the chief of staff's commands share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from pulse.cli import text
from pulse.cli.shared import open_reader, start

if TYPE_CHECKING:
    from actors.config import Config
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


def dated(config: "Config", moment: str) -> str:
    """On the principal's clock and with its year, for lists that go far back."""
    from actors.ring.chief_of_staff.kinds import ROLE
    from ledger.times import from_us, parse_us

    return f"{from_us(parse_us(moment)).astimezone(config.zone_of(ROLE)):%F %H:%M}"
