"""A sweep that a person asks for. It is held by the same cage as one that the chief of staff spawns."""

from collections.abc import Sequence
from typing import Any

from actors.agents.errand import Occupied
from actors.agents.runs import last_run
from actors.ring.scouts.cage import SWEEP
from actors.ring.scouts.gate import BUSY, SCOUTS
from actors.ring.scouts.state import scouts_state
from ledger.errors import NotFound, PulseError, did_you_mean
from ledger.times import now_us
from pulse.asking import run_skill
from pulse.reading import Reader
from pulse.writing import Sender


def sweep_now(reader: Reader, sender: Sender, names: Sequence[str] = ()) -> list[dict[str, Any]]:
    """One scout's failure does not stop the next."""
    for name in names:
        if name not in SCOUTS:
            raise NotFound(f"{name[:100]!r} is not a scout.{did_you_mean(name, SCOUTS)} They are: {', '.join(SCOUTS)}.")
    wanted = [it["scout"] for it in scouts_state(reader.store, reader.config, now_us())]
    done = {name: _swept(reader, sender, name) for name in wanted if name in (names or wanted)}
    after = scouts_state(reader.store, reader.config, now_us())
    return [done[it["scout"]] | {"units": it["units"]} for it in after if it["scout"] in done]


def _swept(reader: Reader, sender: Sender, scout: str) -> dict[str, Any]:
    result = {"scout": scout, "signals": 0, "duplicates": 0, "skipped_reason": None, "problem": None}
    before = last_run(reader.store, scout)
    try:
        run_skill(reader, sender, scout, SWEEP)
    except Occupied:
        return result | {"skipped_reason": BUSY}
    except PulseError as error:
        result["problem"] = str(error).removeprefix(f"{scout}: ")
    data = run.data if (run := last_run(reader.store, scout)) and run != before else {}
    return result | dict(data.get("counts", {})) | {"skipped_reason": data.get("skipped_reason")}
