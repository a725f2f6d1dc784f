"""A backlog exported as CSV or Excel, as items for the sprint planner."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from actors.ring.architect.inputs import MAX_ITEMS, Item
from ledger.errors import InvalidInput, Problem, TooLarge, did_you_mean
from ledger.intake import explain
from pulse.ingest.files import read_bytes
from skills.files.archives import tables_in
from skills.files.cells import fold, shown
from skills.files.named_rows import named_rows
from skills.ring.settings import Pod

_COLUMNS = {
    "ref": ("id", "key", "issue key", "work item id"),
    "title": ("title", "summary"),
    "points": ("points", "story points", "effort", "estimate", "size", "custom field (story points)"),
    "priority": ("priority", "rank", "stack rank", "backlog priority"),
    "needs": ("needs", "depends on", "blocked by", "predecessors"),
    "adrs": ("adr", "adrs"),
    "pod": ("pod", "team"),
    "area": ("area path",),
    "state": ("state", "status"),
}
_ROLE_OF = {fold(name): role for role, names in _COLUMNS.items() for name in names}
_DONE = ("done", "closed", "resolved", "completed", "removed")
_PRIORITIES = {"highest": 0, "critical": 0, "high": 1, "medium": 2, "low": 3, "lowest": 4}
_LACKING = "a backlog needs the columns ID, Title and Points (or Story Points, Effort or Estimate)."


def items_in(path: Path, pods: Sequence[Pod], encoding: str | None = None) -> list[dict[str, Any]]:
    """Of a workbook, the first sheet. One bad row refuses the file, since a plan without it would be wrong."""
    items, problems = [], []
    for file, text in tables_in(read_bytes(path), path.name, encoding)[:1]:
        for row in named_rows(text, file, _ROLE_OF, ("ref", "title", "points"), _LACKING):
            if isinstance(row, Problem):
                problems.append(row)
                continue
            try:
                items.append(Item.model_validate(_item(row[1], pods)).model_dump())
            except ValidationError as invalid:
                problems += (Problem(explain(it), file, row[0], str(it["loc"][0])) for it in invalid.errors())
            except ValueError as error:
                problems.append(Problem(str(error), file, row[0]))
            if len(items) + len(problems) > MAX_ITEMS:
                raise TooLarge(f"{file}: more than {MAX_ITEMS:,} items. Export only those that are up next.")
    if problems or not items:
        raise InvalidInput(problems or [Problem("it has no items.", path.name)])
    return items


def _item(cells: Mapping[str, str], pods: Sequence[Pod]) -> dict[str, Any]:
    priority, title = cells.get("priority", ""), cells.get("title", "")
    is_done = fold(cells.get("state", "")) in _DONE
    return {
        "ref": cells.get("ref", "").lstrip("#"),
        "title": title,
        "points": re.sub(r"^(\d+),(\d\d?)$", r"\1.\2", cells.get("points", "")) or None,
        "priority": _PRIORITIES.get(fold(priority), priority.lstrip("Pp") or None),
        "needs": [it.lstrip("#") for it in _listed(cells.get("needs", ""))],
        "adrs": _listed(cells.get("adrs", "")) + re.findall(r"(?i)\bADR-?\d{1,4}\b", title),
        "pod": None if is_done else _pod(cells, pods),
        "done": is_done,
    }


def _pod(cells: Mapping[str, str], pods: Sequence[Pod]) -> str | None:
    """An area is the pod's that has the longest path to it. Where no pod has areas, they say nothing."""
    if "pod" in cells:
        if named := next((it.name for it in pods if fold(it.name) == fold(cells["pod"])), None):
            return named
        hint = did_you_mean(cells["pod"], (it.name for it in pods))
        raise ValueError(f"{shown(cells['pod'])} is not one of the ring's `pods`.{hint}")
    areas = {f"{area.casefold()}\\": pod.name for pod in pods for area in pod.areas}
    if not (areas and "area" in cells):
        return None
    if above := [it for it in areas if f"{cells['area'].casefold()}\\".startswith(it)]:
        return areas[max(above, key=len)]
    raise ValueError(f"no pod has the area {shown(cells['area'])}. Add it to a pod's `areas`, or leave the row out.")


def _listed(cell: str) -> list[str]:
    return [it.strip() for it in re.split(r"[,;\n]", cell) if it.strip()]
