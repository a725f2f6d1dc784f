"""Call transcripts: a file in, turns of speech out."""

import csv
import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Literal

from ledger.errors import InvalidInput, Problem, TooLarge
from skills.files import call_time
from skills.files.call_time import Moment
from skills.files.event_lines import looks_like_events
from skills.files.json_fields import fields_of
from skills.files.json_turns import TurnList, find_turns, parse_json
from skills.files.labels import read_label
from skills.files.participants import Participant, listed_in, named_as_speakers
from skills.files.rendered import Draft, Said, is_rendered, render, rendered_participants, scan_rendered
from skills.files.speaker_lines import MAX_HEADER_LINES, scan_speaker_lines
from skills.files.text import decode
from skills.files.turns import Scan, Turn, bare_name, join_turns, words_of
from skills.files.vendor_json import draft_of
from skills.files.vtt import is_captions, scan_captions
from skills.files.word_document import docx_text, is_docx

__all__ = [
    "Participant",
    "Transcript",
    "Turn",
    "looks_like_transcript",
    "read_grain",
    "read_json",
    "read_transcript",
    "read_transcript_bytes",
]

MAX_CHARS = 12_000_000
MAX_SPEAKERS = 500
_SNIFFED_CHARS = 32_000
_JSON_TURN = re.compile(r'(?:^|[{,])[ \t]{0,80}"speaker\w{0,6}": ?["\d{]', re.I | re.M)
# JSON, markup, calendars and mail, all of which have lines that pass for `Name: text`.
_OTHER_FORMAT = re.compile(
    r"\A[\s\ufeff]*(?:\{|\[\s*[{\"\]]|<[?!a-z]|BEGIN:V)|^(?:MIME-Version|Message-ID|Content-Type):|^From:.{0,200}@",
    re.I | re.M,
)


@dataclass(frozen=True)
class Transcript:
    text: str  # What is stored. Offsets point into it, and reading it gives the same turns again.
    turns: tuple[Turn, ...]
    started: Moment | None
    duration_s: int | None
    header: str = ""  # The lines before the first speech.
    title: str = ""
    participants: tuple[Participant, ...] = ()  # Silent ones too.
    crm_deals: tuple[str, ...] = ()  # The deals that the recorder has linked it to.
    possible_dates: tuple[Moment, ...] = ()  # Day first, then month first, if that is why `started` is None.

    @property
    def speakers(self) -> tuple[str, ...]:
        """In order of first speech."""
        return tuple(dict.fromkeys(turn.speaker for turn in self.turns))

    def dated(self, order: Literal["dmy", "mdy"] | None) -> "Transcript":
        """With a date that reads two ways settled, if the order is known."""
        if not (order and self.possible_dates):
            return self
        return replace(self, started=self.possible_dates[order == "mdy"], possible_dates=())

    def fingerprint(self) -> str:
        """The same for one meeting in any format: it covers who said which words, and nothing else."""
        digest = hashlib.sha256()
        for turn in self.turns:
            for part in (bare_name(turn.speaker), turn.text):
                digest.update(" ".join(words_of(part)).encode() + b"\n")
        return digest.hexdigest()


def looks_like_transcript(text: str) -> bool:
    """Judged on the start of the text alone."""
    head = text[:_SNIFFED_CHARS]
    if is_rendered(head) or is_captions(head) or _JSON_TURN.search(head):
        return True
    if _OTHER_FORMAT.search(head) or _is_table(head):
        return False
    try:
        scan = scan_speaker_lines(head)
    except InvalidInput:  # Several calls, which the reader will say.
        return True
    voices = len({stretch.speaker for stretch in scan.speech})
    # One colon far down a page of prose makes no transcript.
    return voices > 1 or (voices == 1 and len(scan.header_lines) <= MAX_HEADER_LINES)


def read_transcript_bytes(data: bytes, file: str, encoding: str | None = None) -> Transcript:
    """A file in any of the formats."""
    if is_docx(data):
        return _read_paragraphs(docx_text(data, file), file)
    return read_transcript(decode(data, file, encoding), file)


def read_transcript(text: str, file: str) -> Transcript:
    """Any format that is text, and so whatever has been stored."""
    return read_json(text, file) or _read_text(text, file)


