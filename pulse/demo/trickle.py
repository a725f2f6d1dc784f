"""Live events while the demo serves: mail on the deals that are going well, and the sources' heartbeats."""

import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count
from random import Random

from ledger.errors import PulseError
from ledger.times import to_us
from predicates.rules import Rules
from pulse.demo.deals import Invented, Raw
from pulse.demo.past import heartbeats
from pulse.demo.pipeline import lively
from pulse.loading import load
from pulse.writing import Sender
from skills.files.event_lines import Reading

_TICK_S = 1
_TICKS_A_HEARTBEAT = 30
_MAILS_A_TICK = (0, 0, 1, 1, 1, 2, 5)


def trickle(destination: Sender, rules: Rules) -> None:
    """Until the process ends."""
    deals = lively(datetime.now(UTC))
    for tick in count(1):
        time.sleep(_TICK_S)
        now, reading = datetime.now(UTC), Reading()
        reading.admit(((None, it) for it in arrivals(deals, tick, now)), "", rules, to_us(now))
        with suppress(PulseError):  # The server is stopping, or someone has killed a shard too many.
            load(reading, destination)


def arrivals(deals: list[Invented], tick: int, now: datetime) -> Iterator[Raw]:
    chance = Random(tick)
    for deal in chance.sample(deals, chance.choice(_MAILS_A_TICK)):
        mail = deal.event("activity", 0, "mail", kind="email", side="buyer", people=deal.buyers[:1])
        yield mail | {"key": f"live-{tick}", "at": now.isoformat()}
    if tick % _TICKS_A_HEARTBEAT == 0:
        yield from heartbeats(now)
