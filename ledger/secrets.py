"""Secrets come from the environment or a file, never from YAML or a job's runtime environment."""

import os
from pathlib import Path

from ledger.errors import PulseError


def secret(name: str) -> str | None:
    """The variable `name`, or else what is in the file that `name`_FILE names."""
    if given := os.environ.get(name, "").strip():
        return given
    if not (path := os.environ.get(f"{name}_FILE")):
        return None
    if not (given := Path(path).read_text().strip()):
        raise PulseError(f"{name}_FILE names {path}, which is empty.")
    return given
