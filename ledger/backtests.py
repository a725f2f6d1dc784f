"""The parts of a `backtest` event."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

SOURCE = "backtest"

Number = Annotated[float, Field(ge=-1e9, le=1e9)]
Rate = Annotated[float, Field(gt=0, lt=1)]


class Period(TypedDict):
    first: str
    last: str
    records: int
    won: int  # Deals, not records.
    lost: int


class Weight(TypedDict):
    weight: Number  # In log odds, for one `spread` above the `mean`.
    mean: Number
    spread: Annotated[float, Field(gt=0)]
    low: Number
    high: Number


class Model(TypedDict):
    win_rate: Rate
    stage_rates: dict[str, Rate]
    intercept: Number
    weights: dict[str, Weight]


class Bin(TypedDict):
    predicted: Number
    won: Number
    deals: int


class Scores(TypedDict):
    fitted: Number
    stage_only: Number
    gain: Number
    needed: Number
    fitted_bins: list[Bin]
    stage_only_bins: list[Bin]
