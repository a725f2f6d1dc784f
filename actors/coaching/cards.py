"""What coaching says: prep cards, post-call checks, gaps and drills, as sections of a letter."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

from actors.alerts import CONCERNS
from actors.coaching.deals import Deals
from actors.coaching.hours import Hours
from actors.coaching.rep import Gap, still_lacking
from ledger.events import Entry
from ledger.record.world import Source
from ledger.times import parse_us
from predicates.questions import taps
from predicates.rules import failing
from skills.deliver.letter import Button, Cited, Section

QUESTIONS_SHOWN = 6
_FACTS_SHOWN = 8
_DEALS_SHOWN = 3
# What a rep most needs to have in mind, first.
_RECALLED = {
    "criticalEvent.date": "Deadline",
    "pain.risksSurfaced": "Pain",
    "impact.projected.rationalImpact": "Impact",
    "decision.criteria": "Criteria",
    "decision.competitors": "Competitor",
    "decision.process": "Process",
}
_LABELS = _RECALLED | {"situation.keyMoments": "Situation", "criticalEvent.exists": "Deadline"}
_LETTERS = {
    "situation": "situation",
    "pain": "pain",
    "impact": "impact",
    "criticalEvent": "deadline",
    "decision": "decision",
}
_HABITS = {"agenda": "agenda", "summarize": "summary", "nextStep": "next step"}
TECHNIQUES = {f"ask.{name}": f"{label} questions" for name, label in _LETTERS.items()} | _HABITS


def prep_card(deal: str, start_us: int | None, deals: Deals, hours: Hours) -> Section:
    facts, rules, history = deals.now(deal), deals.rules, deals.history(deal)
    lines = [
        f"Risk: {it.shape.says}"
        for it in rules.flags
        if it.shape.id in facts.verdicts["flags"] and it.shape.kind == "risk"
    ]
    for play in rules.plays:
        if facts.verdicts["plays"][play.shape.id] == "due":
            coached, needs = rules.playbook.plays.get(play.shape.id), failing(play.exits, facts)
            lines.append(f"{play.shape.name}: {' '.join(it.missing for it in needs)}")
            tries = (f"Try: {coached.ask[it.name]}" for it in needs if coached and it.name in coached.ask)
            lines += [it for it in tries if it not in lines]
    latest = [history.fold(field).support()[-1][-1] for field in _RECALLED if facts.count(field) and facts.known(field)]
    is_near = start_us and hours.is_within_a_week(deals.now_us, start_us)
    when = f"{hours.local(start_us):{'%a' if is_near else '%a %d %b'} %H:%M}, " if start_us else ""
    return {"heading": f"{when}{deals.name(deal)}", "lines": lines, "deal": deals.id_of(deal), "cites": _cites(latest)}


def call_check(
    call: Mapping[str, Any], deals: Deals, hours: Hours, at_us: int, unsaid: Collection[str] = ()
) -> Section:
    """A miss of a play in `unsaid` is left out: the rep has heard of it this week."""
    playbook, names = deals.rules.playbook, {it.shape.id: it for it in deals.rules.plays}
    used, share, stretch_s = call["techniques"], call.get("talk_share"), call.get("monologue_s")
    asked = ", ".join(f"{label} {used.get(f'ask.{name}', 0)}" for name, label in _LETTERS.items())
    habits = ", ".join(f"{label} {'yes' if name in used else 'no'}" for name, label in _HABITS.items())
    lines = [f"Questions: {asked}.", f"{habits.capitalize()}."]
    if share is not None:
        lines.append(f"You spoke {share:.0%} of the words{', which is a lot' * (share > playbook.talk_share)}.")
    if stretch_s is not None:
        lines.append(
            f"Your longest stretch was about {stretch_s} s{', which is long' * (stretch_s > playbook.monologue_s)}."
        )
    for play, score in call["plays"].items():
        if play not in names or score.get("why") == "not due":
            continue
        name = names[play].shape.name
        if score["result"] == "missed" and play not in unsaid:
            needs = (it.missing for it in names[play].exits if it.name in score["clauses"])
            wanted = playbook.plays[play].clauses if play in playbook.plays else {}
            unheard = dict.fromkeys(TECHNIQUES.get(it, it) for each in score["clauses"] for it in wanted.get(each, ()))
            why = [f"Pulse heard no {', no '.join(unheard)}."] if unheard else []
            lines.append(" ".join([f"{name}: missed.", *needs, *why]))
        elif score["result"] != "missed":
            lines.append(f"{name}: done." if score["result"] == "done" else f"{name}: not scored, as {score['why']}.")
    history, deal = deals.history(call["deal"]), call["deal"]
    found = [
        it
        for it in sorted(history.evidence.values())
        if it.data.get("document") == call["document"] and history.is_live(it) and not it.data.get("unsure")
    ]
    order = {field: number for number, field in enumerate(_RECALLED)}
    found.sort(key=lambda it: order.get(it.data["field"], len(order)))
    heading = f"{deals.name(deal)}, {hours.local(at_us):%d %b}"
    return {"heading": heading, "lines": lines, "deal": deals.id_of(deal), "cites": _cites(found[:_FACTS_SHOWN])}


def questions(deal: str, deals: Deals) -> Iterator[Section]:
    asked = [tap for tap in taps(deals.rules, deals.now(deal)) if not tap.is_resting]
    for tap in asked[:QUESTIONS_SHOWN]:
        quote = tap.finding and tap.finding.get("quote")
        lines = [_said(tap.finding.get("speaker"), quote)] if tap.finding and quote else []
        buttons: list[Button] = [
            {"label": it, "action": "answer", "subject": tap.id, "choice": it} for it in tap.choices
        ]
        yield {
            "heading": f"{deals.name(deal)}: {tap.ask}",
            "lines": lines,
            "deal": deals.id_of(deal),
            "buttons": buttons,
        }


def gap_section(gap: Gap, steps: Collection[str], deals: Deals) -> Section:
    """`steps` are those of the escalation table that go with it."""
    lacking = sorted(still_lacking(gap, deals).items(), key=lambda it: -(deals.attributes(it[0]).get("amount") or 0))
    lines = [f"{deals.name(deal)}: {' '.join(needs)}" for deal, needs in lacking[:_DEALS_SHOWN]]
    lines += [f"And {more} more deal{'s' * (more > 1)}."] if (more := len(lacking) - _DEALS_SHOWN) > 0 else []
    coached = deals.rules.playbook.plays.get(gap.play)
    if "drill" in steps and coached and coached.drills:
        drill = coached.drills[(len(gap.misses) - 1) % len(coached.drills)]
        lines.append(f"Drill: {drill.title}. {drill.steps}")
    missed = f"{len(gap.misses)} call{'s' * (len(gap.misses) > 1)}"
    section: Section = {"heading": f"{play_name(gap.play, deals)}: missed on {missed}", "lines": lines}
    if "offer" in steps:
        lines.append("Would you like your manager's help with this? They hear nothing of it unless you say yes.")
        section["buttons"] = [{"label": it, "action": "offer", "subject": gap.id, "choice": it} for it in ("yes", "no")]
    return section


def closed_section(closed: Mapping[str, Any], deals: Deals) -> Section:
    calls = deals.rules.playbook.closes_after_calls
    why = f"You did it on {calls} calls in a row." if closed["by"] == "calls" else "Its deals have what they needed."
    return {"heading": f"{play_name(closed['play'], deals)}: gap closed", "lines": [why]}


def notice_section(
    notice: Mapping[str, Any], deals: Deals, hours: Hours, is_theirs: Callable[[str | None], bool]
) -> Section | None:
    """None if it no longer stands."""
    deal, about, facts = notice["deal"], notice["about"], deals.now(notice["deal"])
    section: Section = {"heading": deals.name(deal), "lines": [], "deal": deals.id_of(deal)}
    if notice["kind"] == "ack_request":
        gate, ask = about["gate_id"], facts.course["asks"].get(about["gate_id"])
        if not ask or ask["answer"] or not is_theirs(ask["receiver"]):
            return None
        handoff = facts.course["handoffs"].get(gate, {})
        clauses = (it for each in deals.rules.gates_of(facts) if each.id == gate for it in each.clauses)
        section["lines"] = [
            f"It has passed {gate}, and is yours to take." if handoff else "It is yours to take.",
            *(f"Gap: {it.missing}" for it in clauses if it.name in handoff.get("gaps", ())),
        ]
        section["cites"] = prep_card(deal, None, deals, hours)["cites"]
        section["buttons"] = [
            {"label": "Take it", "action": "ack", "subject": gate},
            {"label": "Contest", "action": "contest", "subject": gate},
        ]
    elif notice["kind"] == "rep_notice":
        if facts.course["concerns"].get(about["reason"], {}).get("state") != "raised":
            return None
        concern = CONCERNS.get(about["reason"], f"{about['reason'].replace('_', ' ').capitalize()}.")
        day = hours.local(parse_us(about["escalates_at"]))
        section["lines"] = [f"{concern} If that still holds on {day:%a %d %b}, your manager will hear."]
    elif not is_theirs(deals.attributes(deal).get("owner")):
        return None
    else:
        section = prep_card(deal, None, deals, hours)
        section["lines"].insert(0, f"This deal has come to you from {about['from']}.")
    return section


def banner(stale: Sequence[Source], hours: Hours) -> str | None:
    missing = (f"{' or '.join(it.covers)} since {hours.local(it.until_us):%d %b} ({it.name})" for it in stale)
    return f"This may be missing {'; '.join(missing)}." if stale else None


def play_name(play: str, deals: Deals) -> str:
    return next((it.shape.name for it in deals.rules.plays if it.shape.id == play), play)


def _cites(entries: Sequence[Entry]) -> list[Cited]:
    """Each with its speaker, by whom `pulse forget` finds their words."""
    return [
        {
            "key": it.key,
            "field": it.data["field"],
            "label": _label(it.data["field"]),
            "quote": _said(it.data.get("speaker"), words),
        }
        for it in entries
        if (words := it.data.get("quote") or it.data.get("value"))
    ]


def _label(field: str) -> str:
    return _LABELS.get(field) or re.sub("(?=[A-Z])", " ", field.rpartition(".")[2]).capitalize()


def _said(speaker: str | None, words: object) -> str:
    return f"{speaker}: {words}" if speaker else str(words)
