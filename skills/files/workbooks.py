"""The sheets of a workbook as CSV text, so that one reader serves every format and the ledger keeps only text."""

import csv
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from io import BytesIO, StringIO
from typing import TYPE_CHECKING

from ledger.errors import InvalidInput, Problem, TooLarge
from skills.files.table import MAX_CHARACTERS, TableText

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

MAX_CELLS = MAX_CHARACTERS  # An empty cell takes one character.
_ROW = re.compile(rb'row r="(\d{1,9})"')
_FAR_COLUMN = re.compile(rb' r="([A-Z]{2,3})\d+"[^/>]*>')
_LAST_EXACT_INTEGER = 10**15  # A spreadsheet keeps 15 digits.


def sheets(data: bytes, file: str) -> list[TableText]:
    """Each visible sheet that holds anything. A line of the text is a row of the sheet, but for breaks in cells."""
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    try:
        with CalamineWorkbook.from_filelike(BytesIO(data)) as book:
            shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
            names = [sheet.name for sheet in book.sheets_metadata if (sheet.typ, sheet.visible) == shown]
            texts = {name: _sheet_text(book.get_sheet_by_name(name, load_merged_cells=False)) for name in names}
    except PasswordError:
        raise InvalidInput([Problem("this workbook has a password. Save a copy without one.", file)]) from None
    except BaseException as error:
        if not isinstance(error, CalamineError | OSError | ValueError) and type(error).__name__ != "PanicException":
            raise
        fault = f"this is not a workbook that can be read ({str(error)[:100]}). Export it again, or save it as CSV."
        raise InvalidInput([Problem(fault, file)]) from None
    filled = {name: text for name, text in texts.items() if text}
    return [TableText(f"{file}[{name}]" if len(filled) > 1 else file, text) for name, text in filled.items()]


def check_area(sheet_xml: bytes, file: str) -> None:
    """The library makes room for every cell up to the last one, so one stray value far away could use all memory."""
    height = max(map(int, _ROW.findall(sheet_xml)), default=0)
    last = max(set(_FAR_COLUMN.findall(sheet_xml)), key=lambda name: (len(name), name), default=b"Z")
    width = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(last)))
    if height * width > MAX_CELLS:
        raise TooLarge(
            f"{file}: a sheet reaches row {height:,} and column {last.decode()}, and the limit is {MAX_CELLS:,} cells. "
            "Delete what lies outside the table, or export fewer columns."
        )


def html_table(text: str) -> str:
    """What Salesforce calls an `.xls` report is a web page with one table."""
    from bs4 import BeautifulSoup

    rows = BeautifulSoup(text, "html.parser").find_all("tr")
    return as_csv([cell.get_text() for cell in row.find_all(["td", "th"], recursive=False)] for row in rows)


def as_csv(rows: Iterable[Iterable[str]]) -> str:
    out = StringIO()
    writer = csv.writer(out, lineterminator="\n")
    for row in rows:
        writer.writerow(row)
        if out.tell() > MAX_CHARACTERS:  # Shared strings let a small file repeat a long text. The reader refuses it.
            break
    return out.getvalue().replace("\r\n", "\n").replace("\r", "\n")


def _sheet_text(sheet: "CalamineSheet") -> str:
    return as_csv(_rows(sheet)) if sheet.start else ""


def _rows(sheet: "CalamineSheet") -> Iterator[list[str]]:
    for row in sheet.iter_rows(preserve_errors=True):
        yield [cell if type(cell) is str else _spelt(cell) for cell in row]


def _spelt(cell: object) -> str:
    """In the one spelling that no locale reads another way."""
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, int | float):
        if abs(cell) >= _LAST_EXACT_INTEGER:
            return f"{cell:.14E}"
        digits = f"{cell:.15g}"
        return f"{digits}0" if digits[-4:-3] == "." else digits  # 1.234 could be a thousand and more.
    if isinstance(cell, datetime):
        return cell.isoformat(" ", "seconds")
    return str(getattr(cell, "value", cell))  # An error such as #REF! has a value.
