"""A letter as Slack messages. Every word goes as plain text, and what does not fit one message goes on in the next."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from skills.deliver.letter import Button, Letter, Section, cite_line, numbered

SECTION_CHARS, HEADER_CHARS, BUTTON_CHARS, BUTTONS_A_BLOCK = 3_000, 150, 75, 25
# Slack takes 50. It also has a limit on a whole message that it does not state, so messages are kept small.
BLOCKS_A_MESSAGE, CHARS_A_MESSAGE = 45, 10_000
_NOTICE_CHARS = 300
_HOW_TO_DISPUTE = "If a numbered fact is wrong, reply in this thread, as in: 1 is wrong"
Block = dict[str, Any]


class Choices(NamedTuple):
    """Buttons that answer one thing, so that the first tap settles them all."""

    section: Section
    buttons: list[Button]


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def choices_of(letter: Letter) -> list[Choices]:
    return [it for section in letter["sections"] for it in _choices(section)]


def lay_out(key: str, letter: Letter, outcomes: Mapping[int, str] | None = None) -> list[dict[str, Any]]:
    """`outcomes` stand in for buttons, by their place in `choices_of`. They move nothing to another message."""
    parts: list[list[Block]] = [[]]
    chars = 0
    for block in _blocks(letter):
        size = _size(block["text"]["text"]) if "text" in block else _NOTICE_CHARS
        if len(parts[-1]) == BLOCKS_A_MESSAGE or chars + size > CHARS_A_MESSAGE:
            parts.append([])
            chars = 0
        parts[-1].append(block)
        chars += size
    title, messages = _cut(letter["title"], _NOTICE_CHARS), []
    for number, blocks in enumerate(parts):
        place = f"({number + 1} of {len(parts)})" if len(parts) > 1 else ""
        shown = [it for block in blocks for it in _finished(block, f"{key}:{number}", outcomes or {})]
        shown += [{"type": "context", "elements": [_plain(place)]}] if place else []
        messages.append({"text": escape(f"{title} {place}".strip()), "blocks": shown})
    return messages


def notice(text: str) -> dict[str, Any]:
    """A short message of Pulse's own."""
    return {"text": escape(_cut(text, _NOTICE_CHARS)), "blocks": list(_paragraphs(text))}


def _choices(section: Section) -> list[Choices]:
    alike: dict[tuple[str, str], list[Button]] = {}
    for button in section.get("buttons", ()):
        alike.setdefault((button["action"].replace("contest", "ack"), button["subject"]), []).append(button)
    return [Choices(section, buttons) for buttons in alike.values()]


def _blocks(letter: Letter) -> Iterator[Block]:
    yield from _heading(letter["title"])
    if banner := letter.get("banner"):
        yield from _paragraphs(f"⚠ {banner}")
    group = 0
    for section, cites in numbered(letter):
        yield from _heading(section["heading"])
        yield from _paragraphs("\n".join([*section["lines"], *(cite_line(*it) for it in cites)]))
        for _, buttons in _choices(section):
            labels = [it["label"] for it in buttons]
            if not all(0 < _size(escape(it.strip())) <= BUTTON_CHARS for it in labels):
                yield from _paragraphs("\n".join(f"Option {n}: {it}" for n, it in enumerate(labels, 1)))
                labels = [f"Option {n}" for n in range(1, len(labels) + 1)]
            for start in range(0, len(labels), BUTTONS_A_BLOCK):
                yield {"group": group, "start": start, "labels": labels[start : start + BUTTONS_A_BLOCK]}
            group += 1
    if any(section.get("cites") for section in letter["sections"]):
        yield from _paragraphs(_HOW_TO_DISPUTE)


def _finished(block: Block, place: str, outcomes: Mapping[int, str]) -> Iterator[Block]:
    """A button's value only says which button it is. What it does is read from the stored letter."""
    if "group" not in block:
        yield block
    elif (group := block["group"]) in outcomes:
        yield {"type": "section", "text": _plain(_cut(outcomes[group], SECTION_CHARS))}
    else:
        elements = [
            {"type": "button", "action_id": f"pulse-{group}-{n}", "text": _plain(it), "value": f"{place}:{group}:{n}"}
            for n, it in enumerate(block["labels"], block["start"])
        ]
        yield {"type": "actions", "block_id": f"choices-{group}-{block['start']}", "elements": elements}


def _heading(text: str) -> Iterator[Block]:
    if text.strip() and "\n" not in text and _size(escape(text)) <= HEADER_CHARS:
        yield {"type": "header", "text": _plain(text)}
    else:
        yield from _paragraphs(text)


def _paragraphs(text: str) -> Iterator[Block]:
    return ({"type": "section", "text": _plain(it)} for it in _pieces(text, SECTION_CHARS) if it.strip())


def _pieces(text: str, limit: int) -> Iterator[str]:
    """Each fits once it is escaped, and ends with a line or a word if one ends in its second half."""
    start = 0
    while start < len(text):
        piece = text[start : start + limit]
        while (over := _size(escape(piece)) - limit) > 0:
            piece = piece[: -max(1, over // len("&amp;"))]
        if start + len(piece) < len(text):
            ends = (piece.rfind(it, len(piece) // 2) + 1 for it in "\n ")
            piece = piece[: next(filter(None, ends), None)]
        yield piece
        start += len(piece)


def _cut(text: str, limit: int) -> str:
    first = next(_pieces(text, limit - 1), "")
    return first + "…" * (first != text)


def _size(text: str) -> int:
    """An emoji counts as two, in case Slack counts as JavaScript does."""
    return len(text.encode("utf-16-le")) // 2


def _plain(text: str) -> Block:
    return {"type": "plain_text", "text": escape(text), "emoji": False}
