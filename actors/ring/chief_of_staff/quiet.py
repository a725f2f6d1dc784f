"""Who has been silent for longer than is usual for them. Silence is counted in working days."""

import math
from collections.abc import Iterable, Mapping
from datetime import date
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

from actors.ring.chief_of_staff import kinds
from actors.ring.chief_of_staff.setting import Setting, counted, short_id
from actors.ring.chief_of_staff.triage import TALK, Seen, seen
from ledger.books import Books
from ledger.times import DAY_US, iso
from skills.ring.settings import Stakeholder

_DAYS_KEPT = 12
_FIRST_VIEW_US = 120 * DAY_US
_OVERLAP_US = 600_000_000  # Hearing a signal twice changes nothing.


class Rhythm(NamedTuple):
    name: str
    customer: str | None
    weight: int
    last: dict[str, Any] | None  # The signal in which they were last heard.
    silent_days: int
    usual_days: float | None  # None until they have been heard on enough days.
    limit_days: int
    is_quiet: bool

    @property
    def spell(self) -> str:
        """The same for as long as this silence lasts."""
        return short_id("quiet", self.name, self.last and self.last["id"])

    @property
    def says(self) -> str:
        silent = counted(self.silent_days, "working day")
        if not self.last:
            return f"Not heard from in the {silent} since the watch began."
        gap = counted(round(self.usual_days or 0), "working day").removeprefix("1 ")
        lately = f"Silent for {silent}. " if self.silent_days else "Just heard from. "
        return lately + (f"Usually heard every {gap}." if self.usual_days else "No usual rhythm yet.")


def watched(books: Books, setting: Setting, now_us: int) -> dict[str, Any]:
    """The last watch's state, brought up to date. So a long silence needs no long look back."""
    last = books.last(kinds.QUIET_WATCH)
    since_us = last.at_us - _OVERLAP_US if last else now_us - _FIRST_VIEW_US
    signals = map(seen, books.arrived(kinds.SIGNAL, since_us=since_us))
    return heard(last.data if last else {}, signals, setting, now_us)


def heard(state: Mapping[str, Any], signals: Iterable[Seen], setting: Setting, now_us: int) -> dict[str, Any]:
    """An invitation, an automatic reply or being copied is not their voice."""
    known = {it["name"]: it for it in state.get("people", ())}
    blank: dict[str, Any] = {"days": [], "last": None, "since": setting.day(now_us).isoformat()}
    people = {it.name: {**known.get(it.name, blank), "name": it.name} for it in setting.ring.stakeholders}
    newest_us = state.get("newest_us")
    for it in signals:
        if it.kind in TALK:
            newest_us = max(newest_us or 0, it.at_us)
        for name in people.keys() & {it.sender, *it.speakers} if it.kind != "meeting" and "bulk" not in it.tags else ():
            person = people[name]
            person["days"] = sorted({*person["days"], setting.day(it.at_us).isoformat()})[-_DAYS_KEPT:]
            if it.at_us >= person.get("last_us", 0):
                person |= {"last": it.source(), "last_us": it.at_us}
    return {"people": list(people.values()), "newest_us": newest_us}


def rhythms(state: Mapping[str, Any], setting: Setting, now_us: int) -> list[Rhythm]:
    """The quiet ones first, by weight."""
    pairs = zip(setting.ring.stakeholders, state["people"], strict=True)
    found = (_rhythm(who, person, setting, setting.day(now_us)) for who, person in pairs)
    return sorted(found, key=lambda it: (not it.is_quiet, -it.weight, -it.silent_days, it.name))


def blind_spot(state: Mapping[str, Any], setting: Setting, now_us: int) -> str | None:
    """When the scouts read nothing, everyone seems quiet."""
    if not (newest_us := state["newest_us"]):
        return "No mail, chat or transcript has been read yet."
    if setting.working_days(setting.day(newest_us), setting.day(now_us)) > 1:
        return f"No mail, chat or transcript has been read since {setting.said(newest_us)}."
    return None


def as_signal(rhythm: Rhythm, now_us: int) -> Seen:
    """For a brief. It links to where they were last heard."""
    last = rhythm.last or {"id": rhythm.spell, "link": None, "at": iso(now_us)}
    title, customers = f"Check in with {rhythm.name}", [rhythm.customer] if rhythm.customer else []
    return Seen(last["id"], now_us, "quiet_watch", title, rhythm.spell, rhythm.says, rhythm.weight)._replace(
        tags=["action"], people=[rhythm.name], customers=customers, to_principal=True, link=last["link"], is_note=True
    )


def _rhythm(who: Stakeholder, person: Mapping[str, Any], setting: Setting, today: date) -> Rhythm:
    rules, days = setting.params.quiet, [date.fromisoformat(it) for it in person["days"]]
    gaps = [max(setting.working_days(*it), 1) for it in pairwise(days)]
    usual = float(median(gaps)) if len(days) >= rules.contacts_for_a_rhythm else None
    limit = (
        max(rules.at_least_days, math.ceil(usual * rules.times_usual))
        if usual
        else rules.days_by_weight[who.weight - 1]
    )
    silent = setting.working_days(days[-1] if days else date.fromisoformat(person["since"]), today)
    return Rhythm(who.name, who.customer, who.weight, person["last"], silent, usual, limit, silent > limit)
