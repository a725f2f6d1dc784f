"""Which forms a person is shown on a deal, and whose word their entries are. `Checked` has the last say."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from actors.people import Team
from pulse.access.viewers import Viewer
from pulse.access.writes import Staff, is_on, manages
from pulse.noting import Voice, standing_answer


class Rights(NamedTuple):
    voice: Voice
    is_on: bool
    answers: bool  # The deal's questions.
    handoffs: list[str]  # Those that they may answer now.

    @property
    def is_manager(self) -> bool:
        return self.voice.source == "manager"

    @property
    def is_impartial(self) -> bool:
        return self.voice.source != "rep"


def rights_on(deal: Mapping[str, Any], viewer: Viewer, team: Team) -> Rights:
    """The deal is as the reader or the board gives it."""
    owner, asks, is_operator = deal["owner"], deal["asks"], viewer.role == "operator"
    receivers = (*(it["receiver"] for it in asks.values()), (deal.get("holder") or {}).get("person"))
    staff, is_manager = Staff(owner, tuple(filter(None, receivers))), manages(viewer, owner, team)
    is_theirs = is_on(viewer, staff, team)
    handoffs = [
        gate
        for gate, ask in asks.items()
        if is_theirs
        and not standing_answer(ask, overrules_contest=is_manager)
        and not team.objection(viewer.name, [ask["receiver"]], owner)
    ]
    return Rights(
        Voice(viewer.name, "manager" if is_manager else "manual" if is_operator else "rep"),
        is_theirs,
        is_operator or (is_theirs and not team.objection(viewer.name, [owner, *receivers], owner)),
        handoffs,
    )
