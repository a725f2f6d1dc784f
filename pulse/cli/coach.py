"""A rep's own coaching, and the totals that a manager may see."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from ledger.errors import PulseError
from ledger.times import now_us
from pulse.cli import text
from pulse.cli.shared import Json, open_reader, start

if TYPE_CHECKING:
    from pulse.coaching import Coach
    from skills.deliver.letter import Letter

coach = typer.Typer(help="Show a rep their own coaching. Only `team` is for managers.", no_args_is_help=True)
Rep = Annotated[str, typer.Option(metavar="WHO", help="The rep, by name or address.")]
Last = Annotated[int, typer.Option(min=1, help="How many.")]


@coach.command()
def prep(
    deal: Annotated[str | None, typer.Argument(metavar="[DEAL]", help="Default: each of the rep's meetings.")] = None,
    rep: Annotated[str | None, typer.Option(metavar="WHO", help="The rep, by name or address.")] = None,
    days: Annotated[float, typer.Option(min=0, max=365, help="How far ahead.")] = 2,
    as_json: Json = False,
) -> None:
    """The prep card for a deal, or for each meeting ahead."""
    from pulse.coaching import Coach

    if not (deal or rep):
        raise PulseError("Name a deal, or give --rep WHO.")
    reader = open_reader()
    letter = Coach(reader, now_us()).prep(rep, deal and reader.snapshot(deal)[0], days)
    _show([letter], letter, as_json, "No meeting with a buyer is booked in that time.")


@coach.command()
def calls(
    rep: Rep,
    deal: Annotated[str | None, typer.Option(metavar="ID", help="Only this deal's.")] = None,
    last: Last = 5,
    as_json: Json = False,
) -> None:
    """The post-call checks of the latest calls."""
    from pulse.coaching import Coach

    found = Coach(reader := open_reader(), now_us())
    _show(
        *_listed(found.checks(found.rep(rep), deal and reader.snapshot(deal)[0], last)),
        as_json,
        "No call has been scored.",
    )


@coach.command()
def plan(rep: Rep, as_json: Json = False) -> None:
    """The open gaps, those with most at stake first, each with a drill."""
    found = _coach()
    _show(*_listed(found.plan(found.rep(rep))), as_json, "No gap is open.")


@coach.command()
def messages(rep: Rep, last: Last = 5, as_json: Json = False) -> None:
    """What coaching has written to the rep, whether or not Slack is sending."""
    found = _coach()
    written = found.written(its := found.rep(rep), last)
    letters: list[Any] = [it | {"title": f"{it['title']} ({found.sent(its, it)})"} for it in written]
    _show(letters, written, as_json, "Nothing has been written.")


@coach.command()
def offer(
    gap: Annotated[str, typer.Argument(help="Its id, which `pulse coach plan` gives with the offer.")],
    choice: Annotated[Literal["yes", "no"], typer.Argument(help="Whether to bring in the manager.")],
    rep: Rep,
    as_json: Json = False,
) -> None:
    """Answer the offer to bring in the manager on a gap."""
    from pulse.coaching import answer_offer
    from pulse.writing import writing

    with writing(start()) as (reader, destination):
        loaded = answer_offer(reader, destination, rep, gap, choice, now_us())
    if as_json:
        text.show_json({"accepted": loaded.accepted, "duplicates": loaded.duplicates})
    else:
        text.show(["Recorded." if loaded.accepted else "Already recorded."])


@coach.command()
def drills(as_json: Json = False) -> None:
    """The playbook's drills."""
    found = open_reader().config.rules.drills()
    if as_json:
        text.show_json(found)
    else:
        text.show(
            line for it in found for line in (text.heading(f"{it['play']}: {it['title']}"), text.clean(it["steps"]), "")
        )


@coach.command()
def team(as_json: Json = False) -> None:
    """Totals for the whole team: how often each play is done, and technique against outcome."""
    from actors.coaching.cards import TECHNIQUES

    found = _coach().team()
    if as_json:
        text.show_json(found)
        return
    plays = [(it["name"], it["scored"], f"{it['done'] / it['scored']:.0%}") for it in found["plays"]]
    sides = [
        (
            TECHNIQUES.get(it["technique"], it["technique"]),
            *(f"{it[side]['won']} of {it[side]['deals']}" for side in ("with", "without")),
        )
        for it in found["techniques"]
    ]
    tables = ((("Play", "Scored", "Done"), plays), (("Technique", "Won with it", "Won without"), sides))
    lines = [line for headings, rows in tables if rows for line in (*text.table(headings, rows), "")]
    lines += [] if lines else ["There are no totals yet."]
    lines.append("Results are held back until enough reps are in them that nobody's own can be told.")
    text.show([*lines, *["A difference is no proof of cause."] * bool(sides)])


def _coach() -> "Coach":
    from pulse.coaching import Coach

    return Coach(open_reader(), now_us())


def _listed(found: tuple["Letter", Any]) -> tuple[list["Letter"], Any]:
    return [found[0]], found[1]


def _show(letters: list["Letter"], data: Any, as_json: bool, nothing: str) -> None:
    from skills.deliver.letter import plain_lines

    if as_json:
        text.show_json(data)
    else:
        text.show(
            [text.clean(line) for it in letters if it["sections"] for line in (*plain_lines(it), "")] or [nothing]
        )
