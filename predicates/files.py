"""A JSON or YAML file that a person edits, with errors that give the line and the likely fix."""

import json
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from ruamel.yaml import YAML, MappingNode, SequenceNode
from ruamel.yaml.error import YAMLError

from ledger.errors import InvalidInput, Problem
from ledger.intake import explain

MAX_FILE_CHARS = 1_000_000
Model = TypeVar("Model", bound=BaseModel)
Place = Sequence[str | int]


@lru_cache(maxsize=64)
def _yaml(text: str) -> Any:
    """Parsing is most of the work of loading a configuration, and a reload changes few of its files."""
    return YAML(typ="safe").load(text)


@dataclass(frozen=True)
class EditableFile:
    name: str
    text: str

    def load(self, model: type[Model]) -> Model:
        try:
            return model.model_validate(self._parse())
        except ValidationError as invalid:
            problems = [
                self.problem([*error["loc"], error["ctx"]["key"]], error["msg"])
                if error["type"] == "unknown_key"
                else self.problem(error["loc"], explain(error))
                for error in invalid.errors()
            ]
            raise InvalidInput(problems) from None

    def problem(self, place: Place, message: str, label: str | None = None) -> Problem:
        return Problem(message, self.name, self._line(place), ".".join(map(str, place)) if label is None else label)

    def _parse(self) -> Any:
        if len(self.text) > MAX_FILE_CHARS:
            raise self._refuse(f"the limit is {MAX_FILE_CHARS:,} characters.")
        try:
            if self.name.endswith(".json"):
                return json.loads(self.text, object_pairs_hook=self._without_repeats)
            return deepcopy(_yaml(self.text)) or {}
        except json.JSONDecodeError as error:
            raise self._refuse(f"not valid JSON at column {error.colno}: {error.msg}.", error.lineno) from None
        except (YAMLError, ValueError) as error:
            mark = getattr(error, "problem_mark", None)
            cause = getattr(error, "problem", None) or error
            raise self._refuse(f"not valid YAML: {cause}. Check indents and colons.", mark and mark.line + 1) from None
        except RecursionError:
            raise self._refuse("it is nested too deeply.") from None

    def _without_repeats(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise self._refuse(f"the key {key!r} appears twice in one object. Keep one, or join them with `and`.")
            found[key] = value
        return found

    def _refuse(self, message: str, line: int | None = None) -> InvalidInput:
        return InvalidInput([Problem(message, self.name, line)])

    @cached_property
    def _nodes(self) -> Any:
        """JSON is YAML but for its tabs, so one parser finds lines in both."""
        try:
            return YAML(typ="safe", pure=True).compose(self.text.replace("\t", " "))
        except (YAMLError, RecursionError):
            return None

    def _line(self, place: Place) -> int | None:
        node, line = self._nodes, None
        for step in place:
            if isinstance(node, MappingNode):
                key, node = next(((k, value) for k, value in node.value if k.value == str(step)), (None, None))
                line = key.start_mark.line + 1 if key else line
            elif isinstance(node, SequenceNode) and isinstance(step, int) and step < len(node.value):
                node = node.value[step]
                line = node.start_mark.line + 1
        return line
