"""What may be kept of a subject line. No list of what is personal is ever complete, so only known words stay."""

import re
from collections.abc import Collection, Iterable, Iterator

from ledger.signals import MAX_TITLE_CHARS
from skills.ring.vocabulary import Phrases, even, lists, words, words_in

GAP = "…"
_READ_CHARS = 1_000
_NAME_CHARS = 200
# An address, a link, a path or a handle goes whole, since its parts may be ordinary words.
_LOCATOR = re.compile(r"@|://|[^\W_]\.[^\W\d_]{2}|\\|=")
_SPELT_ADDRESS = re.compile(r"\S+\s*[(\[]at[)\]]\s*\S+|\S+\s*@\s*\S+", re.I)
_LABEL = re.compile(r"[QH][1-4]|FY\d\d|ADR-\d{1,4}|[vV]\d\d?(?:\.\d\d?){1,2}|P[0-3]|1:1")
_PIECE = re.compile(r"([^\W_]+)(['’](?:s|t|re|ve|ll|d|m)\b)?|.", re.S)
_MARKS = ",.:;!?()[]&/-–—'’\""
_GAPS = re.compile(rf"[(\[\"']*{GAP}(?:[^\w]*{GAP})*[)\]\"']*")


class Titles:
    def __init__(self, names: Iterable[str], own_words: Iterable[str]) -> None:
        """`names` are the configured ones. They are kept whole, so a namesake's first name is not."""
        listed = lists("titles")
        tagging = [entry for entries in lists("tags").values() for entry in entries]
        self._figures = {form for it in listed["figures"] for form in (it, f"{it}s")}
        self._own = {
            word.casefold()
            for it in (*listed["kept"], *listed["counted"], *tagging, *own_words)
            for word in words_in(it)
        }
        self._counted, self._streets = set(listed["counted"]), set(listed["streets"])
        self._private = Phrases(listed["private"])
        self._names = sorted((_folded(even(it).split()) for it in names), key=len, reverse=True)

    def kept(self, subject: str, strangers: Iterable[str] = ()) -> str:
        """Empty if nothing worth reading is left. `strangers` are the names of those on it who are not configured."""
        text = even(subject[:_READ_CHARS])
        if self._private.found_in(words_in(text)):
            return ""
        barred = {word.casefold() for name in strangers for word in words_in(name[:_NAME_CHARS])}
        title = _GAPS.sub(GAP, " ".join(self._tokens(_SPELT_ADDRESS.sub(" @ ", text).split(), barred)))
        if len(title) > MAX_TITLE_CHARS:
            title = title[: MAX_TITLE_CHARS - 1].rpartition(" ")[0].rstrip(f" {GAP}") + f" {GAP}"
        return title if {it.casefold() for it in words_in(title)} - {"re", "fw", "fwd"} else ""

    def _tokens(self, tokens: list[str], barred: Collection[str]) -> Iterator[str]:
        bare = [it.strip(_MARKS) for it in tokens]
        folded = _folded(tokens)
        named = {
            at
            for n in range(len(tokens))
            for name in self._names
            if folded[n : n + len(name)] == name
            for at in range(n, n + len(name))
        }
        street = self._street(bare)
        for n, token in enumerate(tokens):
            is_count = n > 0 and folded[n - 1] in self._counted and re.fullmatch(r"[0-9]{1,2}", bare[n])
            is_sum = n + 1 < len(tokens) and (folded[n + 1] in self._figures or not self._is_known(folded[n + 1], ()))
            if n in named or _LABEL.fullmatch(bare[n]) or (is_count and not is_sum):
                yield token
            elif n in street or _LOCATOR.search(token):
                yield GAP
            else:
                yield "".join(self._piece(it, barred) for it in _PIECE.finditer(token))

    def _street(self, bare: list[str]) -> set[int]:
        """From a house number, or from the capitalised words before it, to a word such as `Road`."""
        found: set[int] = set()
        for n in (n for n, word in enumerate(bare) if word.casefold() in self._streets):
            before = range(max(0, n - 4), n)
            if numbers := [at for at in before if bare[at][:1].isdigit()]:
                found.update(range(numbers[0], n + 1))
            elif bare[n].istitle() and n and bare[n - 1].istitle():
                found.update((n - 1, n))
        return found

    def _piece(self, piece: re.Match[str], barred: Collection[str]) -> str:
        if not (word := piece[1]):
            return piece[0] if piece[0] in _MARKS else " " if piece[0] == "_" else GAP
        is_negation = (piece[2] or "").endswith("t") and word.casefold().endswith("n")
        stem = {"can": "can", "won": "won"}.get(word.casefold(), word[:-1]) if is_negation else word
        return piece[0] if self._is_known(stem, barred) else GAP

    def _is_known(self, word: str, barred: Collection[str]) -> bool:
        folded = word.casefold()
        if folded in barred or folded in self._figures or folded.isdigit():
            return False
        return folded in self._own or folded in words("english") or word in words("also-names")


def _folded(tokens: Iterable[str]) -> list[str]:
    return [re.sub("['’]s$", "", it.strip(_MARKS).casefold()) for it in tokens]
