"""Choices for a question that come from the deal itself, so that nobody types them."""

from collections.abc import Iterator
from itertools import islice

from ledger.record.facts import Facts
from ledger.record.prices import PriceList

MAX_CHOICES = 12
_LABEL_CHARS = 60  # It has to fit on a button.
_RESULTS = {
    "impact.realized.realizedValue": "{}",
    "impact.realized.recurringImpactScore": "A recurring impact score of {}",
    "impact.realized.firstValueDate": "First value on {}",
}


def choices_from(origin: str | None, prices: PriceList, facts: Facts) -> dict[str, str]:
    """Each button and its value. Labels differ in more than letter case, which an answer ignores."""
    found: dict[str, tuple[str, str]] = {}
    for label, value in _offered(origin, prices, facts):
        short = label[:_LABEL_CHARS].strip()
        found.setdefault(short.casefold(), (short, value))
    return dict(islice(found.values(), MAX_CHOICES))


def _offered(origin: str | None, prices: PriceList, facts: Facts) -> Iterator[tuple[str, str]]:
    if origin == "not_bought":
        yield from ((it.name, f"They would gain from {it.name}") for it in prices.without(facts.bought()).values())
    elif origin == "contacts":
        for contact in facts.crm["attributes"].get("contacts", ()):
            if name := contact.get("name") or contact.get("email"):
                yield name, ", ".join(filter(None, [name, contact.get("title")]))
    elif origin == "results":
        for field, sentence in _RESULTS.items():
            if facts.attested(field):
                yield (result := sentence.format(facts.value(field))), result
