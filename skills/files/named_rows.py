"""A small table whose columns are known by name."""

from collections.abc import Iterator, Mapping, Sequence

from ledger.errors import InvalidInput, Problem
from skills.files.cells import fold, tidy
from skills.files.table import Header, check_size, header_candidates, records


def header_with(text: str, role_of: Mapping[str, str], needed: Sequence[str]) -> Header | None:
    """`role_of` is by folded name. A table of one column has no separator to find, so its first line is tried too."""
    alone = Header(1, ",", (text[:200].partition("\n")[0].strip(),))
    fitting = (it for it in (*header_candidates(text), alone) if {role_of.get(fold(n)) for n in it.names} >= {*needed})
    return next(fitting, None)


def named_rows(
    text: str, file: str, role_of: Mapping[str, str], needed: Sequence[str], lacking: str
) -> Iterator[tuple[int, dict[str, str]] | Problem]:
    """Each row's line, and its cells by role. Of two columns in one role, the first that is filled counts."""
    check_size(text, file)
    if not (header := header_with(text, role_of, needed)):
        raise InvalidInput([Problem(lacking, file)])
    names = [fold(name) for name in header.names]
    for record in records(text, header, file):
        if isinstance(record, Problem):
            yield record
        elif len(record[1]) < header.named_width or "".join(record[1][header.named_width :]).strip():
            fault = f"{len(record[1])} cells under {header.named_width} column names, so values may have shifted."
            yield Problem(f"{fault} Give each column one cell, in quotes if it holds a separator.", file, record[0])
        elif [fold(cell) for cell in record[1]] != names:
            cells = reversed([*zip(names, map(tidy, record[1]), strict=False)])
            yield record[0], {role_of[name]: cell for name, cell in cells if name in role_of and cell}
