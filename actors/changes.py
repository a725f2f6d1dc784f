"""What an edit has to pass before it takes the place of the configuration in force."""

from collections.abc import Mapping

from actors.artifacts.catalogue import check_edits
from actors.config import GOLDEN, SETTINGS, Config, shipped_texts
from predicates.file_names import RETIRED, RULE_FILES
from predicates.versions import retired_after


def successor(edited: Config, in_force: Mapping[str, str] | None, going_live: bool = False) -> Config:
    """The edited configuration, with the gate versions that it retires."""
    config, before = edited.checked(), Config(in_force or shipped_texts())
    check_edits(config, before.texts)
    # With nothing in force there is no history for an edit to rewrite.
    if in_force and (retired := retired_after(before.rule_files(), config.rule_files())):
        config = Config({**edited.texts, RETIRED: retired}, edited.folder).checked()
    if going_live or _judged(config) != _judged(before):
        from actors.golden import check_golden

        check_golden(config)
    return config


def _judged(config: Config) -> dict[str, str]:
    return {
        name: text for name, text in config.texts.items() if name in (*RULE_FILES, SETTINGS) or name.startswith(GOLDEN)
    }
