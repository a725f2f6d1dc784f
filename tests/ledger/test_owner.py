"""Who owns a deal, by its events."""

from ledger.events import to_entry
from ledger.record.crm import owner_of
from ledger.times import to_us
from tests.support.deals import admitted, crm, day


def test_an_owner_who_was_cleared_owns_nothing_and_the_first_stands_in_for_the_time_before():
    events = [crm(0, name="Acme"), crm(2, owner="Ana"), crm(4, clears=["owner"]), crm(6, owner="Bo")]
    entries = [to_entry(it) for it in admitted(events)][::-1]
    assert [owner_of(entries, to_us(day(on))) for on in (-1, 1, 3, 4, 5, 6)] == ["Ana", "Ana", "Ana", None, None, "Bo"]
    assert (owner_of(entries), owner_of(entries[1:])) == ("Bo", None)
