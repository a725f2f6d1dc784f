"""Fits a linear head."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from skills.extract.encoder import Floats
from skills.extract.linear import Features, Head, chance

MAX_STEPS = 150


@dataclass(frozen=True)
class Examples:
    labels: tuple[str, ...]
    names: Any
    named: Any  # A sparse matrix with a column for each name.
    vectors: Floats
    truth: Floats  # A column for each label.
    calls: Any  # The number of each example's call.
    weights: Any  # How much each counts for the second head.

    def __getitem__(self, rows: Any) -> "Examples":
        return Examples(
            self.labels,
            self.names,
            self.named[rows],
            self.vectors[rows],
            self.truth[rows],
            self.calls[rows],
            self.weights[rows],
        )


def examples(
    labels: Sequence[str], features: Sequence[Features], vectors: Floats | None, truth: Any, calls: Sequence[int]
) -> Examples:
    vectoriser = DictVectorizer(dtype=np.float32)
    named = vectoriser.fit_transform(features)
    vectors = np.zeros((len(features), 0), np.float32) if vectors is None else vectors
    wanted = np.array(truth, np.float32).reshape(len(features), len(labels))
    return Examples(
        tuple(labels), vectoriser.get_feature_names_out(), named, vectors, wanted, np.array(calls), np.ones(len(calls))
    )


def fit(data: Examples, penalty: float, min_calls: int, vector_scale: float = 1) -> Head:
    """All labels at once, since one pass over the examples then serves them all. It has no random step."""
    # A word that few calls use is a name or a trade's jargon.
    in_call = csr_matrix((np.ones(len(data.calls)), (data.calls, np.arange(len(data.calls))))) @ data.named
    kept = np.flatnonzero(np.asarray((in_call != 0).sum(axis=0)).ravel() >= min_calls)
    named = data.named[:, kept]
    mean, spread = data.vectors.mean(axis=0), (data.vectors.std(axis=0) + np.float32(1e-3)) / vector_scale
    vectors = (data.vectors - mean) / spread
    share = (data.truth.sum(axis=0) + 1) / (len(data.truth) + 2)
    prior = np.log(share / (1 - share))

    def parts(flat: Any) -> tuple[Floats, Floats, Floats]:
        weights = flat.astype(np.float32).reshape(-1, len(data.labels))
        return weights[: len(kept)], weights[len(kept) : -1], weights[-1] + prior

    def loss(flat: Any) -> tuple[float, Any]:
        by_name, by_place, bias = parts(flat)
        logits = named @ by_name + vectors @ by_place + bias
        error = chance(logits) - data.truth
        slope = [named.T @ error + penalty * by_name, vectors.T @ error + penalty * by_place, error.sum(axis=0)]
        misfit = (np.logaddexp(0, logits) - data.truth * logits).sum(dtype=np.float64)
        return misfit + penalty / 2 * np.square(flat[: -len(bias)]).sum(), np.vstack(slope).ravel().astype(np.float64)

    start = np.zeros((len(kept) + len(mean) + 1) * len(data.labels))
    options = {"maxiter": MAX_STEPS, "maxcor": 5, "ftol": 1e-5}
    by_name, by_place, bias = parts(minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x)
    by_place = by_place / spread[:, None]
    return Head(data.labels, tuple(data.names[kept]), by_name, by_place, bias - mean @ by_place)


def fit_second(data: Examples, penalty: float) -> Head:
    """Each vector starts with the first head's logits. A label sees only its own, or rare ones would fit noise."""
    count = len(data.labels)
    by_place, bias = np.zeros((data.vectors.shape[1], count), np.float32), np.zeros(count, np.float32)
    for label in range(count):
        seen = [label, *range(count, len(by_place))]
        model = LogisticRegression(C=1 / penalty, solver="newton-cholesky", tol=1e-3)
        model.fit(data.vectors[:, seen], data.truth[:, label], data.weights)
        by_place[seen, label], bias[label] = model.coef_[0], model.intercept_[0]
    return Head(data.labels, (), np.zeros((0, count), np.float32), by_place, bias)


def logits(head: Head, data: Examples) -> Floats:
    """What `Head.logit` gives for each example, but all at once."""
    named = data.named[:, np.searchsorted(data.names, np.array(head.names, object))]
    return np.asarray(named @ head.by_name + data.vectors @ head.by_place + head.bias, np.float32)
