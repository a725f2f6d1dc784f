"""The backtest's command."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from ledger.errors import PulseError
from pulse.backtest import wording
from pulse.cli import text
from pulse.cli.shared import Json, start

_WIDTH = 40


def backtest(
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE.html", dir_okay=False, help="Write the calibration plot there too.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Test win probabilities on closed deals. Deals show one only if it beats the stage alone on a later period."""
    from ledger.times import now_us
    from pulse.backtest import running
    from pulse.writing import writing

    if plot and (plot.suffix.lower() != ".html" or not plot.parent.is_dir()):
        raise PulseError("--plot takes a file that ends in .html, in a folder that exists.")
    with writing(workspace := start()) as (reader, _):  # Only to put edits in force: other writers need not wait.
        rules = reader.config.rules
    with text.progress("Replaying") as advance:
        result = running.backtest(reader.store, rules, advance)
    with writing(workspace) as (_, destination):
        running.keep(result, rules, destination, now_us())
    if as_json:
        text.show_json({"calibrated": result["verdict"] == "won", **result})
    else:
        text.show(_lines(result))
    if plot and "brier" in result:
        from plotly.io import write_html

        write_html(wording.figure(result["brier"], ("royalblue", "darkorange", "grey")), plot, validate=False)
    elif plot:
        typer.echo("Nothing was fitted, so no plot was written.", err=True)


def _lines(result: Mapping[str, Any]) -> Iterator[str]:
    yield wording.verdict(result)
    if "later" in result:
        periods = (("Fitted on", result["earlier"]), ("Tested on", result["later"]))
        rows = [(name, f"{it['first']} to {it['last']}", it["won"], it["lost"], it["records"]) for name, it in periods]
        yield from ("", *text.table(("Period", "Mondays", "Won", "Lost", "Records"), rows, ("Won", "Lost", "Records")))
        yield f"Of {result['closed_deals']:,} closed deals. Each Monday is followed for {result['follow_days']} days."
    if not (brier := result.get("brier")):
        return
    yield ""
    yield f"Brier score, lower is better: fitted {brier['fitted']:.4f}, stage alone {brier['stage_only']:.4f}."
    yield f"The gain is {brier['gain']:z.4f}, and has to be over {brier['needed']:.4f}."
    for key, name in wording.SERIES.items():
        bins = [(f"{it['predicted']:.0%}", f"{it['won']:.0%}", it["deals"], _bar(it)) for it in brier[f"{key}_bins"]]
        header = ("Predicted", "Won", "Deals", f"{name}: # won, | predicted")
        yield from ("", *text.table(header, bins, header[:3]))
    if found := wording.weights(result):
        yield from ("", *text.table(("Input", "Weight"), [(name, f"{it:+z.2f}") for name, it in found], ["Weight"]))


def _bar(found: Mapping[str, float]) -> str:
    bar, mark = ("#" * round(found["won"] * _WIDTH)).ljust(_WIDTH, "."), round(found["predicted"] * _WIDTH)
    return f"{bar[:mark]}|{bar[mark:]}"
