"""A real process is killed at each step in turn, and another takes over."""

import json
import os
import signal
import subprocess
import sys
from datetime import timedelta
from itertools import count
from pathlib import Path

import pytest
from freezegun import freeze_time

from ledger import outbox
from ledger.store import Store
from tests.support.engagement import CHIEF, Office
from tests.support.json_service import SECRETS


@pytest.fixture(scope="module")
def is_killed():
    command, root = [sys.executable, "-m", "tests.support.dying"], Path(__file__).parents[3]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=root, env=os.environ | SECRETS, **pipes) as forker:

        def order(**given):
            print(json.dumps(given), file=forker.stdin, flush=True)
            code = int(forker.stdout.readline())
            assert code in (0, -signal.SIGKILL)
            return bool(code)

        yield order


def test_a_signed_off_draft_never_leaves_twice_and_is_called_sent_only_if_it_left(tmp_path, graph, is_killed):
    url, sources, seen = f"sqlite:///{tmp_path}/ledger.db", {"graph": graph.settings}, []
    office = Office(store := Store(url), sources=sources)
    for step in count():
        draft = office.draft(f"Plan {step}.")
        said = {"id": draft["id"], "digest": draft["digest"]}
        if not is_killed(url=url, sources=sources, step=step, kind="sign_off", data=said):
            break
        office = Office(store, sources=sources).settle()
        left = sum(it["body"]["content"] == draft["text"] for it in graph.sent)
        seen.append((draft, office.desk.draft(draft["id"])["status"], left))
    assert {it[1:] for it in seen} == {("awaiting_signoff", 0), ("sent", 1), ("uncertain", 0), ("uncertain", 1)}

    with freeze_time(timedelta(minutes=1)):  # The look-ups are due.
        office = Office(store, sources=sources)
        office.do("ring_tick")
        office.settle()
    for draft, status, left in seen:
        assert sum(it["body"]["content"] == draft["text"] for it in graph.sent) == left
        assert office.desk.draft(draft["id"])["status"] == ("sent" if left else status)


def test_a_queued_row_is_written_once(tmp_path, devops, is_killed):
    url, sources, rows = f"sqlite:///{tmp_path}/ledger.db", {"azure_devops": devops.settings}, []
    office, waited = Office(store := Store(url), sources=sources), 0
    for step in count():
        rows.append(row := office.orders.make(f"{CHIEF}.propose_row", {"title": f"Row {step}"}))
        if not is_killed(url=url, sources=sources, step=step, kind="queue_row", data={"id": row}):
            break
        office = Office(store, sources=sources)
        if office.desk.row(row)["status"] == "proposed":  # The command was never answered, so it is given again.
            office.tell("queue_row", id=row)
        office.do("ring_tick")
        if pending := outbox.rows(office.settle().store, ["pending"]):
            waited += 1
            outbox.review(store, [it.key for it in pending], "pending", 0)  # As if its wait were over.
            office.settle()
    assert waited >= 4
    assert [it["System.Title"] for it in devops.made.values()] == [f"Row {n}" for n in range(len(rows))]
    assert [office.desk.row(it)["note"] for it in rows] == [str(it) for it in devops.made]
