"""Secrets come from the environment or a file, never from YAML or a job's runtime environment."""

import os
from pathlib import Path


def secret(name: str) -> str | None:
    """The variable `name`, or else what is in the file that `name`_FILE names."""
    path = os.environ.get(f"{name}_FILE")
    return os.environ.get(name) or (Path(path).read_text().strip() if path else "") or None
