"""The managers' messages, sent or not. They are read from deal-health's events, so none can be a rep's."""

from collections.abc import Iterator
from typing import Any

import orjson

from actors.announce import SENDER_OF, for_slack
from actors.deal_health import ROLE
from actors.letters import letter_of
from ledger import outbox
from ledger.events import STREAM_OF, Event
from ledger.times import iso
from pulse.reading import Reader


def managers_messages(reader: Reader, last: int) -> Iterator[dict[str, Any]]:
    """One that was never queued, because sending was off, has the state `preview`."""
    store, people = reader.store, reader.config.settings.people
    kinds = [kind for kind, sender in SENDER_OF.items() if sender == ROLE]
    messages = [
        message
        for stream in sorted({STREAM_OF[kind] for kind in kinds})
        for it in store.read(stream, None, kinds)
        if it.body and not it.backfill
        for message in for_slack(Event(it.at_us, it.scope, it.key, it.type, it.body), people)
    ]
    for message in sorted(messages, key=lambda it: it.at_us)[-last:]:
        row = outbox.under(store, [message.key]).get(message.key)
        letter = letter_of(store, reader.config, orjson.loads((row or message).body))
        fate = {"state": row.state, "note": row.note} if row else {"state": "preview", "note": ""}
        yield {"id": message.key, "at": iso(message.at_us), **fate, "letter": letter}
