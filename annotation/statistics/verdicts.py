"""Verdicts as arrays of codes, which is what the coefficients work on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.intp]
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Verdicts:
    """One entry per verdict in each array. A validator has at most one verdict on an item."""

    item: Codes
    validator: Codes
    label: Codes
    question: Codes
    validators: list[str]
    labels: list[str]

    @classmethod
    def of(
        cls,
        items: Sequence[Any],
        validators: Sequence[str],
        labels: Sequence[str],
        questions: Sequence[Any] | None = None,
    ) -> Verdicts:
        """Encode parallel columns. Without questions, every item stands alone."""
        item, _ = _encode(items)
        validator, validator_names = _encode(validators)
        label, label_names = _encode(labels)
        question = item if questions is None else _encode(questions)[0]
        return cls(item, validator, label, question, validator_names, label_names)

    def without(self, label: str) -> Verdicts:
        """Return the verdicts that gave another label."""
        if label not in self.labels:
            return self
        keep = self.label != self.labels.index(label)
        used_validators, validator = np.unique(self.validator[keep], return_inverse=True)
        used_labels, codes = np.unique(self.label[keep], return_inverse=True)
        return Verdicts(
            np.unique(self.item[keep], return_inverse=True)[1],
            validator,
            codes,
            self.question[keep],
            [self.validators[code] for code in used_validators],
            [self.labels[code] for code in used_labels],
        )

    def counts(self) -> Floats:
        """Return how often each item (row) got each label (column)."""
        shape = (int(self.item.max(initial=-1)) + 1, len(self.labels))
        cells = np.bincount(self.item * shape[1] + self.label, minlength=shape[0] * shape[1])
        return cells.reshape(shape).astype(np.float64)

    def question_of_item(self) -> Codes:
        questions = np.zeros(int(self.item.max(initial=-1)) + 1, dtype=np.intp)
        questions[self.item] = self.question
        return questions


def _encode(values: Sequence[Any]) -> tuple[Codes, list[Any]]:
    # Sorted, so that the order of a file's rows changes no result.
    names = sorted(set(values))
    codes = {name: code for code, name in enumerate(names)}
    return np.fromiter(map(codes.__getitem__, values), np.intp, len(values)), names
