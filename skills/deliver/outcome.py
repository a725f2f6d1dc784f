"""How one try at a delivery ended."""

from typing import Literal, NamedTuple


class Outcome(NamedTuple):
    # not_sent: it certainly had no effect. uncertain: it may have. refused: trying again would not help.
    result: Literal["sent", "not_sent", "uncertain", "refused"]
    note: str = ""
    wait_s: float = 0  # How long the destination asked to be left alone.
