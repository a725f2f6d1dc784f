"""Starts or joins a Ray cluster. Ray reads its switches on import, so nothing may import it before this runs."""

import logging
import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from unittest import mock

from ledger.errors import PulseError

OBJECT_STORE_BYTES = 512 * 2**20


@contextmanager
def cluster(namespace: str) -> Iterator[None]:
    """Joins the cluster at RAY_ADDRESS, or else runs a private one that ends with the block."""
    address = os.environ.get("RAY_ADDRESS") or "local"
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ["RAY_ENABLE_UV_RUN_RUNTIME_ENV"] = "0"
    # Actors' log lines reach stderr as they were written.
    os.environ["RAY_DISABLE_WORKER_LOG_PREFIX"] = "1"
    os.environ["RAY_DEDUP_LOGS"] = "0"
    if address == "local":
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # Despite its name, this binds every port to loopback.
        os.environ["RAY_AUTH_MODE"] = "token"
        os.environ["RAY_AUTH_TOKEN"] = secrets.token_hex(32)
    import ray

    with ExitStack() as stack:
        # Under /tmp because the path of a socket may be only about 100 bytes long.
        folder = stack.enter_context(
            tempfile.TemporaryDirectory(prefix="pulse-ray-", dir="/tmp", ignore_cleanup_errors=True)
        )
        stack.callback(ray.shutdown)
        if address == "local":
            # With no dashboard, the API server's one job is usage statistics. Even when those are off it asks the
            # clouds' metadata addresses, and Ray has no switch for that, so the process is not started.
            with mock.patch("ray._private.node.Node.start_api_server"):
                ray.init(
                    address,
                    namespace=namespace,
                    include_dashboard=False,
                    num_cpus=2,
                    num_gpus=0,
                    object_store_memory=OBJECT_STORE_BYTES,
                    logging_level=logging.ERROR,
                    _temp_dir=folder,
                )
        else:
            try:
                ray.init(address, namespace=namespace, logging_level=logging.ERROR)
            except (ConnectionError, ValueError) as error:
                raise PulseError(f"Cannot join the Ray cluster at RAY_ADDRESS={address}: {error}") from error
        yield
