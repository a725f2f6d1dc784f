"""What is due for one rep now. It goes by the ledger and the clock alone, so running it twice says nothing twice."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, NamedTuple

from actors.coaching import cards
from actors.coaching.deals import Deals
from actors.coaching.hours import Hours
from actors.coaching.rep import Gap, Rep
from actors.coaching.scoring import roles_on, score_call
from ledger.events import Entry
from ledger.times import iso, parse_us
from predicates.language import Predicate
from skills.deliver.letter import Section

GAPS_IN_A_PLAN = 3
# Beyond these, what a digest folds in is only counted. It can all be had by command.
FOLDED_IN_FULL = 5
_MEASURES = ("deal", "document", "revision", "techniques", "talk_share", "monologue_s")


class Due(NamedTuple):
    type: str
    name: str  # Unique for its type, and the same whenever it is decided.
    data: dict[str, Any]
    at_us: int | None = None


@dataclass(frozen=True)
class Setting:
    deals: Deals
    hours: Hours
    steps: Mapping[str, Predicate]  # The brief's escalation table, by what each leads to.
    is_theirs: Callable[[str | None], bool]  # Given a deal's owner.
    manager: str | None
    banner: Callable[[], str | None]


@dataclass
class _Item:
    """Something that the rep has yet to hear of."""

    id: str
    title: str
    since_us: int
    render: Callable[[set[str]], list[Section]]  # Given the plays that may not be mentioned, to which it adds.
    waits_for_digest: bool = False
    is_pressing: bool = False  # The manager hears next, so it does not wait for a working day.
    is_card: bool = False


@dataclass
class _Draft:
    unsaid: set[str]
    sections: list[Section] = field(default_factory=list)
    covers: list[str] = field(default_factory=list)


def scores(rep: Rep, deals: Deals) -> Iterator[Due]:
    """A call is scored once its deal has it: what came before it in the same load is there by then too."""
    for entry in rep.unscored():
        call = entry.data
        deal, document, revision = call["deal"], call["document"], call.get("revision", 0)
        if call["source"] != "transcript" or deals.has_call(deal, document, revision):
            before, after = deals.around(deal, document, entry.at_us, entry.is_history)
            plays = score_call(deals.rules, call, before, after, roles_on(call, deals.history(deal)))
            measures = {name: call.get(name, 0) for name in _MEASURES}
            about = {"of": entry.key, "scored_at": iso(deals.now_us), "as_history": entry.is_history, "plays": plays}
            yield Due("call_scored", entry.key, measures | about, entry.at_us)


def closings(rep: Rep, deals: Deals) -> Iterator[Due]:
    noted = {it.data["gap"] for it in rep.of("gap_closed")}
    for gap in rep.gaps(deals):
        if gap.closed_by and gap.id not in noted:
            is_news = gap.told_from_us is not None and gap.closed_by != "lapse"
            yield Due("gap_closed", gap.id, {"gap": gap.id, "play": gap.play, "by": gap.closed_by, "is_news": is_news})


def letters(rep: Rep, setting: Setting) -> Iterator[Due]:
    deals, hours, now_us = setting.deals, setting.hours, setting.deals.now_us
    yield from _asked_for(rep, setting)
    today, items = hours.day(now_us), list(_items(rep, setting))
    unsaid = {it for it in deals.rules.playbook.plays if hours.is_within_a_week(rep.last_mentioned_us(it), now_us)}
    morning_us, has_had_it = hours.morning_us(today), f"digest:{today}" in rep.covered
    if morning_us <= now_us and not (has_had_it or hours.is_night(now_us)):
        folded = [it for it in items if it.since_us < morning_us]
        if hours.is_working_day(today) or any(it.is_pressing for it in folded):
            yield _digest(rep, folded, setting, unsaid)
            items = [it for it in items if it.since_us >= morning_us]
    sent_us = [it.at_us for it in rep.of("letter") if it.data["is_unasked"]]
    allowance = hours.allowance(sent_us, deals.rules.playbook, now_us)
    for item in sorted(items, key=lambda it: (not it.is_pressing, not it.is_card, it.since_us)):
        if allowance and not item.waits_for_digest:
            said = set(unsaid)
            draft = _Draft(unsaid, item.render(unsaid), [item.id])
            allowance -= bool(draft.sections)
            yield _letter(rep.name, item.title, draft, unsaid - said, setting.banner() if item.is_card else None, True)


def _asked_for(rep: Rep, setting: Setting) -> Iterator[Due]:
    """A request to take a deal, and the help that a rep has accepted, go at once and count against nothing."""
    for notice in rep.of("notice"):
        if notice.data["kind"] == "ack_request" and notice.key not in rep.covered:
            section = cards.notice_section(notice.data, setting.deals, setting.hours)
            yield _letter(rep.name, "A deal to take", _Draft(set(), [section] if section else [], [notice.key]))
    for answer in rep.of("offer_answer"):
        if answer.data["choice"] == "yes" and answer.key not in rep.covered and setting.manager:
            play = cards.play_name(answer.data["gap"].partition(":")[0], setting.deals)
            asking: Section = {"heading": f"{rep.name} asks for your help", "lines": [f"It is about the {play} play."]}
            yield _letter(setting.manager, "A request for coaching", _Draft(set(), [asking], [answer.key]))


def _items(rep: Rep, setting: Setting) -> Iterator[_Item]:
    deals, hours = setting.deals, setting.hours
    for call in rep.calls:
        item = f"call:{call.data['deal']}:{call.data['document']}"
        if not call.data["as_history"] and item not in rep.covered:
            yield _Item(item, "After your call", parse_us(call.data["scored_at"]), _check(call, setting))
    for closed in rep.of("gap_closed"):
        if closed.data["is_news"] and closed.key not in rep.covered:
            yield _Item(closed.key, "Well done", closed.at_us, _fixed(cards.closed_section, closed.data, deals))
    until_us = hours.next_morning_us(deals.now_us, working=True)
    for notice in rep.of("notice"):
        kind, deal, since_us = notice.data["kind"], notice.data["deal"], notice.at_us
        if notice.key in rep.covered or kind == "ack_request":
            continue
        if (
            kind == "booking"
            and deals.now_us < (start_us := parse_us(notice.data["about"]["scheduled_for"])) <= until_us
        ):
            yield _Item(notice.key, "Before your meeting", since_us, _card(deal, start_us, setting), is_card=True)
        elif kind == "questions":
            yield _Item(notice.key, "", since_us, _questions(deal, deals), waits_for_digest=True)
        elif kind != "booking":
            render = _fixed(cards.notice_section, notice.data, deals, hours)
            yield _Item(notice.key, "About your deal", since_us, render, is_pressing=kind == "rep_notice")


def _digest(rep: Rep, folded: Sequence[_Item], setting: Setting, unsaid: set[str]) -> Due:
    deals, hours, said = setting.deals, setting.hours, set(unsaid)
    today = hours.day(deals.now_us)
    draft = _Draft(unsaid, covers=[f"digest:{today}", *(it.id for it in folded)])
    first, rest = (
        [it for it in folded if it.is_card or it.is_pressing],
        [it for it in folded if not (it.is_card or it.is_pressing)],
    )
    for item in first:
        draft.sections += item.render(unsaid)
    if hours.is_working_day(today):
        _add_plan(rep, draft, setting)
    shown = 0
    for number, item in enumerate(reversed(rest)):
        if shown == FOLDED_IN_FULL:
            more = f"{len(rest) - number} more, which `pulse coach calls` and `pulse questions` show."
            draft.sections.append({"heading": "And", "lines": [more]})
            break
        sections = [it for it in item.render(unsaid) if it not in draft.sections]
        draft.sections, shown = draft.sections + sections, shown + bool(sections)
    banner = setting.banner() if any(it.is_card for it in folded) else None
    return _letter(rep.name, f"Your day, {today:%a %d %b}", draft, unsaid - said, banner)


def _add_plan(rep: Rep, draft: _Draft, setting: Setting) -> None:
    """The week's first digest has the gaps with most at stake. Any digest has one whose next step has come."""
    deals, now_us = setting.deals, setting.deals.now_us
    morning_us, week = setting.hours.morning_us(setting.hours.day(now_us)), f"plan:{setting.hours.day(now_us):%G-%V}"
    gaps = [
        it
        for it in rep.open_gaps(deals)
        if (it.told_from_us or morning_us) < morning_us and it.play not in draft.unsaid
    ]
    planned = gaps[:GAPS_IN_A_PLAN] if week not in rep.covered else []
    draft.covers.append(week)
    for gap in gaps:
        steps = [it for it in steps_reached(gap, setting.steps, now_us) if f"{it}:{gap.id}" not in rep.covered]
        steps = [it for it in steps if it != "offer" or setting.manager]
        if steps or gap in planned:
            draft.sections.append(cards.gap_section(gap, steps, deals))
            draft.covers += [f"{it}:{gap.id}" for it in steps]
            draft.unsaid.add(gap.play)


