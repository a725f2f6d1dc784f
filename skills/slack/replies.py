"""What a reply in a letter's thread says about the facts that the letter cites. Where it is unclear, this says so."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

_WRONG = (
    r"(?:wrong|incorrect|inaccurate|untrue|false|outdated|out of date|a mistake|mistaken|misheard|misquoted"
    r"|(?:not|no longer|isn'?t|aren'?t|wasn'?t|weren'?t) (?:true|right|correct|accurate))"
)
_DENIAL = r"(?:(?:never|didn'?t|did not) (?:say|said)|disputed?)"
_SAYS_WRONG = re.compile(rf"\b(?:{_WRONG}|{_DENIAL})\b")
_ONE = r"(?:(?:facts?|numbers?|no\.?|items?|points?) ?|[#\[])?\d{1,3}\]?"
_SOME = rf"{_ONE}(?:(?:, ?|,? (?:and|&) ){_ONE})*"
_LEAD = r"(?:(?:no|hi|hey|sorry|actually|also|and|i think|i believe|both),? )*"
_LINK = r"(?:'s)?:?(?: (?:-|is|are|was|were|both|all|also|just|simply|plain|totally|completely|definitely))*"
_BY_NUMBER = re.compile(
    rf"{_LEAD}(?:({_SOME}){_LINK} {_WRONG}(?: (?:too|as well|now))?|(?:{_WRONG}|(?:i )?dispute):? ({_SOME}))"
)
_BY_WORDS = re.compile(rf"{_LEAD}(?:(.+?){_LINK} {_WRONG}(?: (?:too|as well|now))?|(?!i |we )\w+ {_DENIAL} (.+))")
_HEDGE = re.compile(
    r"\?|\b(?:if|unless|except|(?:all|every\w*|any\w*|nothing) but|thought|out of \d+"
    r"|whether|maybe|might|may|could|perhaps|possibly|probably|or|sure|doubt)\b"
)
_NEGATION = re.compile(r"\b(?:not|no|never|nothing|none|neither|nor)\b|n't\b")
_CORRECTION = re.compile(r"\b(?:actually|should (?:be|say)|instead|not|never|no longer|changed|moved)\b|n't\b")
_SENTENCE_END = re.compile(r"(?<=[.!?;])(?<!\b[Nn]o\.)\s+|\n")
_SECOND_THOUGHT = re.compile(r"\b(?:wait|never ?mind|ignore|scratch that|kidding|oops)\b", re.I)
_CLAUSE_END = re.compile(
    r"(?<![\d\]]), |(?<=wrong) and | (?:but|because|since|[-–—]) (?!wrong)|(?<![\d\]]): (?!\W?\d+\W*$)"
)
_NAMED = re.compile(r"\[(\d{1,3})\]|\bfact #?(\d{1,3})\b")
# Not a bare "Note:", which someone might write with no thought of who will read it.
_FOR_THE_DEAL = re.compile(r"\s*deal note(?: (?:on|for) ([^:\n]{1,200}))?:\s*(\S.*)", re.I | re.S)
_FILLER = re.compile(
    r"an?|about|and|are|as|at|be|bit|by|fact|for|from|has|have|he|her|his|i|in|is|its?|line|my|of|on|one|our|part"
    r"|quote|s|said|she|that|the|their|them|there|these|they|thing|this|those|to|was|we|were|what|with|your?"
)
_MAX_CLAUSE_CHARS = 500


class Meaning(NamedTuple):
    # `remark` names a fact and does not doubt it. `note` is meant for the deal. `unclear` doubts something.
    kind: Literal["dispute", "unclear", "remark", "note", "other"]
    words: str  # What may be kept.
    numbers: tuple[int, ...] = ()
    deal: str = ""  # As a note names it.


def decode(text: str) -> str:
    """Slack's markup, as the person saw it."""
    text = re.sub(r"<([^<>|]*)(?:\|([^<>]*))?>", _unlinked, text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").replace("\0", "").strip()


def meaning(text: str, facts: Mapping[int, str], other_lines: Sequence[str] = ()) -> Meaning:
    """`facts` gives the words of each cited fact by its number. Words that fit one of the other lines pick none."""
    if note := _FOR_THE_DEAL.fullmatch(text):
        return Meaning("note", note[2], deal=(note[1] or "").strip())
    stems = {number: _stems(words) for number, words in facts.items()}
    rivals = list(map(_stems, other_lines))
    disputed: dict[str, set[int]] = {}
    has_second_thoughts = _SECOND_THOUGHT.search(text)
    for sentence in _SENTENCE_END.split(text) if facts else ():
        folded = _folded(sentence)
        for clause in filter(_SAYS_WRONG.search, _CLAUSE_END.split(folded.rstrip(".!;"))):
            if _HEDGE.search(folded) or has_second_thoughts or not (picked := _picked(clause.strip(), stems, rivals)):
                return Meaning("unclear", "")
            disputed.setdefault(sentence, set()).update(picked)
    if disputed:
        return Meaning("dispute", " ".join(disputed), tuple(sorted(set().union(*disputed.values()))))
    folded = _folded(text)
    numbers = {int(it) for it in re.findall(r"\b\d{1,3}\b", folded)} & facts.keys()
    is_near = numbers or any(_stems(folded) & it for it in stems.values())
    if (is_near and _CORRECTION.search(folded)) or (numbers and re.fullmatch(_SOME, folded)):
        return Meaning("unclear", "")
    named = {
        it: {int(a or b) for a, b in _NAMED.findall(_folded(it))} & facts.keys() for it in _SENTENCE_END.split(text)
    }
    if about := [sentence for sentence, its in named.items() if its]:
        return Meaning("remark", " ".join(about), tuple(sorted(set().union(*named.values()))))
    return Meaning("other", text)


def _picked(clause: str, stems: Mapping[int, set[str]], rivals: Sequence[set[str]]) -> set[int]:
    """By words, every one of them has to be in the fact, and in no other fact all together."""
    if len(clause) > _MAX_CLAUSE_CHARS:
        return set()
    if found := _BY_NUMBER.fullmatch(clause):
        numbers = set(map(int, re.findall(r"\d+", found[1] or found[2])))
        return numbers if numbers <= stems.keys() else set()
    if not (found := _BY_WORDS.fullmatch(clause)) or _NEGATION.search(subject := found[1] or found[2]):
        return set()
    words = _stems(subject)
    fitting = {number for number, its in stems.items() if set() < words <= its}
    return fitting if len(fitting) == 1 and not any(words <= it for it in rivals) else set()


def _folded(text: str) -> str:
    return " ".join(re.sub(r"[*_`]", "", text.casefold().replace("’", "'")).split())


def _stems(text: str) -> set[str]:
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold())
    return {re.sub(r"(?<=\w{3})(?:ing|ed|es|e|s)$", "", it) for it in words if not _FILLER.fullmatch(it)}


def _unlinked(found: re.Match[str]) -> str:
    target, label = found[1].replace("!", "@", found[1].startswith("!")), found[2]
    return f"{label} ({target})" if label and target.startswith("http") and label not in target else label or target
