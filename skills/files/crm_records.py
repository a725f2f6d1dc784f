"""The records of a CRM export that are rows of its table and line up with the header."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from ledger.errors import InvalidInput, Problem
from skills.files.cells import fold, tidy
from skills.files.crm_columns import Layout
from skills.files.crm_names import NAMES, roles
from skills.files.table import check_size, records

_DIGIT = re.compile(r"\d")
_TOTAL = re.compile(r"(grand |sub-?)?(totals?|sum|summe|gesamt)\b[\W\d]*((records?|deals?|amount)[\W\d]*)?", re.I)
_REPORT_FOOT = re.compile(r"Copyright .{0,20}salesforce|Confidential Information - Do Not", re.IGNORECASE)


class Record(NamedTuple):
    line: int
    width: int
    cells: dict[str, str]  # Tidied, by role. Columns that are not read are dropped, as exports can have hundreds.
    other_dates: tuple[str, ...]


@dataclass(frozen=True)
class Body:
    records: list[Record]
    problems: list[Problem]
    other_date_columns: list[str]


def read_body(text: str, layout: Layout, file: str) -> Body:
    check_size(text, file)
    names, named_width = layout.header.names, layout.header.named_width
    columns = list(layout.index.items())
    other_dates = [at for at, name in enumerate(names) if "date" in fold(name) and at not in layout.index.values()]
    keys = [layout.index[role] for role in layout.keys]
    first_at, last_at, has_ids = keys[0], keys[-1], layout.keys[0].endswith("id")
    headings = {
        it.lower() for it in (*names, *(name for role in layout.keys for name in NAMES[layout.kind][role])) if it
    }
    found: list[Record] = []
    problems: list[Problem] = []
    lone: list[tuple[int, str]] = []
    for record in records(text, layout.header, file):
        if isinstance(record, Problem):
            problems.append(record)
            continue
        line, cells = record
        width = len(cells)
        if not (has_ids and width >= named_width and cells[last_at].strip() and _DIGIT.search(cells[first_at])):
            if _is_total(cells, keys) or _repeats_header(cells, headings, layout, file, line):
                continue
            if not "".join(cells[1:]).strip():
                lone.append((line, cells[0]))
        if width < named_width or (width > named_width and "".join(cells[named_width:]).strip()):
            problems.append(_misaligned(width, layout, file, line))
            continue
        by_role = {role: tidy(cells[at]) for role, at in columns}
        found.append(Record(line, width, by_role, tuple([cells[at] for at in other_dates])))

    if any(_REPORT_FOOT.match(cell) for _, cell in lone):
        foot = {line for line, _ in lone}
        while found and found[-1].line in foot:
            found.pop()
        last = found[-1].line if found else 0
        problems = [it for it in problems if it.line not in foot or (it.line or 0) < last]
    if found and [role for role, cell in found[-1].cells.items() if cell] in (["amount"], ["closed_amount"]):
        found.pop()  # A sum at the foot, with no label.
    widest = _widest_allowed(found, len(names))
    problems += [_misaligned(record.width, layout, file, record.line) for record in found if record.width > widest]
    return Body([record for record in found if record.width <= widest], problems, [names[at] for at in other_dates])


def _widest_allowed(found: list[Record], header_width: int) -> int:
    """Spare empty cells are harmless when every row has them. On some rows only, they are what a shift leaves."""
    widths = Counter(record.width for record in found)
    narrowest = min(widths, default=0)
    return max(narrowest, header_width) if widths[narrowest] > 1 else header_width


def _is_total(cells: list[str], key_columns: list[int]) -> bool:
    """A row labelled as a total that has neither an ID nor a stage: a customer may be called Total too."""
    keys = [cells[at].strip() for at in key_columns if at < len(cells)]
    if any(key and not _TOTAL.fullmatch(key[:60]) for key in keys):
        return False
    return any(_TOTAL.fullmatch(cell.strip()[:60]) for cell in cells)


def _repeats_header(cells: list[str], headings: set[str], layout: Layout, file: str, line: int) -> bool:
    if len(headings.intersection(cell.strip().lower() for cell in cells)) < 2:
        return False
    if ",".join(map(fold, cells)).rstrip(",") != ",".join(map(fold, layout.header.names)).rstrip(","):
        if not roles([cell.strip() for cell in cells], layout.kind).issuperset(layout.keys):
            return False
        fault = f"a second header, with other columns than line {layout.header.line}. Put each table in its own file."
        raise InvalidInput([Problem(fault, file, line)])
    return True


def _misaligned(width: int, layout: Layout, file: str, line: int) -> Problem:
    header = layout.header
    remedy = (
        "Give every column a cell, even an empty one; if this is the last line, the file may be cut off."
        if width < header.named_width
        else f"Put quotes around a cell that contains {header.separator!r}, and give every column a name."
    )
    cells = "1 cell" if width == 1 else f"{width} cells"
    fault = f"{cells} under {header.named_width} column names, so values may have shifted. {remedy}"
    return Problem(fault, file, line)
