"""The ring as a whole: its open escalations, its health and its cost."""

from collections.abc import Iterable
from typing import Any

from actors.config import RING_BRIEFS, Config
from actors.ring.chief_of_staff import kinds
from actors.ring.chief_of_staff.setting import short_id
from ledger.books import Books
from ledger.times import DAY_US

_MARGIN_US = DAY_US  # An event can be dated a little before it is stored.


def open_since_us(books: Books, what: str) -> int:
    """Nothing of that kind from before this is still open, so no list has to read the whole history."""
    last = books.last(kinds.ROLL_UP)
    return int(last.data["open_since_us"][what]) if last else 0


def watermark(began_us: Iterable[int], now_us: int) -> int:
    return min([now_us, *began_us]) - _MARGIN_US


def escalations(books: Books, config: Config, since_us: int) -> list[dict[str, Any]]:
    """Those to the principal that they have not acknowledged, newest first. One thread's count as one."""
    done = {it.data["id"] for it in books.since(kinds.ACKNOWLEDGE, since_us - _MARGIN_US)}
    raised = [(it, role) for role in config.agents for it in books.since(f"{role}.escalation", since_us)]
    found: dict[object, dict[str, Any]] = {}
    for it, role in sorted(raised, key=lambda pair: pair[0].at_us):
        if it.data.get("to") == "principal" and (name := short_id(role, it.key, it.at_us)) not in done:
            said = {key: it.data.get(key) for key in ("name", "says", "at", "signal", "link")}
            first: dict[str, Any] = {"id": name, "ids": [], "role": role, "at_us": it.at_us, **said}
            found.setdefault((role, it.data["name"], it.data.get("thread") or name), first)["ids"].append(name)
    return list(found.values())[::-1]


def health(books: Books, config: Config, now_us: int) -> list[dict[str, Any]]:
    """Of each of the ring's agents, over the last 24 hours."""
    found = []
    for role in (it for it in config.agents if f"{RING_BRIEFS}{it}.yaml" in config.texts):
        runs = books.since(f"{role}.run_closed", now_us - DAY_US)
        last = runs[-1].data if runs else {}
        found.append(
            {
                "role": role,
                "runs": len(runs),
                "failed": sum(not it.data["success"] for it in runs),
                "is_failing": last.get("success") is False,
                "skipped_reason": last.get("skipped_reason"),
                "usd_24_hours": round(sum(it.data["cost_usd"] for it in runs), 6),
                "usd_utc_day": round(
                    sum(it.data["cost_usd"] for it in runs if it.at_us >= now_us - now_us % DAY_US), 6
                ),
            }
        )
    return found
