"""The cue files, compiled. The opening comment of `patterns/words.yaml` explains the pattern language."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Literal

from ruamel.yaml import YAML

Pattern = re.Pattern[str]

_FILES = [
    files(__package__) / "patterns" / f"{job}.yaml" for job in ("words", "guards", "sellers", "evidence", "dates")
]
# Read as one document, so that a section given twice is an error.
_SOURCE: dict[str, Any] = YAML(typ="safe").load("\n".join(file.read_text(encoding="utf-8") for file in _FILES))
VERSION: str = _SOURCE["version"]

_NEGATION_REACH_CHARS = 40
# The free words inside a cue may not turn it round, as in "is not a nightmare".
_AFFIRMING_WORD = r"(?:(?!not |never |no )\w+ )"
_ANY_WORD = r"(?:\w+ )"


@dataclass(frozen=True)
class Rule:
    say: Pattern | None
    also: Pattern | None
    unless: Pattern | None
    asked: frozenset[str]

    def holds(self, plain: str, asked: Collection[str] = ()) -> bool:
        if self.asked and self.asked.isdisjoint(asked):
            return False
        if self.say and not affirms(self.say, plain):
            return False
        return bool(not self.also or self.also.search(plain)) and not (self.unless and self.unless.search(plain))

    def asks(self, plain: str) -> bool:
        """As `holds`, but blind to negation: "is there no deadline?" still asks about one."""
        return bool(self.say and self.say.search(plain)) and not (self.unless and self.unless.search(plain))


@dataclass(frozen=True)
class FieldCues:
    field: str
    status: Literal["present", "absent"]
    value: str | None  # Set where the cue itself decides the value.
    guards: frozenset[str]
    unless: Pattern | None
    rules: tuple[Rule, ...]


@dataclass(frozen=True)
class Cues:
    guards: Mapping[str, Pattern]
    turns: Mapping[str, Pattern]
    calls: Mapping[str, Sequence[Pattern]]
    asking: Pattern
    not_asking: Pattern
    questions: Mapping[str, Sequence[Rule]]
    techniques: Mapping[str, Sequence[Rule]]
    evidence: Sequence[FieldCues]
    competitors: Mapping[str, Pattern]
    dates: Mapping[str, Pattern]
    date_guards: frozenset[str]
    negated: Pattern


@cache
def cues() -> Cues:
    """Compiled on first use, so that commands which read no transcript do not pay for it."""
    dates = dict(_SOURCE["dates"])
    return Cues(
        date_guards=frozenset(dates.pop("guards")),
        dates=_patterns(dates),
        guards=_patterns(_SOURCE["guards"]),
        turns=_patterns(_SOURCE["turns"]),
        calls={kind: [_pattern([cue]) for cue in listed] for kind, listed in _SOURCE["calls"].items()},
        asking=_pattern(_SOURCE["asking"]),
        not_asking=_pattern(_SOURCE["not_asking"]),
        questions={name: _rules(rules) for name, rules in _SOURCE["questions"].items()},
        techniques={name: _rules(rules) for name, rules in _SOURCE["techniques"].items()},
        evidence=[_field(name, entry) for name, entry in _SOURCE["evidence"].items()],
        competitors=_patterns(_SOURCE["competitors"]),
        negated=_pattern([r"<negation> (?:[\w'-]+ ){0,3}$"]),
    )


def affirms(pattern: Pattern, plain: str) -> bool:
    """Whether the pattern matches somewhere that no negation leads up to."""
    negated = cues().negated
    return any(
        not negated.search(plain, max(match.start() - _NEGATION_REACH_CHARS, 0), match.start())
        for match in pattern.finditer(plain)
    )


def _field(name: str, entry: Mapping[str, Any]) -> FieldCues:
    field, _, value = name.partition("=")
    return FieldCues(
        field=field,
        status=entry.get("status", "present"),
        value=value or None,
        guards=frozenset(entry["guards"]),
        unless=_optional(entry, "unless"),
        rules=_rules(entry["rules"]),
    )


def _rules(entries: Sequence[Mapping[str, Any]]) -> tuple[Rule, ...]:
    return tuple(
        Rule(
            _pattern(entry["say"], _AFFIRMING_WORD) if "say" in entry else None,
            _optional(entry, "and"),
            _optional(entry, "unless"),
            frozenset(entry.get("asked", ())),
        )
        for entry in entries
    )


def _optional(entry: Mapping[str, Any], key: str) -> Pattern | None:
    return _pattern(entry[key]) if key in entry else None


def _patterns(section: Mapping[str, Sequence[str]]) -> dict[str, Pattern]:
    return {name: _pattern(alternatives) for name, alternatives in section.items()}


def _pattern(alternatives: Sequence[str], free_word: str = _ANY_WORD) -> Pattern:
    # Neither edge may fall inside a word, though either may be a sign such as `$` or `%`.
    edge = r"(?:(?<!\w)|(?!\w))"
    return re.compile(edge + _expanded(alternatives).replace(_ANY_WORD, free_word) + edge)


def _expanded(alternatives: Sequence[str]) -> str:
    source = "|".join(alternatives).replace(" ~~ ", r",? (?:\S+ ){0,12}?").replace(" ~ ", r",? (?:\S+ ){0,4}?")
    return "(?:" + re.sub(r"<([a-z_]+)>", lambda word: _expanded(_SOURCE["words"][word[1]]), source) + ")"
