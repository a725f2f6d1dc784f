"""Printing. What people wrote stays text: it cannot move the cursor or pass for another line."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import orjson
import typer

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def clean(text: object) -> str:
    return _CONTROLS.sub(" ", "" if text is None else str(text))


def shorten(text: object, width: int) -> str:
    whole = clean(text)
    return whole if len(whole) <= width else f"{whole[: width - 1]}…"


def heading(text: str) -> str:
    return typer.style(clean(text), bold=True)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def table(header: Sequence[str], rows: Iterable[Sequence[object]], right: Sequence[str] = ()) -> list[str]:
    cells = [list(header), *([clean(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    layout = "  ".join(
        f"{{:{'>' if name in right else '<'}{width}}}" for name, width in zip(header, widths, strict=True)
    )
    first, *rest = (layout.format(*row).rstrip() for row in cells)
    return [heading(first), *rest]


def show(lines: Iterable[str]) -> None:
    """A character that the terminal's encoding lacks is shown as `?`, which keeps the columns in line."""
    encoding = sys.stdout.encoding or "utf-8"
    typer.echo("\n".join(lines).encode(encoding, "replace").decode(encoding))


def show_json(value: Any) -> None:
    sys.stdout.buffer.write(orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE))


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, once there proves to be more than one step."""
    with ExitStack() as stack:
        bars: list[Any] = []

        def advance(done: int, steps: int) -> None:
            if not bars and done < steps and sys.stderr.isatty():
                bars.append(stack.enter_context(typer.progressbar(length=steps, label=label, file=sys.stderr)))
            for bar in bars:
                bar.update(done - bar.pos)

        yield advance
