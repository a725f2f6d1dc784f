"""Commands that keep the golden set."""

import re
from io import StringIO
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ledger.errors import NotFound, PulseError, did_you_mean
from ledger.times import iso, now_us
from pulse.cli import text
from pulse.cli.shared import DealId, Json, open_reader, start

if TYPE_CHECKING:
    from pathlib import Path

golden = typer.Typer(help="Keep the cases that every change of rules has to pass.", no_args_is_help=True)


@golden.command()
def check(as_json: Json = False) -> None:
    """Replay every case under the workspace's files."""
    from actors.golden import check_golden

    count = check_golden(start().config().checked())
    if as_json:
        text.show_json({"ok": True, "cases": count})
    else:
        text.show([f"The golden set is green: {text.count(count, 'case')}."])


@golden.command()
def add(
    deal: DealId, name: Annotated[str, typer.Option(help="For the case and its file.")], as_json: Json = False
) -> None:
    """Make a case of a real deal as it stands, with names and words taken out."""
    from actors.config import GOLDEN
    from actors.golden import Case, cases, outcome_of
    from actors.world import world_at
    from pulse.cases import anonymous_events

    workspace, reader, moment_us = start(), open_reader(), now_us()
    path = workspace.home / f"{GOLDEN}{name}.yaml"
    if not re.fullmatch(r"\w[\w.-]{0,79}", name):
        raise PulseError("--name takes up to 80 letters, digits, dots and dashes.")
    if path.exists() or any(case.name == name for *_, case in cases(workspace.config())):
        raise PulseError(f"There is already a case or file named {name!r}. Choose another --name.")
    covered = {
        kind: round(days, 1) for kind, days in world_at(reader.store, reader.config, moment_us).covered_days.items()
    }
    events = anonymous_events(reader.entries(reader.snapshot(deal)[0]))
    case = {"name": name, "start": iso(moment_us), "day": 0, "covered_days": covered, "events": events}
    expect = outcome_of(reader.config, Case.model_validate(case | {"expect": {}}))
    del expect["heard"]
    workspace.create()
    _save(path, {"cases": [{"name": name, "expect": expect} | case]})
    if as_json:
        text.show_json({"file": str(path), "expect": expect})
    else:
        text.show([f"Wrote {path}. Read its `expect`, and delete what need not hold for good."])


@golden.command()
def accept(names: Annotated[list[str], typer.Argument(metavar="CASE...")], as_json: Json = False) -> None:
    """Make cases expect what the workspace's edited rules give."""
    from ruamel.yaml import YAML

    from actors.golden import cases, outcome_of

    workspace = start()
    workspace.create()
    config = workspace.config().checked()
    known = {case.name: (file, n, case) for file, n, case in cases(config)}
    for name in set(names) - known.keys():
        raise NotFound(f"There is no golden case {name!r}.{did_you_mean(name, known)}")
    for file, n, case in map(known.__getitem__, names):
        found, path = outcome_of(config, case), workspace.home / file.name
        document = YAML().load(path)  # This loader keeps comments and anchors.
        document["cases"][n]["expect"] = {
            part: found[part] if part == "band" else {it: found[part][it] for it in expected if it in found[part]}
            for part, expected in case.expect.model_dump(exclude_defaults=True).items()
        }
        _save(path, document)
    if as_json:
        text.show_json({"accepted": names})
    else:
        text.show([f"Changed what {text.count(len(names), 'case')} expect{'s' * (len(names) == 1)}."])


def _save(path: "Path", document: Any) -> None:
    from ruamel.yaml import YAML

    from pulse.workspace import write_private

    yaml, out = YAML(), StringIO()
    yaml.width, yaml.default_flow_style = 4_096, None
    yaml.dump(document, out)
    write_private(path, out.getvalue())
