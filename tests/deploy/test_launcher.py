"""deploy/cluster.yaml, through the real `ray up` and `ray submit`, on two machines that a private sshd stands for."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx
import pytest
from ruamel.yaml import YAML

from tests.support.cluster import (
    BIN,
    FIRST_WORKER_PORT,
    HEAD_IP,
    OBJECT_STORE_BYTES,
    PORTS_PER_NODE,
    WORKER_IP,
    kill_all,
    processes_of,
)
from tests.support.commands import TOKEN, Pulse, is_running, need, wait_until
from tests.support.deals import jsonl, said
from tests.support.postgres import free_port
from tests.support.sshd import Sshd, find_sshd

ROOT = Path(__file__).parents[2]
RAY_TOKEN = "ray-token-for-tests"


def offline_install():
    """With no package index, a node borrows the tests' dependencies. Pulse itself comes from the file mounts."""
    site = f"~/pulse-venv/lib/python{sysconfig.get_python_version()}/site-packages"
    return [
        f"{sys.executable} -m venv --without-pip ~/pulse-venv",
        f"printf '%s\\n' ~/pulse-src {sysconfig.get_path('purelib')} > {site}/pulse.pth",
        f'(echo "#!$HOME/pulse-venv/bin/python"; tail -n +2 {BIN / "ray"}) > ~/pulse-venv/bin/ray',
        "chmod +x ~/pulse-venv/bin/ray",
    ]


class Launcher:
    """The operator's machine."""

    def __init__(self, folder, sshd, url):
        self.sshd, self.file, self.log = sshd, folder / "cluster.yaml", folder / "launcher.log"
        self.jobs_port, self._commands = free_port(), []
        self.pulse = Pulse(folder, url)
        secrets = folder / "operator/.pulse-secrets"
        secrets.mkdir(parents=True)
        for name, value in {"ray_token": RAY_TOKEN, "database_url": url, "api_token": TOKEN}.items():
            (secrets / name).write_text(f"{value}\n")
        self.environment = {
            "HOME": str(secrets.parent),
            "PATH": os.pathsep.join([str(sshd.bin), os.environ["PATH"]]),
            "TMPDIR": str(folder),
            "RAY_USAGE_STATS_ENABLED": "0",
        }
        self.file.write_text(json.dumps(self._config()))

    def _config(self):
        config = YAML(typ="safe").load(ROOT / "deploy/cluster.yaml")
        config["provider"] |= {"head_ip": HEAD_IP, "worker_ips": [WORKER_IP]}
        config["auth"] = {"ssh_user": self.sshd.user, "ssh_private_key": str(self.sshd.key)}
        config["setup_commands"] = offline_install() + [it for it in config["setup_commands"] if "venv" not in it]
        # The two nodes share a machine, so each needs an address and ports of its own.
        port = str(free_port())
        head = f"{HEAD_IP} --dashboard-port={self.jobs_port} --ray-client-server-port={free_port()}"
        for number, (kind, address) in enumerate({"head": head, "worker": WORKER_IP}.items()):
            [command] = config[f"{kind}_start_ray_commands"]
            first = FIRST_WORKER_PORT + number * PORTS_PER_NODE
            config[f"{kind}_start_ray_commands"] = [
                f"{command.replace('6379', port)} --node-ip-address={address}"
                f" --min-worker-port={first} --max-worker-port={first + PORTS_PER_NODE - 1}"
                f" --dashboard-agent-listen-port={free_port()}"
            ]
        return config

    def start(self, verb, *arguments):
        with self.log.open("a") as log:
            command = subprocess.Popen(
                [BIN / "ray", verb, self.file, *map(str, arguments)],
                env=self.environment,
                cwd=ROOT,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self._commands.append(command)
        return command

    def ok(self, verb, *arguments):
        assert self.start(verb, *arguments).wait(150) == 0, self.log.read_text()

    def live_nodes(self):
        headers = {"Authorization": f"Bearer {RAY_TOKEN}"}
        answer = httpx.get(f"http://127.0.0.1:{self.jobs_port}/api/v0/nodes", headers=headers, trust_env=False)
        return {node["node_ip"] for node in answer.json()["data"]["result"]["result"] if node["state"] == "ALIVE"}

    def node_processes(self, *addresses):
        files = [self.sshd.homes[address] / ".pulse-node/pid" for address in addresses]
        return processes_of({int(file.read_text()) for file in files if file.exists()})

    def close(self):
        kill_all(self.sshd.processes)  # First: a driver whose connection has closed could no longer be found.
        kill_all(lambda: processes_of({it.pid for it in self._commands}) + self.node_processes(*self.sshd.homes))
        for command in self._commands:
            command.wait()


@pytest.fixture
def launcher(tmp_path, postgres):
    need(find_sshd(), "sshd")
    for program in ("ssh", "rsync", "flock"):
        need(shutil.which(program), program)
    with ExitStack() as stack:
        sshd = stack.enter_context(Sshd(tmp_path / "sshd", [HEAD_IP, WORKER_IP]))
        for home in sshd.homes.values():
            # Under /tmp because the path of a socket may be only about 100 bytes long.
            temp = stack.enter_context(tempfile.TemporaryDirectory(prefix="pulse-l-", dir="/tmp"))
            (home / ".bashrc").write_text(
                f'export PATH="{sshd.bin}:$PATH" RAY_TMPDIR={temp}\n'
                f"export RAY_DEFAULT_OBJECT_STORE_MAX_MEMORY_BYTES={OBJECT_STORE_BYTES}\n"
            )
        made = Launcher(tmp_path, sshd, postgres.new_database())
        stack.callback(made.close)
        yield made


def test_ray_up_then_ray_submit_serves_and_takes_an_event(launcher):
    launcher.ok("up", "--yes")
    wait_until(lambda: launcher.live_nodes() == {HEAD_IP, WORKER_IP})
    assert httpx.get(f"http://127.0.0.1:{launcher.jobs_port}/api/jobs/", trust_env=False).status_code == 401

    port = free_port()
    submitted = launcher.start("submit", "deploy/serve.py", "--", "--port", port)
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as http:

        def is_healthy():
            assert submitted.poll() is None, launcher.log.read_text()
            with suppress(httpx.TransportError):
                return http.get("/healthz").status_code == 200
            return False

        wait_until(is_healthy)
        http.headers["Authorization"] = f"Bearer {TOKEN}"
        event = said("situation.icpFit")
        assert http.post("/v1/events", content=jsonl([event])).json() == {"accepted": 1, "duplicates": 0}
        actors = {actor["pid"] for actor in http.get("/v1/status").json()["actors"]}

    assert [it["key"] for it in launcher.pulse.events("--type", "evidence")] == [event["key"]]
    # On this cluster, and not on a private Ray of the script's own.
    assert actors and actors <= {process.pid for process in launcher.node_processes(HEAD_IP, WORKER_IP)}

    head = launcher.node_processes(HEAD_IP)
    launcher.ok("exec", "bash ~/pulse-src/deploy/node.sh")
    wait_until(lambda: not any(map(is_running, head)), 30)
