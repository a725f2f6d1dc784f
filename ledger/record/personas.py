"""One persona's slice of a deal."""

from collections.abc import Sequence

from ledger.events import Entry
from ledger.record.claims import from_buyer
from ledger.record.history import History, awaits_confirmation
from ledger.record.persons import person_id


def slice_of(entries: Sequence[Entry], whole: History, persona: str) -> list[Entry]:
    """Evidence that names the persona or, naming none as a call's findings do, that a buyer in that role gave."""
    in_role = {
        _buyer(it)
        for it in whole.evidence.values()
        if (it.data.get("field"), it.data.get("value")) == ("decision.rolesPresent", persona)
        and whole.is_live(it)
        and not awaits_confirmation(it)
    } - {""}

    def is_theirs(it: Entry) -> bool:
        return bool(it.data["persona"] == persona if "persona" in it.data else _buyer(it) in in_role)

    # What a reading gives is nobody's view.
    return [it for it in entries if it.type != "reading" and ("field" not in it.data or is_theirs(it))]


def _buyer(entry: Entry) -> str:
    return person_id(entry.data.get("speaker", "")) if from_buyer(entry) else ""
