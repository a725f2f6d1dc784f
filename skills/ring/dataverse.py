"""Dataverse's change tracking: opportunities, and the rows that a form fills. No column of money is asked for."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import quote, urlencode

from ledger.errors import PulseError
from ledger.times import iso, parse_us
from skills.ring.entra import EntraToken
from skills.ring.items import Batch, Item, Party, text_of
from skills.ring.pace import Pace
from skills.ring.rounds import pages
from skills.ring.source_settings import DataverseSettings, Form
from skills.services.http import Service
from skills.services.source import Cursor, ServiceError

_PAGE = "odata.maxpagesize=500"
_HEADERS = {"Accept": "application/json", "OData-Version": "4.0", "OData-MaxVersion": "4.0", "If-None-Match": "null"}
_STATES = {0: "open", 1: "won", 2: "lost"}
_SKEW_US = 300_000_000
Row = dict[str, Any]


def dataverse(settings: DataverseSettings, pace: Pace) -> Service:
    url, token = f"{settings.url.rstrip('/')}/api/data/v9.2", EntraToken(settings, settings.url, pace)
    return Service("Dataverse", url, _HEADERS, sleep=pace.sleep, auth=token, admit=pace.admit)


@dataclass(frozen=True)
class Table:
    name: str
    key: str
    columns: Sequence[str]
    is_wanted: Callable[[Row], bool]  # Tracking takes no filter, so rows are chosen here.
    item: Callable[[Row], Item]
    tells_of_losses: bool


def opportunities(settings: DataverseSettings) -> Table:
    if not (territory := {it.lower() for it in settings.territory}):
        raise PulseError("it has no territory. List the owners' ids under `ring.sources.dataverse.territory`.")
    column = settings.territory_column

    def item(row: Row) -> Item:
        closes, query = row.get("estimatedclosedate"), {"pagetype": "entityrecord", "etn": "opportunity"}
        return replace(
            _item(row, "opportunityid", row.get("name"), [row.get("description"), row.get("stepname")]),
            owner=Party(login=row.get("_ownerid_value") or ""),
            state=_STATES.get(row.get("statecode", -1)),
            due_us=parse_us(f"{closes[:10]}T00:00:00Z") if closes else None,
            link=f"{settings.url.rstrip('/')}/main.aspx?{urlencode(query | {'id': row['opportunityid']})}",
        )

    columns = ["name", "description", "statecode", "stepname", "estimatedclosedate", "_ownerid_value", column]
    return Table(
        "opportunities", "opportunityid", columns, lambda it: str(it.get(column)).lower() in territory, item, True
    )


def submissions(form: Form) -> Table:
    def item(row: Row) -> Item:
        texts = [row.get(name) for name in form.text_columns]
        return replace(_item(row, form.id_column, row.get(form.title_column), texts), label="Form")

    return Table(form.table, form.id_column, [form.title_column, *form.text_columns], lambda row: True, item, False)


def read_table(service: Service, table: Table, back_us: int, now_us: int, cursor: Cursor) -> Iterator[Batch]:
    """A full round lists every row and no deletion, so `held` is compared with what it has `listed`."""
    state: dict[str, Any] = {"link": None, "since_us": now_us - back_us, "held": [], "listed": None, **cursor}
    path, select = (
        f"/{quote(table.name, safe='')}",
        {"$select": ",".join(dict.fromkeys([*table.columns, "modifiedon"]))},
    )
    for page in pages(service, state["link"], path, select, headers={"Prefer": f"odata.track-changes,{_PAGE}"}):
        if page.link is None:
            raise ServiceError(f"Dataverse gave no delta link. Turn on change tracking for {table.name}.")
        if page.is_fresh:
            state = state | {"listed": [], "began_us": now_us}
        rows, is_full = [it for it in page.rows if table.key in it], state["listed"] is not None
        if page.is_last and is_full:  # The link comes last, and may not cover what changed during the round.
            since = {"$filter": f"modifiedon ge {iso((state['began_us'] - _SKEW_US) // 10**6 * 10**6)}"}
            late = pages(service, None, path, select | since, headers={"Prefer": _PAGE})
            rows += [row for it in late for row in it.rows]
        wanted = {it[table.key] for it in {it[table.key]: it for it in rows}.values() if table.is_wanted(it)}
        lost = {it.get(table.key) or it["id"] for it in (*page.rows, *rows)} - wanted
        lost |= {it["id"] for it in page.rows if table.key not in it}
        listed = sorted({*state["listed"], *wanted}) if is_full and table.tells_of_losses else [] if is_full else None
        held = {*state["held"], *wanted} if table.tells_of_losses else set()
        lost = held & lost | (held - set(listed or ()) if page.is_last and is_full else set())
        found = (table.item(it) for it in rows if table.is_wanted(it))
        items = [it for it in found if not is_full or it.at_us >= state["since_us"]]
        items += [_loss(name, state["since_us"], now_us) for name in sorted(lost)]
        state = state | {"link": page.link, "held": sorted(held - lost), "listed": listed}
        yield Batch(items, state | {"listed": None, "since_us": now_us - back_us} if page.is_last else state)


def _item(row: Row, key: str, title: object, texts: Sequence[object]) -> Item:
    name, body = str(row[key]), "\n".join(text_of(str(it)) for it in texts if it)
    version = row.get("@odata.etag") or row["modifiedon"]
    at_us = parse_us(row["modifiedon"])
    return Item("opportunity", "dataverse", [name, version], [name], at_us, str(title or ""), body, ref=name)


def _loss(name: str, era: int, now_us: int) -> Item:
    """`era` is the same until the round is kept, and differs if the row comes back and goes again."""
    remark = "It was deleted, or left the territory"
    return Item(
        "opportunity", "dataverse", [name, "gone", era], [name], now_us, state="deleted", remark=remark, ref=name
    )
