"""Times calendars, leads, calls, the inbox, questions and webhooks: python -m benchmarks.sources [--postgres]"""

import random
import resource
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial
from itertools import count

from benchmarks.harness import seconds, workspaces
from tests.support.commands import Pulse, Served, wait_until
from tests.support.deals import crm, jsonl, today
from tests.support.desk import ANA, calendar, contacts, entry
from tests.support.vendors import CONNECT_KEY, Vendors, connect_notice

# Deals, calendar entries and leads, and calls.
SIZES = ((500, 100, 3), (50_000, 10_000, 300))
WORDS_AN_HOUR = 9_000
_CONNECTIONS = (
    "connections: [{kind: leads}, {kind: docusign}, {kind: calendar, url_from: FEED_URL, every_minutes: 720}]"
)
_SELLER = ("How do you plan the {} today?", "What happens when the {} are late?", "Who else looks at the {}?")
_BUYER = (
    "We keep the {} in {n} spreadsheets, and somebody updates them by hand every morning before the shift starts.",
    "Honestly the {} cost us about {n} hours a week, and it has been getting worse since the spring.",
    "I would have to ask our finance director about the {}, she has been here for {n} years.",
    "Right, that makes sense, we looked at the {} about {n} months ago and did not get very far.",
)
_THINGS = ("routes", "invoices", "rosters", "deliveries", "claims", "orders", "audits")
Timings = Iterator[tuple[str, str]]


def buyer(number: int) -> str:
    return f"Dana Okoye{number} <dana@c{number}.example>"


def call(number: int, words: int, chance: random.Random) -> str:
    guest = buyer(number)
    lines = [f"Date: {datetime.now(UTC):%Y-%m-%d}", f"Attendees: {ANA}, {guest}", ""]
    while words > 0:
        for who, sayings in ((ANA, _SELLER), (guest, _BUYER)):
            said = chance.choice(sayings).format(chance.choice(_THINGS), n=chance.randrange(2, 900))
            lines.append(f"{who.partition(' <')[0]}: {said}")
            words -= len(said.split())
    return "\n".join(lines)


def timed(action: Callable[[], object]) -> str:
    before_s = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    wall_s = seconds(action)
    return f"{wall_s:.2f} s ({resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before_s:.2f} s of user CPU)"


def commands(pulse: Pulse, feed: Vendors, size: tuple[int, int, int], chance: random.Random) -> Timings:
    (deals, rows, calls), now = size, today()
    pulse.ok("init")
    pulse.edit("pulse.yaml", "\ndomains: []", "\ndomains: [seller.example]")
    pulse.edit("pulse.yaml", "\nconnections: []", f"\n{_CONNECTIONS}")
    listed = [
        crm(now - 200, deal=f"d{n}", name=f"C{n} rollout", owner=f"Rep No{n % 50}", contacts=contacts(buyer(n)))
        for n in range(deals)
    ]
    pulse.ok("ingest", pulse.write("deals.jsonl", jsonl(listed)), "--backfill")
    # One guest in ten has no deal, so the inbox fills.
    guests = [buyer(chance.randrange(deals) + deals * (n % 10 == 0)) for n in range(rows)]
    diary = calendar(*(entry(f"m{n}", now + n % 120 - 80, ANA, it, changed=now - 90) for n, it in enumerate(guests)))
    feed.feeds["/feed.ics"] = diary
    leads = [f"lee{n}@c{2 * deals + n // 2}.example,Lee Park{n},Company {n // 2}" for n in range(rows)]
    pulse.write("leads.csv", "\n".join(["Email,Name,Company", *leads]))
    (pulse.folder / "calls").mkdir()
    for n in range(calls):
        pulse.write(f"calls/{n}.txt", call(n, WORDS_AN_HOUR // 6, chance))
    for name, *command in (
        (f"ingest, a calendar of {rows:,} entries", "ingest", pulse.write("diary.ics", diary)),
        ("sync, the same as a feed", "sync"),
        ("sync, with nothing new", "sync"),
        ("doctor", "doctor"),
        (f"leads load, {rows:,} rows", "leads", "load", "leads.csv"),
        ("leads refer", "leads", "refer", "al@referred.example", "--by", "Fleet Advisers"),
        ("ingest, a call of an hour", "ingest", pulse.write("hour.txt", call(calls, WORDS_AN_HOUR, chance))),
        (f"manifest, {calls} calls of ten minutes", "manifest", "calls"),
        ("ingest, that manifest", "ingest", "calls/manifest.csv"),
        ("inbox", "inbox"),
        ("questions", "questions"),
        ("questions --owner", "questions", "--owner", "Rep No1"),
        ("answer", "answer", "d0", "icp_fit", "yes"),
    ):  # fmt: skip
        yield f"pulse {name}", timed(partial(pulse.ok, *command))
    yield "pulse place", timed(partial(pulse.ok, "place", pulse.json("inbox")[0]["id"], "d1"))


def routes(pulse: Pulse) -> Timings:
    with Served(pulse) as served:
        http, numbers = served.http, count(1)
        wait_until(lambda: served.actors("standby"), 600)

        def sign() -> object:
            n = next(numbers)
            body, headers = connect_notice("envelope-completed", datetime.now(UTC), buyer(n), envelope=f"e-{n}")
            return http.post("/v1/hooks/docusign", content=body, headers=headers).raise_for_status()

        def lead() -> object:
            form = {"email": f"al@form{next(numbers)}.example", "challenge": "Late vans"}
            return http.post("/v1/hooks/leads?token=hush", data=form).raise_for_status()

        actions = {"POST /v1/hooks/docusign": sign, "POST /v1/hooks/leads": lead}
        for route in ("/v1/inbox", "/v1/questions", "/v1/questions?owner=Rep No1", "/v1/questions?deal=d1"):
            actions[f"GET {route}"] = partial(http.get, route)
        for name, action in actions.items():
            times = sorted(seconds(action) for _ in range(3))
            yield name, f"{times[1]:.2f} s (at most {times[-1]:.2f} s)"


def main() -> None:
    with workspaces(__doc__) as (workspace, seed), Vendors() as feed:
        for size in SIZES:
            print(f"\n{size[0]:,} deals")
            pulse = workspace()
            secrets = {"FEED_URL": f"{feed.url}/feed.ics", "LEADS_TOKEN": "hush", "DOCUSIGN_CONNECT_KEY": CONNECT_KEY}
            pulse.environment |= secrets
            for timings in (commands(pulse, feed, size, random.Random(seed)), routes(pulse)):
                for name, figure in timings:
                    print(f"  {name:48}{figure:>32}", flush=True)


if __name__ == "__main__":
    main()
