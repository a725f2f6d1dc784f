"""Whether the process that began some work may still be at it."""

import os
import socket
from collections.abc import Mapping
from hashlib import sha256
from typing import Any

from ledger.times import parse_us


def this_caller() -> list[str | int]:
    return [_machine(), os.getpid()]


def may_be_running(begun: Mapping[str, Any], now_us: int) -> bool:
    """By its `caller` and `expires`. On another machine only the time can tell."""
    machine, pid = begun["caller"]
    if machine == _machine():
        try:
            os.kill(pid, 0)
        except ProcessLookupError:
            return False
        except PermissionError:
            pass
    return now_us < parse_us(begun["expires"])


def _machine() -> str:
    return sha256(socket.gethostname().encode()).hexdigest()[:8]
