"""An ADR in a terminal."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from pulse.cli import text
from pulse.cli.ring.desk import dated

if TYPE_CHECKING:
    from actors.config import Config

_COMMANDS = {
    "priority": "prioritise {id} --instead-of ADR",
    "submit": "submit {id}",
    "check": "show {id}",
    "answers": "answer {id} --by WHO --yes ID,...",
    "edit": "edit {id} ...",
    "ack": "ratify {id}",
}
_PARTS = (
    "context", "drivers", "options", "chosen", "because", "upsides", "downsides", "risks", "reuse", "pods", "signals",
    "supersedes", "beside",
)  # fmt: skip


def show_adr(config: "Config", adr: Mapping[str, Any], as_json: bool, whole: bool = False) -> None:
    if as_json:
        text.show_json(adr)
        return
    surfaces = f" ({', '.join(adr['surfaces'])})" if adr["surfaces"] else ""
    lines = [
        text.heading(f"{adr['id']}  {adr['title']}"),
        text.clean(
            f"{adr['review_stage']}, {adr['status']}, revision {adr['revision']}, {adr['compliance']}{surfaces}"
        ),
    ]
    for heading, part in _sections(config, adr, whole):
        lines += ["", text.heading(heading), *(f"  {text.clean(it)}".rstrip() for it in part)] if part else []
    command = f"  pulse ring adr {_COMMANDS[adr['waits_for']].format(id=adr['id'])}" if adr["waits_for"] else ""
    text.show([*lines, *(["", adr["next"] + command] if adr["next"] else [])])


def match_lines(matches: Iterable[Mapping[str, Any]]) -> list[str]:
    return [
        text.clean(f"{it['id']}  {it['title']} ({it['state'] or it['kind']}; shares {', '.join(it['shared'])})")
        for it in matches
    ]


def _sections(config: "Config", adr: Mapping[str, Any], whole: bool) -> Iterator[tuple[str, list[str]]]:
    for name in _PARTS if whole else ():
        yield name.capitalize(), adr[name].splitlines() if isinstance(adr[name], str) else adr[name]
    if whole or adr["review_stage"] == "draft":
        yield "Earlier work", match_lines(adr["matches"])
    yield "Collides with", [f"{it['id']}  {it['title']}, which chose {it['chosen']}" for it in adr["collisions"]]
    for name, checklist in adr["checklists"].items():
        if whole or (name == adr["answering"] and checklist["outcome"]):
            yield name.capitalize(), [*checklist["reasons"], *map(_question, checklist["questions"])]
    if whole:
        review = adr["adversarial_review"]
        yield "Adversarial review", review["markdown"].splitlines()[2:] if review else []
        yield "History", [f"{dated(config, it['at'])}  {it['says']}" for it in adr["history"]]


def _question(it: Mapping[str, Any]) -> str:
    said = f"  {it['by']}{': ' * bool(it['note'])}{it['note']}" if it["answer"] else ""
    return f"{it['answer'] or '-':<4}{it['id']:<12} {it['asks']}{said}"
