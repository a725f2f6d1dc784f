"""Finds the class that a brief names, and checks that the two agree."""

import sys
import traceback
from collections.abc import Iterator, Mapping
from functools import lru_cache
from importlib import import_module
from types import ModuleType

from pydantic import ValidationError

from actors.agents.agent import Agent
from ledger.errors import InvalidInput, Problem, did_you_mean
from ledger.intake import explain
from predicates.files import EditableFile
from predicates.language import RuleError
from roles.brief import Brief
from skills.manifest import SKILLS


def agent_class(brief: Brief, file: EditableFile, sources: Mapping[str, EditableFile]) -> type[Agent]:
    """`sources` are the workspace's Python files. The ledger keeps them, so that nodes share no folder."""
    place, _, name = (brief.code or "").partition(":")
    if place.endswith(".py") and place not in sources:
        advice = did_you_mean(place, sources) or " Put it in the workspace's agents/ folder."
        raise InvalidInput([file.problem(["code"], f"there is no {place}.{advice}")])
    try:
        module = _module(sources[place]) if place in sources else import_module(place)
    except ImportError as error:
        raise InvalidInput([file.problem(["code"], f"{error}.")]) from None
    found = getattr(module, name, None)
    if not (isinstance(found, type) and issubclass(found, Agent)):
        hint = did_you_mean(name, vars(module))
        raise InvalidInput([file.problem(["code"], f"{place} has no subclass of Agent named {name!r}.{hint}")])
    if problems := list(_disagreements(brief, file, found)):
        raise InvalidInput(problems)
    return found


@lru_cache(maxsize=64)
def _module(source: EditableFile) -> ModuleType:
    module = ModuleType(f"pulse_agent_{hash(source):x}")
    sys.modules[module.__name__] = module  # Pydantic and dataclasses look a class's module up.
    try:
        exec(compile(source.text, source.name, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        lines = [it.lineno for it in traceback.extract_tb(error.__traceback__) if it.filename == source.name]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        raise InvalidInput([Problem(f"{type(error).__name__}: {error}", source.name, line)]) from None
    return module


def _disagreements(brief: Brief, file: EditableFile, agent: type[Agent]) -> Iterator[Problem]:
    known = {*SKILLS, *agent.skills, *(it.skill for it in agent.effects.values())}
    for n, skill in enumerate(brief.skills):
        if skill not in known:
            hint = did_you_mean(skill, known) or f" Its code has: {', '.join(agent.skills) or 'none'}."
            yield file.problem(["skills", n], f"there is no {skill!r} to use.{hint}", "skills")
    for skill in agent.skills:
        if not callable(getattr(agent, skill, None)):
            yield file.problem(["code"], f"{agent.__name__} lists the skill {skill!r}, and has no such method.")
    for n, trigger in enumerate(brief.triggers):
        if trigger.skill not in agent.skills:
            yield file.problem(["triggers", n, "skill"], f"a trigger can run: {', '.join(agent.skills) or 'nothing'}.")
    for kind in (*agent.inputs, *agent.effects):
        if not kind.startswith(f"{brief.name}."):
            yield file.problem(["code"], f"{agent.__name__} names {kind!r}. Its types start with `{brief.name}.`.")
    for kind in agent.follows:
        if kind not in brief.reads:
            yield file.problem(["reads"], f"it has to grant {kind}, which {agent.__name__} follows.")
    for n, escalation in enumerate(brief.escalates):
        try:
            agent.compiled(escalation.when)
        except RuleError as error:
            yield file.problem(["escalates", n, "when", *error.path], str(error), f"escalation {escalation.name}")
    try:
        agent.Params.model_validate(brief.params)
    except ValidationError as invalid:
        yield from (file.problem(["params", *it["loc"]], explain(it)) for it in invalid.errors())
