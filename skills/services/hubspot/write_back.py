"""Shows where each deal stands in four properties of Pulse's own. Nothing reads them in, so a write cannot echo."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from ledger.logs import log
from ledger.record.schema import SPICED
from ledger.times import DAY_US
from skills.services.hubspot.api import OBJECTS, PROPERTIES, Api, chunks
from skills.services.hubspot.deal_events import is_own
from skills.services.hubspot.values import is_id
from skills.services.source import Known, ServiceError

GROUP = "pulse"
LABELS = {
    "pulse_summary": "Pulse summary",
    "pulse_risks": "Pulse risks",
    "pulse_band": "Pulse forecast band",
    "pulse_blocker": "Pulse blocker",
}
_LETTERS = dict(zip(SPICED, ("Situation", "Pain", "Impact", "Critical event", "Decision"), strict=True))


def shown(deal: dict[str, Any]) -> dict[str, str]:
    """It holds nobody's words or name, since `pulse forget` cannot reach HubSpot's history."""
    record, gate = deal["record"], deal["next_gate"]
    scores = (f"{_LETTERS[part]} {record[part][index.partition('.')[2]]}" for part, index in SPICED.items())
    state = deal["outcome"] or f"at {deal['stage']} on the evidence"
    lines = [f"{state[0].upper()}{state[1:]}, with {deal['team']}.", f"Out of 100: {', '.join(scores)}."]
    if deadline := record["criticalEvent"].get("date"):
        lines.append(f"Critical event: {deadline}.")
    if deal["due"]:
        lines.append(f"Due: {', '.join(play['name'] for play in deal['due'])}.")
    ahead = deal["gates"].get(gate, {})
    gaps = [says for clause, says in ahead.get("missing", {}).items() if clause not in ahead["waived"]]
    return {
        "pulse_summary": "\n".join(lines),
        "pulse_risks": "\n".join(deal["flags"][risk]["says"] for risk in deal["risks"]),
        "pulse_band": deal["forecast"]["band"].replace("_", " ").capitalize(),
        "pulse_blocker": f"{gate}: {gaps[0]}" if gaps else "",
    }


def groups_of(api: Api) -> dict[str, str | None]:
    """Every property of deals, with its group."""
    return {it["name"]: it.get("groupName") for it in api.listed(PROPERTIES)}


def foreign(groups: dict[str, str | None]) -> list[str]:
    """Properties that have one of Pulse's names and are someone else's."""
    return [name for name in LABELS if groups.get(name, GROUP) != GROUP]


def write_back(api: Api, known: Known, done: Mapping[str, Any], now_us: int) -> Mapping[str, Any]:
    """`done` is what this returned last time. A failure does not fail the poll, and the next one tries again."""
    position, all_us = known.position(), done.get("all_us", 0)
    changed = known.changed(done["position"], position) if done else set[str]()
    deals: Iterable[dict[str, Any]] = known.deals(changed) if changed else ()
    if now_us - all_us >= DAY_US:  # Risks also come with time alone.
        deals, all_us = (it for it in known.deals() if not it["outcome"] or it["id"] in changed), now_us
    try:
        own: list[str] | None = None
        for some in chunks((it for it in deals if is_id(it["id"])), 100):
            own = _own_properties(api) if own is None else own
            _write(api, known, some, own)
    except ServiceError as error:
        log.warning("write_back_failed", cause=str(error), see="pulse doctor")
        return done
    return {"position": position, "all_us": all_us}


def _own_properties(api: Api) -> list[str]:
    groups = groups_of(api)
    if lacking := [name for name in LABELS if name not in groups]:
        if all(it["name"] != GROUP for it in api.listed(f"{PROPERTIES}/groups")):
            api.call("POST", f"{PROPERTIES}/groups", {"name": GROUP, "label": "Pulse"})
        for name in lacking:
            kind = {"type": "string", "fieldType": "text" if name == "pulse_band" else "textarea"}
            about = {"label": LABELS[name], "description": "Written by Pulse. Edits are overwritten."}
            api.call("POST", PROPERTIES, {"name": name, "groupName": GROUP, **kind, **about})
    return [name for name in LABELS if name not in foreign(groups)]


def _write(api: Api, known: Known, deals: list[dict[str, Any]], own: Collection[str]) -> None:
    stored = known.entries([it["id"] for it in deals], ("deal",))
    deals = [it for it in deals if any(map(is_own, stored.get(it["id"], ())))]
    records, inputs = api.read("deals", [it["id"] for it in deals], own), []
    for deal in (it for it in deals if it["id"] in records):
        has = {name: records[deal["id"]]["properties"].get(name) or "" for name in own}
        differing = {name: value for name, value in shown(deal).items() if has.get(name, value) != value}
        # A deal that closed before Pulse wrote to it is left alone.
        if differing and (not deal["outcome"] or any(has.values())):
            inputs.append({"id": deal["id"], "properties": differing})
    if inputs and api.call("POST", f"{OBJECTS}/deals/batch/update", {"inputs": inputs}).get("errors"):
        log.warning("HubSpot refused to write to some deals, which are tried again within a day")
