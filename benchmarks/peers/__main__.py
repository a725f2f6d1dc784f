"""Times Pulse beside its peers: python -m benchmarks.peers. It needs `pip install -e '.[peers]'` and PostgreSQL."""

import argparse
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

import orjson
import psycopg

from benchmarks.harness import bodies, seconds
from benchmarks.load import stream
from benchmarks.peers.clients import post_all, post_until_taken
from benchmarks.peers.systems import OnPeer, OnPulse
from ledger.events import DEAL_STREAM, partition_of
from tests.support.postgres import Postgres, find_binaries

SYSTEMS = ("pulse", "eventsourcing", "dbos")
SINGLES, CLIENTS, KILLS = 5_000, 64, 5
BATCHES, SINGLY, KILLED, REPLAY = (
    "Batches of 1,000, events/s", f"{CLIENTS} clients, single events/s", "Kill -9 to next ack, ms", "Full replay, s",
)  # fmt: skip


def timed(system: OnPulse | OnPeer, events: list[dict], deals: int, seed: int) -> tuple[dict[str, float], dict]:
    """The records are read before the single events, whose order differs from run to run."""
    later = [it | {"key": f"later-{it['key']}"} for it in stream(SINGLES, deals, seed + 1)]
    with system.serving() as port:
        taken_s, accepted = post_all(port, [it.encode() for it in bodies(events)], 1)
        if accepted != len({it["key"] for it in events}):
            raise SystemExit(f"It accepted {accepted} events.")
        figures = {BATCHES: len(events) / taken_s}
        system.settle()
        replay_s, records = seconds(system.replay), system.records()
        figures[SINGLY] = len(later) / post_all(port, [*map(orjson.dumps, later)], CLIENTS)[0]
        gaps_ms = []
        for number, event in enumerate(later[:KILLS]):
            system.settle()
            started = time.perf_counter()
            system.kill(partition_of(DEAL_STREAM, event["deal"]))
            post_until_taken(port, orjson.dumps(event | {"key": f"after-{number}"}))
            gaps_ms.append(1e3 * (time.perf_counter() - started))
    return figures | {KILLED: statistics.median(gaps_ms), REPLAY: replay_s}, records


def bare_copy(url: str, events: list[dict]) -> float:
    """Events a second into a table with one key, a commit for each 1,000. Nothing is parsed or checked."""
    rows = [(it["deal"], number, orjson.dumps(it).decode()) for number, it in enumerate(events)]
    with psycopg.connect(url) as connection, connection.cursor() as cursor:
        cursor.execute("CREATE TABLE events (deal text, number int, body text, PRIMARY KEY (deal, number))")
        started = time.perf_counter()
        for start in range(0, len(rows), 1_000):
            with cursor.copy("COPY events FROM STDIN (FORMAT BINARY)") as copy:
                copy.set_types(["text", "int4", "text"])
                for row in rows[start : start + 1_000]:
                    copy.write_row(row)
            connection.commit()
        return len(rows) / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=200_000, help="100 to a deal")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    options = parser.parse_args()
    events = stream(options.events, deals := options.events // 100, options.seed)
    figures, records = {}, {}
    with closing(Postgres(find_binaries())) as postgres, tempfile.TemporaryDirectory() as folder:
        for name in options.only:
            url = postgres.new_database()
            system = OnPulse(Path(folder), url) if name == "pulse" else OnPeer(name, url)
            figures[name], records[name] = timed(system, events, deals, options.seed)
        copied = bare_copy(postgres.new_database(), events)
    print(f"| | {' | '.join(figures)} |\n|{'---|' * (len(figures) + 1)}")
    for row in (BATCHES, SINGLY, KILLED, REPLAY):
        print(f"| {row} | {' | '.join(f'{it[row]:,.{int(row == REPLAY)}f}' for it in figures.values())} |")
    print(f"\nBare COPY: {copied:,.0f} events/s.")
    if any(it != records[options.only[0]] or len(it) != deals for it in records.values()):
        raise SystemExit("The systems ended with different records.")
    print(f"All ended with the same {deals:,} records and gates.")


if __name__ == "__main__":
    main()
