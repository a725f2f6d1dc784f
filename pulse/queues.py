"""What waits on a person: events that were set aside, and messages that did not go out. For commands and pages."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

from actors.announce import shown
from actors.batches import Batch, Receipt, total
from actors.dead_letters import batch_of, open_dead_letters
from ledger import outbox
from ledger.errors import NotFound
from ledger.store import Store
from ledger.times import iso
from pulse.loading import OPERATOR

# With None, every one that waits for a person.
Chosen = Sequence[str] | None


def messages(rows: Iterable[outbox.Row]) -> list[dict[str, Any]]:
    return [
        {"id": row.key, "destination": row.destination, "state": row.state, "attempts": row.attempts}
        | {"due": iso(row.due_us), "note": row.note, "event": shown(row.destination, row.body)}
        for row in rows
    ]


def review_messages(store: Store, ids: Chosen, state: outbox.State, now_us: int) -> int:
    """Returns how many it changed."""
    possible = [it for it in ids or () if it.isprintable()]  # PostgreSQL's refusal of a NUL would look like an outage.
    rows = outbox.rows(store, outbox.NEEDS_A_PERSON) if ids is None else outbox.under(store, possible).values()
    known = [row.key for row in rows if row.state in outbox.OPEN]
    return outbox.review(store, _among(ids, known, "outbox"), state, now_us)


def resend_dead_letters(store: Store, ids: Chosen, send: Callable[[Batch], Receipt]) -> Receipt:
    letters = {letter["id"]: letter for letter in open_dead_letters(store)}
    return total([send(batch_of(letters[it], OPERATOR)) for it in _among(ids, letters, "dead-letters")])


def _among(ids: Chosen, known: Collection[str], command: str) -> list[str]:
    if unknown := sorted(set(ids or ()) - set(known)):
        raise NotFound(f"`pulse {command}` does not list {unknown[0][:100]!r}.")
    return list(known if ids is None else ids)
