"""The real `pulse` command, in processes of its own."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import pytest

from pulse.workspace import Workspace, write_private
from tests.support.forking import can_fork, run_forked

ROOT = Path(__file__).parents[2]
TOKEN = "token-for-tests"


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return found


def need(present, what):
    if not present:
        (pytest.fail if os.environ.get("PULSE_TEST_STRICT") else pytest.skip)(f"{what} is not installed")


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Pulse:
    def __init__(self, folder, url=None, home="home", forks=True):
        """Whatever times a command turns `forks` off."""
        self.folder, self.home, self._forks = folder, folder / home, forks
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("PULSE_", "RAY_"))}
        self.environment = inherited | {"PULSE_HOME": str(self.home), "PULSE_API_TOKEN": TOKEN}
        if url:
            self.environment["PULSE_DATABASE_URL"] = url

    def command(self, *arguments):
        return [sys.executable, "-m", "pulse", *map(str, arguments)]

    def run(self, *arguments):
        if self._forks and can_fork(self.environment):
            return run_forked(list(map(str, arguments)), self.environment, self.folder)
        return subprocess.run(
            self.command(*arguments), env=self.environment, cwd=self.folder, capture_output=True, text=True
        )

    def ok(self, *arguments):
        done = self.run(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def json(self, *arguments):
        return json.loads(self.ok(*arguments, "--json"))

    def refused(self, *arguments):
        done = self.run(*arguments)
        assert done.returncode != 0, done.stdout
        assert "Traceback" not in done.stderr, done.stderr
        return done.stderr

    def events(self, *arguments):
        return [json.loads(line) for line in self.ok("events", *arguments).split("\n") if line]

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    def edit(self, name, old, new):
        text = (self.home / name).read_text()
        assert old in text
        (self.home / name).write_text(text.replace(old, new, 1))

    def travel(self, days):
        """Moves the clock of its processes, those that are running too."""
        offset = self.folder / "days-ahead"
        if not offset.exists():
            ahead = f"timedelta(float(__import__('pathlib').Path('{offset}').read_text()))"
            self.alter_code("ledger/times.py", "datetime.now(UTC)", f"datetime.now(UTC) + {ahead}")
        write_private(offset, str(days))

    def config(self):
        return Workspace(self.home).config()

    def alter_code(self, name, old, new):
        """Its processes run a changed copy of that file's package."""
        code, package = self.folder / "code", Path(name).parts[0]
        if not (code / package).exists():
            shutil.copytree(ROOT / package, code / package)
        text = (code / name).read_text()
        assert old in text
        (code / name).write_text(text.replace(old, new, 1))
        self.environment["PYTHONPATH"] = str(code)


class Served:
    """`pulse serve`, as a context manager."""

    def __init__(self, pulse, prefix=()):
        self.pulse, self.prefix = pulse, prefix
        self.log = pulse.folder / "serve.log"

    def __enter__(self):
        with self.log.open("a") as log:
            command = [*self.prefix, *self.pulse.command("serve", "--port", 0)]
            self.process = psutil.Popen(
                command, env=self.pulse.environment, cwd=self.pulse.folder, stderr=log, start_new_session=True
            )
        self.url = wait_until(self._address)
        self.http = httpx.Client(
            base_url=self.url, headers={"Authorization": f"Bearer {TOKEN}"}, timeout=120, trust_env=False
        )
        return self

    def __exit__(self, *_):
        self.http.close()
        if self.process.poll() is None:
            family = self.process.children(recursive=True)
            self.interrupt()
            for process in filter(is_running, family):
                with suppress(psutil.NoSuchProcess):
                    process.kill()

    def _address(self):
        assert self.process.poll() is None, self.log.read_text()
        with suppress(FileNotFoundError, httpx.HTTPError):
            url = json.loads((self.pulse.home / "serve.json").read_text())["url"]
            return url if httpx.get(f"{url}/healthz", trust_env=False).status_code == 200 else None
        return None

    def interrupt(self):
        """As Ctrl-C does: to the whole process group."""
        os.killpg(self.process.pid, signal.SIGINT)
        return self.process.wait(60)

    def actors(self, state, role="deal-health"):
        found = self.http.get("/v1/status").json().get("actors", [])
        return [actor for actor in found if (actor["role"], actor["state"]) == (role, state)]
