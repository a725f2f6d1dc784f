"""Delimited text as records with line numbers: where the header is, and what follows it."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from io import StringIO
from itertools import islice
from typing import NamedTuple

from ledger.errors import Problem, TooLarge
from ledger.inputs import MAX_DOCUMENT_CHARS
from skills.files.cells import tidy

SEPARATORS = ",;\t|"
MAX_LINES = 1_048_576  # A full Excel sheet; HubSpot splits an export at 1,000,000 rows.
MAX_CHARACTERS = MAX_DOCUMENT_CHARS  # An export is kept whole in the ledger.
HEADER_WITHIN_LINES = 50
HEADER_WITHIN_CHARACTERS = 250_000


class TableText(NamedTuple):
    file: str  # As messages name it: `deals.csv`, `export.zip/deals.csv` or `book.xlsx[Deals]`.
    text: str


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    names: tuple[str, ...]

    @property
    def named_width(self) -> int:
        """The number of columns, without the empty ones that spreadsheets leave at the end."""
        return max((index for index, name in enumerate(self.names, 1) if name), default=0)


def check_size(text: str, file: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise TooLarge(f"{file}: more than {MAX_CHARACTERS:,} characters. Export fewer columns, or split the file.")
    if text.count("\n", 0, -1) >= MAX_LINES:
        raise TooLarge(f"{file}: more than {MAX_LINES:,} lines. Split the file, with the header in each part.")


def header_candidates(text: str) -> Iterator[Header]:
    """Each of the first lines, split at each separator. The caller knows the names, so it picks.

    `csv.Sniffer` goes by counts alone, which titles and decimal commas throw off.
    """
    lines = list(
        islice(StringIO(text[:HEADER_WITHIN_CHARACTERS].removeprefix("\ufeff"), newline=""), HEADER_WITHIN_LINES + 5)
    )
    for index, line in enumerate(lines[:HEADER_WITHIN_LINES]):
        for separator in SEPARATORS:
            if separator not in line and '"' not in line:
                continue
            try:
                names = next(csv.reader(lines[index : index + 5], delimiter=separator, skipinitialspace=True))
            except csv.Error:
                continue
            if len(names) > 1:
                yield Header(index + 1, separator, tuple(" ".join(tidy(name).split()) for name in names))


def records(text: str, header: Header, file: str) -> Iterator[tuple[int, list[str]] | Problem]:
    """The first line and the cells of each record under the header that is not empty, or why it cannot be split."""
    above = header.line - 1
    lines = islice(StringIO(text, newline=""), above, None)
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    while True:
        line = above + reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            yield _quoting_problem(str(error), file, line, above + reader.line_num)
            continue
        # Rules and code fences come along when a table is pasted from Markdown.
        if line > header.line and "".join(cells).strip().strip("-:` "):
            yield line, cells


def _quoting_problem(error: str, file: str, first: int, last: int) -> Problem:
    if "field limit" in error:
        raise TooLarge(
            f"{file}:{first}: a cell is longer than {csv.field_size_limit():,} characters. "
            "Close its quote if one is left open, or leave that column out of the export."
        )
    lost = f" Lines {first} to {last} were not read." if last > first else ""
    if "end of data" in error:
        return Problem(f"the file ends inside a quote, so it may be cut off. Export it again.{lost}", file, first)
    return Problem(f'a quote is out of place. Quote the whole cell, and write "" for a quote in it.{lost}', file, first)
