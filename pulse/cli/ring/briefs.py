"""Commands for what the chief of staff has to tell: briefs, escalations, prep and quiet watch."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pulse.cli import text
from pulse.cli.ring.desk import answer, open_desk, ordering, when
from pulse.cli.shared import Json

if TYPE_CHECKING:
    from pulse.ring.desk import Desk

_NAMED = 10


def brief(
    name: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="An earlier one, from `pulse ring briefs`.")
    ] = None,
    now: Annotated[bool, typer.Option("--now", help="Make one more, of what is new or was held over.")] = False,
    as_json: Json = False,
) -> None:
    """Read the brief, which marks it read. It is made first if it is due."""
    with ordering() as orders:
        is_new = not name and orders.brief_now(extra=now)
        if found := (desk := orders.desk).brief(name):
            orders.mark_read(found)
    if now and not is_new:
        typer.echo("Nothing is new enough for another brief this minute. This is the last one.", err=True)
    shown = found and found | {"read": True} | desk.around()
    answer(as_json, shown, _brief(desk, shown) if shown else ["No brief yet."])


def briefs(as_json: Json = False) -> None:
    """List the briefs of the last 30 days."""
    found = (desk := open_desk()).briefs()
    rows = [(it["id"], when(desk, it["slot"]), "read" if it["read"] else "unread") for it in found]
    answer(as_json, found, text.table(("Id", "For", "State"), rows) if rows else ["No brief yet."])


def escalations(
    ack: Annotated[list[str] | None, typer.Option(metavar="ID", help="Acknowledge one. Repeat for each.")] = None,
    as_json: Json = False,
) -> None:
    """List what the ring's agents have escalated to the principal."""
    if ack:
        with ordering() as orders:
            for it in dict.fromkeys(ack):
                orders.acknowledge(it)
    found = (desk := open_desk()).escalations()
    rows = [(it["id"], when(desk, it["at"]), it["role"], it["says"]) for it in found]
    answer(as_json, found, text.table(("Id", "Raised", "By", "What"), rows) if rows else ["No escalation is open."])


def prep(
    name: Annotated[str | None, typer.Argument(metavar="[ID]", help="A meeting, from the list.")] = None,
    as_json: Json = False,
) -> None:
    """List the coming meetings, or show what to know before one."""
    desk = open_desk()
    if name:
        return answer(as_json, shown := desk.prep(name), _prep(desk, shown))
    found = desk.meetings()
    rows = [(it["id"], when(desk, it["start"]), it["title"]) for it in found]
    return answer(as_json, found, text.table(("Id", "Starts", "Meeting"), rows) if rows else ["No meeting is coming."])


def quiet(as_json: Json = False) -> None:
    """Show which stakeholders have been silent for longer than is usual for them."""
    shown = (desk := open_desk()).quiet()
    rows = [
        (
            it["name"],
            it["weight"],
            "QUIET" if it["is_quiet"] else "in touch" if it["last"] else "not heard yet",
            it["last"] and when(desk, it["last"]["at"]),
            it["says"] if it["last"] or it["silent_days"] else "",
        )
        for it in shown["people"]
    ]
    table = text.table(("Stakeholder", "Weight", "State", "Last heard", "Rhythm"), rows)
    lines = [*filter(None, [shown["blind_spot"]]), *table] if rows else ["pulse.yaml lists no `ring.stakeholders`."]
    answer(as_json, shown, lines)


def _brief(desk: "Desk", shown: dict[str, Any]) -> Iterator[str]:
    yield text.heading(f"Brief for {when(desk, shown['slot'])}")
    yield shown["made_from"]
    yield from shown["caveats"]
    for part in shown["parts"]:
        yield from ("", text.heading(part["heading"]), *(() if part["items"] else ["  Nothing new."]))
        for n, it in enumerate(part["items"], 1):
            kind = it["section"].capitalize() if it["section"] != part["holds"] else None
            marks = ", ".join(filter(None, [kind, it["change"], *it["why"]]))
            yield text.clean(f"  {n}. {it['title']}{f'  [{marks}]' if marks else ''}")
            yield from [text.clean(f"     {it['excerpt']}")] if it["excerpt"] else ()
            more = f" and {len(it['signals']) - 1} more" if it["signals"][1:] else ""
            yield text.clean(f"     Signal {it['sources'][-1]['id']}{more}  {it['sources'][-1]['link'] or ''}").rstrip()
    drafts = zip(
        shown["drafts"].values(), ("awaiting your sign-off", "that may have been sent", "not sent"), strict=True
    )
    lists = {
        "Escalations": [f"{it['id']}  {it['says']}" for it in shown["escalations"]],
        "Next 24 hours": [f"{it['id']}  {when(desk, it['start'])}  {it['title']}" for it in shown["meetings"]],
        "Drafts": [f"{many} {what}" for many, what in drafts if many],
        "Held for the next brief": [it["title"] for it in shown["held"]],
        "No longer held": [it["title"] for it in shown["lapsed"]],
        "Unread briefs, whose items are not repeated": [
            f"{it['id']}  {when(desk, it['slot'])}" for it in shown["unread"]
        ],
    }
    for heading, lines in lists.items():
        if lines:
            yield from ("", text.heading(heading), *(text.clean(f"  {it}") for it in lines[:_NAMED]))
            yield from [f"  And {len(lines) - _NAMED} more, which --json lists."] if lines[_NAMED:] else ()
    if shown["signals_since"]:
        yield from (
            "",
            f"Since then: {text.count(shown['signals_since'], 'signal')}. `pulse ring brief --now` takes them in.",
        )


def _prep(desk: "Desk", shown: dict[str, Any]) -> Iterator[str]:
    yield text.heading(f"{shown['title']}, {when(desk, shown['start'])}")
    yield f"Written {when(desk, shown['at'])}." if shown["at"] else "As things stand now."
    for part in shown["parts"]:
        yield from ("", text.heading(part["heading"]))
        for line in part["lines"]:
            yield from (text.clean(it) for it in (f"  {line['title']}", f"    {line['says']}") if it.strip())
        yield from [f"  And {part['more']} more."] if part["more"] else ()
    yield from () if shown["parts"] else ["Nothing recent concerns its people or pods."]
    if points := shown["talking_points"]:
        yield from ("", *map(text.clean, points["markdown"].splitlines()))


COMMANDS = (brief, briefs, escalations, prep, quiet)
