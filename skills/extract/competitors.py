"""The alternatives that a buyer still has in view, by name where a name was said."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from skills.extract.cues import FieldCues, Rule, cues
from skills.extract.sentences import Sentence, clauses_of, plain_form

IN_HOUSE = "in-house build"

_WORD = r"[A-Z][\w&]*(?:[.-]\w+)*"
_CAPITALISED = re.compile(rf"(?<![\w'’]){_WORD}(?: {_WORD}){{0,2}}")
_MARK = re.compile(r"\bxname([a-z]+)\b")
_LIST_GOES_ON = re.compile(r"(?:(?:,? (?:and|or|plus)(?: also)? |, )NAME)*")
_NAMED_OUTRIGHT = re.compile(r"(?:1|one|company|vendor|tool|product|outfit|startup) called NAME")


@dataclass(frozen=True)
class Names:
    """What the whole call shows about its capitalised words."""

    proper: frozenset[str]  # Capitalised in mid-sentence, so a name even when it opens one.
    people: frozenset[str]
    sellers_own: frozenset[str] = frozenset()


def names_in_call(
    spoken: Iterable[Sentence], by_sellers: Iterable[Sentence], speakers: Sequence[str], header: str
) -> Names:
    proper = frozenset(
        word for one in spoken for match in _CAPITALISED.finditer(one.text, 1) for word in match[0].split()
    )
    names = Names(proper, frozenset(word.casefold() for name in speakers for word in re.findall(r"\w+", name)))
    # A header names the parties to the call, and neither is a competitor.
    own = set(re.findall(_WORD, header))
    for sentence in by_sellers:
        if not sentence.text.endswith("?") and _CAPITALISED.search(sentence.text, 1):
            marked, found = _marked(sentence, names)
            for match in cues().competitors["own_name"].finditer(_MARK.sub("NAME", marked)):
                index = match.string.count("NAME", 0, match.end()) - 1
                own.add(_names_of(marked, found)[index])
    return Names(names.proper, names.people, frozenset(own))


def competitors_in(sentence: Sentence, field: FieldCues, asked: Collection[str], names: Names) -> list[str]:
    marked, found = _marked(sentence, names)
    values: list[str] = []
    unnamed = False
    clauses = clauses_of(marked)
    for clause, following in zip(clauses, [*clauses[1:], ""], strict=True):
        plain = _MARK.sub("NAME", clause)
        rules = [rule for rule in field.rules if rule.holds(plain, asked)]
        if not rules or _is_rejected(clause, following):
            continue
        in_clause = _names_of(clause, found)
        named = [in_clause[index] for rule in rules for index in _cued_names(rule, plain)]
        if cues().competitors["in_house"].search(plain):
            named = [IN_HOUSE]
        values += [name for name in named if name not in names.sellers_own]
        unnamed = unnamed or any("NAME" not in m[0] for rule in rules for m in _matches(rule, plain))
    return list(dict.fromkeys(values)) or ([sentence.text] if unnamed else [])


def _is_rejected(clause: str, following: str) -> bool:
    rejected = cues().competitors["rejected"]
    # "We looked at Acme, but they are out": the next clause speaks of the same vendor unless it names another.
    same_vendor = not _MARK.search(following)
    return bool(rejected.search(clause) or (same_vendor and rejected.search(following)))


def _matches(rule: Rule, plain: str) -> list[re.Match[str]]:
    return list(rule.say.finditer(plain)) if rule.say else []


def _cued_names(rule: Rule, plain: str) -> list[int]:
    """Which of the clause's names the cue covers, with any listed straight after them."""
    indexes: list[int] = []
    for match in [*_matches(rule, plain), *_NAMED_OUTRIGHT.finditer(plain)]:
        listed = _LIST_GOES_ON.match(plain, match.end())
        end = listed.end() if listed else match.end()
        indexes += range(plain.count("NAME", 0, match.start()), plain.count("NAME", 0, end))
    return indexes


def _marked(sentence: Sentence, names: Names) -> tuple[str, dict[str, str]]:
    """The plain form with a one-word mark for each name, since making it plain loses the capitals."""
    found: dict[str, str] = {}

    def mark(match: re.Match[str]) -> str:
        words = match[0].split()
        opener = words.pop(0) + " " if match.start() == 0 and _merely_opens(words[0], sentence, names) else ""
        while words and _is_no_name(words[-1], names):
            words.pop()
        if not words or _is_no_name(words[0], names):
            return match[0]
        name = " ".join(words)
        key = "".join(chr(ord("a") + int(digit)) for digit in str(len(found)))
        found[key] = name
        return f"{opener}xname{key}{match[0][len(opener + name) :]}"

    marked = _CAPITALISED.sub(mark, sentence.text)
    return plain_form(marked) if found else sentence.plain, found


def _merely_opens(word: str, sentence: Sentence, names: Names) -> bool:
    if word in names.proper or word[1:] != word[1:].lower():
        return False
    patterns = cues().competitors
    return bool(patterns["common_opener"].match(word.lower()) or not patterns["vendor_opens"].search(sentence.plain))


def _is_no_name(word: str, names: Names) -> bool:
    return word.casefold() in names.people or bool(cues().competitors["not_names"].fullmatch(word.lower()))


def _names_of(marked: str, found: dict[str, str]) -> list[str]:
    return [found.get(key, f"xname{key}") for key in _MARK.findall(marked)]
