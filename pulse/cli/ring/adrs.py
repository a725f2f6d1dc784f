"""`pulse ring adr`."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ledger.errors import PulseError
from pulse.cli import text
from pulse.cli.ring.adr_views import match_lines, show_adr
from pulse.cli.shared import Json, open_reader, start

if TYPE_CHECKING:
    from pulse.ring.adrs import Adrs

_CHECK_WAIT_S = 30
adr = typer.Typer(help="Architecture decision records.", no_args_is_help=True)
Id = Annotated[str, typer.Argument(metavar="ADR", help="Such as ADR-0007, or 7.")]
Seen = Annotated[int | None, typer.Option(metavar="N", help="Refuse unless it is still at this revision.")]
Note = Annotated[str, typer.Option(metavar="TEXT", help="Why.")]


def _one(name: str, says: str) -> Any:
    return typer.Option(f"--{name}", metavar="TEXT", help=says)


def _many(name: str, says: str) -> Any:
    return typer.Option(f"--{name}", metavar="TEXT", help=f'{says} Repeat for each. "" leaves none.')


@adr.command("edit", help="Change an ADR. It goes back to draft, and its reviews are void. A list is replaced whole.")
@adr.command("propose", help="Draft an ADR, and find the earlier work that matches it.")
def write(
    context: typer.Context,
    subject: Annotated[str, typer.Argument(metavar="TITLE|ADR", help="A title to propose, or an ADR to edit.")],
    file: Annotated[Path | None, typer.Option(help="YAML with any of these parts. An option overrides it.")] = None,
    title: Annotated[str | None, _one("title", "A new title.")] = None,
    problem: Annotated[str | None, _one("context", "The problem, and why it has to be decided.")] = None,
    drivers: Annotated[list[str] | None, _many("driver", "What the choice has to achieve.")] = None,
    options: Annotated[list[str] | None, _many("option", "An option that was weighed.")] = None,
    chosen: Annotated[str | None, _one("chosen", "One of the options.")] = None,
    because: Annotated[str | None, _one("because", "Why that one.")] = None,
    upsides: Annotated[list[str] | None, _many("upside", "A good consequence.")] = None,
    downsides: Annotated[list[str] | None, _many("downside", "A bad consequence.")] = None,
    risks: Annotated[list[str] | None, _many("risk", "What may go wrong.")] = None,
    reuse: Annotated[str | None, _one("reuse", "What it makes of the earlier work that matches.")] = None,
    pods: Annotated[list[str] | None, _many("pod", "A pod that it binds.")] = None,
    surfaces: Annotated[list[str] | None, _many("surface", "A regulated surface that it touches.")] = None,
    signals: Annotated[list[str] | None, _many("signal", "A routed signal that it answers.")] = None,
    supersedes: Annotated[list[str] | None, _many("supersedes", "An accepted ADR that it replaces.")] = None,
    beside: Annotated[list[str] | None, _many("beside", "A ratified ADR that it only seems to collide with.")] = None,
    revision: Seen = None,
    as_json: Json = False,
) -> None:
    from actors.ring.architect.inputs import Changes
    from predicates.files import EditableFile
    from pulse.ingest.files import read_text

    given = EditableFile(str(file), read_text(file)).load(Changes).model_dump(exclude_none=True) if file else {}
    for name, value in (context.params | {"context": problem}).items():
        if name in Changes.model_fields and value not in (None, (), []):
            given[name] = value if isinstance(value, str) else list(filter(None, value))
    if context.info_name == "edit":
        _act("edit", subject, given | {"revision": revision}, as_json)
    else:
        key = tell("propose", given | {"title": subject})
        show_adr((adrs := _adrs()).architect.config, adrs.caused_by(key), as_json)


@adr.command("list")
def listed(
    stage: Annotated[str | None, typer.Option(help="draft, reviewed, compliance-checked or ratified.")] = None,
    status: Annotated[str | None, typer.Option(help="proposed, accepted, superseded or rejected.")] = None,
    as_json: Json = False,
) -> None:
    """List ADRs, by either axis."""
    found = _adrs().listed(stage, status)
    if as_json:
        text.show_json(found)
        return
    rows = [
        (it["id"], text.shorten(it["title"], 44), it["review_stage"], it["status"], it["compliance"], it["next"])
        for it in found
    ]
    text.show(text.table(("ADR", "Title", "Stage", "Status", "Compliance", "Next"), rows) if rows else ["No ADRs."])


@adr.command()
def show(its_id: Id, as_json: Json = False) -> None:
    """Show an ADR, with its checklists, the adversarial review and its history."""
    show_adr((adrs := _adrs()).architect.config, adrs.one(its_id), as_json, whole=True)


@adr.command()
def submit(its_id: Id, as_json: Json = False) -> None:
    """Ask for the check that an ADR is waiting for: its review, and then compliance."""
    _act("submit", its_id, {}, as_json)


@adr.command()
def answer(
    its_id: Id,
    by: Annotated[str, typer.Option(metavar="WHO", help="Whose answers these are, as pulse.yaml names them.")],
    yes: Annotated[list[str] | None, typer.Option(metavar="ID,...", help="Questions, by id.")] = None,
    no: Annotated[list[str] | None, typer.Option(metavar="ID,...", help="These need --note.")] = None,
    na: Annotated[list[str] | None, typer.Option(metavar="ID,...", help="Not applicable. These need --note.")] = None,
    note: Note = "",
    revision: Seen = None,
    as_json: Json = False,
) -> None:
    """Record a person's answers to the checklist that an ADR is at."""
    answers: dict[str, str] = {}
    for said, lists in (("yes", yes), ("no", no), ("n/a", na)):
        for question in " ".join(lists or ()).replace(",", " ").lower().split():
            if answers.setdefault(question, said) != said:
                raise PulseError(f"{question!r} has two answers. Give it one.")
    if not answers:
        raise PulseError("Give --yes, --no or --na with the ids of questions. `pulse ring adr show` has them.")
    _act("answer", its_id, {"by": by, "answers": answers, "note": note, "revision": revision}, as_json)


