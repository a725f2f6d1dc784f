"""Amounts and dates as people write them."""

import csv
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from io import StringIO

import pytest
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger.errors import InvalidInput
from skills.files.crm_export import Export, looks_like_export, read_export
from skills.files.date_cells import DateOrder


def column(name: str, *cells: str, date_order: DateOrder | None = None) -> Export:
    rows = "".join(f"{number}\tProposal\t{cell}\n" for number, cell in enumerate(cells, 1))
    return read_export(f"Record ID\tDeal Stage\t{name}\n{rows}", "deals.csv", date_order=date_order)


@pytest.mark.parametrize(
    ("cell", "amount", "currency"),
    [
        ("£12,000.00", "12000", "GBP"),
        ("12.000,50 €", "12000.5", "EUR"),
        ("12.000 €", "12000", "EUR"),
        ("12\u202f000", "12000", None),
        ("USD 1,200", "1200", "USD"),
        ("$1,200", "1200", None),
        ("$5 CAD", "5", "CAD"),
        ("CHF 12'000.50", "12000.5", "CHF"),
        ("₹1,20,000", "120000", "INR"),
        ("1.25E7", "12500000", None),
        ("1.255E+4", "12550", None),
        ("0.125", "0.125", None),
        ("0.00", "0", None),
    ],
)
def test_an_amount_is_read_with_the_currency_it_names_for_certain(cell: str, amount: str, currency: str | None) -> None:
    [row] = column("Amount", cell).rows
    assert (str(row.amount), row.currency) == (amount, currency)


@pytest.mark.parametrize(
    ("cells", "first"),
    [(("1.200", "7,50"), "1200"), (("1,200", "7.50"), "1200"), (("833.333", "7.5"), "833.333")],
)
def test_the_column_decides_the_decimal_mark(cells: tuple[str, ...], first: str) -> None:
    export = column("Amount", *cells)
    assert (export.rows[0].amount, export.problems) == (Decimal(first), ())


@pytest.mark.parametrize(
    "cells", [("1.200",), ("1,200",), ("KWD 1,200",), ("12.000", "995.5"), ("1,200", "7.50", "8.50", "9,50")]
)
def test_an_amount_that_could_be_off_by_a_thousand_is_never_guessed(cells: tuple[str, ...]) -> None:
    problem = column("Amount", *cells).problems[0]
    assert problem.line == 2
    assert "could mean" in problem.message


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        *[(cell, "negative") for cell in ("-5", "(5.00)", "£-5", "5-")],
        *[(cell, "not an amount") for cell in ("NaN", "inf", "12k", "1.2M", "10-20", "1,2,3", "5%", "€5 USD")],
        ("1e99", "too large"),
    ],
)
def test_what_is_not_a_sum_of_money_is_a_problem(cell: str, cause: str) -> None:
    export = column("Amount", cell)
    assert export.rows == ()
    assert cause in export.problems[0].message


@pytest.mark.parametrize("name", ["Amount (EUR)", "amount_eur", "Amount in €"])
def test_a_heading_can_give_the_currency(name: str) -> None:
    assert column(name, "5").rows[0].currency == "EUR"


def test_an_amount_must_agree_with_the_currency_column() -> None:
    export = column("Amount\tCurrency", "£5\tUSD", "$5\tCanadian Dollar (CAD)", "5\tdollars")
    assert [row.currency for row in export.rows] == ["CAD"]
    assert [problem.field for problem in export.problems] == ["Amount", "Currency"]


@pytest.mark.parametrize(
    "cell",
    [
        *("2026-03-14", "2026-03-14 15:04", "2026-03-14T23:30:00.000-08:00", "2026/3/14", "20260314"),
        *("3/14/2026", "14.03.2026", "3/14/26 8:55 PM", "Mar 14, 2026", "14-Mar-26", "14. März 2026"),
        *("Saturday, March 14th, 2026 at 3:04 PM EST", "46095", "46095,75", "1773489600000", "1773489600"),
    ],
)
def test_a_date_is_the_day_as_written(cell: str) -> None:
    assert [row.close_date for row in column("Close Date", cell).rows] == [date(2026, 3, 14)]


@pytest.mark.parametrize("cell", ["2026-02-30", "31/31/2026", "March 2026", "Mar 14", "2026", "soon", "1.77349E+12"])
def test_a_partial_or_impossible_date_is_a_problem(cell: str) -> None:
    export = column("Close Date", cell)
    assert (export.rows, [problem.field for problem in export.problems]) == ((), ["Close Date"])


