"""What is due for one rep now. It goes by the ledger and the clock alone, so running it twice says nothing twice."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from hashlib import sha256
from typing import Any, NamedTuple

from actors.coaching import cards
from actors.coaching.deals import Deals
from actors.coaching.hours import Hours
from actors.coaching.rep import Gap, Rep, call_id, ranked
from actors.coaching.scoring import roles_on, score_call
from ledger.events import Entry
from ledger.times import iso, parse_us
from predicates.language import Predicate
from skills.deliver.letter import Section

GAPS_IN_A_PLAN = 3
# Beyond these, the calls, questions and new deals that a digest folds in are only listed. It can all be had by command.
FOLDED_IN_FULL = 5
_MEASURES = ("deal", "document", "revision", "techniques", "talk_share", "monologue_s", "withdrawn")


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
    is_theirs: Callable[[str | None], bool]  # Given any spelling of someone.
    address: str  # Where their letters go.
    name: str  # What others know them as.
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
    in_brief: Callable[[], str | None] | None = None  # Given this, a full digest may only list it.


@dataclass
class _Draft:
    unsaid: set[str]
    sections: list[Section] = field(default_factory=list)
    covers: list[str] = field(default_factory=list)


def scores(rep: Rep, deals: Deals) -> Iterator[Due]:
    """A call is scored once its deal has it: what came before it in the same load is there by then too."""
    first = {it.data["call"]: it.data for it in reversed(rep.of("call_scored"))}
    for entry in rep.unscored():
        call = {"revision": 0, **entry.data}
        deal, document, is_withdrawn = call["deal"], call["document"], call.get("withdrawn")
        if is_withdrawn or call["source"] != "transcript" or deals.has_call(deal, document, call["revision"]):
            # A later reading of a call is no newer, and no more history, than its first.
            since = first.setdefault(call_id(call), {"scored_at": iso(deals.now_us), "as_history": entry.is_history})
            about = {"of": entry.key, "call": call_id(call), **{it: since[it] for it in ("scored_at", "as_history")}}
            around = deals.around(deal, document, entry.at_us, since["as_history"])
            plays = {} if is_withdrawn else score_call(deals.rules, call, around, roles_on(call, deals.history(deal)))
            measures = {name: call[name] for name in _MEASURES if name in call}
            yield Due("call_scored", entry.key, measures | about | {"plays": plays}, entry.at_us)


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
            yield _letter(
                setting.address, item.title, draft, unsaid - said, setting.banner() if item.is_card else None, True
            )


def _asked_for(rep: Rep, setting: Setting) -> Iterator[Due]:
    """A request to take a deal, and the help that a rep has accepted, go at once and count against nothing."""
    for notice in rep.of("notice"):
        if notice.data["kind"] == "ack_request" and notice.key not in rep.covered:
            yield _letter(
                setting.address, "A deal to take", _Draft(set(), _notice(notice, setting)(set()), [notice.key])
            )
    for answer in rep.of("offer_answer"):
        if answer.data["choice"] == "yes" and answer.key not in rep.covered and setting.manager:
            play = cards.play_name(answer.data["gap"].partition(":")[0], setting.deals)
            asking: Section = {
                "heading": f"{setting.name} asks for your help",
                "lines": [f"It is about the {play} play."],
            }
            yield _letter(setting.manager, "A request for coaching", _Draft(set(), [asking], [answer.key]))


def _items(rep: Rep, setting: Setting) -> Iterator[_Item]:
    deals = setting.deals
    for call in rep.calls:
        item = f"call:{call.data['call']}"
        if not call.data["as_history"] and item not in rep.covered:
            since_us, in_brief = (
                parse_us(call.data["scored_at"]),
                lambda: "`pulse coach calls` has the checks of earlier calls.",
            )
            yield _Item(item, "After your call", since_us, _check(call, setting), in_brief=in_brief)
    for closed in rep.of("gap_closed"):
        if closed.data["is_news"] and closed.key not in rep.covered:
            yield _Item(closed.key, "Well done", closed.at_us, _closed(closed, rep, deals))
    yield from _cards(rep, setting)
    for notice in rep.of("notice"):
        kind, key, since_us = notice.data["kind"], notice.key, notice.at_us
        if key in rep.covered:
            continue
        if kind == "questions":
            render, in_brief = (
                _questions(notice.data["deal"], setting),
                lambda: "`pulse questions` has any other questions.",
            )
            yield _Item(key, "", since_us, render, waits_for_digest=True, in_brief=in_brief)
        elif kind == "rep_notice":
            yield _Item(key, "About your deal", since_us, _notice(notice, setting), is_pressing=True)
        elif kind == "owner_changed":
            in_a_line = partial(_taken_over, notice.data["deal"], setting)
            yield _Item(key, "A deal has come to you", since_us, _notice(notice, setting), in_brief=in_a_line)


def _cards(rep: Rep, setting: Setting) -> Iterator[_Item]:
    """One for each meeting until the next working morning, though a merge tells of it under a second deal."""
    deals = setting.deals
    until_us, seen = setting.hours.next_morning_us(deals.now_us, working=True), set()
    bookings = (it for it in rep.of("notice") if it.data["kind"] == "booking")
    for notice in sorted(bookings, key=lambda it: (it.key not in rep.covered, it.data["about"]["scheduled_for"])):
        if deals.now_us < (start_us := parse_us(notice.data["about"]["scheduled_for"])) <= until_us:
            meeting = (deals.id_of(notice.data["deal"]), start_us)
            if notice.key not in rep.covered and meeting not in seen:
                yield _Item(notice.key, "Before your meeting", notice.at_us, _card(*meeting, setting), is_card=True)
            seen.add(meeting)


def _digest(rep: Rep, folded: Sequence[_Item], setting: Setting, unsaid: set[str]) -> Due:
    deals, hours, said = setting.deals, setting.hours, set(unsaid)
    today = hours.day(deals.now_us)
    draft = _Draft(unsaid, covers=[f"digest:{today}", *(it.id for it in folded)])
    for item in folded:
        draft.sections += [] if item.in_brief else item.render(unsaid)
    if hours.is_working_day(today):
        _add_plan(rep, draft, setting)
    shown, listed = 0, []
    for item in sorted(folded, key=lambda it: it.since_us)[::-1]:
        if item.in_brief and shown == FOLDED_IN_FULL:
            listed.append(item.in_brief())
        elif item.in_brief:
            sections = [it for it in item.render(unsaid) if it not in draft.sections]
            draft.sections, shown = draft.sections + sections, shown + bool(sections)
    if lines := list(dict.fromkeys(filter(None, listed))):
        draft.sections.append({"heading": "And", "lines": lines})
    banner = setting.banner() if any(it.is_card for it in folded) else None
    return _letter(setting.address, f"Your day, {today:%a %d %b}", draft, unsaid - said, banner)


def _add_plan(rep: Rep, draft: _Draft, setting: Setting) -> None:
    """The week's first digest has the gaps with most at stake. Any digest has one whose next step has come."""
    deals, now_us = setting.deals, setting.deals.now_us
    morning_us, week = setting.hours.morning_us(setting.hours.day(now_us)), f"plan:{setting.hours.day(now_us):%G-%V}"
    told = (it for it in rep.gaps(deals) if (it.told_from_us or morning_us) < morning_us)
    gaps = ranked((it for it in told if it.play not in draft.unsaid), deals)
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
        return [check, *_questions(call.data["deal"], setting)(unsaid)]

    return render


