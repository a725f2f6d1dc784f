"""The golden set: deals whose gates, plays and flags are agreed, and which every change of rules has to keep."""

import json
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, Field

from actors.afresh import standing_afresh, verdicts
from actors.config import GOLDEN, Config
from ledger.editable import Editable
from ledger.errors import InvalidInput, Problem
from ledger.events import Entry, to_entry
from ledger.inputs import Band
from ledger.intake import admit
from ledger.record.facts import World
from ledger.record.params import CrmStage, StageMap
from ledger.times import from_us, to_us
from predicates.files import EditableFile

_DEAL = "case"


class Expected(Editable):
    gates: dict[str, bool] = {}  # Passed or not.
    plays: dict[str, Literal["not_due", "due", "exited"]] = {}
    flags: dict[str, bool] = {}
    band: Band | None = None
    desk: dict[str, Literal["passes", "fails", "approved"]] = {}
    sale: dict[str, bool] = {}  # unsigned, uninvoiced, overdue, first_value, at_risk and opened_lead.
    heard: dict[str, bool] = {}  # Whether the extractor finds the field in `call`.


class Case(Editable):
    name: Annotated[str, Field(pattern=r"^[\w.-]{1,80}$")]
    start: AwareDatetime = datetime(2026, 1, 5, 12, tzinfo=UTC)
    says: dict[str, Any] = {}  # The buyer, at the start. A list is several statements, and null is "there is none".
    unsaid: list[str] = []  # Taken out of `says`, which may be borrowed from another case.
    events: list[dict[str, Any]] = []  # Each has `at`, or `day` after the start.
    call: str | None = None  # A transcript at the start, in which the first speaker sells.
    day: Annotated[float, Field(ge=0, le=36_500)] = 1
    stages: dict[str, CrmStage] = {}  # In place of the stage map, for a case that must hold whatever the CRM.
    covered_days: dict[str, float] = {}
    expect: Expected


class GoldenFile(Editable):
    cases: list[Case] = []


def cases(config: Config) -> Iterator[tuple[EditableFile, int, Case]]:
    for file in (config.file(name) for name in config.texts if name.startswith(GOLDEN)):
        yield from ((file, n, case) for n, case in enumerate(file.load(GoldenFile).cases))


def check_golden(config: Config) -> int:
    """Raises, naming each case that fails. Returns how many there are."""
    problems, found = [], list(cases(config))
    for file, n, case in found:
        try:
            misses = [f"{it}. If that is meant, run `pulse golden accept {case.name}`." for it in _misses(config, case)]
        except InvalidInput as invalid:
            misses = list(map(str, invalid.problems))
        if sum(other.name == case.name for *_, other in found) > 1:
            misses.append("another case has this name. Rename one.")
        problems += [file.problem(["cases", n], miss, f"golden case {case.name}") for miss in misses]
    if problems:
        raise InvalidInput(problems)
    return len(found)


def outcome_of(config: Config, case: Case) -> dict[str, Any]:
    entries, now_us = _entries(config, case), to_us(case.start + timedelta(days=case.day))
    policy = config.policy
    if case.stages:
        basis = replace(policy.rules.basis, stages=StageMap(stages=case.stages))
        policy = replace(policy, rules=replace(policy.rules, basis=basis))
    deal = standing_afresh(policy, _DEAL, entries, now_us, World(case.covered_days))
    sure = [it.data for it in entries if "model_version" in it.data and not it.data.get("unsure")]
    heard = {it["field"] for it in sure if "field" in it}
    found = verdicts(deal, config.policy) | _of_the_sale(config, deal)
    return found | {"heard": {field: field in heard for field in case.expect.heard}}


def _of_the_sale(config: Config, deal: dict[str, Any]) -> dict[str, Any]:
    desk, delivery = deal["desk"], deal["delivery"]
    checks = {it.name: "passes" for it in config.rules.desk if desk}
    if desk:
        checks |= dict.fromkeys(desk["failing"], "fails") | dict.fromkeys(desk["approved"], "approved")
    sale = {name: name in deal["billing"]["waiting"] for name in ("unsigned", "uninvoiced", "overdue")}
    sale |= {"first_value": bool(delivery["first_value"]), "at_risk": bool(delivery["signals"])}
    return {"desk": checks, "sale": sale | {"opened_lead": bool(deal["opened_lead"])}}


def _misses(config: Config, case: Case) -> Iterator[str]:
    found = outcome_of(config, case)
    for part, expected in case.expect.model_dump(exclude_defaults=True).items():
        pairs = [(f"{part}.{it}", expected[it], found[part].get(it)) for it in expected] if part != "band" else []
        for name, wanted, given in pairs or [(part, expected, found[part])]:
            if wanted != given:
                yield f"it expects {name} to be {json.dumps(wanted)}, and these rules give {json.dumps(given)}"


def _entries(config: Config, case: Case) -> list[Entry]:
    buyer = {"type": "evidence", "speaker": "buyer", "side": "buyer"}
    said = [
        buyer | {"field": field, **({"status": "absent"} if value is None else {"value": value})}
        for field, values in case.says.items()
        if field not in case.unsaid
        for value in (values if isinstance(values, list) else [values])
    ]
    entries = []
    # Through JSON, since YAML reads a date as a date and intake takes text.
    for n, raw in enumerate(json.loads(json.dumps([*said, *_heard(config, case), *case.events], default=str))):
        if not isinstance(day := raw.pop("day", 0), int | float) or not 0 <= day <= case.day:
            raise InvalidInput([Problem(f"an event's `day` is a number from 0 to the case's, {case.day:g}.")])
        at = case.start + timedelta(days=day)
        event = {"key": f"{n:05}", "source": "golden", "at": at.isoformat(), **raw, "deal": _DEAL}
        entries.append(to_entry(admit(event, to_us(case.start + timedelta(days=case.day)))))
    return sorted(entries)


def _heard(config: Config, case: Case) -> list[dict[str, Any]]:
    if case.call is None:
        return []
    # Imported here so that only a case with a call waits for the extractor.
    from skills.extract.extractor import extract
    from skills.files.call_events import Call, call_events
    from skills.files.transcript import read_transcript

    transcript = read_transcript(case.call, "call")
    call = Call(transcript, frozenset(transcript.speakers[:1]), to_us(case.start))
    return call_events(call, extract(transcript, call.sellers, from_us(call.at_us).date()), _DEAL, "call", 0)
