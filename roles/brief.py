"""What a role brief says. Its JSON Schema, for editors, is generated from these models."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from cronsim import CronSim, CronSimError
from pydantic import Field, NonNegativeFloat, PositiveInt, field_validator

from ledger.editable import Editable
from ledger.events import STREAM_OF
from ledger.record.variables import Variable
from ledger.times import DAY_US

# Besides event types, a brief can grant the stored records.
RECORDS = "record"
RUNS = "run"  # And what the runtime notes of every agent with `code`, which holds no content.
RUN_TYPES = ("run_opened", "run_closed", "self_flag")
# In its own stream, such an agent needs no grant for these.
RUNTIME_TYPES = (*RUN_TYPES, "job", "cursor", "spawned", "escalation", "failure")
RESOURCES = (*STREAM_OF, RECORDS, RUNS)
KEY_OF = {verb: f"{verb}s" for verb in ("read", "write", "submit", "skill", "spawn", "rotate")}

Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_-]{0,59}$")]
# Offered to editors as a list, and checked by the loader, which can say what was probably meant.
Resource = Annotated[str, Field(json_schema_extra={"anyOf": [{"enum": list(RESOURCES)}, {"pattern": "[.*]"}]})]
# These read how long a gap has been open, and on how many calls its play was missed.
_OF_A_GAP = {
    "gap.days_open": Variable("number", lambda gap: gap[0] / DAY_US),
    "gap.misses": Variable("number", lambda gap: gap[1]),
}


class Trigger(Editable):
    cron: Annotated[str, Field(description="Five fields, in the workspace's time zone")]
    skill: Name

    @field_validator("cron")
    @classmethod
    def _is_a_schedule(cls, cron: str) -> str:
        try:
            if len(cron.split()) == 5 and next(CronSim(cron, datetime(2000, 1, 1, tzinfo=UTC)), None):
                return " ".join(cron.split())
            cause = "it needs five fields, and a day that comes"
        except CronSimError as error:
            cause = str(error).lower()
        raise ValueError(f'{cron!r} is not a schedule: {cause}. Write "30 2 * * *" for 02:30 every day.')


class Escalation(Editable):
    name: Name
    when: Annotated[Any, Field(description="A predicate over the deal or, for a drill or an offer, the gap")]
    to: Literal["manager", "md", "drill", "offer", "principal", "operator"]

    def variables(self, of_a_deal: Mapping[str, Variable]) -> Mapping[str, Variable]:
        return _OF_A_GAP if self.is_of_a_gap else of_a_deal

    @property
    def is_of_a_gap(self) -> bool:
        return self.to in ("drill", "offer")


class Budget(Editable):
    model_usd_per_day: NonNegativeFloat = 0
    model_usd_rolling: Annotated[NonNegativeFloat | None, Field(description="Over any `rolling_days`")] = None
    rolling_days: Annotated[int, Field(ge=1, le=366)] = 30


class Draft(Editable):
    kind: Annotated[Name, Field(description="A template in artifacts/")]
    play: Annotated[str, Field(coerce_numbers_to_str=True, description="Its id in predicates/plays.json")]


class Brief(Editable):
    """An agent can do what its brief grants, and nothing else."""

    name: Name
    version: PositiveInt = 1
    mission: Annotated[str, Field(min_length=1, max_length=2_000)]
    mode: Annotated[
        Literal["sharded", "single", "short_lived"],
        Field(description="Many actors that share the deals, one, or a process for each run"),
    ]
    code: Annotated[
        str | None, Field(pattern=r"^[\w./-]+:\w+$", description="Its class, such as agents/greeter.py:Greeter")
    ] = None
    reads: Annotated[list[Resource], Field(description="Event types that it may read")] = []
    writes: Annotated[list[Resource], Field(description="Event types of which it is the one writer")] = []
    submits: Annotated[list[Resource], Field(description="Other roles' inputs that it may send them")] = []
    skills: Annotated[list[Name], Field(description="Skills that it may use")] = []
    spawns: Annotated[list[str], Field(description="Roles that it may start")] = []
    rotates: Annotated[list[Name], Field(description="Peers that it may have the supervisor rotate")] = []
    triggers: list[Trigger] = []
    escalates: list[Escalation] = []
    drafts: Annotated[list[Draft], Field(description="Artifacts to make when a play falls due")] = []
    never: Annotated[
        list[str], Field(description="Capabilities that it must not be given, such as read:adherence")
    ] = []
    budget: Budget = Field(default_factory=Budget)
    params: Annotated[dict[str, Any], Field(description="Numbers and lists that its code reads")] = {}

    def grants(self) -> dict[str, list[str]]:
        return {verb: getattr(self, key) for verb, key in KEY_OF.items()}

    def capabilities(self) -> frozenset[str]:
        own = [f"{verb}:{self.name}.{it}" for verb in ("read", "write") for it in RUNTIME_TYPES if self.code]
        return frozenset([*own, *(f"{verb}:{name}" for verb, names in self.grants().items() for name in names)])
