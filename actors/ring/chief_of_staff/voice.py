"""The principal's outbound voice. Applying it twice changes nothing more."""

import re
from collections.abc import Sequence

from actors.ring.chief_of_staff.params import Voice

_SHORT_WORDS = 6  # No greeting or closing has more.


def voiced(text: str, names: Sequence[str | None], principal: str, voice: Voice) -> tuple[str, list[str]]:
    """Also says what it changed, and what the principal should look at. `names` are the recipients', where known."""
    text, notes = "\n".join(line.rstrip() for line in text.splitlines()), []
    for phrase, better in voice.replace.items():
        if (changed := _replaced(text, phrase, better)) != text and changed.strip():
            text = changed
            notes.append(f"“{phrase}” became “{better}”." if better else f"“{phrase}” was cut.")
    text = re.sub(r"\n{3,}", "\n\n", text).strip()
    lines = text.splitlines()
    if voice.greeting and not _opens(lines[0], voice.greetings):
        known = [_first(it) for it in names if it]
        who = " and ".join(known) if len(known) == len(names) < 3 else "all" if len(names) > 1 else ""
        text = f"{voice.greeting.replace('{names}', who).replace(' ,', ',')}\n\n{text}"
    closing = voice.closing.replace("{principal}", _first(principal))
    if closing and not (text.endswith(closing) or _closes(lines[1:][-4:], principal, voice.closings)):
        text = f"{text}\n\n{closing}"
    notes += [f"It says “{it}”. Is that a promise you mean to make?" for it in voice.question if _find(it).search(text)]
    if (words := len(text.split())) > voice.max_words:
        notes.append(f"It has {words:,} words. Your voice keeps to {voice.max_words:,}.")
    return text, notes


def _find(phrase: str) -> re.Pattern[str]:
    """Whole words, and no part of a link or an address."""
    return re.compile(rf"(?<![\w/.@=-]){re.escape(phrase)}(?![\w/@=-]|\.\w)( ?)", re.I)


def _replaced(text: str, phrase: str, better: str) -> str:
    """Quoted lines are another's words."""

    def swap(found: re.Match[str]) -> str:
        is_capital = found[0][0].isupper() and not found[0].isupper()
        return better and (better[0].upper() if is_capital else better[0]) + better[1:] + found[1]

    return "\n".join(it if it.startswith(">") else _find(phrase).sub(swap, it).rstrip() for it in text.split("\n"))


def _first(name: str) -> str:
    """Directories write `Surname, Given`."""
    return (name.partition(",")[2].split() or name.split())[0]


def _opens(line: str, greetings: Sequence[str]) -> bool:
    return any(_find(it).match(line) for it in greetings) or (line.endswith(",") and len(line.split()) <= _SHORT_WORDS)


def _closes(lines: Sequence[str], principal: str, closings: Sequence[str]) -> bool:
    ends = {it.casefold() for it in (*closings, principal, _first(principal))}
    return any(line.partition(",")[0].strip(" .!-").casefold() in ends for line in lines)
