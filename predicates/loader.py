"""Turns the predicate files and the stage map into Rules, or into every problem that they have."""

from collections.abc import Mapping
from functools import partial
from hashlib import sha256
from typing import Any, get_args
from zoneinfo import ZoneInfo

from ledger.errors import InvalidInput
from ledger.events import canonical
from ledger.inputs import Band
from ledger.record.facts import Facts
from ledger.record.history import COURSE
from ledger.record.params import STAGES, Basis, StageMap
from ledger.record.prices import PriceList
from ledger.record.variables import Variable, deal_variables
from ledger.times import HOUR_US
from predicates.checker import Checker, play_variable
from predicates.desk import QUOTE_VARIABLES, cleared
from predicates.file_names import (
    DELIVERY,
    DESK,
    FLAGS,
    FORECAST,
    GATES,
    ICP,
    MEETINGS,
    OBSERVER,
    PARAMS,
    PEOPLE,
    PLAYBOOK,
    PLAYS,
    PRICES,
    QUESTIONS,
    RETIRED,
    STAGE_MAP,
)
from predicates.files import EditableFile
from predicates.icp import IdealCustomer
from predicates.playbook import Playbook
from predicates.rules import Cap, Rules
from predicates.shapes import (
    DeliveryFile,
    DeskFile,
    FlagsFile,
    ForecastFile,
    GatesFile,
    MeetingsFile,
    ObserverFile,
    ParamsFile,
    PeopleFile,
    PlaysFile,
    QuestionsFile,
)
from predicates.telemetry import Telemetry

# Raise it when a change to the code alters what is derived: stored records are then rebuilt.
DERIVATION_VERSION = 6

# These read a source and the time.
_OF_A_SOURCE = {
    "source.name": Variable("text", lambda seen: seen[0].name),
    "source.covers": Variable("list of text", lambda seen: list(seen[0].covers)),
    "source.silent_hours": Variable("number", lambda seen: (seen[1] - seen[0].until_us) / HOUR_US),
}
_FOR_ESCALATIONS = {
    "deal.band": Variable("text", lambda facts: facts.verdicts["forecast"]["band"], choices=get_args(Band)),
    "deal.band_drop": Variable("number", lambda facts: facts.verdicts["band_drop"]),
    "deal.regressed_gates": Variable("number", lambda facts: facts.verdicts["regressed_gates"]),
    "deal.top_tenth": Variable("boolean", Facts.is_in_top_tenth),
}


