"""Loads the briefs and checks them, alone and against one another."""

from collections.abc import Collection, Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import PurePath
from typing import NamedTuple

from ledger.errors import InvalidInput, Problem, did_you_mean
from ledger.events import AGENT_TYPE, PARTITIONS, stream_of
from ledger.record.variables import Variable
from predicates.files import EditableFile
from predicates.language import RuleError, compile_rule
from roles.brief import KEY_OF, RESOURCES, Brief

BUILT_IN = ("supervisor", "deal-health", "coaching", "observer", "artifacts")
Needs = Mapping[str, Collection[str]]


class Manifest(NamedTuple):
    needs: tuple[str, ...]  # The capabilities that a brief must grant before it may list the skill.
    is_a_job: bool = False  # It takes no input, so a trigger can run it.


def load_briefs(
    files: Collection[EditableFile], skills: Mapping[str, Manifest], variables: Mapping[str, Variable]
) -> dict[str, Brief]:
    problems: list[Problem] = []
    loaded: list[tuple[EditableFile, Brief]] = []
    for file in files:
        try:
            loaded.append((file, file.load(Brief)))
        except InvalidInput as invalid:
            problems += invalid.problems
    roles = [PurePath(file.name).stem for file in files]
    declared = [it for _, brief in loaded if brief.code for it in (*brief.writes, f"{brief.name}.escalation")]
    types = [*RESOURCES, *dict.fromkeys(filter(AGENT_TYPE.fullmatch, declared))]
    known: Needs = {"read": types, "write": types, "submit": types, "skill": skills, "spawn": roles, "rotate": roles}
    loaded = [(file, _expanded(brief, known)) for file, brief in loaded]
    for file, brief in loaded:
        # An agent's code brings skills of its own, and those are checked with it.
        problems += _unknown_names(file, brief, {**known, "skill": [*skills, *brief.skills]} if brief.code else known)
        problems += _misfits(file, brief)
        problems += _inconsistencies(file, brief, skills, variables)
    problems += _second_writers(loaded)
    if problems:
        raise InvalidInput(problems)
    return {brief.name: brief for _, brief in loaded}


def _expanded(brief: Brief, known: Needs) -> Brief:
    """`*` stands for any letters. One that matches nothing stays, and is reported as unknown."""
    return brief.model_copy(
        update={
            KEY_OF[verb]: [it for name in names for it in _matches(name, known[verb]) or [name]]
            for verb, names in brief.grants().items()
        }
    )


def _matches(pattern: str, names: Collection[str]) -> list[str]:
    return [it for it in names if fnmatchcase(it, pattern)] if "*" in pattern else [pattern] * (pattern in names)


def _misfits(file: EditableFile, brief: Brief) -> Iterator[Problem]:
    if not brief.code:
        if any("." in it for it in brief.writes):
            yield file.problem(["name"], "nothing would run this role. Name its class in `code`.")
        return
    if brief.name in (*BUILT_IN, *PARTITIONS, *RESOURCES):
        yield file.problem(["name"], f"{brief.name!r} is taken. An agent with `code` needs a name of its own.")
    if brief.name in brief.rotates:
        yield file.problem(["rotates"], "no agent rotates itself. The operator does that.")
    if brief.mode == "sharded":
        yield file.problem(["mode"], "an agent with `code` is single or short_lived.")
    if brief.mode == "short_lived" and brief.triggers:
        yield file.problem(["triggers"], "a short-lived agent is spawned by another. Put the trigger on that one.")
    for n, name in enumerate(brief.writes):
        if not name.startswith(f"{brief.name}."):
            yield file.problem(["writes", n], f"it writes only its own types, such as {brief.name}.note.", "writes")


def _unknown_names(file: EditableFile, brief: Brief, known: Needs) -> Iterator[Problem]:
    for verb, names in brief.grants().items():
        for n, name in enumerate(names):
            if name not in known[verb]:
                hint = did_you_mean(name, known[verb]) or f" Known: {', '.join(known[verb])}."
                yield file.problem(
                    [KEY_OF[verb], n], f"there is no {name!r} to {verb.replace('skill', 'use')}.{hint}", KEY_OF[verb]
                )
    capabilities = [f"{verb}:{name}" for verb, names in known.items() for name in names]
    for n, capability in enumerate(brief.never):
        is_of_its_code = brief.code and capability.startswith("skill:")
        if not (is_of_its_code or _matches(capability, capabilities)):
            hint = (
                did_you_mean(capability, capabilities)
                or " Write it as read:TYPE, write:TYPE, skill:NAME or spawn:ROLE."
            )
            yield file.problem(["never", n], f"{capability!r} is not a capability.{hint}", "never")


def _inconsistencies(
    file: EditableFile, brief: Brief, skills: Mapping[str, Manifest], variables: Mapping[str, Variable]
) -> Iterator[Problem]:
    granted = brief.capabilities()
    if brief.name != PurePath(file.name).stem:
        yield file.problem(
            ["name"], f"a brief has its file's name. Write {PurePath(file.name).stem!r}, or rename the file."
        )
    for n, forbidden in enumerate(brief.never):
        for capability in _matches(forbidden, sorted(granted))[:1]:
            key = KEY_OF[capability.partition(":")[0]]
            yield file.problem(
                ["never", n], f"{capability} is forbidden here but granted in `{key}`. Remove one.", "never"
            )
    for n, skill in enumerate(brief.skills):
        if lacking := [need for need in skills.get(skill, Manifest(())).needs if need not in granted]:
            yield file.problem(
                ["skills", n], f"{skill} needs {', '.join(lacking)}. Grant that, or remove the skill.", "skills"
            )
    for n, trigger in enumerate(brief.triggers):
        if trigger.skill not in brief.skills:
            yield file.problem(
                ["triggers", n, "skill"],
                f"{trigger.skill!r} is not in `skills`.{did_you_mean(trigger.skill, brief.skills)}",
            )
        elif trigger.skill in skills and not skills[trigger.skill].is_a_job:
            jobs = ", ".join(name for name, skill in skills.items() if skill.is_a_job)
            yield file.problem(["triggers", n, "skill"], f"{trigger.skill} needs input. A trigger can run: {jobs}.")
    for n, escalation in enumerate(brief.escalates):
        if bool(brief.code) != (escalation.to in ("principal", "operator")):
            advice = "an agent with `code` goes to the principal or the operator, and no other role does."
            yield file.problem(["escalates", n, "to"], advice)
        if brief.code:  # Its variables are its code's.
            continue
        if escalation.is_of_a_gap != ("letter" in brief.writes):
            yield file.problem(["escalates", n, "to"], "coaching goes to a drill or an offer, and no other role does.")
        try:
            compile_rule(escalation.when, escalation.variables(variables))
        except RuleError as error:
            yield file.problem(["escalates", n, "when", *error.path], str(error), f"escalation {escalation.name}")


def _second_writers(loaded: list[tuple[EditableFile, Brief]]) -> Iterator[Problem]:
    """One role writes each stream, and so each event type."""
    owners: dict[str, EditableFile] = {}
    for file, brief in loaded:
        for n, name in enumerate(brief.writes):
            stream = stream_of(name)
            owner = owners.setdefault(stream, file)
            if owner is not file:
                message = (
                    f"{name} belongs to the {stream} stream, which {owner.name} also writes. Keep it in one brief."
                )
                yield file.problem(["writes", n], message, "writes")
