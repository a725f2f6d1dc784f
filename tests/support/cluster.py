"""A real Ray cluster of two nodes on this machine. Its processes are ended by pid, so other clusters are safe."""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil

from tests.support.commands import is_running, wait_until
from tests.support.postgres import free_port

BIN = Path(sys.executable).parent
# Given 127.0.0.1, Ray swaps in the machine's outward address. It leaves the rest of the loopback range alone.
HEAD_IP, WORKER_IP = "127.0.0.2", "127.0.0.3"
OBJECT_STORE_BYTES = 100 * 2**20
# Test processes run side by side, and each has ports of its own.
FIRST_WORKER_PORT = 10_000 + 5_000 * (int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:]) % 4)
PORTS_PER_NODE = 100
# A silent node is declared dead after 2 to 3 s. The timeout is longer, so that a busy one is not.
FAST_DETECTION = {
    "RAY_health_check_initial_delay_ms": "0",
    "RAY_health_check_period_ms": "500",
    "RAY_health_check_timeout_ms": "2000",
    "RAY_health_check_failure_threshold": "4",
}


def processes_of(sessions):
    """The sessions' live processes, and their descendants: a job's driver starts a session of its own."""
    found = set()
    for process in psutil.process_iter():
        with suppress(ProcessLookupError, psutil.NoSuchProcess):
            if process not in found and os.getsid(process.pid) in sessions:
                found |= {process, *process.children(recursive=True)}
    return [process for process in found if is_running(process)]


def kill_all(find):
    """Looks again after each round, since a process may have forked in the meantime."""
    while found := find():
        for process in found:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        wait_until(lambda: not any(map(is_running, found)))


class Cluster:
    """A head and a worker, as a context manager. `environment` is the nodes' whole environment."""

    def __init__(self, folder, environment, jobs_api=False):
        self.folder, self._given = Path(folder), dict(environment)
        self._port, self._jobs_port = free_port(), free_port()
        self.jobs_url = f"http://127.0.0.1:{self._jobs_port}" if jobs_api else None
        self._nodes = []

    def __enter__(self):
        with ExitStack() as stack:
            # Under /tmp because the path of a socket may be only about 100 bytes long.
            self._temp = tempfile.mkdtemp(prefix="pulse-c-", dir="/tmp")
            stack.callback(shutil.rmtree, self._temp, ignore_errors=True)
            stack.callback(self._kill, self._nodes)
            home = self.folder / "ray-home"
            home.mkdir(parents=True, exist_ok=True)
            # Without this file Ray asks the clouds' metadata addresses, even with usage statistics off.
            (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
            self.environment = {
                "HOME": str(home),
                "RAY_ADDRESS": f"{HEAD_IP}:{self._port}",
                "RAY_AUTH_MODE": "token",
                "RAY_AUTH_TOKEN": secrets.token_hex(32),
                "RAY_TMPDIR": self._temp,
                "RAY_USAGE_STATS_ENABLED": "0",
            }
            dashboard = [f"--include-dashboard={bool(self.jobs_url)}", f"--dashboard-port={self._jobs_port}"]
            client = f"--ray-client-server-port={free_port()}"
            self._start(HEAD_IP, "--head", f"--port={self._port}", client, *dashboard)
            self.start_worker()
            self._undo = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._undo.close()

    def start_worker(self):
        """Returns once it has joined."""
        self._worker = self._start(WORKER_IP, f"--address={self.environment['RAY_ADDRESS']}")

    def kill_worker(self):
        self._kill([self._worker])
        self._nodes[self._nodes.index(self._worker)] = None

    def processes(self):
        """Every live process of both nodes, as psutil processes."""
        return processes_of({node.pid for node in self._nodes if node})

    def worker_processes(self):
        return processes_of({self._worker.pid})

    def _start(self, address, *options):
        number = len(self._nodes)
        first_port = FIRST_WORKER_PORT + number * PORTS_PER_NODE
        command = [
            *(BIN / "ray", "start", "--block", "--disable-usage-stats", f"--node-ip-address={address}", *options),
            *("--num-cpus=1", "--num-gpus=0", f"--object-store-memory={OBJECT_STORE_BYTES}"),
            *(f"--min-worker-port={first_port}", f"--max-worker-port={first_port + PORTS_PER_NODE - 1}"),
            f"--dashboard-agent-listen-port={free_port()}",
            f"--temp-dir={self._temp}/{number}",  # In a shared one, each node would unpack a job over the other's copy.
        ]
        path = f"{BIN}{os.pathsep}{self._given.get('PATH', os.defpath)}"  # A job's `python` is the tests' own.
        environment = FAST_DETECTION | self._given | self.environment | {"PATH": path, "PYTHONUNBUFFERED": "1"}
        log = self.folder / f"node-{number}.log"
        with log.open("w") as output:
            node = subprocess.Popen(
                command,
                env=environment,
                cwd=self._temp,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        self._nodes.append(node)

        def has_joined():  # Ray says this only after the head has registered the node.
            assert node.poll() is None, log.read_text()
            return "Ray runtime started" in log.read_text()

        wait_until(has_joined)
        return node

    def _kill(self, nodes):
        started = [node for node in nodes if node]
        kill_all(lambda: processes_of({node.pid for node in started}))
        for node in started:
            node.wait()
