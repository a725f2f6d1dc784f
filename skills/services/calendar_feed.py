"""A calendar's secret ICS address, read whole at each poll. Only the series that have changed go on."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from hashlib import sha256

from ledger.errors import InvalidInput
from ledger.logs import log
from ledger.times import DAY_US, now_us
from skills.calendar.ics import Diary, read_calendar
from skills.calendar.meeting import Series
from skills.files.text import decode
from skills.services.http import Service, required
from skills.services.settings import CalendarSettings
from skills.services.source import Check, Coverage, Cursor, Forged, Hook, Known, Page, ServiceError


class CalendarFeed:
    def __init__(self, settings: CalendarSettings) -> None:
        self._settings = settings
        self.coverage = Coverage(())

    def poll(self, cursor: Cursor, cues: Collection[str], known: Known, now_us: int) -> Iterator[Page]:
        diary, before = self._read(known, now_us), cursor.get("series", {})
        digests = {it.id: _digest(it, now_us) for it in diary.series if it.meetings}
        changed = [it for it in diary.series if digests.get(it.id) != before.get(it.id)]
        if _hides_guests(diary):  # Its meetings have not been deleted either.
            diary.unread |= before.keys() - digests.keys()
        for problem in diary.problems:
            log.warning("skipped", why=str(problem))
        # A feed drops a deleted meeting without a word. One that could not be read has not been deleted.
        digests |= {series: before[series] for series in diary.unread & before.keys()}
        dropped = before.keys() - digests.keys() - {it.id for it in changed}
        for other in known.other_cursors(self._settings.name) if dropped else ():
            dropped -= other.get("series", {}).keys()  # One rep has left the meeting, and another still has it.
        gone = [Series(series, ()) for series in sorted(dropped)]
        began_us = cursor.get("began_us", self._from_us(now_us))
        yield Page(series=[*changed, *gone], cursor={"began_us": began_us, "series": digests})
        if not _hides_guests(diary):
            self.coverage = Coverage(["calendar"], began_us, self._settings.person)

    def check(self, known: Known) -> Iterator[Check]:
        diary = self._read(known, now_us())
        yield Check("feed", True, f"{diary.entries:,} entries")
        if _hides_guests(diary):
            yield Check(
                "guests", False, "it names no guests, so no meeting can find its deal. Use the private address."
            )
        if not known.sellers.domains:
            yield Check("sellers", False, "Pulse cannot tell colleagues from buyers. Set `domains` in pulse.yaml.")
        for problem in diary.problems[:5]:
            yield Check("entry", False, problem.message)

    def cues(self, hook: Hook, now_us: int) -> Collection[str]:
        raise Forged("No connection takes this webhook.")

    def _from_us(self, now_us: int) -> int:
        return (now_us // DAY_US - self._settings.history_days) * DAY_US

    def _read(self, known: Known, now_us: int) -> Diary:
        name, is_wanted = self._settings.name, known.sellers.may_meet_a_buyer
        url = re.sub(r"^webcals?:", "https:", required(self._settings.url_from), flags=re.I)
        try:
            text = decode(Service(f"the calendar {name}").fetch("GET", url), name)
            return read_calendar(text, name, known.zone, is_wanted, self._from_us(now_us), now_us)
        except InvalidInput as invalid:
            raise ServiceError(f"{invalid.problems[0].message} Check {self._settings.url_from}.") from None


def _hides_guests(diary: Diary) -> bool:
    """Such a feed would not have shown a meeting with the buyer, so it must not vouch that there is none."""
    return bool(diary.entries and not diary.attendees)


def _digest(series: Series, now_us: int) -> str:
    """It changes when a meeting does, or ends. The stamps are left out, as a feed may renew them at every read."""
    state = [(replace(it, booked_us=0, changed_us=0), it.end_us <= now_us) for it in series.meetings]
    return sha256(repr((state, series.deals)).encode()).hexdigest()[:8]
