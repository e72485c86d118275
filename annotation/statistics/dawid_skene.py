"""Dawid and Skene's model (1979): each validator has a confusion matrix, fitted by EM."""

from collections.abc import Hashable, Sequence

import numpy as np

# Every validator starts with two right verdicts and one wrong one for each true label. Without
# this, someone with a handful of verdicts is fitted as infallible and outvotes everybody.
PRIOR_RIGHT, PRIOR_WRONG = 2.0, 1.0
MAX_ROUNDS = 200
TOLERANCE = 1e-5


def fit[Item: Hashable, Validator: Hashable](
    verdicts: Sequence[tuple[Item, Validator, str]],
) -> tuple[dict[Item, tuple[str, float]], dict[Validator, float]]:
    """Return each item's likeliest label with its probability, and each validator's accuracy."""
    items: dict[Item, int] = {}
    validators: dict[Validator, int] = {}
    labels = {label: code for code, label in enumerate(sorted({row[2] for row in verdicts}))}
    if len(labels) < 2:
        return {}, {}
    item = np.array([items.setdefault(row[0], len(items)) for row in verdicts])
    who = np.array([validators.setdefault(row[1], len(validators)) for row in verdicts])
    said = np.array([labels[row[2]] for row in verdicts])
    size = len(labels)
    cell = who * size + said
    prior = np.where(np.eye(size), PRIOR_RIGHT, PRIOR_WRONG / (size - 1))[:, None, :]

    votes = np.bincount(said * len(items) + item, minlength=size * len(items)).reshape(size, -1)
    truth = votes / votes.sum(axis=0)  # (true label, item)
    for _ in range(MAX_ROUNDS):
        seen = np.stack([np.bincount(cell, row[item], len(validators) * size) for row in truth])
        confusion = seen.reshape(size, -1, size) + prior  # (true label, validator, label given)
        confusion = confusion / confusion.sum(axis=2, keepdims=True)
        prevalence = (truth.sum(axis=1) + 1) / (len(items) + size)

        evidence = np.log(confusion).reshape(size, -1)
        scores = np.stack([np.bincount(item, row[cell]) for row in evidence])
        scores += np.log(prevalence)[:, None]
        previous, truth = truth, np.exp(scores - scores.max(axis=0))
        truth /= truth.sum(axis=0)
        if np.abs(truth - previous).max() < TOLERANCE:
            break

    names = list(labels)
    best = zip(items, truth.argmax(axis=0).tolist(), truth.max(axis=0).tolist(), strict=True)
    accuracy = np.einsum("t,tvt->v", prevalence, confusion)
    return (
        {key: (names[code], probability) for key, code, probability in best},
        dict(zip(validators, accuracy.tolist(), strict=True)),
    )
