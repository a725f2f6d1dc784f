"""Puts people's and the model's words into Markdown as text: they can form no link, image, heading or HTML."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_WORD = re.compile(r"[^\s`|<>\[\]]+")
_LINK_LIKE = re.compile(r"://|\w\.[a-z]{2}|www\.|\w@\w", re.IGNORECASE)
_SYNTAX = re.compile(r"[\\`*\[\]<>|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[#+=-]|#$")
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")


class Markdown(str):
    """Made by Pulse, from parts that are escaped already."""


@cache
def parser() -> "MarkdownIt":
    """It leaves a link, an image or HTML as the text that it was."""
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).enable("table").disable(["link", "image", "autolink", "reference"])


def one_line(text: str) -> str:
    """Without what cannot be seen, which could split a figure or turn the line around."""
    seen = "".join(it for it in text if it.isspace() or unicodedata.category(it) not in ("Cc", "Cf", "Cs", "Cn"))
    return " ".join(seen.split())


def links(text: str) -> Iterator[tuple[int, int]]:
    """Where a renderer might make a link by itself. Only in code does it not."""
    for word in _WORD.finditer(text):
        if _LINK_LIKE.search(word[0]):
            yield word.end() - len(word[0].lstrip('(“"')), word.start() + len(word[0].rstrip('.,;:?)”"'))


def escaped(value: object) -> Markdown:
    """A space at either end is kept, since templates join their own words this way."""
    if isinstance(value, Markdown):
        return value
    given = "" if value is None else str(value)
    text, parts, done = one_line(given), [], 0
    for start, end in links(text):
        parts += [_SYNTAX.sub(r"\\\g<0>", text[done:start]), f"`{text[start:end]}`"]
        done = end
    whole = _NUMBERED.sub(r"\1\\\2", "".join([*parts, _SYNTAX.sub(r"\\\g<0>", text[done:])]))
    return Markdown(" " * given.startswith(" ") + whole + " " * given.endswith(" "))


def code(text: str) -> Markdown:
    return escaped(text) if "`" in text else Markdown(f"`{one_line(text)}`")
