"""Tells a call from the summary before it and the notes after it, whose lines can look just like speech."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence

from ledger.errors import InvalidInput, Problem
from skills.files.call_time import is_date_line, moments
from skills.files.participants import LIST_HEADING

_SHORT = 300
NOTES = re.compile(
    r"\W{0,8}(?:(?:call|meeting|ai|executive|key|suggested|summary|quick) )?"
    r"(?:notes?|summary|overview|recap|action items?|next steps|takeaways|highlights|keywords|details)"
    r"[*_]{0,2}(?::[*_]{0,2}|$)",
    re.I,
)
_TRANSCRIPT = re.compile(r"\W{0,8}(?:(?:Full|Call|Meeting|Raw|FULL) |.+ [-–] )?(?:[Tt]ranscript|TRANSCRIPT)[*_:=\s-]*")
_DATE_FIELD = re.compile(r"[*_\s-]{0,4}Date[*_]{0,2}:")


def is_notes_heading(line: str) -> bool:
    return len(line) < _SHORT and NOTES.fullmatch(line) is not None


def call_begins(lines: Sequence[str], speakers: Mapping[int, str], file: str) -> int:
    """The `Transcript` heading that follows a summary, else 0. `speakers` has the name on each line that has one."""
    notes = next((index for index, line in enumerate(lines) if is_notes_heading(line)), len(lines))
    headings = (it for it in range(notes, max(speakers, default=0)) if _TRANSCRIPT.fullmatch(lines[it][:_SHORT]))
    begins = next(headings, 0)
    earlier = [name for index, name in speakers.items() if index < notes]
    if begins and len(earlier) > len(set(earlier)):
        raise second_call(file, begins)
    return begins


def call_ends(lines: Sequence[str], untimed: Mapping[int, bool], file: str) -> int:
    """The heading of closing notes. One that much more talk follows, or timed talk, is only an aside."""
    order = sorted(untimed)
    last_timed = max((index for index in order if not untimed[index]), default=0)
    seen, has_chapters = 0, False
    for index in range(order[0], order[-1]) if order else ():
        line = lines[index]
        seen += index in untimed
        if is_notes_heading(line) and not lines[index - 1] and index > last_timed and 2 * seen >= len(order):
            if not (has_chapters and line.lower().endswith("next steps")):
                return index
        elif _DATE_FIELD.match(line) and moments(line[:_SHORT]):
            raise second_call(file, index)
        has_chapters |= line.startswith("#")
    return len(lines)


def in_notes(lines: Sequence[str], speech: Container[int]) -> set[int]:
    """The lines from a summary's opening to the next heading, rule or line that is surely speech."""
    found: set[int] = set()
    is_inside = has_begun = False
    for index, line in enumerate(lines):
        has_begun |= index in speech
        if not (index and lines[index - 1]) and (NOTES.match(line) if has_begun else is_notes_heading(line)):
            is_inside = True
        elif index in speech or line.startswith(("#", "---", "===")) or _TRANSCRIPT.fullmatch(line[:_SHORT]):
            is_inside = False
        if is_inside:
            found.add(index)
    return found


def header_of(lines: Sequence[str]) -> Iterator[str]:
    """The lines before the first speech, less any summary."""
    is_inside = False
    for line in filter(None, lines):
        short = line[:_SHORT]
        if is_notes_heading(line):
            is_inside = True
        elif (
            _TRANSCRIPT.fullmatch(short) or LIST_HEADING.match(short) or _DATE_FIELD.match(short) or is_date_line(short)
        ):
            is_inside = False
        if not is_inside:
            yield line


def second_call(file: str, index: int) -> InvalidInput:
    return InvalidInput([Problem("a second call seems to begin here. Save one call per file.", file, index + 1)])
