"""Which speakers sell. A seller taken for a buyer would turn the pitch into evidence, so nothing is guessed."""

import re
import unicodedata
from collections.abc import Sequence

from ledger.errors import InvalidInput, Problem, did_you_mean
from skills.files.turns import bare_name

_SELLER = re.compile(
    r"(?:sales ?)?rep|sales (?:representative|engineer)|sales ?(?:person|man|woman)|seller|ae|account executive|sdr|bdr"
)
_BUYER = re.compile(r"customer|prospect|buyer|client")
_LABEL_PARTS = re.compile(r"[()\[\],|]|\s[-–—]\s")


def split_sides(speakers: Sequence[str], reps: Sequence[str], team: Sequence[str], file: str) -> frozenset[str]:
    """The sellers: those named by `--rep`, those in the team by their whole name, and those labelled as sellers."""
    sellers = {_speaker_named(rep, speakers, file) for rep in reps}
    team_names = {_words(name) for name in team}
    others = [speaker for speaker in speakers if not _is_labelled(speaker, _BUYER)]
    sellers |= {speaker for speaker in others if _words(speaker) in team_names or _is_labelled(speaker, _SELLER)}
    if not sellers and len(others) == 1 and len(speakers) > 1:
        sellers = set(others)
    if not sellers:
        message = f"cannot tell who is selling. The speakers are {_listed(speakers)}. Pass --rep NAME for each seller."
        raise InvalidInput([Problem(message, file)])
    return frozenset(sellers)


def unheard(reps: Sequence[str], calls: Sequence[Sequence[str]]) -> list[Problem]:
    """A problem for each rep who speaks in none of the calls."""
    speakers = list(dict.fromkeys(speaker for call in calls for speaker in call))
    return [Problem(_no_match(rep, speakers)) for rep in reps if not speakers_named(rep, speakers)]


def speakers_named(rep: str, speakers: Sequence[str]) -> list[str]:
    wanted = _words(rep)
    return (
        [speaker for speaker in speakers if speaker.casefold() == " ".join(rep.casefold().split())]
        or [speaker for speaker in speakers if _words(speaker) == wanted]
        or [
            speaker
            for speaker in speakers
            if wanted and (_words(speaker)[:1] == wanted or _words(speaker) == wanted[:1])
        ]
    )


def _speaker_named(rep: str, speakers: Sequence[str], file: str) -> str:
    matches = speakers_named(rep, speakers)
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InvalidInput([Problem(f"--rep {rep!r} could be any of {_listed(matches)}. Give the whole name.", file)])
    raise InvalidInput([Problem(_no_match(rep, speakers), file)])


def _no_match(rep: str, speakers: Sequence[str]) -> str:
    hint = did_you_mean(rep, speakers) or did_you_mean(rep, [word for name in speakers for word in name.split()[:1]])
    return f"--rep {rep!r} matches no speaker.{hint} The speakers are {_listed(speakers)}."


def _words(name: str) -> tuple[str, ...]:
    """Given name first, since company directories write `Surname, Given`."""
    surname, _, given = unicodedata.normalize("NFKC", bare_name(name)).partition(",")
    return tuple(f"{given} {surname}".replace("’", "'").split())


def _is_labelled(speaker: str, role: re.Pattern[str]) -> bool:
    return any(role.fullmatch(part.strip().rstrip("0123456789# ")) for part in _LABEL_PARTS.split(speaker.casefold()))


def _listed(speakers: Sequence[str]) -> str:
    return ", ".join(map(repr, speakers))
