"""An ADR as MADR Markdown. Whatever people wrote is escaped, so it can form no heading, link or HTML."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import orjson

from skills.artifacts.markdown import escaped, one_line
from skills.ring.vocabulary import words_in


def file_name(adr: Mapping[str, Any]) -> str:
    words = "-".join(it for it in words_in(adr["title"].lower()) if it.isascii())[:60].rstrip("-")
    return f"{adr['id'].removeprefix('ADR-')}-{words or 'decision'}.md"


def madr(adr: Mapping[str, Any], principal: str) -> str:
    """`adr` is from `Adrs.one`."""
    chosen = f'Chosen option: "{escaped(adr["chosen"])}"' if adr["chosen"] else "No option has been chosen"
    first, *more = _paragraphs(adr["because"]) or [""]
    consequences = (
        ("Good, because ", "upsides"),
        ("Bad, because ", "downsides"),
        ("Bad, because of a risk: ", "risks"),
    )
    sections = {
        "## Context and Problem Statement": _paragraphs(adr["context"]),
        "## Decision Drivers": _bullets(map(escaped, adr["drivers"])),
        "## Considered Options": _bullets(map(escaped, adr["options"])),
        "## Decision Outcome": [
            f"{chosen}, because {first}" if first and adr["chosen"] else f"{chosen}. {first}",
            *more,
        ],
        "### Consequences": _bullets(f"{lead}{escaped(it)}" for lead, name in consequences for it in adr[name]),
        "### Confirmation": _bullets(_answers(adr)),
        "## More Information": [*_bullets(_links(adr)), *_paragraphs(adr["reuse"])],
    }
    body = (block.strip() for heading, blocks in sections.items() if blocks for block in (heading, *blocks))
    return "\n\n".join([_front_matter(adr, principal), f"# {escaped(adr['title'])}", *body]) + "\n"


def _front_matter(adr: Mapping[str, Any], principal: str) -> str:
    asked = (it for checklist in adr["checklists"].values() for it in checklist["questions"])
    fields = {
        "status": f"superseded by {adr['superseded_by']}" if adr["superseded_by"] else adr["status"],
        "date": adr["changed"][:10],
        "decision-makers": [one_line(principal)],
        "consulted": sorted({one_line(it["by"]) for it in asked if it["by"]}),
        **{name: adr[name] for name in ("id", "revision", "review_stage", "compliance")},
    }
    return "\n".join(["---", *(f"{name}: {orjson.dumps(it).decode()}" for name, it in fields.items()), "---"])


def _answers(adr: Mapping[str, Any]) -> Iterator[str]:
    for it in (it for checklist in adr["checklists"].values() for it in checklist["questions"] if it["answer"]):
        said = f"{it['answer'].replace('n/a', 'not applicable').capitalize()} ({escaped(it['by'])}, {it['at'][:10]})."
        yield f"{escaped(it['asks'])} {said} {escaped(it['note'])}".strip()


def _links(adr: Mapping[str, Any]) -> Iterator[str]:
    for lead, name in (
        ("Supersedes", "supersedes"),
        ("Stands beside", "beside"),
        ("Pods:", "pods"),
        ("Regulated:", "surfaces"),
    ):
        if adr[name]:
            yield f"{lead} {escaped(', '.join(adr[name]))}"
    for it in adr["matches"]:
        yield f"Earlier work: {escaped(it['title'])} ({'a signal' if it['kind'] == 'signal' else it['id']})"


def _paragraphs(text: str) -> list[str]:
    return [escaped(it.strip()) for it in re.split(r"\n\s*\n", text) if one_line(it)]


def _bullets(lines: Iterable[str]) -> list[str]:
    return [listed] if (listed := "\n".join(f"* {it}" for it in lines)) else []
