"""Headers, rows and the shape of the file."""

from datetime import date
from decimal import Decimal

import pytest

from ledger.errors import InvalidInput, TooLarge
from skills.files.crm_export import DealRow, Export, looks_like_export, read_export
from skills.files.table import MAX_LINES

HEADER = "Record ID,Deal Name,Deal Stage,Amount\n"
ACME = "1,Acme,Proposal,100\n"
BOLT = "2,Bolt,Closed Won,200\n"


def read(text: str) -> Export:
    return read_export(text, "deals.csv")


def ids(export: Export) -> list[str]:
    return [row.id for row in export.rows]


def places(export: Export) -> list[tuple[int | None, str]]:
    return [(problem.line, problem.field) for problem in export.problems]


@pytest.mark.parametrize(
    "header",
    [
        "Record ID,Deal Name,Deal Stage,Pipeline,Amount,Currency,Close Date,Create Date,Deal owner,"
        "Forecast category,Closed Lost Reason,Is closed lost",
        "hs_object_id,dealname,dealstage,pipeline,amount,deal_currency_code,closedate,createdate,hubspot_owner_id,"
        "hs_manual_forecast_category,closed_lost_reason,hs_is_closed_lost",
    ],
)
def test_labels_and_internal_names_give_the_same_deal(header: str) -> None:
    cells = '41,"Acme, renewal", Closed Lost ,Sales,12500.0,eur,2026-12-01 15:04,2026-11-02,Ana (Deactivated User),'
    export = read(f"{header}\n{cells}Not forecasted,Price,true\n")
    assert export.problems == ()
    assert export.rows == (
        DealRow(
            line=2,
            id="41",
            name="Acme, renewal",
            crm_stage="Closed Lost",
            pipeline="Sales",
            amount=Decimal(12500),
            currency="EUR",
            close_date=date(2026, 12, 1),
            created=date(2026, 11, 2),
            owner="Ana",
            forecast_category="omitted",
            lost_reason="Price",
            outcome="lost",
        ),
    )


def test_a_spanish_export_is_read() -> None:
    [row] = read("ID de registro;Etapa del negocio;Valor;Fecha de cierre\n7;Cierre ganado;9,5;3 dic 2026\n").rows
    assert (row.crm_stage, row.amount, row.close_date) == ("Cierre ganado", Decimal("9.5"), date(2026, 12, 3))


def test_a_cleared_cell_differs_from_a_missing_column() -> None:
    export = read(HEADER + "1,(No value),Proposal,\n")
    assert export.columns == {"id", "name", "crm_stage", "amount"}
    assert (export.rows[0].name, export.rows[0].amount) == (None, None)


def test_the_more_specific_of_two_column_names_wins() -> None:
    [row] = read("ID,Name,Record ID,Deal Name,Deal Stage\n9,Bo Li,1,Acme,Proposal\n").rows
    assert (row.id, row.name) == ("1", "Acme")


@pytest.mark.parametrize("name", ["Amount in company currency", "Weighted amount", "Amount (thousands)", "Amount %"])
def test_other_kinds_of_amount_are_not_the_amount(name: str) -> None:
    assert "amount" not in read(f"Record ID,Deal Stage,{name}\n1,Proposal,5\n").columns


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "the file is empty"),
        (ACME + BOLT, "no header"),
        ("Record ID,Deal Name,Deal Stge\n1,Acme,Won\n", "no 'Deal Stage' column. Did you mean 'Deal Stge'?"),
        ("Opp #,Deal Name,Deal Stage\n7,Acme,Won\n", "no 'Record ID' column"),
        ("Deal Stage,Amount\nWon,5\n", "no 'Record ID' column"),
        ("Record ID,Deal Stage,Amount,amount\n1,Won,1,2\n", "columns 3 and 4 both hold 'Amount'"),
        ("Id,OpportunityId,StageName,Amount\nh1,o1,Won,5\n", "history of changes"),
        ("Deal ID,Deal Stage,Date entered\n1,Won,2026-01-01\n", "not a list of deals"),
        (HEADER + ACME + "Record ID,Deal Stage,Deal Name,Amount\n2,Won,Bolt,1\n", "deals.csv:3: a second header"),
    ],
)
def test_a_fault_of_the_whole_file_is_refused_with_its_cause(text: str, cause: str) -> None:
    with pytest.raises(InvalidInput) as refusal:
        read(text)
    assert cause in str(refusal.value)


def test_lines_are_counted_as_an_editor_shows_them() -> None:
    export = read(f'sep=,\nAll deals\n\n{HEADER}1,"Acme\nrollout",Proposal,100\n\n{HEADER}{BOLT}')
    assert [(row.line, row.name) for row in export.rows] == [(5, "Acme\nrollout"), (9, "Bolt")]
    assert export.problems == ()


@pytest.mark.parametrize("foot", ["Total,,,300", ",Grand total:,,300", ",,,300", "Total (2 deals)", ",,Sum,300"])
def test_a_totals_row_is_not_a_deal(foot: str) -> None:
    export = read(HEADER + ACME + BOLT + foot)
    assert (ids(export), export.problems) == (["1", "2"], ())


def test_a_customer_called_total_is_still_a_deal() -> None:
    export = read(HEADER + "1,Total,Proposal,100\n,Total,Proposal,100\n")
    assert (ids(export), places(export)) == (["1"], [(3, "Record ID")])