@adr.command()
def ratify(its_id: Id, note: Note = "", revision: Seen = None, as_json: Json = False) -> None:
    """Give the principal's ack to an ADR that has passed both checks."""
    _act("ratify", its_id, {"note": note, "revision": revision}, as_json)


@adr.command()
def reject(its_id: Id, note: Note, as_json: Json = False) -> None:
    """Close a proposed ADR for good, as the principal."""
    _act("reject", its_id, {"note": note}, as_json)


@adr.command()
def prioritise(
    its_id: Id,
    instead_of: Annotated[str | None, typer.Option(metavar="ADR", help="An open one, which then waits.")] = None,
    as_json: Json = False,
) -> None:
    """Open an ADR that is waiting for a place."""
    _act("prioritise", its_id, {"instead_of": instead_of}, as_json)


@adr.command()
def match(words: Annotated[str, typer.Argument(help="What is to be decided.")], as_json: Json = False) -> None:
    """Find earlier ADRs, decisions and routed signals that match."""
    from pulse.ring.architect import architect_of, matches

    found = matches(architect_of(open_reader()), words)
    text.show_json(found) if as_json else text.show(match_lines(found) or ["Nothing matches."])


@adr.command()
def export(
    its_id: Annotated[str | None, typer.Argument(metavar="[ADR]", help="Default: all, which needs --out.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Save NNNN-title.md files there.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace files that say something else.")] = False,
    as_json: Json = False,
) -> None:
    """Print or save ADRs as MADR Markdown."""
    adrs = _adrs()
    files = dict(map(adrs.exported, [its_id] if its_id else adrs.register))
    if not (its_id or out or as_json):
        raise PulseError("Name one ADR, or give --out FOLDER for all.")
    if out:
        for path in (out / name for name in files):
            if path.exists() and not force and path.read_bytes() != files[path.name].encode():
                raise PulseError(f"{path} says something else, and may have been edited. --force replaces it.")
        out.mkdir(parents=True, exist_ok=True)
        for name, markdown in files.items():
            (out / name).write_bytes(markdown.encode())
    if as_json:
        text.show_json([{"file": name, "markdown": it} for name, it in files.items()])
    else:
        text.show([f"Saved {text.count(len(files), 'ADR')} in {out}."] if out else "".join(files.values()).splitlines())


def tell(kind: str, data: dict[str, Any]) -> str:
    """Returns the input's key. With nothing serving, the checks that it causes have run by then."""
    import uuid

    from pulse.asking import agent_named, ask
    from pulse.writing import writing

    with writing(start()) as (reader, destination):
        agent_named(reader, "architect")
        ask(destination, f"architect.{kind}", data, key := uuid.uuid4().hex)
    return key


def _act(kind: str, its_id: str, data: dict[str, Any], as_json: bool) -> None:
    from pulse.ring.adrs import Adrs

    before = _adrs().one(its_id)
    seen = {"revision": before["revision"]} if data.get("revision", 0) is None else {}
    tell(kind, data | seen | {"adr": before["id"]})
    reader, until_s = open_reader(), time.monotonic() + _CHECK_WAIT_S
    # Under `pulse serve` the check runs in a process of its own, and the next command of a script depends on it.
    while (after := Adrs(reader).one(its_id))["waits_for"] == "check" and time.monotonic() < until_s:
        time.sleep(0.25)
    show_adr(reader.config, after, as_json)


def _adrs() -> "Adrs":
    from pulse.ring.adrs import Adrs

    return Adrs(open_reader())
