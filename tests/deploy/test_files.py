"""What can be checked of the deployment files without Kubernetes or a Docker engine."""

import re
import shlex
import tomllib
from pathlib import Path

from ruamel.yaml import YAML

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
TO_INSTALL = {*PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]}
TO_INSTALL |= {"pyproject.toml", "requirements.txt", PROJECT["project"]["readme"]}


def documents(name):
    return list(YAML(typ="safe").load_all(ROOT / "deploy" / name))


def pods(job):
    cluster = job["spec"]["rayClusterSpec"]
    return [group["template"] for group in (cluster["headGroupSpec"], *cluster["workerGroupSpecs"])]


def test_the_rayjob_gives_secrets_to_every_pod_and_none_to_the_job():
    job, _ = documents("rayjob.yaml")
    assert (job["apiVersion"], job["kind"]) == ("ray.io/v1", "RayJob")
    assert "runtimeEnvYAML" not in job["spec"]
    assert "PULSE_" not in job["spec"]["entrypoint"]
    assert job["spec"]["rayClusterSpec"]["authOptions"] == {"mode": "token"}
    containers = [container for pod in pods(job) for container in pod["spec"]["containers"]]
    assert [(it["envFrom"], it.get("env")) for it in containers] == [([{"secretRef": {"name": "pulse"}}], None)] * 2


def test_the_rayjob_has_no_deadline_and_names_the_pinned_ray():
    job, _ = documents("rayjob.yaml")
    assert "activeDeadlineSeconds" not in job["spec"]
    assert f"ray=={job['spec']['rayClusterSpec']['rayVersion']}" in (ROOT / "requirements.txt").read_text().split()


def test_the_service_reaches_the_api_on_the_head_alone():
    job, service = documents("rayjob.yaml")
    selector = service["spec"]["selector"].items()
    assert [selector <= pod["metadata"]["labels"].items() for pod in pods(job)] == [True, False]
    [port] = service["spec"]["ports"]
    assert shlex.split(job["spec"]["entrypoint"])[2:] == ["--host", "0.0.0.0", "--port", str(port["targetPort"])]


def test_the_image_and_the_launcher_take_every_package_and_nothing_else_from_the_checkout():
    lines = (ROOT / ".dockerignore").read_text().splitlines()
    assert "*" in lines
    assert {line[1:] for line in lines if line.startswith("!")} == TO_INSTALL | {"deploy/serve.py"}
    [cluster] = documents("cluster.yaml")
    assert set(cluster["file_mounts"].values()) == TO_INSTALL | {"deploy", "~/.pulse-secrets"}


def test_no_file_stops_ray_by_name():
    [cluster] = documents("cluster.yaml")
    assert cluster["head_start_ray_commands"] and cluster["worker_start_ray_commands"]  # The defaults would.
    files = [path for path in (ROOT / "deploy").iterdir() if path.is_file()]
    assert [path.name for path in files if re.search(r"ray\s+(stop|down)", path.read_text())] == []
