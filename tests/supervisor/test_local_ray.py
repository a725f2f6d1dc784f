"""The Ray that Pulse starts keeps to this machine and does not outlive it."""

import ipaddress
import re
import shutil
import subprocess
import sys
from pathlib import Path

import psutil

from tests.support.commands import Served, is_running, need, wait_until
from tests.support.deals import crm, jsonl

ASK_WITHOUT_TOKEN = "import sys, ray._raylet as r; r.GcsClient(address=sys.argv[1]).internal_kv_keys(b'', None, 5)"


def is_loopback(text):
    address = ipaddress.ip_address(text)
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def test_it_listens_on_loopback_wants_a_token_and_is_gone_after_ctrl_c(pulse):
    with Served(pulse) as served:
        wait_until(lambda: served.actors("standby"))
        family = [served.process, *served.process.children(recursive=True)]
        listening = [
            it.laddr
            for process in family
            if is_running(process)
            for it in process.net_connections()
            if it.status == psutil.CONN_LISTEN
        ]
        assert len(listening) >= 5
        assert all(is_loopback(address.ip) for address in listening), listening

        commands = " ".join(word for process in family if is_running(process) for word in process.cmdline())
        address, folder = re.search(r"--gcs-address=(\S+)", commands)[1], re.search(r"--temp_dir=(\S+)", commands)[1]
        stranger = pulse.environment | {
            "RAY_AUTH_MODE": "disabled",
            "RAY_py_gcs_connect_timeout_s": "2",
            "RAY_nums_py_gcs_reconnect_retry": "1",
        }
        asked = subprocess.run(
            [sys.executable, "-c", ASK_WITHOUT_TOKEN, address],
            env=stranger,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert asked.returncode != 0 and "token" in asked.stderr.lower(), asked.stderr

        assert served.interrupt() == 0
        wait_until(lambda: not any(map(is_running, family)), 10)
        assert not Path(folder).exists() and not (pulse.home / "serve.json").exists()
        assert "Traceback" not in served.log.read_text()


def test_it_goes_with_a_killed_serve_and_the_next_command_takes_over(pulse):
    with Served(pulse) as served:
        family = served.process.children(recursive=True)
        served.process.kill()
        wait_until(lambda: not any(map(is_running, family)))
    assert pulse.json("status")["serving"] is False
    assert pulse.json("ingest", pulse.write("e.jsonl", jsonl([crm()])))["accepted"] == 1


def test_the_demo_tells_its_story_and_no_process_addresses_another_machine(pulse):
    need(shutil.which("strace"), "strace")
    trace = pulse.folder / "trace"
    watched = [
        "strace",
        "-f",
        "--seccomp-bpf",
        "-e",
        "trace=connect,bind,sendto,sendmsg,sendmmsg",
        "-s",
        "0",
        "-o",
        trace,
    ]
    demo = subprocess.run(
        [*watched, *pulse.command("demo", "--once")], env=pulse.environment, capture_output=True, text=True
    )
    assert demo.returncode == 0, demo.stderr
    for words in ("303 deals: 45 open", "% to win", "G2 is blocked by:", "ce_slip (high)", "competitors: Fieldmark"):
        assert words in demo.stdout
    assert not pulse.home.exists()
    calls = trace.read_text()
    addresses = set(re.findall(r'inet_addr\("(.*?)"\)', calls)) | set(
        re.findall(r'inet_pton\(AF_INET6, "(.*?)"', calls)
    )
    assert addresses and all(map(is_loopback, addresses)), addresses
    assert "htons(53)" not in calls
