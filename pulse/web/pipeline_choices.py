"""What the Pipeline page's address asks for. The CSV takes the same."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import orjson

from actors.board import tags
from actors.board.flow import CHANGED, STANDINGS, label
from actors.board.looking import Board
from actors.forecast.report import period_of
from ledger.board.paging import SORTS
from ledger.board.queries import ALL, LIVE, Place, Selection
from ledger.errors import InvalidInput, Problem, did_you_mean
from ledger.record.params import STAGES
from predicates.standing import BANDS
from pulse.web.filters import plain

MAX_WORDS = 12
_OF_PERIODS = {"closes": "Closing in {}", "pushed": "Pushed out of {}", "ahead": "Rep ahead of Pulse in {}"}
_KINDS = {"amount": float, "band": int, "stage": int, "risk": int}


@dataclass
class Choices:
    q: str = ""
    state: str = "open"
    manager: str = ""
    rep: str = ""
    band: str = ""
    stage: str = ""
    show: str = ""
    sort: str = "amount"
    order: str = ""
    after: str = ""

    @property
    def is_descending(self) -> bool:
        _one_of("sort", self.sort, list(SORTS))
        return bool(_one_of("order", self.order, ("asc", "desc"))) if self.order else descends(self.sort)

    def selection(self, board: Board) -> Selection:
        _one_of("state", self.state, (*LIVE, "all"))
        if len(words := tags.words_of(self.q)) > MAX_WORDS:
            raise _refused("q", f"a search may have {MAX_WORDS} words.")
        if self.q.strip() and not words:
            raise _refused("q", "a search goes by letters and digits. Type the start of a word in the deal's name.")
        return Selection(
            self._tags(board),
            LIVE if self.state == "all" else [self.state],
            board.spellings(board.chosen(self.manager or None, self.rep or None)),
            _one_of("band", self.band, BANDS) if self.band else None,
            _one_of("stage", self.stage, STAGES) if self.stage else None,
            words,
        )

    def place(self) -> Place | None:
        if not self.after:
            return None
        with suppress(orjson.JSONDecodeError):
            given, kinds = orjson.loads(self.after), [_KINDS.get(it, str) for it in SORTS[self.sort]]
            is_whole = isinstance(given, list) and list(map(type, given)) == kinds
            if is_whole and all(
                "\0" not in it if isinstance(it, str) else abs(it) < (2**31 if type(it) is int else 2**60)
                for it in given
            ):
                return tuple(given)
        raise _refused("after", "this is not a place in the list. Leave it out to start from the top.")

    def shows(self, board: Board) -> dict[str, str]:
        """The choices of `show`, with their labels."""
        config, year = board.config, board.config.settings.fiscal_year
        quarter, (kind, _, subject) = period_of(config, None, board.outlook.now_us), self.show.partition(":")
        periods = [*((it, quarter) for it in _OF_PERIODS), ("closes", quarter.shifted(1))]
        found = {"": "Everything", "changed": "Changed since last week", tags.UNDATED: "No close date"}
        found |= {f"{it}:{year.name(period)}": _OF_PERIODS[it].format(year.title(period)) for it, period in periods}
        if kind in _OF_PERIODS:
            found[self.show] = _OF_PERIODS[kind].format(year.title(period_of(config, subject, board.outlook.now_us)))
        if self.show in CHANGED:
            found[self.show] = f"Was {label(STANDINGS[CHANGED.index(self.show)]).lower()} last week"
        risks = [it.shape.id for it in config.rules.flags if it.shape.kind == "risk"]
        return found | {tags.AT_RISK: "Any risk"} | {tags.risk(it): f"Risk: {plain(it)}" for it in risks}

    def _tags(self, board: Board) -> Sequence[str]:
        _one_of("show", self.show, list(self.shows(board)))
        kind, _, subject = self.show.partition(":")
        if kind not in _OF_PERIODS:
            return CHANGED if self.show == "changed" else [self.show or ALL]
        period = period_of(board.config, subject, board.outlook.now_us)
        return [tags.pushed_out_of(period)] if kind == "pushed" else tags.during(kind, period)


def descends(sort: str) -> bool:
    """At the first click on its column."""
    return sort not in ("name", "close")


def _one_of(name: str, given: str, known: Sequence[str]) -> int:
    if given not in known:
        hint = did_you_mean(given, known) or f" It takes: {', '.join(filter(None, known))}."
        raise _refused(name, f"{given[:100]!r} is not a choice.{hint}")
    return known.index(given)


def _refused(name: str, why: str) -> InvalidInput:
    return InvalidInput([Problem(why, field=name)])
