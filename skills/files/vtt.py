"""Timed cues: WebVTT as Teams and Zoom save it, SubRip, and the older layout of Teams' Word documents."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ledger.errors import InvalidInput, Problem
from skills.files.labels import Label, label_after, reads_as_name
from skills.files.turns import Scan, Speech, lines_of, seconds_of

_TIME = r"\d{1,3}:\d\d?(?::\d\d?)?(?:[.,]\d{1,3})?"
_TIMING = re.compile(rf"({_TIME})\s*-->\s*({_TIME})(?:\s|$)")
_OPENING = re.compile(rf"\A[\s\ufeff]*WEBVTT|^[ \t\ufeff]*{_TIME}\s*-->", re.I | re.M)
_MARKUP = re.compile(r"<v(?:\.[\w.-]{1,80})?\s([^<>]{1,200})>|</?[\w:.][^<>]{0,200}>|\{\\an?\d\}|(&#?\w{1,10};)")
# Subtitles mark a new voice with a dash or chevrons.
_NEW_VOICE = re.compile(r"(?:(?:>>|&gt;&gt;|-|<[biu]>|<font[^<>]{0,80}>|\{\\an?\d\})\s?){0,3}")
_NOT_A_CUE = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
_IDENTIFIER = re.compile(r"\d+|[\da-f-]{36}\S*")

Line = tuple[int, str]


class _Cue(NamedTuple):
    start_s: int
    end_s: int
    lines: list[Line]
    speaker: str = ""


def is_captions(text: str) -> bool:
    return _OPENING.search(text[:1000]) is not None


def scan_captions(text: str, file: str) -> Scan:
    cues, header_lines = _cues(list(lines_of(text)), file)
    # With voice tags, a colon in a cue is only punctuation.
    tagged = any(match[1] for match in _MARKUP.finditer(text))
    if not (tagged or header_lines[-1:] == ["1"] or "WEBVTT" in text[:100]):
        cues = _with_name_lines(cues)
    is_exported = tagged or any(cue.speaker for cue in cues)
    names = frozenset() if is_exported else _prefixed_names(cues)
    by_cue = [speech for cue in cues if (speech := list(_speech(cue, names)))]
    if by_cue and not any(stretch.speaker for speech in by_cue for stretch in speech):
        message = "these captions name no speakers. Export the meeting's transcript with speaker names."
        raise InvalidInput([Problem(message, file)])
    on_change = _names_only_changes(by_cue)
    is_typed = on_change and not is_exported and not all(speech[0].speaker for speech in by_cue)
    duration_s = max((cue.end_s for cue in cues), default=None)
    return Scan(_attributed(text, by_cue, on_change), header_lines, duration_s, is_typed)


def _cues(lines: Sequence[Line], file: str) -> tuple[list[_Cue], list[str]]:
    cues: list[_Cue] = []
    header_lines: list[str] = []
    in_note = has_ids = False
    for index, (offset, line) in enumerate(lines):
        after_blank = index == 0 or not lines[index - 1][1]
        if timing := _TIMING.match(line):
            cues.append(_Cue(seconds_of(timing[1]), seconds_of(timing[2]), []))
            in_note = False
        elif not line:
            continue
        elif not cues:
            _refuse_broken_timing(line, file, index + 1)
            header_lines.append(line.removeprefix("NOTE").strip())
            has_ids = bool(_IDENTIFIER.fullmatch(line))
        elif line == "WEBVTT":
            raise InvalidInput([Problem("a second transcript begins here. Save one call per file.", file, index + 1)])
        elif in_note or (after_blank and _NOT_A_CUE.match(line)):
            in_note = True
        elif not _is_identifier(lines, index, after_blank and bool(cues[-1].lines), has_ids):
            _refuse_broken_timing(line, file, index + 1)
            cues[-1].lines.append((offset, line))
    return cues, header_lines


def _refuse_broken_timing(line: str, file: str, number: int) -> None:
    if re.match(r"\d+:\S*\s*-{1,2}>", line[:100]):
        message = f"cannot read the cue times {line[:60]!r}. They look like 00:01:02.000 --> 00:01:05.500."
        raise InvalidInput([Problem(message, file, number)])


def _is_identifier(lines: Sequence[Line], index: int, opens_block: bool, has_ids: bool) -> bool:
    following = [line for _, line in lines[index + 1 : index + 3]]
    if opens_block and following and _TIMING.match(following[0]):
        return True
    # Blank rows may have been lost or doubled, so the usual identifiers are known by their shape as well.
    ahead = next(filter(None, following), None)
    is_in_place = _TIMING.match(ahead) if ahead else opens_block
    return bool(has_ids and is_in_place and _IDENTIFIER.fullmatch(lines[index][1]))


def _with_name_lines(cues: list[_Cue]) -> list[_Cue]:
    """Teams gives the name a line of its own, between the times and the words."""
    firsts = Counter(cue.lines[0][1] for cue in cues if len(cue.lines) > 1)
    named = sum(count for line, count in firsts.items() if (count > 1 or reads_as_name(line)) and not _label(line))
    if 2 * named <= len(cues):
        return cues
    return [
        cue._replace(speaker=" ".join(cue.lines[0][1].split()), lines=cue.lines[1:])
        if cue.lines[1:] or (cue.lines and cue.lines[0][1] in firsts)
        else cue
        for cue in cues
    ]


def _label(line: str) -> Label | None:
    return label_after(_NEW_VOICE, line)


def _prefixed_names(cues: Sequence[_Cue]) -> frozenset[str]:
    openers = [_label(cue.lines[0][1]) for cue in cues if cue.lines]
    uses = Counter(label.name for label in openers if label)
    # Where nearly every cue has a prefix, even an odd one is a display name.
    always = uses.total() >= 0.9 * len(openers)
    names = {name for name, count in uses.items() if always or count > 1 or reads_as_name(name)}
    replies = (_label(line) for cue in cues for _, line in cue.lines[1:] if line.startswith(("-", ">>")))
    return frozenset(names | {label.name for label in replies if label and reads_as_name(label.name)})


def _speech(cue: _Cue, names: frozenset[str]) -> Iterator[Speech]:
    speaker = cue.speaker
    for offset, line in cue.lines:
        at = 0
        if names and (label := _label(line)) and label.name in names:
            speaker, at = label.name, label.length
        glued = False
        for match in [*_MARKUP.finditer(line, at), None]:
            words = line[at : match.start() if match else len(line)]
            if stripped := words.strip():
                start = offset + at + len(words) - len(words.lstrip())
                yield Speech(
                    speaker, start, start + len(stripped), glued=glued and not words[0].isspace(), at_s=cue.start_s
                )
            if words:
                glued = not words[-1].isspace()
            if match is None:
                break
            if match[1]:
                speaker, glued = " ".join(html.unescape(match[1]).split()), False
            elif match[2]:
                yield Speech(
                    speaker, offset + match.start(), offset + match.end(), is_entity=True, glued=glued, at_s=cue.start_s
                )
                glued = True
            at = match.end()


def _names_only_changes(by_cue: Sequence[list[Speech]]) -> bool:
    """Such a file may still repeat a name now and then, as after a pause."""
    named = [speech for speech in by_cue if speech[-1].speaker]
    repeats = sum(before[-1].speaker == after[0].speaker for before, after in pairwise(named))
    return 4 * repeats <= min(len(named), len(by_cue) - len(named))


def _attributed(text: str, by_cue: Sequence[list[Speech]], names_only_changes: bool) -> list[Speech]:
    """A cue with no name stays with the last speaker only when the file shows that it should; else it is left out.

    A seller's words given to a buyer would become evidence.
    """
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
