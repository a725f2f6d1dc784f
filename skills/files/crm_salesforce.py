"""Salesforce's data export: one file for each table, of which a few bear on deals."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from skills.files.cells import fold
from skills.files.table import TableText, header_candidates, records
from skills.files.workbooks import as_csv

_DEALS = "opportunity"
_READ = (_DEALS, "opportunityhistory", "opportunityfieldhistory", "account")
_LOOKED_UP = ("user", "contact", "opportunitycontactrole")
_USED = frozenset({"id", "name", "firstname", "lastname", "email", "contactid", "opportunityid", "isdeleted"})


def worth_reading(names: Sequence[str]) -> Sequence[str]:
    """Its hundreds of other tables can be gigabytes, and some have a stage of their own."""
    if _DEALS not in map(_table_name, names):
        return names
    return [name for name in names if _table_name(name) in (*_READ, *_LOOKED_UP)]


def joined(tables: Sequence[TableText]) -> list[TableText]:
    """Owners and contacts become columns of the opportunities, so that the ledger need not keep every contact."""
    by_name = {_table_name(table.file): table for table in tables}
    if _DEALS not in by_name:
        return list(tables)
    users, contacts, links = (list(_rows(by_name.get(name))) for name in _LOOKED_UP)
    added: dict[str, tuple[str, dict[str, str]]] = {}
    if users:
        added["Opportunity Owner"] = "ownerid", {user.get("id", ""): _name(user) for user in users}
    if contacts and links:
        people = {it.get("id"): f"{_name(it)} ({it.get('email', '')})" for it in contacts}
        of_deal = defaultdict(list)
        for link in links:
            if link.get("contactid") in people and link.get("isdeleted", "").lower() not in ("1", "true"):
                of_deal[link.get("opportunityid", "")].append(people[link["contactid"]])
        added["Associated Contact"] = "id", {deal: ";".join(found) for deal, found in of_deal.items()}
    kept = [table for table in tables if _table_name(table.file) not in _LOOKED_UP]
    return [_widened(table, added) if added and table is by_name[_DEALS] else table for table in kept]


def _widened(table: TableText, added: dict[str, tuple[str, dict[str, str]]]) -> TableText:
    """`added` gives, for each new heading, the column to look up and what each value there stands for."""
    header = next(header_candidates(table.text), None)
    if header is None:
        return table
    at = {fold(name): place for place, name in enumerate(header.names)}
    added = {name: it for name, it in added.items() if it[0] in at and fold(name) not in at}
    rows = [[*header.names, *added]]
    for record in records(table.text, header, table.file):
        if not isinstance(record, tuple) or len(cells := record[1]) != len(header.names):
            return table  # Its reader will say what is wrong.
        # An owner who is not among the users keeps their ID.
        rows.append(cells + [found.get(cells[at[by]], cells[at[by]] * (by != "id")) for by, found in added.values()])
    return TableText(table.file, as_csv(rows))


def _rows(table: TableText | None) -> Iterator[dict[str, str]]:
    if table and (header := next(header_candidates(table.text), None)):
        names = list(map(fold, header.names))
        for record in records(table.text, header, table.file):
            if isinstance(record, tuple):
                yield {name: cell for name, cell in zip(names, record[1], strict=False) if name in _USED}


def _name(person: dict[str, str]) -> str:
    return person.get("name") or f"{person.get('firstname', '')} {person.get('lastname', '')}".strip()


def _table_name(file: str) -> str:
    return PurePosixPath(file).stem.lower()
