"""WebVTT captions as Teams and Zoom save them. SubRip has the same shape and is read too."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ledger.errors import InvalidInput, Problem
from skills.files.speaker_lines import read_label, reads_as_name
from skills.files.turns import Scan, Speech, lines_of, seconds_of

_TIME = r"\d{1,3}:\d\d?(?::\d\d?)?(?:[.,]\d{1,3})?"
_TIMING = re.compile(rf"{_TIME}\s*-->\s*({_TIME})(?:\s|$)")
_OPENING = re.compile(rf"[\s\ufeff]*(?:WEBVTT|(?:\S{{1,80}}[ \t\r]*\n)?{_TIME}\s*-->)", re.I)
_MARKUP = re.compile(r"<v(?:\.[\w.-]{1,80})?\s([^<>]{1,200})>|</?[\w:.][^<>]{0,200}>|(&#?\w{1,10};)")
_NOT_A_CUE = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
_IDENTIFIER = re.compile(r"\d+|[\da-f-]{36}\S*")

Line = tuple[int, str]


class _Cue(NamedTuple):
    end_s: int
    lines: list[Line]


def is_captions(text: str) -> bool:
    return _OPENING.match(text[:1000]) is not None


def scan_captions(text: str, file: str) -> Scan:
    cues, header_lines = _cues(list(lines_of(text)), file)
    # With voice tags, a colon in a cue is only punctuation.
    tagged = any(match[1] for match in _MARKUP.finditer(text))
    names = frozenset() if tagged else _prefixed_names(cues)
    by_cue = [speech for cue in cues if (speech := list(_speech(cue, names)))]
    if by_cue and not any(stretch.speaker for speech in by_cue for stretch in speech):
        message = "these captions name no speakers. Export the meeting's transcript with speaker names."
        raise InvalidInput([Problem(message, file)])
    return Scan(_attributed(text, by_cue), header_lines, max((cue.end_s for cue in cues), default=None))


def _cues(lines: Sequence[Line], file: str) -> tuple[list[_Cue], list[str]]:
    cues: list[_Cue] = []
    header_lines: list[str] = []
    in_note = False
    for index, (offset, line) in enumerate(lines):
        after_blank = index == 0 or not lines[index - 1][1]
        if timing := _TIMING.match(line):
            cues.append(_Cue(seconds_of(timing[1]), []))
            in_note = False
        elif not line:
            continue
        elif not cues:
            _refuse_broken_timing(line, file, index + 1)
            header_lines.append(line.removeprefix("NOTE").strip())
        elif in_note or (after_blank and _NOT_A_CUE.match(line)):
            in_note = True
        elif not _is_identifier(lines, index, after_blank and bool(cues[-1].lines)):
            _refuse_broken_timing(line, file, index + 1)
            cues[-1].lines.append((offset, line))
    return cues, header_lines


def _refuse_broken_timing(line: str, file: str, number: int) -> None:
    if re.match(r"\d+:\S*\s*-{1,2}>", line[:100]):
        message = f"cannot read the cue times {line[:60]!r}. They look like 00:01:02.000 --> 00:01:05.500."
        raise InvalidInput([Problem(message, file, number)])


def _is_identifier(lines: Sequence[Line], index: int, opens_block: bool) -> bool:
    following = [line for _, line in lines[index + 1 : index + 3]]
    if opens_block and following and _TIMING.match(following[0]):
        return True
    # Blank rows may have been lost or doubled, so the usual identifiers are known by their shape as well.
    ahead = next(filter(None, following), None)
    return bool(_IDENTIFIER.fullmatch(lines[index][1]) and (_TIMING.match(ahead) if ahead else opens_block))


def _prefixed_names(cues: Sequence[_Cue]) -> frozenset[str]:
    openers = [read_label(cue.lines[0][1]) for cue in cues if cue.lines]
    uses = Counter(label.name for label in openers if label)
    # Where nearly every cue has a prefix, even an odd one is a display name.
    always = uses.total() >= 0.9 * len(openers)
    return frozenset(name for name, count in uses.items() if always or count > 1 or reads_as_name(name))


def _speech(cue: _Cue, names: frozenset[str]) -> Iterator[Speech]:
    speaker = ""
    for offset, line in cue.lines:
        at = 0
        if names and (label := read_label(line)) and label.name in names:
            speaker, at = label.name, label.length
        glued = False
        for match in [*_MARKUP.finditer(line, at), None]:
            words = line[at : match.start() if match else len(line)]
            if stripped := words.strip():
                start = offset + at + len(words) - len(words.lstrip())
                yield Speech(speaker, start, start + len(stripped), glued=glued and not words[0].isspace())
            if words:
                glued = not words[-1].isspace()
            if match is None:
                break
            if match[1]:
                speaker, glued = " ".join(html.unescape(match[1]).split()), False
            elif match[2]:
                yield Speech(speaker, offset + match.start(), offset + match.end(), is_entity=True, glued=glued)
                glued = True
            at = match.end()


def _attributed(text: str, by_cue: Sequence[list[Speech]]) -> list[Speech]:
    """A cue with no name stays with the last speaker only when the file shows that it should; else it is left out.

    A seller's words given to a buyer would become evidence.
    """
    named = [speech for speech in by_cue if speech[-1].speaker]
    names_only_changes = all(before[-1].speaker != after[0].speaker for before, after in pairwise(named))
    kept: list[Speech] = []
    speaker = ""
    for speech in by_cue:
        if not (names_only_changes or (kept and text[kept[-1].end - 1] not in ".?!")):
            speaker = ""
        for stretch in speech:
            speaker = stretch.speaker or speaker
            if speaker:
                kept.append(stretch._replace(speaker=speaker))
    return kept
