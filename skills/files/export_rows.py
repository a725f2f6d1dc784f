"""The rows of an export in the terms of events: which deal each is, what it says, and what it dates."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ledger.errors import Problem
from ledger.events import EXPORT_SOURCE, Entry, canonical
from ledger.record.crm import ATTRIBUTES, outcome_of, patch
from ledger.record.params import STAGES, StageMap
from ledger.times import to_us
from skills.files.cells import fold, shown, stored_form
from skills.files.crm_export import DealRow, Export
from skills.files.crm_identity import assign_ids
from skills.files.crm_names import ENTERED

_IN_PIPELINE = re.compile(r"(.+?) ?\(((?:[^()]|\([^()]*\))+)\)")


class Row(NamedTuple):
    file: str
    line: int
    deal: str
    said: dict[str, Any]
    moves: Sequence[tuple[int, dict[str, Any]]] = ()  # What the row shows to have been so at earlier moments.


def rows_of(export: Export, file: str, stages: StageMap) -> list[Row]:
    rows = []
    for row in export.rows:
        said = _attributes(row, export.columns)
        rows.append(Row(file, row.line, row.id, said, _dated(row, said, stages) if row.dated else ()))
    return rows


def state(entries: Iterable[Entry]) -> dict[str, Any]:
    """A deal's attributes after its `deal` events, which come in order."""
    attributes: dict[str, Any] = {}
    for entry in entries:
        attributes = patch(attributes, entry.data)
    return attributes


def joined_parts(parts: Sequence[list[Row]]) -> tuple[list[Row], list[Problem]]:
    """The sheets or files of one export. A row that repeats an earlier part's counts once."""
    if len(parts) == 1:
        return parts[0], []
    rows: list[Row] = []
    earlier: dict[str, Row] = {}
    clashes: dict[str, Problem] = {}
    for part in parts:
        keyed = [(row.deal or repr(row[3:]), row) for row in part]
        for key, row in keyed:
            if key not in earlier:
                rows.append(row)
            elif earlier[key][3:] != row[3:]:
                remedy = "Save the two apart, and load each with its --at."
                fault = f"{shown(key)} is also in {earlier[key].file}, with other content. {remedy}"
                clashes[key] = Problem(fault, row.file, row.line)
        earlier = dict(keyed) | earlier
    return [row for row in rows if row.deal not in clashes], list(clashes.values())


def identified(rows: Sequence[Row], known: Mapping[str, Sequence[Entry]], at_us: int, stages: StageMap) -> list[Row]:
    """Gives an ID to each row that has none, going by the deals as they were at the export's moment."""
    deals = {}
    taken = {row.deal for row in rows}
    for deal in sorted(known, key=lambda deal: (known[deal][0].at_us > at_us, len(deal), deal)):
        entries = known[deal]
        first = next((it for it in entries if it.data.get("source") == EXPORT_SOURCE), entries[-1])
        entries = [it for it in entries if it.at_us <= max(at_us, first.at_us)]
        exported = (it.data.get("properties") for it in reversed(entries) if it.data.get("source") == EXPORT_SOURCE)
        began_us = entries[0].at_us if entries[0].data.get("past") else None
        if deal not in taken:
            deals[deal] = state(entries) | {"properties": next(exported, None), "began": began_us}
    closed = frozenset(deal for deal, it in deals.items() if outcome_of(it, stages.find(it)))
    lacking = [
        row.said | ({"began": min(it for it, _ in row.moves)} if row.moves else {}) for row in rows if not row.deal
    ]
    ids = iter(assign_ids(lacking, deals, closed))
    return [row if row.deal else row._replace(deal=next(ids)) for row in rows]


def sound_moves(row: Row, at_us: int, seen_us: int, seen_in: str | None) -> Row:
    """Without those after the export, or that the export before it belies, which would reopen a closed deal.

    That happens when an old export was loaded without its date, or when a day has no time.
    """
    moves = [move for move in row.moves if move[0] <= at_us]
    if seen_in:
        entered_us = (it for it, said in moves if it <= seen_us and fold(said["crm_stage"]) == fold(seen_in))
        since_us = max(entered_us, default=seen_us)
        is_elsewhere = fold(row.said["crm_stage"]) != fold(seen_in)
        moves = [
            (it, said)
            for it, said in moves
            if it > seen_us or (it <= since_us and not (is_elsewhere and said["crm_stage"] == row.said["crm_stage"]))
        ]
    return row._replace(moves=moves)


def _attributes(row: DealRow, columns: frozenset[str]) -> dict[str, Any]:
    values = vars(row)
    said = {name: stored_form(value) for name in ATTRIBUTES if (value := values.get(name)) is not None}
    if cleared := [name for name in ATTRIBUTES if name in columns and name not in said]:
        said["clears"] = cleared
    return said | {"properties": row.properties} if row.properties else said


def _dated(row: DealRow, said: Mapping[str, Any], stages: StageMap) -> list[tuple[int, dict[str, Any]]]:
    """Only what each date proves. An owner or an amount in the row may be of a later day."""
    here = {name: said[name] for name in ("crm_stage", "pipeline") if name in said}
    found = []
    for role, moment in row.dated.items():
        if role.startswith(ENTERED):
            found.append((to_us(moment), _stage(role.removeprefix(ENTERED), here, stages)))
        elif role == "stage_since":
            found.append((to_us(moment), here))

    def place(move: tuple[int, dict[str, Any]]) -> tuple[int, bool, int, str]:
        stage = stages.find(move[1])
        rank = STAGES.index(stage.stage) if stage and stage.stage else -1
        return move[0], move[1] == here, rank, canonical(move[1])

    # A stage that was skipped is entered at the same moment as the next, which is the one that counts.
    moves = dict(sorted(found, key=place))
    closed = row.dated.get("closed")
    if (
        closed
        and outcome_of(dict(said), stages.find(said))
        and all(it.date() <= closed.date() for it in row.dated.values())
    ):
        final = ("close_date", "outcome", *(("amount", "currency") if row.closed_amount is not None else ()))
        moves[max([to_us(closed), *moves])] = here | {name: said[name] for name in final if name in said}
    return list(moves.items())


def _stage(label: str, here: dict[str, Any], stages: StageMap) -> dict[str, Any]:
    """HubSpot heads a column `Closed Won (Sales Pipeline)`. The row's own spelling is kept, or it would be a move."""
    stage = here | {"crm_stage": label}
    if (found := _IN_PIPELINE.fullmatch(label)) and not stages.find(stage):
        stage = {"crm_stage": found[1]} | ({"pipeline": found[2]} if "pipeline" in here else {})
    return {name: here[name] if fold(value) == fold(here[name]) else value for name, value in stage.items()}