def read_json(text: str, file: str) -> Transcript | None:
    """None unless the text is JSON that holds a call."""
    value = parse_json(text, file)
    if turns := find_turns(value, file):
        return _read_text(render(draft_of(turns, file)), file)
    paragraphs = fields_of(value).get("paragraphs")
    if isinstance(paragraphs, list) and all(isinstance(it, str) for it in paragraphs):
        return _read_paragraphs("\n\n".join(paragraphs), file)
    return None


def read_grain(recording: Mapping[str, Any], segments: Sequence[Any], file: str = "Grain") -> Transcript:
    """A recording and its transcript as Grain's API returns them. `file` names it in errors."""
    turns = TurnList(list(segments), (fields_of(recording),), "transcript")
    return _read_text(render(draft_of(turns, file)), file)


def _read_paragraphs(text: str, file: str) -> Transcript:
    """Only the call is kept of a document, and none of the notes around it."""
    read = _read_text(text, file)
    date = read.started.isoformat() if read.started else ""
    if read.possible_dates:
        date = f"{read.possible_dates[0]:%d/%m/%Y} {read.possible_dates[0].isoformat()[11:]}"
    said = [Said(turn.speaker, turn.text, turn.start_s) for turn in read.turns]
    return _read_text(render(Draft(said, read.title, date, read.duration_s, read.participants, read.crm_deals)), file)


def _read_text(text: str, file: str) -> Transcript:
    scan = _scan(text, file)
    turns, header = join_turns(text, scan.speech, scan.is_typed), scan.header_lines
    speakers = list(dict.fromkeys(turn.speaker for turn in turns))
    if len(speakers) > MAX_SPEAKERS:
        count = f"{len(speakers):,} speakers"
        raise TooLarge(f"{file}: {count} is over the limit of {MAX_SPEAKERS}. Save one call per file.")
    dates = call_time.started(header, file)
    listed = rendered_participants(header) if is_rendered(text) else listed_in(header)
    return Transcript(
        text=text,
        turns=turns,
        started=dates[0] if len(dates) == 1 else None,
        duration_s=call_time.stated_duration_s(header) or scan.duration_s,
        header="\n".join(header),
        title=call_time.title(header),
        participants=named_as_speakers(listed, speakers),
        crm_deals=tuple(line.removeprefix("CRM deal: ") for line in header if line.startswith("CRM deal: ")),
        possible_dates=dates if len(dates) > 1 else (),
    )


def _scan(text: str, file: str) -> Scan:
    if len(text) > MAX_CHARS:
        raise TooLarge(f"{file}: {len(text):,} characters is over the limit of {MAX_CHARS:,}. Save one call per file.")
    if not text.strip():
        raise InvalidInput([Problem("the file is empty.", file)])
    if (escape := text.find("\x1b[")) >= 0:
        # They would hide a speaker's name, and give that turn to whoever spoke before.
        message = "the text holds terminal colour codes. Save it as plain text."
        raise InvalidInput([Problem(message, file, text.count("\n", 0, escape) + 1)])
    message = "found no speaker's turn. A transcript is captions, or lines such as 'Ana Silva: Good morning.'"
    scan = None
    if is_rendered(text):
        scan = scan_rendered(text, file)
    elif looks_like_events(text):
        message = 'found no speaker\'s turn. In JSON, one looks like {"speaker": "Ana Silva", "text": "Good morning."}.'
    elif _JSON_TURN.search(text[:_SNIFFED_CHARS]):
        message = "this holds JSON, but something comes before it, such as a comment or ```. Remove that."
    elif is_captions(text):
        scan, message = scan_captions(text, file), "these captions hold no speech. Export the transcript again."
    elif not _OTHER_FORMAT.search(text[:_SNIFFED_CHARS]):
        scan = scan_speaker_lines(text, file)
    if not scan or not scan.speech:
        raise InvalidInput([Problem(message, file)])
    return scan


def _is_table(head: str) -> bool:
    """A row of column names, then rows as wide. A cell may well read `Acme: renewal`."""
    lines = [line for line in head.splitlines(keepends=True) if line.strip() and not line.startswith("sep=")]
    if not lines or read_label(lines[0].strip()):
        return False
    for delimiter in ",;\t|":
        widths = [len(row) for row in islice(csv.reader(lines, delimiter=delimiter), 6)]
        if widths[0] > 1 and (len(set(widths)) == 1 or widths[0] > 5):
            return True
    return False
