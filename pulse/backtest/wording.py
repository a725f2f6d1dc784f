"""A backtest's result in words and as a plot, for the command and the page alike."""

from collections.abc import Mapping
from typing import Any

LEAST_OF_EACH = 15  # Of won deals and of lost ones, in each period.
SERIES = {"fitted": "Fitted weights", "stage_only": "Stage alone"}


def verdict(result: Mapping[str, Any]) -> str:
    if result["verdict"] == "won":
        return "The fitted weights beat the stage alone on the later period, so open deals show a probability."
    return f"{_why_not(result)} No probabilities are shown."


def _why_not(result: Mapping[str, Any]) -> str:
    if result["verdict"] == "lost":
        why = "The fitted weights did not beat the stage alone by more than chance would."
        has_inputs = len(result["model"]["weights"]) > (len(result["model"]["stage_rates"]) > 1)
        return why if has_inputs else f"{why} While these deals were open, nothing but a stage was known of them."
    if not result["closed_deals"]:
        return "No closed deal was ever seen open. Load the CRM's stage history, or older exports with their dates."
    if "later" not in result:
        return "The history is too short: it has to span more than twice the time in which nine deals in ten close."
    return f"There are too few closed deals: each period needs {LEAST_OF_EACH} won and {LEAST_OF_EACH} lost."


def weights(result: Mapping[str, Any]) -> list[tuple[str, float]]:
    """The strongest first."""
    return sorted(((name, it["weight"]) for name, it in result["model"]["weights"].items()), key=lambda it: -abs(it[1]))


def figure(brier: Mapping[str, Any], colours: tuple[str, str, str]) -> dict[str, Any]:
    """For plotly. The colours are those of the two series and of the diagonal."""
    axis = {"range": [-0.03, 1.03], "tickformat": ".0%", "dtick": 0.2, "zeroline": False}
    ideal = {"x": [0, 1], "y": [0, 1], "mode": "lines", "name": "Perfect", "hoverinfo": "skip"}
    series = [
        {
            "x": [it["predicted"] for it in brier[f"{key}_bins"]],
            "y": [it["won"] for it in brier[f"{key}_bins"]],
            "customdata": [it["deals"] for it in brier[f"{key}_bins"]],
            "name": name,
            "mode": "lines+markers",
            "line": {"color": colour},
            "marker": {"size": 9, "symbol": symbol},
            "hovertemplate": "Predicted %{x:.0%}, won %{y:.0%}<br>%{customdata} deals",
        }
        for (key, name), colour, symbol in zip(SERIES.items(), colours, ("circle", "diamond"), strict=False)
    ]
    return {
        "data": [*series, ideal | {"line": {"color": colours[2], "dash": "dot", "width": 1}}],
        "layout": {"xaxis": axis | {"title": {"text": "Predicted"}}, "yaxis": axis | {"title": {"text": "Won"}}},
    }
