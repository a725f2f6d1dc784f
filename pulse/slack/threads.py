"""What a reply in a letter's thread does, and what its writer is told."""

from ledger.record.history import CRM
from ledger.record.persons import person_id
from pulse.slack.taps import Act
from skills.deliver.letter import Cited, Letter, numbered
from skills.slack.replies import meaning

_HOW_TO_NOTE = "To put a note on the deal, where managers can read it, start with “deal note:”"


def take_reply(act: Act, letter: Letter, text: str, is_private: bool) -> str:
    """Of a private thread, only sentences about a cited fact are kept, and what its writer marks as a note."""
    cited = {n: (it["deal"], cite) for it, cites in numbered(letter) for n, cite in cites if "deal" in it}
    deals = list(dict.fromkeys(it["deal"] for it in letter["sections"] if "deal" in it))
    lines = [line for it in letter["sections"] for line in (it["heading"], *it["lines"])]
    meant = meaning(text, {number: f"{it['field']} {it['quote']}" for number, (_, it) in cited.items()}, lines)
    if meant.kind == "unclear":
        example = f"{min(cited)} is wrong"
        return f"Is one of the numbered facts wrong? Nothing was saved. Say which, as in: {example}\n{_HOW_TO_NOTE}"
    if meant.kind == "dispute":
        return "\n".join(_dispute(act, number, *cited[number], meant.words) for number in meant.numbers)
    if meant.kind == "remark":
        saved = _note(act, list(dict.fromkeys(cited[it][0] for it in meant.numbers)), meant.words)
        return f"{saved} It has only the sentences that name a fact."
    if meant.kind == "other" and is_private:
        return "This stays between us: it was not saved, and no manager sees it. " + _HOW_TO_NOTE * bool(deals)
    if not deals:
        return "This message is about no deal, so your reply was not saved."
    names = {it: _name(act, it) for it in deals}
    named = [it for it in deals if not meant.deal or person_id(meant.deal) in map(person_id, (it, names[it]))]
    if len(named) != 1:
        return f"Which deal? Nothing was saved. Start with one of: {', '.join(f'“deal note on {it}:”' for it in deals)}"
    return _note(act, named, meant.words)


def _dispute(act: Act, number: int, deal: str, cited: Cited, words: str) -> str:
    key, entries = cited["key"], act.reader.entries(deal)
    shown = f"[{number}] {cited['field']}"  # With nobody's words, which would outlast `pulse forget` in the outbox.
    if all(it.key != key or "field" not in it.data for it in entries):
        return f"No longer on the deal: {shown}"
    if any(it.data.get("retracts") == key for it in entries):
        return f"Already disputed: {shown}"
    said = {"source": "rep", "speaker": act.person, "side": "seller", "quote": words}
    act.write(deal, {"type": "evidence", "retracts": key, **said}, number)
    return f"Disputed: {shown}. Managers can read the dispute, and the sentence in which you made it."


def _note(act: Act, deals: list[str], words: str) -> str:
    for deal in deals:
        act.write(deal, {"type": "note", "by": act.person, "note": words})
    return f"Saved as a note on {', '.join(_name(act, it) for it in deals)}, where managers can read it."


def _name(act: Act, deal: str) -> str:
    name: str = act.reader.snapshot(deal)[1]["parts"][CRM]["attributes"].get("name", deal)
    return name
