"""Has the chief of staff do one thing in a process of its own, which is killed at a chosen step.

A step is the moment before a commit that writes, and the moments before and after each request to a service.
Each line of stdin is an order. Its process is forked from this one, so the libraries load once.
"""

import json
import os
import signal
import sys

import httpx
import sqlalchemy as sa

from ledger.store import Store
from tests.support.engagement import Office, configured, settings


def die_at(step, engine):
    left, has_written, send = [step], [False], httpx.HTTPTransport.handle_request

    def take_a_step():
        left[0] -= 1
        if left[0] < 0:
            os.kill(os.getpid(), signal.SIGKILL)

    def request(transport, asked):
        take_a_step()
        (answer := send(transport, asked)).read()
        take_a_step()
        return answer

    @sa.event.listens_for(engine, "before_cursor_execute")
    def note(connection, cursor, statement, *_):
        has_written[0] |= statement.startswith(("INSERT", "UPDATE"))

    @sa.event.listens_for(engine, "commit")
    def commit(connection):
        if has_written[0]:
            has_written[0] = False
            take_a_step()

    httpx.HTTPTransport.handle_request = request


def obey(url, sources, step, kind, data):
    office = Office(Store(url), sources=sources)
    die_at(step, office.store.engine)
    office.tell(kind, **data)
    if kind == "queue_row":
        office.do("ring_tick")
    office.settle()


if __name__ == "__main__":
    import skills.ring.devops.backlog
    import skills.ring.graph.sending  # noqa: F401

    for line in sys.stdin:
        order = json.loads(line)
        configured(settings(sources=order["sources"]))
        if not (child := os.fork()):
            sys.stdout = sys.stderr
            obey(**order)
            os._exit(0)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