def steps_reached(gap: Gap, steps: Mapping[str, Predicate], now_us: int) -> list[str]:
    return [step for step, when in steps.items() if when.run((now_us - (gap.told_from_us or now_us), len(gap.misses)))]


def _check(call: Entry, setting: Setting) -> Callable[[set[str]], list[Section]]:
    def render(unsaid: set[str]) -> list[Section]:
        check = cards.call_check(call.data, setting.deals, setting.hours, call.at_us, unsaid)
        unsaid.update(play for play, score in call.data["plays"].items() if score["result"] == "missed")
        return [check, *cards.questions(call.data["deal"], setting.deals)]

    return render


def _card(deal: str, start_us: int, setting: Setting) -> Callable[[set[str]], list[Section]]:
    def render(_: set[str]) -> list[Section]:
        facts = setting.deals.now(deal)
        stands = start_us in facts.contact["bookings_us"] and not facts.is_gone() and facts.outcome() != "lost"
        is_theirs = setting.is_theirs(facts.crm["attributes"].get("owner"))
        return [cards.prep_card(deal, start_us, setting.deals, setting.hours)] if stands and is_theirs else []

    return render


def _questions(deal: str, deals: Deals) -> Callable[[set[str]], list[Section]]:
    return lambda _: list(cards.questions(deal, deals))


def _fixed(make: Callable[..., Section | None], *given: Any) -> Callable[[set[str]], list[Section]]:
    return lambda _: [section] if (section := make(*given)) else []


def _letter(
    person: str,
    title: str,
    draft: _Draft,
    plays: set[str] | None = None,
    banner: str | None = None,
    is_unasked: bool = False,
) -> Due:
    name = sha256(draft.covers[0].encode()).hexdigest()[:16]
    if not draft.sections:
        return Due("passed_over", name, {"covers": draft.covers})
    said = {"person": person, "title": title, "sections": draft.sections, **({"banner": banner} if banner else {})}
    return Due("letter", name, said | {"covers": draft.covers, "plays": sorted(plays or ()), "is_unasked": is_unasked})