@pytest.mark.parametrize("other", ["Create Date", "Last Modified Date"])
def test_any_date_in_the_file_settles_day_and_month(other: str) -> None:
    assert column(f"Close Date\t{other}", "1/2/2026\t13/1/2026").rows[0].close_date == date(2026, 2, 1)
    assert column(f"Close Date\t{other}", "1/2/2026\t1/13/2026").rows[0].close_date == date(2026, 1, 2)


def test_dates_that_fit_both_orders_need_the_option() -> None:
    with pytest.raises(InvalidInput, match="`--date-order dmy` or `--date-order mdy`"):
        column("Close Date", "2026-01-20", "1/2/2026")
    assert column("Close Date", "1/2/2026", date_order="mdy").rows[0].close_date == date(2026, 1, 2)
    assert column("Close Date", "2/2/2026").rows[0].close_date == date(2026, 2, 2)


def test_dates_in_both_orders_are_refused_until_one_is_chosen() -> None:
    with pytest.raises(InvalidInput, match="'1/13/2026' on line 3 is month first"):
        column("Close Date", "13/1/2026", "1/13/2026")
    export = column("Close Date", "13/1/2026", "1/13/2026", date_order="dmy")
    assert ([row.line for row in export.rows], [problem.line for problem in export.problems]) == ([2], [3])


def test_an_order_that_the_file_contradicts_is_refused() -> None:
    with pytest.raises(InvalidInput, match="Pass `--date-order mdy`"):
        column("Close Date", "1/2/2026", "1/13/2026", date_order="dmy")


DATE_SPELLINGS: list[tuple[Callable[[date], str], DateOrder | None]] = [
    (lambda day: f"{day} 09:30", None),
    (lambda day: f"{day.month}/{day.day}/{day:%y}", "mdy"),
    (lambda day: f"{day:%d.%m.%Y}", "dmy"),
    (lambda day: f"{day:%b %d, %Y}", None),
    (lambda day: str((day - date(1899, 12, 30)).days), None),
    (lambda day: str((day - date(1970, 1, 1)).days * 86_400_000), None),
]
NAME_SPELLINGS: list[Callable[[str], str]] = [str, str.upper, lambda name: name.lower().replace(" ", "_")]
DEALS = st.tuples(
    st.text('abé ,;|"\n', max_size=8).map(lambda middle: f"A{middle}z"),
    st.integers(0, 10**10).map(lambda cents: Decimal(cents) / 100),
    st.dates(date(2005, 1, 1), date(2060, 1, 1)),
)


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(deals=st.lists(DEALS, min_size=1, max_size=5), data=st.data())
def test_any_spelling_of_a_table_gives_the_same_deals(
    deals: list[tuple[str, Decimal, date]], data: st.DataObject
) -> None:
    spell_date, date_order = data.draw(st.sampled_from(DATE_SPELLINGS))
    locale = data.draw(st.sampled_from(["en_US", "de_DE", "fr_FR", "de_CH", "en_IN"]))
    spell_name = data.draw(st.sampled_from(NAME_SPELLINGS))
    order = data.draw(st.permutations(range(5)))
    padding = [""] * data.draw(st.integers(0, 2))

    header = [spell_name(name) for name in ("Record ID", "Deal Name", "Deal Stage", "Amount", "Close Date")]
    table = [header]
    for number, (name, amount, day) in enumerate(deals):
        table.append([str(number), name, "Proposal", format_currency(amount, "EUR", locale=locale), spell_date(day)])
        table += data.draw(st.sampled_from([[], [[""] * 5], [header]]))
    table += data.draw(st.sampled_from([[], [["Total", "", "", "1.234", ""]]]))
    out = StringIO()
    out.write(data.draw(st.sampled_from(["", "Deals, all owners\n\n"])))
    dialect = data.draw(st.sampled_from(["excel", "unix"]))  # The second quotes every cell.
    writer = csv.writer(out, dialect, delimiter=data.draw(st.sampled_from(",;\t|")), lineterminator="\n")
    writer.writerows([row[at] for at in order] + padding for row in table)

    export = read_export(out.getvalue(), "deals.csv", date_order=date_order)
    assert looks_like_export(out.getvalue())
    assert export.problems == ()
    assert [(row.id, row.name, row.amount, row.close_date, row.currency) for row in export.rows] == [
        (str(number), *deal, "EUR") for number, deal in enumerate(deals)
    ]
