"""Linear heads, and the one file that holds their weights."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from skills.extract.encoder import Floats

WEIGHTS = Path(__file__).with_name("weights.npz")

Features = Mapping[str, float]


@dataclass(frozen=True)
class Head:
    """Logistic regression for several labels, over named features and a vector."""

    labels: tuple[str, ...]
    names: tuple[str, ...]
    by_name: Floats  # A row for each name, and a column for each label.
    by_place: Floats  # A row for each place in the vector.
    bias: Floats

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    def knows(self, name: str) -> bool:
        return name in self._rows

    def logit(self, features: Features, vector: Floats | None = None) -> Floats:
        """One example at a time and without BLAS, whose sums vary with the batch and the number of threads."""
        known = [name for name in features if name in self._rows]
        values = np.array([features[name] for name in known], np.float32)
        total: Floats = self.bias + np.einsum("i,ij", values, self.by_name[[self._rows[name] for name in known]])
        return total if vector is None else total + np.einsum("i,ij", vector, self.by_place)


def chance(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), np.float32)


def save(heads: Mapping[str, Head], path: Path = WEIGHTS) -> None:
    arrays: dict[str, Any] = {}
    for name, head in heads.items():
        # Eight bits a weight cost no accuracy, and keep the file small.
        step = np.abs(head.by_name).max(axis=0, initial=1e-6) / 127
        arrays |= {
            f"{name}:labels": _packed(head.labels),
            f"{name}:names": _packed(head.names),
            f"{name}:by_name": np.round(head.by_name / step).astype(np.int8),
            f"{name}:step": step,
            f"{name}:by_place": head.by_place,
            f"{name}:bias": head.bias,
        }
    np.savez_compressed(path, **arrays)


@cache
def load(path: Path = WEIGHTS) -> dict[str, Head]:
    with np.load(path, allow_pickle=False) as file:
        return {
            name: Head(
                _unpacked(file[f"{name}:labels"]),
                _unpacked(file[f"{name}:names"]),
                file[f"{name}:by_name"] * file[f"{name}:step"],
                file[f"{name}:by_place"],
                file[f"{name}:bias"],
            )
            for name in {key.partition(":")[0] for key in file}
        }


def _packed(names: Sequence[str]) -> Any:
    return np.frombuffer("\n".join(names).encode(), np.uint8)


def _unpacked(packed: Any) -> tuple[str, ...]:
    return tuple(packed.tobytes().decode().splitlines())
