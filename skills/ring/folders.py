"""A folder of .eml, .mbox and .ics files, so that the ring works with no tenant."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import tzinfo
from itertools import islice
from pathlib import Path

from ledger.errors import InvalidInput, PulseError, TooLarge
from ledger.signals import opaque_id
from skills.calendar.ics import MAX_CHARS, read_calendar
from skills.calendar.meeting import Meeting, Series
from skills.files.text import decode
from skills.ring.diary import changes
from skills.ring.items import Batch, Item, Party
from skills.ring.mail_files import Unreadable, messages, read_mail
from skills.services.source import Cursor

MAIL = (".eml", ".mbox")
CALENDARS = (".ics",)
BATCH = 200


def files_in(folder: Path, suffixes: Sequence[str]) -> list[Path]:
    """Apple Mail exports a folder named .mbox, with a file named mbox in it."""
    if not folder.exists():
        raise PulseError("the folder is not there. Make it, or mend `ring.sources.files` in pulse.yaml.")
    found = [folder] if folder.is_file() else sorted(folder.rglob("*"))
    wanted = (it for it in found if (it.suffix.lower() or f".{it.name}") in suffixes and it.name[0] != ".")
    return [it for it in wanted if it.is_file()]


def read_mail_folder(folder: Path, cursor: Cursor) -> Iterator[Batch]:
    """A file is read again when its size or time changes. One that had a fault is read at every sweep."""
    files = {_stamp(it): it for it in files_in(folder, MAIL)}
    done = [it for it in cursor.get("done", []) if it in files]
    items: list[Item] = []
    for stamp in sorted(files.keys() - done, key=files.__getitem__):
        path, unread = files[stamp], list[str]()
        first = cursor["next"] if cursor.get("within") == stamp else 0
        for n, item in _mail_in(path, first, unread):
            items.append(item)
            if len(items) == BATCH:
                yield Batch(items, {"done": list(done), "within": stamp, "next": n + 1})
                items = []
        if unread:
            yield Batch(unread=unread)
        else:
            done.append(stamp)
    yield Batch(items, {"done": done})


def _mail_in(path: Path, first: int, unread: list[str]) -> Iterator[tuple[int, Item]]:
    try:
        name, saved_us = called(path), path.stat().st_mtime_ns // 1_000
        with path.open("rb") as file:
            for n, data in islice(enumerate(messages(file)), first, None):
                try:
                    yield n, replace(read_mail(data, saved_us), ref=f"{name}, message {n + 1}")
                except Unreadable as why:
                    unread.append(f"{name}, message {n + 1}: {why}.")
    except (OSError, Unreadable) as why:
        unread.append(f"{called(path)}: {why.strerror if isinstance(why, OSError) else why}.")


def read_calendar_folder(folder: Path, zone: tzinfo, since_us: int, now_us: int, cursor: Cursor) -> Iterator[Batch]:
    """Taking a file away cancels nothing: only a later copy of the same series does."""
    found: list[Series] = []
    unread, notes = [], dict[str, str]()
    for path in files_in(folder, CALENDARS):
        try:
            with path.open("rb") as file:
                text = decode(file.read(4 * MAX_CHARS + 4), called(path))
            diary = read_calendar(text, called(path), zone, lambda *_: True, since_us, now_us)
        except (OSError, InvalidInput, TooLarge) as error:
            why = "it is too large" if isinstance(error, TooLarge) else "it is not a whole, readable calendar"
            unread.append(f"{called(path)}: {why}. Export it again.")
            continue
        found += diary.series
        notes |= diary.notes
        if diary.problems:
            unread.append(f"{called(path)}: {len(diary.problems)} of its entries cannot be read.")
    whole = {it.id for it in found if it.is_whole}
    meetings = (_meeting(it, notes[it.id.split("/")[0]]) for it in _standing(found))
    batch = changes(meetings, cursor, since_us, now_us, lambda it: it.split("/")[0] in whole)
    yield batch._replace(unread=unread)


def called(path: Path, size: int | None = None) -> str:
    """A saved mail is named for its subject or its sender, so a file goes by its size."""
    return f"the {path.suffix.lower() or 'mbox'} file of {path.stat().st_size if size is None else size} bytes"


def _standing(found: Iterable[Series]) -> Iterable[Meeting]:
    standing: dict[str, dict[str, Meeting]] = {}
    for series in sorted(found, key=lambda it: (it.sequence, it.changed_us)):
        earlier = {} if series.is_whole else standing.get(series.id, {})
        standing[series.id] = earlier | {it.id: it for it in series.meetings}
    return [it for meetings in standing.values() for it in meetings.values()]


def _meeting(it: Meeting, notes: str) -> Item:
    guests = [Party(each.name or "", each.email) for each in it.attendees if each.answer != "no"]
    item = Item("meeting", "file", (), [it.id], it.changed_us, it.title, notes, to=guests, ref=it.id)
    return replace(item, start_us=it.start_us, end_us=it.end_us, state="cancelled" if it.is_cancelled else None)


def _stamp(path: Path) -> str:
    found = path.stat()
    return opaque_id(ascii(path), found.st_size, str(found.st_mtime_ns))[:16]
