"""The Supervisor page's figures, for plotly.js."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from ledger.times import from_us, parse_us
from pulse.monitoring.history import Sample
from pulse.web.filters import number
from pulse.web.supervisor.view import cause, duration, writer

_LEAST_SPAN_US = 120_000_000
Figure = dict[str, Any]


class Trend(NamedTuple):
    id: str
    title: str
    unit: str
    latest: str
    figure: Figure
    keys: tuple[str, ...] = ()  # A legend, in the order of the stylesheet's colours.


def trends(samples: Sequence[Sample], zone: ZoneInfo) -> list[Trend]:
    if not samples:
        return []
    times, last = [_local(it.at_us, zone) for it in samples], samples[-1]
    span = [_local(min(samples[0].at_us, last.at_us - _LEAST_SPAN_US), zone), times[-1]]
    tick_ms = 60_000 if last.at_us - samples[0].at_us < 300_000_000 else 300_000

    def over_time(*traces: Figure, least: float = 4) -> Figure:
        """`least` keeps an idle chart from showing fractions of an event."""
        top = max([least, *(it for trace in traces for it in trace["y"] if it)])
        layout = {
            "xaxis": {
                "type": "date",
                "range": span,
                "dtick": tick_ms,
                "tickformat": "%H:%M",
                "hoverformat": "%H:%M:%S",
            },
            "yaxis": {"range": [-top / 50, top * 1.1], "nticks": 4, "exponentformat": "SI"},
            "showlegend": False,
            "hovermode": "x unified",
        }
        return {"data": list(traces), "layout": layout}

    def line(name: str, values: Sequence[float | None]) -> Figure:
        look = {"mode": "lines", "fill": "tozeroy" if None not in values[1:] else "none", "line": {"width": 1.5}}
        return {"name": name, "x": times, "y": [it and round(it, 1) for it in values], **look}

    def dots(name: str, field: str, colour: str) -> Figure:
        found = [(at, value) for at, it in zip(times, samples, strict=True) if (value := getattr(it, field))]
        points = {
            "cliponaxis": False,
            "x": [at for at, _ in found],
            "y": [round(value * 1000, 1) for _, value in found],
        }
        return {
            "name": name,
            "mode": "markers",
            "marker": {"size": 6 if len(found) < 60 else 3, "color": f"var(--{colour})"},
            **points,
        }

    commit_s = next((it.median_commit_s for it in reversed(samples) if it.median_commit_s), None)
    commits = dots("Slowest", "slowest_commit_s", "series-3"), dots("Median", "median_commit_s", "series-1")
    rates = over_time(line("Events a second", [it.events_per_s for it in samples]))
    depths = over_time(line("Most waiting", [it.deepest_queue for it in samples]))
    lags = over_time(line("Unread", [it.lag for it in samples]))
    return [
        Trend("throughput", "Throughput", "Events written a second", number(last.events_per_s), rates),
        Trend(
            "latency",
            "Commit latency",
            "In ms",
            duration(commit_s),
            over_time(*commits, least=20),
            ("median", "slowest"),
        ),
        Trend("depth", "Queue depth", "Events waiting for a commit", number(last.deepest_queue), depths),
        Trend("lag", "Follower lag", "Events the slowest has not read", number(last.lag), lags),
    ]


def timeline(failovers: Sequence[Mapping[str, Any]], zone: ZoneInfo, now_us: int) -> Figure:
    """A death takes milliseconds and a hang many seconds, so the scale is logarithmic."""
    moments_us = [parse_us(it["at"]) for it in failovers]
    span_us = max([_LEAST_SPAN_US, *(now_us - it for it in moments_us)])
    trace = {
        "x": [_local(it, zone) for it in moments_us],
        "y": [max(it["duration_s"], 0.001) for it in failovers],
        "text": [
            f"{writer(it['role'], it['slot'])}, {duration(it['duration_s'])}. {cause(it['cause'])}" for it in failovers
        ],
        "mode": "markers",
        "marker": {"size": 10, "symbol": "diamond", "color": "var(--series-3)"},
        "hovertemplate": "%{text}<extra></extra>",
        "cliponaxis": False,
    }
    ticks_s = [0.001, 0.01, 0.1, 1, 10, 100, 1000]
    scale = {"type": "log", "tickvals": ticks_s, "ticktext": [duration(it).replace(".0", "") for it in ticks_s]}
    shown = [_local(now_us - span_us * 21 // 20, zone), _local(now_us, zone)]
    layout = {
        "xaxis": {"type": "date", "range": shown, "nticks": 5},
        "yaxis": scale | {"autorangeoptions": {"include": [0.01, 1]}},
    }
    return {"data": [trace], "layout": layout}


def _local(at_us: int, zone: ZoneInfo) -> str:
    return from_us(at_us).astimezone(zone).replace(tzinfo=None).isoformat(" ", "seconds")
