"""A call that is all dates takes time in line with their number."""

import time
from datetime import date, timedelta

from skills.extract.deadlines import DateClaim, standing
from skills.extract.sentences import Sentence
from skills.extract.spoken_dates import Mention


def claim(day, exact=True, stance="states"):
    return DateClaim(0, Sentence(0, 0, "", ""), Mention(0, 0, day, exact, True, False), stance)


def test_tens_of_thousands_of_dates_are_settled_at_once():
    days = [date(2027, 1, 1) + timedelta(n) for n in range(20_000)]
    claims = [*map(claim, days), *(claim(day, stance="withdraws") for day in days[60::2])]
    claims += [claim(date(2027, 1, 31), exact=False, stance="withdraws"), claim(date(2027, 3, 4), exact=False)]
    started_s = time.process_time()
    assert [it.mention.day for it in standing(claims)] == [*days[31:60], *days[61::2]]
    assert time.process_time() - started_s < 2
