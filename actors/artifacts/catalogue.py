"""The kinds of artifact in a configuration. Templates are read when they are used or edited, not by every command."""

from collections.abc import Mapping

from actors.config import Config
from ledger.errors import NotFound, did_you_mean
from skills.artifacts.kinds import DEAL, FOLDER, MODEL_FILE, Kind, ModelSettings, kind_names, load_kind


def kind_of(config: Config, name: str) -> Kind:
    return load_kind(name, config.file(f"{FOLDER}{name}.md"))


def kinds_about(config: Config, about: str) -> list[Kind]:
    """`deal`, or a role."""
    return [it for it in (kind_of(config, name) for name in kind_names(config.texts)) if it.shape.about == about]


def kind_about(config: Config, name: str, about: str) -> Kind:
    if name in kind_names(config.texts) and (kind := kind_of(config, name)).shape.about == about:
        return kind
    names = [it.name for it in kinds_about(config, about)]
    whose = "a deal" if about == DEAL else f"the material of {about}"
    hint = f"{did_you_mean(name, names)} Kinds: {', '.join(names) or 'none'}."
    raise NotFound(f"There is no kind {name[:100]!r} about {whose}.{hint}")


def model_of(config: Config) -> ModelSettings:
    return config.file(MODEL_FILE).load(ModelSettings)


def check_edits(config: Config, before: Mapping[str, str]) -> None:
    edited = [name for name, text in config.texts.items() if before.get(name) != text]
    if MODEL_FILE in edited:
        model_of(config)
    for name in kind_names(edited):
        from skills.artifacts.render import check_template

        check_template(kind_of(config, name))
