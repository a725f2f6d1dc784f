"""Puts a rep's events in their one stream, whether the sender knows them by name or by address."""

from functools import cache

import orjson

from actors.coaching.roster import Roster
from ledger.events import canonical, rep_scope
from pulse.reading import Reader
from skills.files.event_lines import Line


def is_of_a_rep(line: Line) -> bool:
    return line.event.type in ("adherence", "offer_answer")


def placed(lines: list[Line], reader: Reader) -> list[Line]:
    if not any(map(is_of_a_rep, lines)):
        return lines
    kept_under = cache(Roster.of(reader.store, reader.config).kept_under)

    def moved(line: Line) -> Line:
        data = orjson.loads(line.event.body)
        rep = kept_under(data["rep"])
        return line._replace(event=line.event._replace(scope=rep_scope(rep), body=canonical(data | {"rep": rep})))

    return [moved(it) if is_of_a_rep(it) else it for it in lines]
