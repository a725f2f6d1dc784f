"""The data that derivations are handed: index formulas, windows and the stage map."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Literal, get_args
from zoneinfo import ZoneInfo

from pydantic import PositiveFloat, PositiveInt

from ledger.editable import Editable
from ledger.events import Entry
from ledger.inputs import Band

Stage = Literal["TARGET", "ORCHESTRATE", "DEVELOP", "TEAM", "PROPOSE", "COMMIT"]
STAGES: tuple[str, ...] = get_args(Stage)


class RenewalPlay(Editable):
    from_index: float
    play: str


class RecordParams(Editable):
    # For each index and each thing counted: the points for its first, second, ... distinct item.
    indices: dict[str, dict[str, list[int]]]
    roles_needed: list[str]
    thread_window_days: PositiveFloat
    regular_after_meetings: PositiveInt
    lapsed_after_meetings: PositiveInt
    revival_after_days: PositiveFloat
    deadline_lapses_after_days: PositiveFloat = 30
    default_stage_days: PositiveFloat
    closed_deals_to_measure: PositiveInt
    size_bands_from: list[float]
    grey_below: float
    renewal_plays: list[RenewalPlay]


class CrmStage(Editable):
    stage: Stage | None = None
    inherits: str | None = None
    outcome: Literal["won", "lost"] | None = None
    edge: Literal["NO_FIT", "NO_INTEREST", "LOST"] | None = None
    band: Band | None = None


class Pipeline(Editable):
    profile: str | None = None
    stages: dict[str, CrmStage] = {}


class Profile(Editable):
    """What a pipeline leaves out."""

    without_plays: list[str] = []
    without_gates: list[str] = []
    without_flags: list[str] = []


_EVERYTHING = Profile.model_construct()


@lru_cache(maxsize=1024)
def _plain(name: str) -> str:
    """`Closed Won`, `closed-won` and HubSpot's internal `closedwon` are one stage."""
    return "".join(filter(str.isalnum, name.casefold())) or name


class StageMap(Editable):
    stages: dict[str, CrmStage]
    pipelines: dict[str, Pipeline] = {}
    profiles: dict[str, Profile] = {}

    @cached_property
    def _stages(self) -> dict[tuple[str, str], CrmStage]:
        tables = {"": self.stages} | {name: pipeline.stages for name, pipeline in self.pipelines.items()}
        return {(_plain(owner), _plain(name)): it for owner, table in tables.items() for name, it in table.items()}

    @cached_property
    def _profiles(self) -> dict[str, Profile]:
        return {_plain(name): self.profiles[it.profile] for name, it in self.pipelines.items() if it.profile}

    def find(self, attributes: Mapping[str, Any]) -> CrmStage | None:
        name = _plain(attributes.get("crm_stage") or "")
        return self._stages.get((_plain(attributes.get("pipeline") or ""), name)) or self._stages.get(("", name))

    def in_any_pipeline(self, name: str) -> bool:
        return any(self.find({"crm_stage": name, "pipeline": it}) for it in ("", *self.pipelines))

    def profile(self, attributes: Mapping[str, Any]) -> Profile:
        return self._profiles.get(_plain(attributes.get("pipeline", "")), _EVERYTHING)


@dataclass(frozen=True)
class Basis:
    """Everything but events and the time that a record depends on."""

    params: RecordParams
    stages: StageMap
    conformance: int
    zone: ZoneInfo
    evidence_in: Callable[[Entry], Iterable[Entry]] = lambda reading: ()
