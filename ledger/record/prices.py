"""The price list, and what a quote comes to."""

from collections.abc import Collection, Mapping
from decimal import Decimal, localcontext
from hashlib import sha256
from typing import Annotated, Any, TypedDict

from pydantic import Field, StringConstraints, model_validator

from ledger.editable import Editable
from ledger.errors import InvalidInput, Problem, did_you_mean
from ledger.events import canonical
from ledger.inputs import Billing, Currency, Label, Months, PaymentDays, Price
from ledger.record.money import EXACT, plain, rounded

_MONTHS_IN = {"month": 1, "year": 12}


class Product(Editable):
    name: Label
    price: Price
    billing: Billing = "once"
    other_currencies: dict[Currency, Price] = {}


class PriceList(Editable):
    currency: Currency | None = None
    term_months: Months = 12
    payment_days: PaymentDays = 30
    products: dict[Annotated[str, StringConstraints(pattern=r"^[\w.-]{1,60}$")], Product] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _has_a_currency(self) -> "PriceList":
        if self.products and not self.currency:
            raise ValueError("say which currency the prices are in, as in `currency: USD`.")
        return self

    def line(self, product: str, currency: str) -> dict[str, Any]:
        """What a quote keeps of a product, so that a later list changes no old quote."""
        if not (found := self.products.get(product)):
            hint = did_you_mean(product, self.products) or f" It has: {', '.join(self.products) or 'nothing yet'}."
            raise InvalidInput([Problem(f"{product!r} is not in prices.yaml.{hint}")])
        price = found.price if currency == self.currency else found.other_currencies.get(currency)
        if price is None:
            advice = f"Add it under `other_currencies` in prices.yaml, or quote with --currency {self.currency}."
            raise InvalidInput([Problem(f"{product!r} has no price in {currency}. {advice}")])
        return {"product": product, "name": found.name, "unit_price": plain(price), "billing": found.billing}

    def without(self, bought: Collection[str]) -> dict[str, Product]:
        return {name: it for name, it in self.products.items() if name not in bought}


class PricedLine(TypedDict):
    product: str
    name: str
    billing: str
    unit_price: str
    quantity: str
    discount: str  # In percent.
    list_total: str  # Over the whole term, as is `total`.
    total: str


class PricedQuote(TypedDict):
    """Every figure is exact decimal text. The totals are sums of the rounded lines."""

    id: str
    key: str
    at: str
    by: str | None
    currency: str
    term_months: int
    payment_days: int
    lines: list[PricedLine]
    list_total: str
    discount_total: str
    one_off_total: str
    recurring_total: str
    total: str


def quote_id(quote: Mapping[str, Any]) -> str:
    """Equal for quotes that offer the same, whatever the order of their lines."""
    figures = ("product", "billing", "unit_price", "quantity", "discount")
    terms = {name: quote[name] for name in ("currency", "term_months", "payment_days")}
    lines = sorted([line[name] for name in figures] for line in quote["lines"])
    return sha256(canonical(terms | {"lines": lines}).encode()).hexdigest()[:12]


def priced(quote: Mapping[str, Any]) -> PricedQuote:
    """From the data of a `quote` event."""
    currency = quote["currency"]
    with localcontext(EXACT):
        lines = [_priced_line(line, quote["term_months"], currency) for line in quote["lines"]]
        listed, total = sum(Decimal(it["list_total"]) for it in lines), sum(Decimal(it["total"]) for it in lines)
        once = sum((Decimal(it["total"]) for it in lines if it["billing"] == "once"), rounded(Decimal(0), currency))
        return {
            "id": quote_id(quote),
            "key": quote["key"],
            "at": quote["at"],
            "by": quote.get("by"),
            "currency": currency,
            "term_months": quote["term_months"],
            "payment_days": quote["payment_days"],
            "lines": lines,
            "list_total": str(listed),
            "discount_total": str(listed - total),
            "one_off_total": str(once),
            "recurring_total": str(total - once),
            "total": str(total),
        }


def _priced_line(line: Mapping[str, Any], term_months: int, currency: str) -> PricedLine:
    whole = Decimal(line["unit_price"]) * Decimal(line["quantity"]) * term_months
    months = _MONTHS_IN.get(line["billing"], term_months)  # Divided by last, since a twelfth is not exact.
    return {
        "product": line["product"],
        "name": line.get("name", line["product"]),
        "billing": line["billing"],
        "unit_price": line["unit_price"],
        "quantity": line["quantity"],
        "discount": line["discount"],
        "list_total": str(rounded(whole / months, currency)),
        "total": str(rounded(whole * (100 - Decimal(line["discount"])) / (100 * months), currency)),
    }
