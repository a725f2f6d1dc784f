"""A calendar is read whole and compared with the last reading, since no feed reliably says what was deleted."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from ledger.signals import opaque_id
from ledger.times import DAY_US
from skills.ring.items import Batch, Item
from skills.ring.vocabulary import words_in
from skills.services.source import Cursor

AHEAD_US = 14 * DAY_US


def changes(
    meetings: Iterable[Item], cursor: Cursor, since_us: int, now_us: int, would_show: Callable[[str], bool]
) -> Batch:
    """Each meeting's `thread` is its id alone. `would_show` says whether the reading could have shown that id.

    The cursor counts each meeting's changes, so one that is moved and then moved back is told twice.
    """
    before = cursor.get("meetings", {})
    kept = {name: it for name, it in before.items() if it["end_us"] >= since_us}
    items, seen = [], set()
    for item in meetings:
        seen.add(name := str(item.thread[0]))
        old = before.get(name)
        if not (old or (item.state is None and (item.start_us or 0) <= now_us + AHEAD_US)):
            continue
        digest = opaque_id(
            words_in(f"{item.title} {item.body}"), item.start_us, item.end_us, item.state, sorted(map(list, item.to))
        )[:12]
        if not old or old["digest"] != digest:
            n = old["n"] + 1 if old else 0
            kept[name] = {"digest": digest, "n": n, "start_us": item.start_us, "end_us": item.end_us}
            kept[name]["source"] = item.source
            items.append(replace(item, identity=(name, digest, n), at_us=now_us if old else item.at_us or now_us))
    for name, old in kept.items():
        if name not in seen and old["digest"] and old["start_us"] > now_us and would_show(name):
            kept[name] = old | {"digest": "", "n": old["n"] + 1}
            gone = Item("meeting", old["source"], (name, "", old["n"] + 1), [name], now_us, state="cancelled")
            items.append(replace(gone, start_us=old["start_us"], end_us=old["end_us"], remark="It left the calendar"))
    return Batch(items, {"meetings": kept})
