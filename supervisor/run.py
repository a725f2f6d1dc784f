"""One run of `pulse serve`. Its actors carry its id in their names, so that it ends its own and no later run's."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from actors import keeper
from ledger.store import SERVE


@dataclass(frozen=True)
class Run:
    id: str
    url: str = field(repr=False)  # It reaches actors as an argument. A runtime environment would show it to any client.
    readable_logs: bool
    only_node: str | None  # A SQLite file is on one node, even if others join later.

    @property
    def owner(self) -> str:
        """What its leases are held as."""
        return f"{SERVE}-{self.id}"

    def name(self, actor: str) -> str:
        return f"{actor}@{self.id}"

    def actor(self, behaviour: type, name: str, node: str | None = None, **options: Any) -> Any:
        remote: Any = ray.remote(behaviour)
        return remote.options(name=name, lifetime="detached", **self._placing(node), **options)

    def task(self, function: Callable[..., Any]) -> Any:
        """Its process ends with it, and gives its memory back."""
        return ray.remote(max_calls=1, max_retries=0, **self._placing())(function)

    def actors(self, role: str = "", own: bool = True) -> dict[str, Any]:
        found = {}
        for name in map(str, ray.util.list_named_actors()):
            if name.startswith(role) and name.endswith(f"@{self.id}") == own:
                with suppress(ValueError):  # It has gone meanwhile.
                    found[name] = ray.get_actor(name)
        return found

    def end_actors(self, own: bool) -> None:
        """Supervisors go first, or they would replace the others."""
        for role in (keeper.ROLE, "", ""):  # Twice, for one that a supervisor was starting as it died.
            for handle in self.actors(role, own).values():
                ray.kill(handle)

    def _placing(self, preferred: str | None = None) -> dict[str, Any]:
        node = self.only_node or preferred
        strategy = NodeAffinitySchedulingStrategy(node, soft=not self.only_node) if node else "SPREAD"
        return {"num_cpus": 0, "scheduling_strategy": strategy}


def last_line(error: Exception) -> str:
    """Ray's errors begin with a traceback."""
    return (str(error).strip().splitlines() or [repr(error)])[-1][:200]
