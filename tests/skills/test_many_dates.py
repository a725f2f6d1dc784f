"""A call that is all dates takes time in line with their number."""

import time
from datetime import date, timedelta

from skills.extract.deadlines import DateClaim, standing
from skills.extract.extractor import extract
from skills.extract.spoken_dates import Mention
from skills.files.transcript import read_transcript


def claim(day, exact=True, stance="states"):
    return DateClaim(0, Mention(0, 0, day, exact, True), stance)


def test_tens_of_thousands_of_dates_are_settled_at_once():
    days = [date(2027, 1, 1) + timedelta(n) for n in range(20_000)]
    claims = [*map(claim, days), *(claim(day, stance="withdraws") for day in days[60::2])]
    claims += [claim(date(2027, 1, 31), exact=False, stance="withdraws"), claim(date(2027, 3, 4), exact=False)]
    started_s = time.process_time()
    assert [it.mention.day for it in standing(claims)] == [*days[31:60], *days[61::2]]
    assert time.process_time() - started_s < 2


def test_a_call_gives_its_first_hundred_critical_dates():
    days = [str(date(2027, 1, 1) + timedelta(n)) for n in range(101)]
    text = "".join(f"Ana: Go on.\nDana: We have to be live by {day} for the audit.\n" for day in days)
    found = extract(read_transcript(text, "call.txt"), frozenset(["Ana"]), date(2026, 3, 2))
    assert [it.value for it in found.evidence if it.field == "criticalEvent.date"] == days[:100]
