"""Puts a calendar's meetings with buyers on their deals, and queues those that have none."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from actors.directory import Clues
from ledger.logs import log
from pulse.ingest.job import Job
from skills.calendar.events import OnDeal, Origin, called_off, meeting_events
from skills.calendar.meeting import Attendee, Meeting, Series

FILE_SOURCE = "calendar"


def read_diary(text: str, file: str, job: Job) -> None:
    from skills.calendar.ics import read_calendar

    sellers, zone = job.sellers.with_people(job.options.reps), job.reader.config.rules.basis.zone

    def is_wanted(attendees: Sequence[Attendee], deals: Sequence[str]) -> bool:
        """A published calendar names nobody, so with `--deal` an entry without guests is taken too."""
        return sellers.may_meet_a_buyer(attendees, deals) or bool(job.options.deal and len(attendees) < 2)

    diary = read_calendar(text, file, zone, is_wanted, 0, job.now_us)
    if diary.unknown_zones:
        zones = sorted(diary.unknown_zones)
        log.warning("the file does not define these time zones, so Pulse used its own", file=file, zones=zones)
    if job.options.deal and diary.series and not job.entries(job.options.deal):
        job.warn_of_new(job.options.deal, "calendar")
    if not job.all_sellers.domains:
        log.warning("Pulse cannot tell colleagues from buyers. Set `domains` in pulse.yaml", file=file)
    job.reading.problems += diary.problems
    job.tally.update(entries=diary.entries, meetings=sum(len(it.meetings) for it in diary.series))
    job.tally.update(passed_over=diary.passed_over)
    for series in diary.series:
        take_series(series, FILE_SOURCE, file, job)


def take_series(series: Series, source: str, file: str, job: Job) -> None:
    job.skills.add("read_calendar")
    directory, told = job.directory, job.options.deal
    holders = {it: OnDeal(it, job.entries(it)) for it in directory.holders(series.id)}
    if series.id in job.inbox.dequeued and not (holders or told):
        return
    series = _with_what_waits(series, job)
    deals, placed = dict(holders), False
    for meeting in series.meetings:
        clues = clues_of(series, meeting, job)
        is_internal = meeting.attendees and not clues.addresses  # A review of the deal links to it too.
        held = [deal for deal, its in holders.items() if meeting.id in its.editions]
        found = told or next(iter(held), None) or (None if is_internal else directory.find(clues))
        if found and (held or not is_internal or len(meeting.attendees) < 2):
            deal = deals.get(found) or deals.setdefault(found, OnDeal(found, job.entries(found)))
            buyers, signs = _buyers(meeting, found, job), job.reader.config.rules.meetings.signs
            job.add_new(
                meeting_events(meeting, buyers, deal, Origin(source, job.is_live), signs, job.now_us), deal.keys, file
            )
            directory.note(found, series.id, (it.email for it in buyers))
            placed = True
    for deal in holders.values():
        job.add_new(list(called_off(series, deal, source, job.now_us)), deal.keys, file)
    is_live = any(
        not it.is_cancelled and (clues_of(series, it, job).addresses if it.attendees else series.deals)
        for it in series.meetings
    )
    if placed or holders:
        job.settled.add(series.id)
    elif is_live or series.id in job.inbox.waiting:
        job.wait(series.id, {"kind": "meeting", "origin": source, "details": asdict(series)}, file, not is_live)


def series_in(details: dict[str, Any]) -> Series:
    return _shape().validate_python(details)


def clues_of(series: Series, meeting: Meeting, job: Job) -> Clues:
    outsiders = job.all_sellers.outsiders(meeting.attendees)
    addresses, names = tuple(it.email for it in outsiders), tuple(it.name for it in outsiders if it.name)
    return Clues(series.id, meeting.start_us, series.deals, addresses, names, meeting.title)


def _buyers(meeting: Meeting, deal: str, job: Job) -> list[Attendee]:
    """Where Pulse knows no seller's domain, only those whom the deal already knows count as its buyers."""
    sellers, directory = job.all_sellers, job.directory
    outsiders = sellers.outsiders(meeting.attendees)
    own = [it.email for it in meeting.attendees if sellers.has(it.name, it.email)]
    if sellers.domains or own:
        return sellers.with_people(own).outsiders(outsiders)
    return [it for it in outsiders if deal in directory.with_address([it.email]) | directory.with_domain([it.email])]


def _with_what_waits(series: Series, job: Job) -> Series:
    """An update may speak of one meeting of the series, or be older than what is queued."""
    for _, item in job.inbox.items([series.id]):
        queued = series_in(item["details"])
        if series.is_whole:
            is_older = (series.sequence, series.changed_us) < (queued.sequence, queued.changed_us)
            return queued if is_older and series.meetings else series
        both = sorted((*queued.meetings, *series.meetings), key=lambda it: (it.sequence, it.changed_us))
        return replace(queued, meetings=tuple({it.id: it for it in both}.values()))
    return series


@cache
def _shape() -> TypeAdapter[Series]:
    return TypeAdapter(Series)
