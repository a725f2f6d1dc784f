"""A rep's own clock, and how much they may be told by it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from ledger.times import from_us, to_us
from predicates.playbook import Playbook, QuietHours

WEEK = timedelta(days=7)


@dataclass(frozen=True)
class Hours:
    zone: ZoneInfo
    quiet: QuietHours
    is_working_day: Callable[[date], bool]

    def local(self, at_us: int) -> datetime:
        return from_us(at_us).astimezone(self.zone)

    def day(self, at_us: int) -> date:
        return self.local(at_us).date()

    def is_night(self, at_us: int) -> bool:
        now, start, end = self.local(at_us).time(), self.quiet.start, self.quiet.end
        return start <= now < end if start <= end else not end <= now < start

    def morning_us(self, day: date) -> int:
        return to_us(datetime.combine(day, self.quiet.end, self.zone))

    def next_morning_us(self, at_us: int, working: bool = False) -> int:
        day = self.day(at_us)
        while self.morning_us(day) <= at_us or (working and not self.is_working_day(day)):
            day += timedelta(days=1)
        return self.morning_us(day)

    def is_within_a_week(self, then_us: int | None, now_us: int) -> bool:
        return then_us is not None and self.day(now_us) - self.day(then_us) < WEEK

    def allowance(self, sent_us: Iterable[int], playbook: Playbook, now_us: int) -> int:
        """How many unasked messages may go now. The week is any seven days."""
        if self.is_night(now_us) or not self.is_working_day(self.day(now_us)):
            return 0
        days = [self.day(it) for it in sent_us if self.is_within_a_week(it, now_us)]
        return max(0, min(playbook.messages_a_day - days.count(self.day(now_us)), playbook.messages_a_week - len(days)))
