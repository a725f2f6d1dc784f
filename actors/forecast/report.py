"""A period's forecast by currency, manager and rep, from the board's totals."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from decimal import Decimal
from typing import Any

from actors.board import tags
from actors.board.exact import exact_board
from actors.board.looking import Board
from actors.config import Config
from actors.fiscal import Period, Quota, month_of, quota_in
from actors.stored_deals import Recorded
from ledger.board import queries
from ledger.board.queries import Selection, Total
from ledger.errors import InvalidInput, Problem
from ledger.record.history import CRM
from ledger.store import Store
from ledger.times import day_of
from predicates.standing import BANDS

FIGURES = ("won", "commit", "best_case", "pipeline", "rep_commit", "rep_best_case", "pushed_out")
LISTED = 10
_OF_A_DEAL = ("id", "name", "owner", "amount", "currency", "close_date", "category", "band", "caps")
Figures = dict[str, Decimal]


def period_of(config: Config, name: str | None, now_us: int) -> Period:
    """With no name, the present quarter."""
    year = config.settings.fiscal_year
    try:
        return year.named(name) if name else year.around(month_of(str(day_of(now_us, config.rules.basis.zone))), 3)
    except ValueError as error:
        raise InvalidInput([Problem(str(error), field="period")]) from None


def exact_forecast(
    store: Store, config: Config, now_us: int, period: Period, manager: str | None = None, rep: str | None = None
) -> dict[str, Any]:
    owners: set[str] = set()

    def matters(deal: Recorded) -> bool:
        """One deal of each owner is kept too, so that their name is known."""
        if not deal.snapshot:
            return True
        attributes = (crm := deal.snapshot["parts"][CRM])["attributes"]
        is_first, day = attributes.get("owner", "") not in owners, attributes.get("close_date")
        owners.add(attributes.get("owner", ""))
        return is_first or not day or month_of(day) < period.months.stop or bool(crm["pushed_from"])

    with exact_board(store, config, now_us, matters) as board:
        return forecast(board, period, manager, rep)


def forecast(board: Board, period: Period, manager: str | None = None, rep: str | None = None) -> dict[str, Any]:
    """The bands do not overlap: best case is without commit."""
    people, year = board.chosen(manager, rep), board.config.settings.fiscal_year
    owners = board.spellings(people)
    figures: dict[str, dict[str, Figures]] = defaultdict(lambda: defaultdict(lambda: defaultdict(Decimal)))
    for owner, currency, figure, amount in _amounts(board, period, owners):
        figures[currency][board.owners[owner]][figure] += amount
    quotas = _quotas(board, period, people)
    for currency, its in quotas.items():
        for person in its:
            if not (board.is_manager(person) or _heads_all(board, person)):
                figures[currency].setdefault(person, {})
    earlier = queries.tags_between(board.connection, f"{tags.BANDED}:", tags.monthly(tags.BANDED, period.first))
    return {
        "period": {"name": year.name(period), "from": str(period.first_day), "to": str(period.last_day)},
        "calibrated": False,
        "currencies": [
            _in_currency(board, it, figures[it], quotas.get(it, {}), with_teams=rep is None)
            for it in sorted(
                {*figures, *quotas}, key=lambda it: (-len(quotas.get(it, ())), -len(figures[it]), not it, it)
            )
        ],
        "rep_ahead": _listed(board, period, Selection(tags.during(tags.AHEAD, period), owners=owners)),
        "pushed_out": _listed(board, period, Selection([tags.pushed_out_of(period)], owners=owners)),
        "left_out": {
            "undated": _count(board.totals(Selection([tags.UNDATED], owners=owners)).values()),
            "won_undated": _count(board.totals(Selection([tags.UNDATED], ["won"], owners)).values()),
            "earlier": _count(board.totals(Selection(earlier, owners=owners)).values()),
            "underived": board.broken(),
        },
    }


def _amounts(board: Board, period: Period, owners: list[str] | None) -> Iterator[tuple[str, str, str, Decimal]]:
    for kind, prefix in ((tags.BANDED, ""), (tags.CALLED, "rep_")):
        found = board.totals(Selection(tags.during(kind, period), ("open", "won"), owners), "owner", "band")
        for (owner, band, currency), total in found.items():
            yield owner, currency, "won" if BANDS[band] == "closed" else prefix + BANDS[band], total.amount
    pushed = board.totals(Selection([tags.pushed_out_of(period)], owners=owners), "owner")
    yield from ((owner, currency, "pushed_out", it.amount) for (owner, currency), it in pushed.items())


def _quotas(board: Board, period: Period, people: Collection[str] | None) -> dict[str, dict[str, Decimal]]:
    given: dict[tuple[str, str], list[Quota]] = defaultdict(list)
    for quota in board.config.settings.quotas:
        known = board.config.policy.team.find(quota.person)
        if known and (people is None or (known.name in people and not _heads_all(board, known.name))):
            given[quota.currency or "", known.name].append(quota)
    found: dict[str, dict[str, Decimal]] = defaultdict(dict)
    for (currency, person), its in given.items():
        if (amount := quota_in(period, its, board.config.settings.fiscal_year)) is not None:
            found[currency][person] = amount
    return found


def _heads_all(board: Board, person: str) -> bool:
    """The MD's quota is the company's."""
    known = board.config.policy.team.find(person)
    return bool(known and known.role == "md" and not board.is_manager(known.name))


def _in_currency(
    board: Board, currency: str, figures: dict[str, Figures], quotas: dict[str, Decimal], with_teams: bool
) -> dict[str, Any]:
    of_teams = {name: it for name, it in quotas.items() if board.is_manager(name)}
    of_all = {name: it for name, it in quotas.items() if _heads_all(board, name)}
    teams: dict[str | None, dict[str, Figures]] = {name: {} for name in of_teams if with_teams}
    for rep, its in sorted(figures.items(), key=lambda pair: (not pair[0], tags.plain(pair[0]))):
        own = {"quota": quotas[rep]} if rep in quotas and rep not in (*of_teams, *of_all) else {}
        teams.setdefault(board.manager_of(rep), {})[rep] = its | own
    sums = {name: _sum(reps.values()) for name, reps in teams.items()}
    for name in of_teams if with_teams else ():
        sums[name]["quota"] = of_teams[name]
    return {
        "currency": currency or None,
        **_line(_sum(sums.values()) | _sum({"quota": it} for it in of_all.values())),
        "teams": [
            {
                "manager": it,
                **_line(sums[it]),
                "reps": [{"rep": rep or None, **_line(its)} for rep, its in teams[it].items()],
            }
            for it in sorted(teams, key=lambda it: it or "")
        ],
    }


def _sum(lines: Iterable[Figures]) -> Figures:
    found: Figures = defaultdict(Decimal)
    for line in lines:
        for name, amount in line.items():
            found[name] += amount
    return found


def _line(figures: Figures) -> dict[str, float | None]:
    quota = figures.get("quota")
    gap = None if quota is None else quota - figures.get("won", 0) - figures.get("commit", 0)
    exact = {"quota": quota, **{name: figures.get(name, Decimal(0)) for name in FIGURES}, "gap": gap}
    return {
        name: None if it is None else _number(it, 2 if name in ("quota", "gap") else 3) for name, it in exact.items()
    }


def _number(amount: Decimal, places: int) -> float:
    near = round(amount, places)
    return int(near) if near == int(near) else float(near)


def _listed(board: Board, period: Period, of: Selection) -> dict[str, Any]:
    page = board.page(of, size=LISTED)
    largest = [
        {name: it[name] for name in _OF_A_DEAL}
        | {"was_to_close": next((day for day in it["pushed_from"][::-1] if month_of(day) in period.months), None)}
        | {"pushed_this_week": bool(it["close_was"] and it["close_was"] < it["close_date"])}
        for it in page.deals
    ]
    return {"deals": _count((page.totals or {}).values()), "largest": largest}


def _count(totals: Iterable[Total]) -> int:
    return sum(it.deals for it in totals)
