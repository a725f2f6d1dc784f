"""The architect's other skills: decisions, routed signals, diagnoses and sprint plans."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ledger.errors import NotFound, PulseError
from ledger.times import now_us
from pulse.cli import text
from pulse.cli.ring.adrs import Note, adr, tell
from pulse.cli.ring.desk import dated
from pulse.cli.shared import Encoding, Json, open_reader

if TYPE_CHECKING:
    from actors.ring.architect.agent import Architect

diagnose = typer.Typer(help="Ranked hypotheses for a symptom, and what came of testing them.", no_args_is_help=True)
Pods = Annotated[list[str] | None, typer.Option("--pod", metavar="NAME", help="Repeat for each.")]
Case = Annotated[str, typer.Argument(metavar="CASE", help="Such as D-0003, or 3.")]


@adr.command()
def capture(
    title: Annotated[str, typer.Argument(help="What was decided.")],
    note: Note = "",
    by: Annotated[str | None, typer.Option(metavar="WHO", help="Who decided.")] = None,
    pods: Pods = None,
    as_json: Json = False,
) -> None:
    """Record a technical decision that is too small for an ADR."""
    from pulse.ring.architect import decisions

    key = tell("decision", {"title": title, "note": note, "by": by, "pods": pods})
    architect = _architect()
    _show_decisions(architect, [it for it in decisions(architect) if it["cause"] == key], as_json)


@adr.command("decisions")
def list_decisions(as_json: Json = False) -> None:
    """List the captured technical decisions."""
    from pulse.ring.architect import decisions

    _show_decisions(architect := _architect(), decisions(architect), as_json)


@adr.command()
def signals(as_json: Json = False) -> None:
    """List the signals that the chief of staff has routed to the architect."""
    from pulse.ring.architect import routed

    found = routed(architect := _architect())
    rows = [
        (
            it["signal"],
            dated(architect.config, it["at"]),
            it["why"],
            text.shorten(it["title"], 60),
            " ".join(it["adrs"]),
        )
        for it in found
    ]
    _give(found, text.table(("Signal", "Routed", "Why", "Title", "ADRs"), rows) if rows else ["None."], as_json)


@diagnose.command()
def start(
    symptom: Annotated[str, typer.Argument(help="What is seen.")], pods: Pods = None, as_json: Json = False
) -> None:
    """Open a case, and rank its hypotheses."""
    key = tell("symptom", {"symptom": symptom, "pods": pods})
    _show_case(next(it for it in _architect().cases().values() if it["cause"] == key), as_json)


@diagnose.command("confirmed", help="Record the cause, which closes the case.")
@diagnose.command("failed", help="Record that a hypothesis was tested, and was not the cause.")
def tested(
    context: typer.Context,
    case: Case,
    hypothesis: Annotated[str, typer.Argument(help="Its number, or one of your own in words.")],
    note: Annotated[str, typer.Option(metavar="TEXT", help="What the test showed.")] = "",
    as_json: Json = False,
) -> None:
    tell("tested", {"case": case, "hypothesis": hypothesis, "outcome": context.info_name, "note": note})
    show(case, as_json)


@diagnose.command()
def show(case: Case, as_json: Json = False) -> None:
    """Show a case."""
    from actors.ring.architect.diagnosis import find_case
    from pulse.ring.adrs import id_of

    _show_case(find_case(_architect().cases(), id_of(case, "D")), as_json)


@diagnose.command("list")
def list_cases(as_json: Json = False) -> None:
    """List the cases."""
    found = [*(architect := _architect()).cases().values()][::-1]
    rows = [
        (it["id"], dated(architect.config, it["at"]), it["status"], text.shorten(it["symptom"], 80)) for it in found
    ]
    _give(found, text.table(("Case", "Opened", "Status", "Symptom"), rows) if rows else ["No cases."], as_json)


def plan(
    pod: Annotated[str, typer.Argument(help="As pulse.yaml names it.")],
    backlog: Annotated[Path | None, typer.Argument(help="A CSV or Excel export. Without, the last plan.")] = None,
    capacity: Annotated[float | None, typer.Option(metavar="POINTS", help="Default: as in the last plan.")] = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Plan a pod's sprint from its backlog."""
    from actors.ring.architect.concerns import spelt
    from actors.ring.architect.drafting import PODS
    from pulse.ring.backlog_files import items_in

    architect = _architect()
    pods = ring.pods if (ring := architect.config.settings.ring) else []
    (pod,) = spelt([pod], (it.name for it in pods), "pod", PODS)
    made = architect.plans(now_us()).get(pod)
    if backlog:
        if capacity is None and made:
            capacity = made["capacity"]
        if capacity is None:
            raise PulseError(f"Give --capacity: the points that {pod} can do in a sprint.")
        tell("plan", {"pod": pod, "capacity": capacity, "items": items_in(backlog, pods, encoding)})
        made = architect.plans(now_us())[pod]
    elif not made or capacity is not None:
        raise NotFound(f"To plan a sprint for {pod}, give its backlog: pulse ring plan POD FILE --capacity POINTS.")
    shown = {name: made[name] for name in ("pod", "at", "capacity", "reserve", "points", "planned", "left_out")}
    lines = [
        text.heading(f"{pod}: {made['points']:g} of {made['capacity']:g} points, with {made['reserve']:g} in reserve")
    ]
    for name, header in (
        ("planned", ("Planned", "Title", "Points")),
        ("left_out", ("Left out", "Title", "Points", "Why")),
    ):
        rows = [
            (
                it["ref"],
                text.shorten(it["title"], 50),
                "" if it["points"] is None else f"{it['points']:g}",
                it.get("why"),
            )
            for it in made[name]
        ]
        lines += ["", *text.table(header, (it[: len(header)] for it in rows), ["Points"])] if rows else []
    _give(shown, lines, as_json)


def _show_decisions(architect: "Architect", found: list[dict[str, Any]], as_json: bool) -> None:
    rows = [
        (it["id"], dated(architect.config, it["at"]), text.shorten(it["title"], 70), it["by"], _trouble(it))
        for it in found
    ]
    _give(found, text.table(("Id", "Captured", "Decision", "By", "Trouble"), rows) if rows else ["None."], as_json)


def _trouble(decision: Mapping[str, Any]) -> str:
    regulated = [f"Touches {', '.join(decision['regulated'])}, so it needs an ADR."] if decision["regulated"] else []
    return " ".join([*regulated, *(f"Collides with {it}." for it in decision["collides"])])


def _show_case(case: Mapping[str, Any], as_json: bool) -> None:
    lines = [text.heading(f"{case['id']} ({case['status']})  {case['symptom']}")]
    for it in case["hypotheses"]:
        step = f"{it['outcome'].capitalize()}. {it['note']}" if it["outcome"] else f"Test: {it['test']}"
        lines += ["", *map(text.clean, (f"{it['number']}. {it['says']}", f"   {it['why']}", f"   {step}".rstrip()))]
    _give(case, lines, as_json)


def _give(value: object, lines: list[str], as_json: bool) -> None:
    text.show_json(value) if as_json else text.show(lines)


def _architect() -> "Architect":
    from pulse.ring.architect import architect_of

    return architect_of(open_reader())
