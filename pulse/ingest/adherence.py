"""Gives coaching what the sellers did on a call: once for each reading of it, and for one rep."""

from collections.abc import Sequence
from typing import Any

from actors.coaching.roster import Roster
from ledger.events import COACHING_STREAM, DEAL_STREAM, Entry, rep_scope, to_entry
from ledger.record.crm import owner_of
from ledger.store import Store
from pulse.ingest.call_setting import findings
from pulse.ingest.stored_calls import stored_call
from pulse.reading import Reader
from skills.files.adherence import adherence_event, adherence_key, lead_seller, withdrawal
from skills.files.call_events import Call
from skills.files.transcript import read_transcript


def adherence_of(deal: str, document: str, entries: Sequence[Entry], reader: Reader) -> list[dict[str, Any]]:
    """The entries are the deal's, with the call among them. Going by those mends a load that was cut short."""
    stored = stored_call(document, entries)
    if not stored or not stored.meeting or not stored.text or not stored.sellers or stored.is_redacted:
        return []
    revision, events = stored.revision, []
    is_new = not revision and not reader.store.has(DEAL_STREAM, deal, stored.meeting.key)
    ids = {deal, *(it.data["merged_from"] for it in entries if it.type == "merged")}
    keys = [adherence_key(its_id, document, it) for its_id in ids for it in range(revision + 1)]
    held = {} if is_new else _holders(reader.store, keys)
    if all(it["revision"] < revision for it in held.values()):
        call = Call(read_transcript(stored.text, ""), frozenset(stored.sellers), stored.at_us)
        roster, owner = Roster.of(reader.store, reader.config), owner_of(entries, stored.at_us)
        speaker, rep = lead_seller(call, owner and roster.name_of(owner))
        rep = roster.kept_under(owner if owner and rep == roster.name_of(owner) else rep)
        held.pop(rep_scope(rep), None)
        if not reader.store.has(COACHING_STREAM, rep_scope(rep), adherence_key(deal, document, revision)):
            events = [adherence_event(call, findings(call, reader.config), speaker, rep, deal, document, revision)]
    return events + [withdrawal(it, revision) for it in held.values() if it["revision"] < revision]


def _holders(store: Store, keys: list[str]) -> dict[str, dict[str, Any]]:
    """The latest reading of each rep who has the call."""
    reps = [it.scope for it in store.latest(COACHING_STREAM, "adherence", body=False)]
    found = [(it.scope, to_entry(it).data) for it in store.find(COACHING_STREAM, dict.fromkeys(reps, keys)) if it.body]
    latest = dict(sorted(found, key=lambda it: it[1]["revision"]))
    return {scope: it for scope, it in latest.items() if not it.get("withdrawn")}
