"""deploy/serve.py, through the real `ray job submit`, on two raylets and PostgreSQL."""

import json
import shutil
import socket
import subprocess
import tomllib
import uuid
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import psutil
import pytest

from pulse.demo.company import DEALS, EXPORTED_DAYS_AGO, REP, STORY, company_files
from tests.support.cluster import BIN, Cluster
from tests.support.commands import TOKEN, Pulse, is_running, wait_until
from tests.support.deals import jsonl, said
from tests.support.postgres import free_port

ROOT = Path(__file__).parents[2]
PACKAGES = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"][
    "packages"
]
PASSWORD = "password-for-tests"
ENDED = {"SUCCEEDED", "FAILED", "STOPPED"}


class Site:
    """A cluster whose nodes hold the secrets as files, and an operator on another machine."""

    def __init__(self, folder, cluster, url):
        self.folder, self.cluster, self.port = folder, cluster, free_port()
        self.api = httpx.Client(
            base_url=f"http://127.0.0.1:{self.port}",
            headers={"Authorization": f"Bearer {TOKEN}"},
            timeout=60,
            trust_env=False,
        )
        self.operator = Pulse(folder, url)
        self.operator.environment["PULSE_URL"] = f"http://127.0.0.1:{self.port}"
        self.serving = None

    def checkout(self):
        copy = self.folder / f"checkout-{uuid.uuid4().hex[:8]}"
        for name in (*PACKAGES, "deploy"):
            shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(ROOT / ".gitignore", copy)
        return copy

    def ray_job(self, verb, *arguments, cwd=None):
        done = subprocess.run(
            [BIN / "ray", "job", verb, "--address", self.cluster.jobs_url, *map(str, arguments)],
            env=Pulse(self.folder).environment | self.cluster.environment | {"RAY_ADDRESS": self.cluster.jobs_url},
            cwd=cwd,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr

    def submit(self, checkout=None, env_vars=None):
        job = f"pulse-{uuid.uuid4().hex[:8]}"
        options = ["--runtime-env-json", json.dumps({"env_vars": env_vars})] if env_vars else []
        entry = ["python", "deploy/serve.py", "--port", self.port]
        options += ["--submission-id", job, "--no-wait", "--working-dir", ".", "--", *entry]
        self.ray_job("submit", *options, cwd=checkout or self.checkout())
        return job

    def serve(self, checkout=None):
        """Returns once the new job is the one that answers."""
        earlier, job = self.serving, self.submit(checkout)

        def has_taken_over():
            assert self.state(job) not in ENDED, self.log(job)
            with suppress(httpx.TransportError):
                return (not earlier or self.state(earlier) in ENDED) and self.api.get("/healthz").status_code == 200
            return False

        wait_until(has_taken_over)
        wait_until(lambda: any(actor["state"] == "standby" for actor in self.actors()))
        self.serving = job

    def refusal(self, env_vars):
        job = self.submit(env_vars=env_vars)
        wait_until(lambda: self.state(job) in ENDED, 60)
        assert self.state(job) == "FAILED"
        assert "Traceback" not in self.log(job)
        return self.log(job)

    def ask_ray(self, path):
        headers = {"Authorization": f"Bearer {self.cluster.environment['RAY_AUTH_TOKEN']}"}
        return httpx.get(self.cluster.jobs_url + path, headers=headers, timeout=60, trust_env=False).raise_for_status()

    def listed(self, kind):
        return self.ask_ray(f"/api/v0/{kind}?detail=true").json()["data"]["result"]["result"]

    def state(self, job):
        return self.ask_ray(f"/api/jobs/{job}").json()["status"]

    def log(self, job):
        return self.ask_ray(f"/api/jobs/{job}/logs").json()["logs"]

    def actors(self):
        return self.api.get("/v1/status").json()["actors"]

    def actor_processes(self):
        return [psutil.Process(actor["pid"]) for actor in self.actors()]

    def actors_known_to_ray(self):
        return [it for it in self.listed("actors") if it["ray_namespace"].startswith("pulse") and it["state"] != "DEAD"]


@pytest.fixture(scope="module")
def idle_site(tmp_path_factory, postgres):
    folder = tmp_path_factory.mktemp("site")
    url = postgres.new_database().replace("pulse@", f"pulse:{PASSWORD}@")
    head = Pulse(folder / "head")
    del head.environment["PULSE_API_TOKEN"]
    for name, value in {"PULSE_DATABASE_URL": url, "PULSE_API_TOKEN": TOKEN}.items():
        (folder / name).write_text(f"{value}\n")
        head.environment[f"{name}_FILE"] = str(folder / name)
    with Cluster(folder, head.environment, jobs_api=True) as cluster:
        site = Site(folder, cluster, url)
        with site.api:
            yield site


@pytest.fixture
def site(idle_site):
    """Serving. The tests share one cluster, and each can also run alone."""
    if not idle_site.serving:
        idle_site.serve()
    return idle_site


def load_the_company(pulse, now):
    names = [pulse.write(name, text) for name, text in company_files(now).items()]
    pulse.ok("ingest", "deals-then.csv", "--at", now.date() - timedelta(EXPORTED_DAYS_AGO))
    pulse.ok("ingest", "notes.jsonl", "deals-now.csv", "--at", now.isoformat())
    pulse.ok("ingest", *(name for name in names if name.startswith(STORY)), "--deal", STORY, "--rep", REP)


def test_two_nodes_derive_what_one_process_does(site, pulse):
    now = datetime.now(UTC).replace(microsecond=0)
    load_the_company(pulse, now)
    load_the_company(site.operator, now)
    assert [pulse.json("status")[key] for key in ("serving", "database")] == [False, "sqlite"]
    assert site.api.get("/v1/status").json()["database"] == "postgresql"

    compared = ("record", "record_hash", "fields", "gates", "risks")
    alone = {deal.id: pulse.json("deal", deal.id, "--as-of", now.isoformat()) for deal in DEALS}
    for deal, expected in alone.items():
        found = site.api.get(f"/v1/deals/{deal}", params={"as_of": now.isoformat()}).json()
        assert {key: found[key] for key in compared} == {key: expected[key] for key in compared}, deal
    assert alone[STORY]["gates"]["G1"]["passed"] and any(deal["risks"] for deal in alone.values())


def test_actors_run_on_both_nodes(site):
    actors, on_worker = set(site.actor_processes()), set(site.cluster.worker_processes())
    assert actors <= set(site.cluster.processes())
    assert actors & on_worker and actors - on_worker


def test_ray_shows_no_secret(site):
    job, actors = site.ask_ray(f"/api/jobs/{site.serving}").json(), site.actors_known_to_ray()
    assert {actor["pid"] for actor in actors} >= {actor["pid"] for actor in site.actors()}
    uploaded = job["runtime_env"]["working_dir"]
    assert all(uploaded in json.dumps(actor["serialized_runtime_env"]) for actor in actors)  # They are not masked.
    shown = json.dumps([job, site.log(site.serving), *map(site.listed, ("jobs", "actors", "runtime_envs"))])
    assert PASSWORD not in shown
    assert TOKEN not in shown


def test_a_secret_in_the_runtime_env_is_refused_and_the_running_job_goes_on(site):
    before = site.actor_processes()
    log = site.refusal({"PULSE_API_TOKEN": "in-the-wrong-place"})
    assert "PULSE_API_TOKEN" in log and "runtime_env" in log
    assert site.actor_processes() == before


def test_a_submission_whose_port_is_taken_leaves_the_running_job_alone(site, monkeypatch):
    before = site.actor_processes()
    with socket.create_server(("127.0.0.1", 0)) as other, monkeypatch.context() as patch:
        patch.setattr(site, "port", other.getsockname()[1])
        assert "Choose another with --port" in site.refusal(None)
    assert site.actor_processes() == before


def test_resubmitting_upgrades_in_place(site):
    first, second = said("situation.icpFit"), said("situation.meetingBooked")
    assert site.api.post("/v1/events", content=jsonl([first])).json() == {"accepted": 1, "duplicates": 0}
    old_job, old_actors = site.serving, site.actor_processes()
    checkout, marks = site.checkout(), site.folder / "marks"
    marks.mkdir()
    with (checkout / "actors/__init__.py").open("a") as code:
        code.write(f"\nimport os\nopen(f'{marks}/{{os.getpid()}}', 'w').close()\n")

    site.serve(checkout)

    assert site.state(old_job) == "SUCCEEDED", site.log(old_job)
    assert not any(map(is_running, old_actors))
    assert {str(actor["pid"]) for actor in site.actors()} <= {mark.name for mark in marks.iterdir()}
    assert site.api.post("/v1/events", content=jsonl([first, second])).json() == {"accepted": 1, "duplicates": 1}
    site.operator.ok("verify")


def test_stopping_the_job_leaves_no_actor(site):
    job, actors = site.serving, site.actor_processes()
    assert site.actors_known_to_ray()
    site.serving = None
    site.ray_job("stop", job)
    assert site.state(job) == "STOPPED"
    wait_until(lambda: not site.actors_known_to_ray() and not any(map(is_running, actors)), 15)


def test_sqlite_is_refused_on_two_nodes(idle_site):
    log = idle_site.refusal({"PULSE_DATABASE_URL_FILE": "", "PULSE_HOME": str(idle_site.folder / "sqlite")})
    assert "SQLite" in log and "PULSE_DATABASE_URL" in log
