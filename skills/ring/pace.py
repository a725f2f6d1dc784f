"""How a client is held to its caller's budget."""

import time
from collections.abc import Callable
from typing import NamedTuple

# Azure DevOps holds a call back for up to 30 s before it starts to refuse them.
TIMEOUT_S = 45


class Pace(NamedTuple):
    """Either may raise, which ends the reading."""

    admit: Callable[[], float] = lambda: TIMEOUT_S  # Before each request. It gives the seconds that this may take.
    sleep: Callable[[float], None] = time.sleep


UNHURRIED = Pace()
