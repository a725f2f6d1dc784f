"""Starts or joins a Ray cluster. Ray reads its switches on import, so nothing may import it before this runs."""

import logging
import os
import secrets
import tempfile
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from unittest import mock

from ledger.errors import PulseError

OBJECT_STORE_BYTES = 512 * 2**20


def is_shared() -> bool:
    return (os.environ.get("RAY_ADDRESS") or "local") != "local"


@contextmanager
def join(namespace: str) -> Iterator[None]:
    """Joins the cluster at RAY_ADDRESS, or else runs a private one that ends with the block."""
    address = os.environ.get("RAY_ADDRESS") or "local"
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ["RAY_ENABLE_UV_RUN_RUNTIME_ENV"] = "0"
    # Actors' log lines reach stderr as they were written.
    os.environ["RAY_DISABLE_WORKER_LOG_PREFIX"] = "1"
    os.environ["RAY_DEDUP_LOGS"] = "0"
    if address == "local":
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # Despite its name, this binds every port to loopback.
        os.environ.update(RAY_worker_niceness="0")  # Ray would rank the shards below every other process.
        os.environ["RAY_AUTH_MODE"] = "token"
        os.environ["RAY_AUTH_TOKEN"] = secrets.token_hex(32)
    import ray

    with ExitStack() as stack:
        # Under /tmp because the path of a socket may be only about 100 bytes long.
        folder = stack.enter_context(
            tempfile.TemporaryDirectory(prefix="pulse-ray-", dir="/tmp", ignore_cleanup_errors=True)
        )
        stack.callback(ray.shutdown)
        try:
            if address == "local":
                _start_private(namespace, folder)
            else:
                ray.init(address, namespace=namespace, logging_level=logging.ERROR)
        except Exception as error:  # Ray raises a bare Exception when its node is slow to start.
            doing = (
                "start Ray on this machine" if address == "local" else f"join the Ray cluster at RAY_ADDRESS={address}"
            )
            raise PulseError(f"Cannot {doing}: {error}") from error
        yield


def _start_private(namespace: str, folder: str) -> None:
    import ray

    # With no dashboard, the API server's one job is usage statistics. Even when those are off it asks the
    # clouds' metadata addresses, and Ray has no switch for that, so the process is not started.
    with mock.patch("ray._private.node.Node.start_api_server"):
        ray.init(
            "local",
            namespace=namespace,
            include_dashboard=False,
            num_cpus=2,
            num_gpus=0,
            object_store_memory=OBJECT_STORE_BYTES,
            logging_level=logging.ERROR,
            _temp_dir=folder,
        )


def refuse_exposed(secret_names: Collection[str]) -> None:
    import ray

    if exposed := sorted(set(secret_names) & set(ray.get_runtime_context().runtime_env.get("env_vars") or ())):
        raise PulseError(
            f"The job's runtime_env holds {', '.join(exposed)}, and Ray shows that to every client. Change the secret. "
            f"Set it in the nodes' own environment, or put it in a file and name that in {exposed[0]}_FILE."
        )


def only_node() -> str:
    import ray

    if (nodes := sum(node["Alive"] for node in ray.nodes())) > 1:  # type: ignore[no-untyped-call]
        raise PulseError(
            f"This cluster has {nodes} nodes, and a SQLite ledger is a file on one of them, which the others cannot "
            "safely write. Set PULSE_DATABASE_URL to a PostgreSQL database; `pulse backup` and `restore` move the data."
        )
    return ray.get_runtime_context().get_node_id()