def _card(deal: str, start_us: int, setting: Setting) -> Callable[[set[str]], list[Section]]:
    def render(_: set[str]) -> list[Section]:
        facts = setting.deals.now(deal)
        stands = start_us in facts.contact["bookings_us"] and not facts.is_gone() and facts.outcome() != "lost"
        return (
            [cards.prep_card(deal, start_us, setting.deals, setting.hours)] if stands and _owns(deal, setting) else []
        )

    return render


def _questions(deal: str, setting: Setting) -> Callable[[set[str]], list[Section]]:
    return lambda _: list(cards.questions(deal, setting.deals)) if _owns(deal, setting) else []


def _closed(closed: Entry, rep: Rep, deals: Deals) -> Callable[[set[str]], list[Section]]:
    def render(_: set[str]) -> list[Section]:
        has_reopened = any(it.play == closed.data["play"] and not it.closed_by for it in rep.gaps(deals))
        return [] if has_reopened else [cards.closed_section(closed.data, deals)]

    return render


def _notice(notice: Entry, setting: Setting) -> Callable[[set[str]], list[Section]]:
    def render(_: set[str]) -> list[Section]:
        section = cards.notice_section(notice.data, setting.deals, setting.hours, setting.is_theirs)
        return [section] if section else []

    return render


def _taken_over(deal: str, setting: Setting) -> str | None:
    return f"{setting.deals.name(deal)} has come to you." if _owns(deal, setting) else None


def _owns(deal: str, setting: Setting) -> bool:
    """A deal that has no owner is for whoever works on it."""
    owner = setting.deals.attributes(deal).get("owner")
    return not owner or setting.is_theirs(owner)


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