def load_rules(files: Mapping[str, EditableFile], conformance: int, zone: ZoneInfo) -> Rules:
    loader = Checker(files)
    gates, plays = loader.shape(GATES, GatesFile), loader.shape(PLAYS, PlaysFile)
    flags, forecast = loader.shape(FLAGS, FlagsFile), loader.shape(FORECAST, ForecastFile)
    params, stages = loader.shape(PARAMS, ParamsFile), loader.shape(STAGE_MAP, StageMap)
    people, observer = loader.shape(PEOPLE, PeopleFile), loader.shape(OBSERVER, ObserverFile)
    questions, meetings = loader.shape(QUESTIONS, QuestionsFile), loader.shape(MEETINGS, MeetingsFile)
    prices = loader.shape(PRICES, PriceList)
    desk, delivery = loader.shape(DESK, DeskFile), loader.shape(DELIVERY, DeliveryFile)
    if not (gates and plays and flags and forecast and params and stages and people and observer):
        raise InvalidInput(loader.problems)
    if not (questions and meetings and prices and desk and delivery and (icp := loader.shape(ICP, IdealCustomer))):
        raise InvalidInput(loader.problems)
    if not (playbook := loader.shape(PLAYBOOK, Playbook)):
        raise InvalidInput(loader.problems)
    loader.check_playbook(playbook, plays)
    loader.check_meetings(meetings, [it.id for it in gates.gates])
    loader.check_seeds(delivery)
    loader.check_params(params)
    loader.check_people(people, [it.id for it in gates.gates])
    loader.unique(GATES, ["gates"], [gate.id for gate in gates.gates])
    loader.check_stage_map(
        stages, [it.id for it in gates.gates], [it.id for it in plays.plays], [it.id for it in flags.flags]
    )
    loader.unique(FORECAST, ["caps"], [cap.id for cap in forecast.caps])
    for stage in set(STAGES) - set(forecast.stage_bands):
        loader.refuse(FORECAST, ["stage_bands"], f"{stage} has no band.")

    # Each kind of rule sees only what is settled before it, so no rule can depend on itself.
    flat = {name: value for name, value in params.params.items() if name not in params.by_stage}
    for_gates = deal_variables(params.record) | {
        f"param.{name}": Variable("number", partial(_param, value, {})) for name, value in flat.items()
    }
    checks = loader.clauses(DESK, ["checks"], "deal desk", desk.checks, for_gates | QUOTE_VARIABLES)
    for_gates |= QUOTE_VARIABLES | {"quote.cleared": cleared(checks)}
    telemetry = Telemetry(loader.telemetry(delivery), zone)
    for_exits = for_gates | {
        f"passed.{gate.id}": Variable("boolean", partial(_passed, gate.id), frozenset({COURSE})) for gate in gates.gates
    }
    for_flags = {
        **for_exits,
        **{
            f"param.{it}": Variable("number", partial(_param, value, params.by_stage.get(it, {})))
            for it, value in params.params.items()
        },
        **dict(play_variable(play.id) for play in plays.plays if not play.edge),
        "deal.stage": Variable("text", lambda facts: facts.verdicts["stage"], choices=STAGES),
    }
    for_edges = for_flags | {f"flag.{flag.id}": Variable("boolean", partial(_raised, flag.id)) for flag in flags.flags}
    # A stored record holds what these give. The rest is worked out when it is read.
    texts = {name: files[name].text for name in (PLAYS, PARAMS, STAGE_MAP, DESK, DELIVERY)}
    retired = loader.gates(RETIRED, files[RETIRED].load(GatesFile), for_gates) if RETIRED in files else ()
    conditions = [
        (move, loader.rule(PEOPLE, ["moves", n, "when"], f"move {move.id}", move.when, for_exits))
        for n, move in enumerate(people.moves)
        if move.when is not None
    ]
    rules = Rules(
        Basis(params.record, stages, conformance, zone, telemetry),
        loader.gates(GATES, gates, for_gates),
        loader.plays(plays, for_exits, for_edges),
        loader.flags(flags, for_flags),
        tuple(
            Cap(cap, loader.rule(FORECAST, ["caps", n, "when"], f"cap {cap.id}", cap.when, for_flags))
            for n, cap in enumerate(forecast.caps)
        ),
        {(gate.id, gate.version): gate for gate in retired},
        people,
        tuple((move, when) for move, when in conditions if move.on),
        loader.rule(QUESTIONS, ["asked_when"], "asked_when", questions.asked_when, for_exits),
        questions.confirm,
        loader.questions(questions, for_edges),
        meetings,
        icp,
        playbook,
        prices,
        checks,
        frozenset(telemetry.by_metric),
        tuple(delivery.seeds),
        loader.rule(OBSERVER, ["stale_when"], "stale_when", observer.stale_when, _OF_A_SOURCE),
        observer.contradictions_from,
        {str(stage): band for stage, band in forecast.stage_bands.items()},
        {"params": params.version, "plays": plays.version, "flags": flags.version, "forecast": forecast.version},
        for_edges | _FOR_ESCALATIONS,
        sha256(canonical({"files": texts, "basis": [conformance, zone.key, DERIVATION_VERSION]}).encode()).hexdigest()[
            :32
        ],
    )
    if loader.problems:
        raise InvalidInput(loader.problems)
    return rules


def _param(default: float, by_stage: Mapping[Any, float], facts: Facts) -> float:
    return by_stage.get(facts.verdicts["furthest_stage"], default) if by_stage else default


def _passed(gate: str, facts: Facts) -> bool:
    return gate in facts.course["handoffs"]


def _raised(flag: str, facts: Facts) -> bool:
    return flag in facts.verdicts["flags"]
