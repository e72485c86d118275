"""The choices that shape a snapshot. They travel as job parameters and are stored with it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any

from annotation.curation.pruning import RULES
from annotation.statistics.consensus import DAWID_SKENE, METHODS
from engines.errors import InputError
from training.models.snapshots import Split


@dataclass(frozen=True)
class Options:
    pruning: str = "screening"
    split: str = Split.QUESTIONS.value
    shares: Sequence[int] = (70, 20, 10)  # train, test, validation
    test: Sequence[str] = ()  # datasets that are the test side, in place of its share
    consensus: str = DAWID_SKENE
    seed: int = 47
    # For the thesis's rule, in place of the measured error and the thesis's lengths.
    error_percent: float | None = None
    min_words: int | None = None

    def __post_init__(self) -> None:
        for name, allowed in (("pruning", RULES), ("split", Split.values), ("consensus", METHODS)):
            if (value := getattr(self, name)) not in allowed:
                raise InputError(f"Expected {name} to be {' or '.join(allowed)}, not “{value}”.")
        if len(self.shares) != 3 or min(self.shares) < 1 or sum(self.shares) != 100:
            raise InputError(
                "Expected three shares (train, test, validation), each at least 1, that add up "
                f"to 100, not {':'.join(map(str, self.shares))}."
            )
        if self.error_percent is not None and not 0 <= self.error_percent <= 100:
            raise InputError(f"Expected an error share of 0 to 100%, not {self.error_percent:g}.")
        if self.min_words is not None and self.min_words < 0:
            raise InputError(f"Expected a length of 0 or more words, not {self.min_words}.")
        if self.pruning != "thesis" and (self.error_percent, self.min_words) != (None, None):
            raise InputError("An error share or a length applies only to the thesis's pruning.")

    @classmethod
    def pick(cls, values: Mapping[str, Any]) -> Options:
        """Take the options out of command options, form data, API data or job parameters."""
        return cls(**{f.name: values[f.name] for f in fields(cls) if values.get(f.name) is not None})

    def as_json(self) -> dict[str, Any]:
        return {**asdict(self), "shares": list(self.shares), "test": list(self.test)}


THESIS = Options(pruning="thesis", split=Split.ANSWERS.value)
