"""Reuse matching and collisions, by shared words. Each finding names the words, so a person can judge it."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from actors.ring.architect.params import ArchitectParams
from actors.ring.architect.register import Adr, Register
from ledger.events import Entry
from skills.ring.vocabulary import words_in

_FEWEST_SHARED = 2
_COMMON = frozenset(
    """a about add adopt after again all an and any are as at be been before between but by can choose could do does
    each for from get had has have how if in instead into is it its keep make more move new no not of on one onto or our
    out over per pick should so some switch than that the their them then there these they this to too two up us use
    used using via was we were what when where which while why will with would you""".split()  # noqa: SIM905
)


class Earlier(NamedTuple):
    """Work that a new draft might build on."""

    kind: str  # adr, decision or signal.
    id: str
    title: str
    words: str
    state: str  # An ADR's status, or why a signal was routed.
    at_us: int
    pods: list[str]
    words_of: str | None = None


@lru_cache(maxsize=32_768)
def terms(text: str) -> Mapping[str, str]:
    """Each telling word by its stem."""
    words = (it.casefold() for it in words_in(text))
    return {_stem(it): it for it in words if len(it) > 1 and it not in _COMMON and not it.isdecimal()}


def overlap(one: str, other: str) -> tuple[float, list[str]]:
    """The share of the shorter text's words that the other has, and those words."""
    ours, theirs = terms(one), terms(other)
    shared = [word for stem, word in ours.items() if stem in theirs]
    return (len(shared) / min(len(ours), len(theirs)) if len(shared) >= _FEWEST_SHARED else 0), shared


def gist(text: Mapping[str, Any]) -> str:
    return " ".join([text["title"], *text["options"]])


def earlier_work(register: Register, decisions: Iterable[Entry], signals: Iterable[Entry]) -> Iterator[Earlier]:
    for adr in register.values():
        text = adr.text
        yield Earlier("adr", adr.id, text["title"], gist(text), adr.status, adr.history[-1].at_us, text["pods"])
    for it in decisions:
        title, who = it.data["title"], it.data["words_of"]
        yield Earlier("decision", it.data["id"], title, title, "", it.at_us, it.data["pods"], who)
    for it in signals:
        title, words, who = it.data["title"], f"{it.data['title']} {it.data['excerpt']}", it.data.get("words_of")
        yield Earlier("signal", it.data["signal"], title, words, it.data["why"], it.at_us, it.data["pods"], who)


def reuse_matches(words: str, earlier: Iterable[Earlier], params: ArchitectParams) -> list[dict[str, Any]]:
    """Best first, and decisions before the signals that could crowd them out. One signal stands for its thread."""
    scored = [(*overlap(words, it.words), it) for it in earlier]
    found: dict[tuple[str, str], dict[str, Any]] = {}
    for score, shared, it in sorted(scored, key=lambda it: (it[2].kind == "signal", -it[0], -len(it[1]), -it[2].at_us)):
        if score and score >= params.matches_from:
            match = {"kind": it.kind, "id": it.id, "title": it.title, "state": it.state, "words_of": it.words_of}
            same = it.kind, it.title if it.kind == "signal" else it.id
            found.setdefault(same, match | {"score": round(score, 2), "shared": shared})
    return list(found.values())[: params.matches_kept]


def collisions(text: Mapping[str, Any], register: Register, params: ArchitectParams) -> list[Adr]:
    """Accepted ADRs that answer the same question another way, and that this text has not dealt with."""
    dealt_with = {*text["supersedes"], *text["beside"]}
    standing = (it for it in register.values() if it.status == "accepted" and it.id not in dealt_with)
    return [it for it in standing if _collides(text, it.text, params.collides_from)]


def _collides(new: Mapping[str, Any], old: Mapping[str, Any], collides_from: float) -> bool:
    are_apart = new["pods"] and old["pods"] and not {*new["pods"]} & {*old["pods"]}
    chosen = new["chosen"] if new["options"] else _mentioned(new["title"], old)
    if are_apart or not chosen or _names(chosen, old["chosen"]):
        return False
    # The question is what the titles say besides the options.
    answers = terms(" ".join([*new["options"], *old["options"]])).keys()
    ours, theirs = (terms(it["title"]).keys() - answers for it in (new, old))
    if not ours or not theirs:
        ours, theirs = ({*terms(it["title"])} for it in (new, old))
    takes_the_loser = any(_names(chosen, it) for it in old["options"])
    drops_the_winner = any(_names(it, old["chosen"]) for it in new["options"])
    if not (shared := ours & theirs):
        return False
    is_the_same_question = bool(new["options"]) and len(shared) / max(len(ours), len(theirs)) >= collides_from
    return takes_the_loser or drops_the_winner or is_the_same_question


def _mentioned(title: str, old: Mapping[str, Any]) -> str:
    """A decision with no options of its own takes whichever of these its title has most of the words of."""
    shares = {
        it: len(words.keys() & terms(title).keys()) / len(words)
        for it in (old["chosen"], *old["options"])
        if (words := terms(it))
    }
    return max((it for it in shares if shares[it] > 1 / 2), key=shares.__getitem__, default="")


def _names(one: str, other: str) -> bool:
    """`Event Hubs` names `Azure Event Hubs`, and the other way round."""
    ours, theirs = ({*terms(it)} or {it.casefold()} for it in (one, other))
    return ours <= theirs or theirs <= ours


def _stem(word: str) -> str:
    for ending, put in (("ies", "y"), ("ing", ""), ("ed", ""), ("ss", "ss"), ("s", "")):
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            word = word.removesuffix(ending) + put
            break
    return word.removesuffix("e")
