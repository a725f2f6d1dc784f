"""Gives coaching what the sellers did on a deal's call, once for each reading of it."""

from collections.abc import Sequence
from typing import Any

from actors.coaching.roster import Roster
from ledger.events import COACHING_STREAM, Entry, rep_scope
from pulse.ingest.call_setting import findings
from pulse.ingest.stored_calls import stored_call
from pulse.reading import Reader
from skills.files.adherence import adherence_event, adherence_key, lead_seller
from skills.files.call_events import Call
from skills.files.transcript import read_transcript


def adherence_of(deal: str, document: str, entries: Sequence[Entry], reader: Reader) -> list[dict[str, Any]]:
    """The entries are the deal's, with the call among them. Going by those mends a load that was cut short."""
    stored = stored_call(document, entries)
    if not stored or not stored.text or not stored.sellers or stored.is_redacted:
        return []
    call = Call(read_transcript(stored.text, ""), frozenset(stored.sellers), stored.at_us)
    owner = next((it.data["owner"] for it in sorted(entries, reverse=True) if "owner" in it.data), None)
    speaker, rep = lead_seller(call, owner)
    rep = Roster.of(reader.store, reader.config).spelling(rep)
    if reader.store.has(COACHING_STREAM, rep_scope(rep), adherence_key(deal, document, stored.revision)):
        return []
    return [adherence_event(call, findings(call, reader.config), speaker, rep, deal, document, stored.revision)]
