"""Commands for what waits on a person: questions about a deal, and the inbox of what has no deal."""

from itertools import groupby
from typing import Annotated

import typer

from ledger.errors import PulseError
from ledger.times import now_us
from pulse.cli import text
from pulse.cli.shared import DealId, Json, Reps, open_reader, start
from pulse.cli.views import question_lines

Who = Annotated[str | None, typer.Option(metavar="WHO", help="Who says so.")]


def questions(
    deal: Annotated[str | None, typer.Argument(metavar="[DEAL]", help="Default: every deal.")] = None,
    owner: Annotated[str | None, typer.Option(metavar="WHO", help="Only this person's deals.")] = None,
    as_json: Json = False,
) -> None:
    """List what one tap would settle: findings that Pulse is unsure of, and what no source can show."""
    from pulse.answering import open_questions

    found = sorted(open_questions(open_reader(), deal, owner, now_us()), key=lambda it: it["deal"])
    if as_json:
        text.show_json(found)
        return
    lines: list[str] = []
    for (its_id, name), asked in groupby(found, key=lambda it: (it["deal"], it["name"])):
        lines += [text.heading(f"{name} ({its_id})" if name else its_id), *map(text.clean, question_lines(asked)), ""]
    text.show([*lines, "Answer with `pulse answer DEAL QUESTION CHOICE`." if found else "Nothing to ask."])


def answer(
    deal: DealId,
    question: Annotated[str, typer.Argument(help="Its id, which `pulse questions` shows in brackets.")],
    choice: Annotated[str, typer.Argument(help="One of its choices, such as yes.")],
    by: Annotated[str | None, typer.Option(metavar="WHO", help="Who says so. Default: the deal's owner.")] = None,
    as_json: Json = False,
) -> None:
    """Answer one of a deal's questions."""
    from pulse import answering
    from pulse.noting import gate_news
    from pulse.writing import writing

    with writing(start()) as (reader, destination):
        deal = reader.snapshot(deal)[0]
        before = len(reader.entries(deal))
        loaded = answering.answer(reader, destination, deal, question, choice, by, now_us())
        news = gate_news(reader.entries(deal)[before:])
    if as_json:
        text.show_json({"accepted": loaded.accepted, "duplicates": loaded.duplicates})
    else:
        text.show(["Recorded." if loaded.accepted else "Already recorded.", *news])


def inbox(as_json: Json = False) -> None:
    """List the calls, meetings and contracts that have not found their deal, with likely ones."""
    from pulse.ingest.job import Job, Options
    from pulse.ingest.placing import listed

    found = listed(Job(open_reader(), Options(), now_us()))
    if as_json:
        text.show_json(found)
        return
    rows = [
        (
            it["id"],
            it["at"][:10],
            text.shorten(it["title"], 40),
            text.shorten(", ".join(it["people"]), 50) + " (who sells?)" * it["needs_rep"],
            "; ".join(f"{each['deal']} ({each['why']})" for each in it["suggestions"]),
        )
        for it in found
    ]
    advice = "Place one with `pulse place ID DEAL`, or drop it with `pulse place ID --nowhere`."
    text.show([*text.table(("Id", "Day", "Title", "With", "Likely"), rows), "", advice] if rows else ["Nothing waits."])


def place(
    item: Annotated[str, typer.Argument(metavar="ID", help="As `pulse inbox` shows it.")],
    deal: Annotated[str | None, typer.Argument(metavar="[DEAL]", help="The deal that it belongs to.")] = None,
    nowhere: Annotated[bool, typer.Option("--nowhere", help="It belongs to no deal. Do not ask again.")] = False,
    reps: Reps = None,
    by: Who = None,
    as_json: Json = False,
) -> None:
    """Put something from the inbox on its deal. Its people then find that deal by themselves."""
    from pulse.ingest import placing
    from pulse.ingest.job import Job, Options
    from pulse.writing import writing

    if bool(deal) == nowhere:
        raise PulseError("Give either a deal or --nowhere.")
    with writing(start()) as (reader, destination):
        loaded = placing.place(item, Job(reader, Options(deal, reps=tuple(reps or ())), now_us()), destination, by)
    if as_json:
        text.show_json({"accepted": loaded.accepted, "duplicates": loaded.duplicates})
    else:
        text.show([f"Accepted {text.count(loaded.accepted, 'event')}." if deal else "Dropped from the inbox."])
