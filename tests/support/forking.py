"""Runs `pulse` in a process that is forked with the libraries already imported, which halves a command's time.

Pulse's own modules are still imported afresh, in the order that the command asks for them. The process ends without
tearing the interpreter down, so SQLite's write-ahead log may stay.
"""

import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

_LIBRARIES = (
    "bs4", "filelock", "httpx", "numpy", "orjson", "psycopg", "pydantic.fields", "pydantic.main", "ruamel.yaml",
    "sqlalchemy.dialects.postgresql", "sqlalchemy.dialects.sqlite", "alembic.command", "alembic.config", "structlog",
    "typer",
)  # fmt: skip
# An interpreter reads these as it starts, so a test that sets one needs a new one.
_READ_AT_START = ("PYTHON", "LC_", "LANG", "TZ", "HOME")
_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload([__name__, *_LIBRARIES])


def can_fork(environment):
    return not any(name.startswith(_READ_AT_START) for name, _ in environment.items() ^ os.environ.items())


def run_forked(arguments, environment, folder):
    with tempfile.TemporaryDirectory() as scratch:
        outputs = [Path(scratch, name) for name in ("stdout", "stderr")]
        child = _context.Process(target=_become_pulse, args=(arguments, environment, folder, outputs), daemon=True)
        child.start()
        child.join()
        return subprocess.CompletedProcess(arguments, child.exitcode, *(it.read_text() for it in outputs))


def _become_pulse(arguments, environment, folder, outputs):
    for descriptor, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND), descriptor)
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    sys.argv = ["pulse", *arguments]
    runpy.run_module("pulse", run_name="__main__", alter_sys=True)
