"""The workspace's column maps, one YAML file for each layout."""

import shlex
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from ledger.errors import InvalidInput, Problem
from ledger.record.params import StageMap
from predicates.files import EditableFile
from pulse.workspace import write_private
from skills.files.crm_columns import is_deal_like, nearest_layout
from skills.files.crm_map import IGNORE, ColumnMap
from skills.files.crm_proposal import propose
from skills.files.table import TableText
from skills.files.text import decode

FOLDER = "columns"
_PREFACE = "# What each column of a CRM's table holds. `pulse columns --help` lists the choices.\n"


def kept_maps(home: Path | None) -> dict[Path, ColumnMap]:
    paths = sorted(path for path in (home / FOLDER).glob("*.y*ml") if path.name[0] != ".") if home else []
    return {path: EditableFile(str(path), decode(path.read_bytes(), str(path))).load(ColumnMap) for path in paths}


def keep_map(column_map: ColumnMap, home: Path) -> Path:
    """Under a name of its own, not the export's, which may be a person's."""
    (home / FOLDER).mkdir(exist_ok=True)
    path = next(path for n in count(1) if not (path := home / FOLDER / f"{column_map.table}-{n}.yaml").exists())
    write_private(path, _PREFACE + column_map.as_yaml())
    return path


def _is_near(text: str) -> bool:
    layout = nearest_layout(text)
    return layout is not None and (layout.kind == "history" or is_deal_like(layout.header))


def unknown_layout(refused: Sequence[tuple[TableText, InvalidInput]], file: str, stages: StageMap) -> InvalidInput:
    """The refusal of a file with no table that Pulse knows, with a proposal if it has one."""
    command = f"pulse columns {shlex.quote(file)}"
    for table, refusal in refused:
        if (proposal := propose(table.text, stages)) and not proposal.missing:
            columns = proposal.column_map.columns.items()
            guesses = ", ".join(f"{heading!r} as {role}" for heading, role in columns if role != IGNORE)
            advice = f"Or let Pulse read {guesses}. `{command}` shows this map, and with --accept keeps it."
            return InvalidInput([*refusal.problems, Problem(advice, table.file)])
    # Which columns it lacks is worth saying only of a table that has some of the others.
    near = (it for table, it in refused if _is_near(table.text))
    fault = (
        "this is not a table of deals, of their history or of companies, as far as Pulse can tell. "
        f"If it is one, run `{command} --accept`, and say in the map what its columns hold."
    )
    return InvalidInput([*next((it.problems for it in near), ()), Problem(fault, file)])
