import pytest

from ledger.errors import InvalidInput
from tests.support.deals import Bench, crm, event, said, through, view, with_json


def quote(on=0, currency="USD", term_months=12, **line):
    lines = [{"product": "seats", "unit_price": 40, "billing": "month", "quantity": 10} | line]
    return event("quote", on, currency=currency, term_months=term_months, payment_days=30, lines=lines)


def approve(bench, on, by="Kim", checks=("discount",)):
    quote_id = bench.deal(on)["quote"]["id"]
    return bench.send(event("approval", on, quote_id=quote_id, checks=list(checks), by=by, reason="A reference"))


@pytest.mark.parametrize(
    ("terms", "total"),
    [
        ({"unit_price": 1.005, "billing": "once", "quantity": 1}, "1.01"),
        ({"unit_price": "0.1", "quantity": 3, "term_months": 1}, "0.30"),
        ({"currency": "jpy", "unit_price": 5999, "quantity": 1, "discount": 12.5}, "62990"),
        ({"currency": "KWD", "unit_price": 100, "billing": "year", "quantity": 1, "term_months": 7}, "58.333"),
        ({"unit_price": 10**15, "quantity": 10**12, "term_months": 600}, f"{6 * 10**29}.00"),
    ],
)
def test_a_total_is_rounded_as_its_currency_is(terms, total):
    assert view(quote(**terms))["quote"]["total"] == total


@pytest.mark.parametrize("bad", [{"currency": "USX"}, {"unit_price": "NaN"}, {"quantity": True}, {"discount": 101}])
def test_a_bad_figure_is_refused(bad):
    with pytest.raises(InvalidInput):
        view(quote(**bad))


def test_rounding_does_not_tip_a_discount_over_its_limit():
    assert view(quote(unit_price="0.99", billing="once", quantity=1, discount=15))["desk"]["failing"] == {}


def test_an_approval_holds_for_the_same_terms_and_dies_with_them():
    bench = approve(Bench().send(crm(owner="Ana"), quote(1, discount=20, term_months=6)), 2)
    assert list(bench.send(quote(3, discount="20.0", term_months=6)).deal()["desk"]["failing"]) == ["term"]
    stale = bench.deal()["quote"]["id"]
    assert list(bench.send(quote(4, discount=19)).deal()["desk"]["failing"]) == ["discount"]
    with pytest.raises(InvalidInput, match="not the present quote"):
        bench.send(event("approval", 4, quote_id=stale, checks=["term"], by="Kim", reason="Late"))
    assert bench.send(quote(5, discount=20, term_months=6)).deal()["desk"]["approved"] == {}
    assert list(bench.as_of(3)["desk"]["approved"]) == ["discount"]
    with pytest.raises(InvalidInput, match="their own deal"):
        approve(bench, 6, by="ANA")


def test_a_gate_can_wait_for_the_desk():
    clause = {"name": "desk", "when": {"var": "quote.cleared"}, "missing": "Clear the quote."}
    bench = Bench(config=with_json(Bench().config, "gates", lambda it: it["gates"][2]["clauses"].append(clause)))
    bench.send(*through("G1"), *through("G2"), *through("G3"), quote(discount=20))
    assert bench.gates_passed() == ["G1", "G2"]
    assert approve(bench, 1).gates_passed() == ["G1", "G2", "G3"]


def test_a_merge_takes_the_quote_and_its_approval_along():
    bench = approve(Bench().send(crm(deal="bolt"), quote(discount=20)), 1)
    bench.send(event("merge", 2, into="bolt"))
    assert list(bench.deal(deal="bolt")["desk"]["approved"]) == ["discount"]


def test_only_a_deal_that_was_signed_in_sight_waits_for_an_invoice():
    assert view(crm(crm_stage="Closed Won"))["billing"]["waiting"] == []
    assert view(crm(crm_stage="Demo"), crm(1, crm_stage="Closed Won"))["billing"]["waiting"] == ["uninvoiced"]
    issued = event("invoice", 1, invoice="1", state="issued", amount=5, currency="USD", due="2026-03-12")
    paper = said("commercial.paperSigned")
    assert [view(paper, issued, on=on)["billing"]["waiting"] for on in (10, 11)] == [[], ["overdue"]]
    voided = view(paper, issued, event("invoice", 2, invoice="1", state="void"), on=30)["billing"]
    assert (voided["waiting"], voided["totals"]) == (["uninvoiced"], {})
