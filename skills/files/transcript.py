"""Call transcripts: decoded text in, turns of speech out."""

import csv
import hashlib
import re
from dataclasses import dataclass
from datetime import date, datetime
from itertools import islice
from typing import Literal

from ledger.errors import InvalidInput, Problem, TooLarge
from skills.files import call_time
from skills.files.sides import split_sides
from skills.files.speaker_lines import read_label, scan_speaker_lines
from skills.files.turns import Turn, bare_name, join_turns, words_of
from skills.files.vendor_json import refuse_vendor_json
from skills.files.vtt import is_captions, scan_captions

__all__ = ["Transcript", "Turn", "looks_like_transcript", "read_transcript", "split_sides"]

MAX_CHARS = 12_000_000
MAX_SPEAKERS = 500
_SNIFFED_CHARS = 32_000
_MAX_HEADER_LINES = 12
# JSON, markup, calendars and mail, all of which have lines that pass for `Name: text`.
_OTHER_FORMAT = re.compile(
    r"\A[\s\ufeff]*(?:\{|\[\s*[{\"\]]|<[?!a-z]|BEGIN:V)|^(?:MIME-Version|Message-ID|Content-Type):|^From:.{0,200}@",
    re.I | re.M,
)


@dataclass(frozen=True)
class Participant:
    """As the file describes them. One who speaks has the name of their turns."""

    name: str
    email: str | None = None
    side: Literal["seller", "buyer"] | None = None


@dataclass(frozen=True)
class Transcript:
    text: str
    turns: tuple[Turn, ...]
    started: datetime | date | None
    duration_s: int | None
    header: str = ""  # The lines before the first speech.
    title: str = ""
    participants: tuple[Participant, ...] = ()  # Silent ones too.
    crm_deals: tuple[str, ...] = ()  # The deals that the recorder has linked it to.

    @property
    def speakers(self) -> tuple[str, ...]:
        """In order of first speech."""
        return tuple(dict.fromkeys(turn.speaker for turn in self.turns))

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
    if is_captions(head):
        return True
    if _OTHER_FORMAT.search(head) or _is_table(head):
        return False
    scan = scan_speaker_lines(head)
    voices = len({stretch.speaker for stretch in scan.speech})
    # One colon far down a page of prose makes no transcript.
    return voices > 1 or (voices == 1 and len(scan.header_lines) <= _MAX_HEADER_LINES)


def read_transcript(text: str, file: str) -> Transcript:
    if len(text) > MAX_CHARS:
        raise TooLarge(f"{file}: {len(text):,} characters is over the limit of {MAX_CHARS:,}. Save one call per file.")
    if not text.strip():
        raise InvalidInput([Problem("the file is empty.", file)])
    refuse_vendor_json(text, file)
    if (escape := text.find("\x1b[")) >= 0:
        # They would hide a speaker's name, and give that turn to whoever spoke before.
        message = "the text holds terminal colour codes. Save it as plain text."
        raise InvalidInput([Problem(message, file, text.count("\n", 0, escape) + 1)])
    if is_captions(text):
        scan = scan_captions(text, file)
        if not scan.speech:
            raise InvalidInput([Problem("these captions hold no speech. Export the transcript again.", file)])
    elif _OTHER_FORMAT.search(text[:_SNIFFED_CHARS]) or not (scan := scan_speaker_lines(text)).speech:
        message = "found no speaker's turn. A transcript is WebVTT, or lines such as 'Ana Silva: Good morning.'"
        raise InvalidInput([Problem(message, file)])
    transcript = Transcript(
        text=text,
        turns=join_turns(text, scan.speech),
        started=call_time.started(scan.header_lines, file),
        duration_s=call_time.stated_duration_s(scan.header_lines) or scan.duration_s,
        header="\n".join(scan.header_lines),
    )
    if (count := len(transcript.speakers)) > MAX_SPEAKERS:
        raise TooLarge(f"{file}: {count:,} speakers is over the limit of {MAX_SPEAKERS}. Save one call per file.")
    return transcript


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
