"""What deal-health tells a manager or the MD, as letters. They are about deals and sources, never about a rep."""

from collections.abc import Mapping
from typing import Any
from zoneinfo import ZoneInfo

from ledger.times import from_us, parse_us
from skills.deliver.letter import Button, Letter, Section

CONCERNS = {
    "committed_deal_regressed": "It is in commit, and a gate that it passed no longer holds.",
    "contradictions": "What is known about it keeps contradicting itself.",
    "large_deal_dropped": "It is one of the largest deals, and its forecast band has dropped.",
}


def alert(event: Mapping[str, Any], deal_name: str | None, zone: ZoneInfo) -> Letter:
    person = event.get("person") or ""
    if event["type"] == "observer_finding":
        since = f"{from_us(parse_us(event['covered_until'])).astimezone(zone):%Y-%m-%d %H:%M %Z}"
        lines = [
            f"Pulse has had nothing from {event['source']} since {since}.",
            f"Deals and prep cards may be missing what it covers: {', '.join(event['covers']) or 'its events'}.",
            "`pulse doctor` tests the connections.",
        ]
        title = f"{event['source']} has gone quiet"
        return {"person": person, "title": title, "sections": [{"heading": "", "lines": lines}]}
    headline, lines = _about_deal(event)
    section: Section = {"heading": "", "lines": lines, "deal": event["deal"]}
    if gate := event.get("gate_id"):
        section["buttons"] = [Button(label="Take it over", action="ack", subject=gate)]
    return {"person": person, "title": f"{deal_name or event['deal']}: {headline}", "sections": [section]}


def _about_deal(event: Mapping[str, Any]) -> tuple[str, list[str]]:
    gate, reason, receiver = event.get("gate_id"), event.get("reason", ""), event.get("receiver")
    silence = (
        f"{receiver} has not answered the handoff at {gate}." if receiver else f"There was nobody to ask at {gate}."
    )
    if event["type"] == "unowned_escalation":
        return "nobody has taken it", [silence, "It has gone to the MD. Its band is capped until someone answers."]
    if gate and reason == "unanswered":
        return f"{gate} is unanswered", [silence, *["Nor has the manager taken it over."] * (event["to"] == "md")]
    if gate:
        why = [f"“{event['note']}”"] if event.get("note") else []
        return f"{gate} is contested", [f"{event['by']} contests the handoff at {gate}.", *why]
    words = reason.replace("_", " ")
    return words, [CONCERNS.get(reason, f"This holds: {words}."), "It has outlasted the owner's time to put it right."]
