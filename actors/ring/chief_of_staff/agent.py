"""The chief of staff's inputs and skills."""

from collections.abc import Iterable, Sequence

from actors.agents import Agent, Asked, Fact
from ledger.events import Entry
from ledger.signals import Signal


class ChiefOfStaff(Agent):
    inputs = {"chief-of-staff.signal": Signal}
    first_wins = ("chief-of-staff.signal",)

    def decide(self, asked: Asked, past: Sequence[Entry]) -> Iterable[Fact]:
        signal = asked.data
        why = next((it for it in ("regulatory", "technical") if it in signal["tags"]), None)
        why = why or ("intake" if signal["route"] == "architect" else None)
        said = {name: signal[name] for name in ("title", "excerpt", "tags", "terms", "pods")}
        routed = Fact("chief-of-staff.routed", f"routed {asked.key}", {**said, "signal": signal["id"], "why": why})
        return [routed] if why else []
