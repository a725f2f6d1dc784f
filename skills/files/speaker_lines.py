"""Transcripts written as `Name: text` lines, or with each name and time above its speech."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from skills.files.call_time import is_date_line
from skills.files.labels import Label, label_after, leading_stamp, read_heading, reads_as_name
from skills.files.sections import NOTES, call_begins, call_ends, header_of, in_notes, second_call
from skills.files.turns import Scan, Speech, bare_name, lines_of, seconds_of

MAX_HEADER_LINES = 12
_BULLET = re.compile(r"(?:[-*•>]|\d{1,4}\.)\s+")
_NO_BULLET = re.compile(f"(?!{_BULLET.pattern})")
_ASIDE = re.compile(r"[*_]{0,2}(?:\[[^\[\]]*\]|\([^()]*\))[*_]{0,2}$")
_DIVIDER = re.compile(r"#{1,6}\s|[-*_=]{3,}$|(?i:end of (?:the )?(?:transcript|call|recording))\W*$")
_MEET_ENDED = re.compile(r"[#*\s]{0,9}(?:Transcription|Meeting) ended after (\d{1,3}:\d\d:\d\d)")
_RECORDERS_OWN = re.compile(
    r"Transcribed by https?://\S+$|[*_]?This editable transcript was computer generated|"
    r"[^.?!]{1,100} (?:started|stopped) transcription$|[^a-z.?!][^.?!]{0,100} (?:joined|left) the meeting$"
)
_HEADER = re.compile(
    r"(?:\w+ ){0,2}(?:call|meeting|transcript|recording|date|time|id|title|type|notes?|summary|link)|date\W+time|"
    r"attendees?|participants?|speakers|present|invitees|subject|topic|duration|length|outcome|stage|location|"
    r"deal|account|company|opportunity|agenda|source|language|kind|when|where|start|started|recorded(?: on| at| by)?|"
    r"action items?|next steps|takeaways|keywords"
)
# Words that open a wrapped line of speech with a colon and are nobody's name.
_CONNECTIVE = re.compile(
    r"first|second|third|fourth|one|two|three|finally|also|plus|example|question|answer|problem|honestly|so|okay|ps"
)


def scan_speaker_lines(text: str, file: str = "") -> Scan:
    offsets, lines = zip(*lines_of(text), strict=True)
    labels, are_headings = _turn_openers(lines)
    if begins := call_begins(lines, {index: label.name for index, label in labels.items()}, file):
        labels, are_headings = _turn_openers([""] * begins + list(lines[begins:]))
    first = min(labels, default=len(lines))
    header_lines = list(header_of(lines[:first]))
    if len(header_lines) > MAX_HEADER_LINES and not _is_dialogue(list(labels.values())):
        return Scan([], header_lines, None)
    untimed = {index: label.at_s is None for index, label in labels.items()}
    ends = len(lines) if are_headings else call_ends(lines, untimed, file)
    speech: list[Speech] = []
    speaker, at_s, ended_s = "", None, None
    stamps: list[int] = []
    for index, line in enumerate(lines[:ends]):
        skip = 0
        if label := labels.get(index) or leading_stamp(line):
            if ended_s is not None and not label.name:  # Meet opens each call with a time.
                raise second_call(file, index)
            # Where every name has its time, a time with no name is a voice that was not recognised.
            speaker = label.name or ("" if are_headings and label.length == len(line) else speaker)
            skip = label.length
            if label.at_s is not None:
                stamps.append(at_s := label.at_s)
        elif ended := _MEET_ENDED.match(line):
            speaker, ended_s = "", seconds_of(ended[1])
        elif _DIVIDER.match(line) or (NOTES.match(line) and not lines[index - 1]):
            speaker = ""  # What follows is somebody's notes, until a speaker is named again.
        elif (_RECORDERS_OWN.match(line) and (are_headings or not lines[index - 1])) or (
            _ASIDE.match(line) and not (speech and lines[index - 1][-1:].isalnum())
        ):
            continue
        if speaker and skip < len(line):
            speech.append(Speech(speaker, offsets[index] + skip, offsets[index] + len(line), at_s=at_s))
            at_s = None
    # Nobody waits an hour for the first word, so such stamps are the time of day.
    if origin_s := stamps[0] if stamps and stamps[0] >= 3600 else 0:
        speech = [it._replace(at_s=it.at_s and max(it.at_s - origin_s, 0)) for it in speech]
    duration_s = ended_s or (max(stamps) - origin_s if stamps else None)
    return Scan(speech, header_lines, duration_s, is_typed=not stamps and ended_s is None)


def _is_dialogue(labels: Sequence[Label]) -> bool:
    """A few colons far down a page of prose make no transcript."""
    repeats = len(labels) - len({label.name for label in labels})
    return repeats > 1 or any(label.at_s is not None for label in labels)


def _turn_openers(lines: Sequence[str]) -> tuple[Mapping[int, Label], bool]:
    """And whether they are headings, under which a colon is only punctuation."""
    labels = _speaker_labels(lines, _NO_BULLET)
    # Bullets are attendees or notes, unless the whole call is written as a list.
    if len(labels) < 2 and _is_dialogue(list((listed := _speaker_labels(lines, _BULLET)).values())):
        labels = listed
    found = {
        index: heading
        for index, line in enumerate(lines)
        if (heading := read_heading(line))
        and not (_HEADER.fullmatch(bare_name(heading.name)) or is_date_line(line))
        and (heading.is_certain or reads_as_name(heading.name))
    }
    certain = {index: heading for index, heading in found.items() if heading.is_certain}
    if 2 * len(certain) >= len(found):
        names = {heading.name for heading in certain.values()}
        found = {index: heading for index, heading in found.items() if heading.name in names}
    below = (next((at for at in (index + 1, index + 2) if any(lines[at : at + 1])), None) for index in found)
    over_speech = sum(at not in labels for at in below)
    inline = len(labels.keys() - found.keys())
    if over_speech and (3 * over_speech >= inline if certain else over_speech > inline):
        return {index: Label(it.name, it.at_s, len(lines[index])) for index, it in found.items()}, True
    return labels, False


def _speaker_labels(lines: Sequence[str], mark: re.Pattern[str]) -> dict[int, Label]:
    """The lines that open a turn. A colon alone proves nothing: headers and wrapped speech have them too."""
    found = {index: label for index, line in enumerate(lines) if (label := label_after(mark, line))}
    bare = {name: bare_name(name) for name in {label.name for label in found.values()}}
    uses = Counter(bare[label.name] for label in found.values())
    timed = {bare[label.name] for label in found.values() if label.at_s is not None}
    mostly_timed = 2 * sum(label.at_s is not None for label in found.values()) > len(found)
    lower_case = not any(reads_as_name(name) and uses[key] > 1 for name, key in bare.items())
    parted = 2 * sum(index > 0 and not lines[index - 1] for index in found) >= len(found)
    by_meet = any(map(_MEET_ENDED.match, lines))  # It never wraps a line.
    labels: dict[int, Label] = {}
    notes = in_notes(lines, {index for index, label in found.items() if uses[bare[label.name]] > 1})
    in_header = False
    for index, label in found.items():
        name, said = bare[label.name], lines[index][label.length :]
        if _HEADER.fullmatch(name) or _CONNECTIVE.fullmatch(name):
            in_header = not labels
        elif label.at_s is not None or by_meet:
            labels[index] = label
        elif (mostly_timed and not labels) or index in notes:
            continue
        elif uses[name] > 1 and (name in timed or lower_case or len(name.split()) < 3 or reads_as_name(label.name)):
            labels[index] = label
        elif in_header and not labels and said and not _ends_sentence(said):
            continue  # A header of the team's own, such as `Region: North`.
        elif reads_as_name(label.name) and not (labels and parted and _runs_on(lines[index - 1])):
            labels[index] = label
    return labels


def _runs_on(line: str) -> bool:
    """In a file that parts turns with blank rows, what follows a full, unfinished line is the same speech."""
    return len(line) > 50 and not _ends_sentence(line)


def _ends_sentence(line: str) -> bool:
    return line.rstrip("\"'”’)*").endswith((".", "?", "!", "…", "—"))
