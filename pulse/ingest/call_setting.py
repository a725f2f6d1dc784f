"""When a call was and who sold on it, from its transcript and the options."""

from collections.abc import Sequence
from datetime import date
from functools import lru_cache

from actors.config import Config
from ledger.errors import InvalidInput, Problem
from ledger.intake import YEARS
from ledger.times import DAY_US, from_us, iso
from pulse.ingest.job import Job, Options
from pulse.moments import moment_us
from skills.extract.extractor import Extraction, extract
from skills.files.call_events import Call
from skills.files.sides import Sellers, speakers_named, split_sides
from skills.files.transcript import Transcript, read_transcript


def place_call(transcript: Transcript, file: str, config: Config, options: Options, team: Sellers) -> Call:
    at_us = call_moment_us(transcript, file, config, options)
    return Call(transcript, sellers_on(transcript, file, options.reps, team), at_us)


def sellers_on(transcript: Transcript, file: str, reps: Sequence[str], team: Sellers) -> frozenset[str]:
    return split_sides(transcript.speakers, reps, team, file, transcript.participants)


def reps_heard(reps: Sequence[str], transcript: Transcript) -> tuple[str, ...]:
    return tuple(rep for rep in reps if speakers_named(rep, transcript.speakers))


def findings(call: Call, config: Config) -> Extraction:
    return _found_in(call.transcript.text, call.sellers, from_us(call.at_us).astimezone(config.rules.basis.zone).date())


@lru_cache(maxsize=1)
def _found_in(text: str, sellers: frozenset[str], day: date) -> Extraction:
    """The deal and coaching ask about one call in turn."""
    return extract(read_transcript(text, ""), sellers, day)


def call_moment_us(transcript: Transcript, file: str, config: Config, options: Options) -> int:
    if options.at_us is not None:
        return options.at_us
    started, readings = transcript.dated(options.date_order).started, transcript.possible_dates
    if not started:
        either = " or ".join(str(it)[:10] for it in readings)
        unsettled = f"the call's date could be {either}. Pass --date-order dmy or mdy, or the date with --at."
        missing = "neither the file nor its name gives the call's date. Pass it, as in --at 2027-01-04."
        raise InvalidInput([Problem(unsettled if readings else missing, file)])
    if started.year not in YEARS:
        message = f"the call's year, {started.year}, is not from {YEARS[0]} to {YEARS[-1]}. Pass --at."
        raise InvalidInput([Problem(message, file)])
    return moment_us(started, config.rules.basis.zone)


def check_past(at_us: int, file: str, job: Job) -> None:
    if at_us > job.now_us + DAY_US:
        raise InvalidInput([Problem(f"the call's date, {iso(at_us)}, is over a day in the future. Check --at.", file)])