def test_a_markdown_table_is_read() -> None:
    export = read("```\n| Record ID | Deal Stage |\n|:--|--|\n| 1 | Proposal |\n```\n")
    assert (ids(export), export.problems) == (["1"], ())


@pytest.mark.parametrize("row", ["3,Cog, Inc,Proposal,5", "3,Cog, Inc,Proposal,", "3,Cog,Won,1,200", "3,Proposal,5"])
def test_a_row_whose_values_may_have_shifted_is_left_out(row: str) -> None:
    export = read(f"{HEADER}{ACME}{row}\n{BOLT}")
    assert (ids(export), places(export)) == (["1", "2"], [(3, "")])
    assert "shifted" in export.problems[0].message


def test_spare_empty_cells_on_every_row_are_harmless() -> None:
    export = read(HEADER + (ACME + BOLT).replace("\n", ",,\n"))
    assert (ids(export), export.problems) == (["1", "2"], ())


@pytest.mark.parametrize(("row", "cause"), [('2,"Bolt, In', "cut off"), ('2,"Bolt" Inc,Won,1\n', "out of place")])
def test_broken_quoting_is_a_problem_not_a_guess(row: str, cause: str) -> None:
    export = read(HEADER + ACME + row)
    assert (ids(export), places(export)) == (["1"], [(3, "")])
    assert cause in export.problems[0].message


def test_an_open_quote_names_the_lines_it_swallowed() -> None:
    [problem] = read(f'{HEADER}3,"Cog,Won,1\n{ACME}{BOLT}').problems
    assert "Lines 2 to 4 were not read" in problem.message


@pytest.mark.parametrize(("cell", "cause"), [("1.23E+10", "scientific"), ("4E+10", "scientific"), ("#REF!", "error")])
def test_an_id_that_a_spreadsheet_destroyed_is_refused(cell: str, cause: str) -> None:
    export = read(f"{HEADER}{cell},Acme,Proposal,1\n")
    assert (ids(export), places(export)) == ([], [(2, "Record ID")])
    assert cause in export.problems[0].message


@pytest.mark.parametrize("cell", ["41000901.0", '"41,000,901"', "'41000901", '"=""41000901"""'])
def test_a_number_format_does_not_make_a_second_deal(cell: str) -> None:
    assert ids(read(f"{HEADER}{cell},Acme,Proposal,1\n")) == ["41000901"]


def test_the_same_deal_twice_counts_once() -> None:
    export = read(HEADER + ACME + "1, Acme ,Proposal,100.00\n")
    assert (ids(export), export.problems) == (["1"], ())


def test_neither_of_two_differing_rows_for_a_deal_is_taken() -> None:
    export = read(HEADER + ACME + BOLT + "1,Acme,Closed Won,100\n")
    assert ids(export) == ["2"]
    assert [str(problem) for problem in export.problems] == [
        "deals.csv:4: Record ID: '1' is on lines 2 and 4 with different content. Keep one."
    ]


def test_every_bad_cell_is_named() -> None:
    export = read("Record ID,Deal Stage,AMOUNT,Forecast category\n1,,lots,Comit\n2,Won,5,BEST_CASE\n")
    assert [row.forecast_category for row in export.rows] == ["best_case"]
    assert set(places(export)) == {(2, "Deal Stage"), (2, "AMOUNT"), (2, "Forecast category")}
    assert any("Did you mean 'Commit'?" in problem.message for problem in export.problems)


def test_the_outcome_comes_from_flags_and_never_from_the_stage() -> None:
    assert read(HEADER + BOLT).rows[0].outcome is None
    export = read("Id,StageName,IsClosed,IsWon\na,X,TRUE,TRUE\nb,X,TRUE,FALSE\nc,X,FALSE,FALSE\nd,X,TRUE,\n")
    assert [row.outcome for row in export.rows] == ["won", "lost", None, None]
    assert "outcome" in export.columns


def test_a_deal_cannot_be_both_won_and_lost() -> None:
    export = read("Record ID,Deal Stage,Is Closed Won,Is closed lost\n1,X,Yes,Yes\n")
    assert (ids(export), places(export)) == ([], [(2, "Is closed lost")])


def test_invisible_characters_do_not_change_a_name() -> None:
    assert read(HEADER + "1,Cafe\u0301\xa0Bleu\x00,Won,1\n").rows[0].name == "Café Bleu"


def test_input_past_a_limit_is_refused() -> None:
    with pytest.raises(TooLarge, match="lines"):
        read(HEADER + ACME * MAX_LINES)
    with pytest.raises(TooLarge, match=r"deals\.csv:2: a cell is longer"):
        read(f"{HEADER}1,{'x' * 200_000},Won,1\n")


@pytest.mark.parametrize("text", [HEADER, HEADER + ACME, "Q3 deals\n\nDeal Name;Amount\nAcme;5\n"])
def test_a_table_about_deals_looks_like_an_export(text: str) -> None:
    assert looks_like_export(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        '{"type":"deal","fields":["id","name","stage","amount"],"deal":"acme"}\n',
        "Ana: we sync name, record id, deal stage, amount\nBo: fine, thanks.\n",
        "Ana Ruiz  0:01\nRecord ID, deal stage, amount\n\nBo Li  0:09\nFine.\n",
        "ID,Name,Start,Text\n1,Ana,0:01,Hello\n",
    ],
)
def test_events_and_transcripts_do_not_look_like_an_export(text: str) -> None:
    assert not looks_like_export(text)
