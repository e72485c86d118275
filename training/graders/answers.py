"""What goes into a grader and what comes out."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from engines.errors import InputError

MAX_REFERENCES = 100
MAX_CHARACTERS = {"references": 10_000, "candidate": 20_000, "question": 20_000, "context": 200_000}


@dataclass(frozen=True)
class Answer:
    references: Sequence[str]
    candidate: str
    question: str = ""
    context: str = ""

    def check(self) -> None:
        if not any(reference.strip() for reference in self.references):
            raise InputError("There is no reference answer to grade against.")
        if len(self.references) > MAX_REFERENCES:
            raise InputError(f"There are {len(self.references)} references; the limit is {MAX_REFERENCES}.")
        for part, limit in MAX_CHARACTERS.items():
            size = len("".join(self.references) if part == "references" else getattr(self, part))
            if size > limit:
                raise InputError(f"{size:,} characters in the {part} are over the limit of {limit:,}.")


@dataclass(frozen=True)
class Grade:
    probability: float
    unsure: bool = False
    reason: str = ""  # The rule that decided, when the model was not asked.

    @property
    def correct(self) -> bool:
        return self.probability >= 0.5

    @property
    def verdict(self) -> str:
        return "correct" if self.correct else "incorrect"

    def as_json(self) -> dict[str, Any]:
        return {"verdict": self.verdict, "probability": self.probability, "unsure": self.unsure, "reason": self.reason}


@dataclass(frozen=True)
class Labelled:
    """An answer whose label is known, and where both came from."""

    answer: Answer
    correct: bool
    dataset: str = ""
    generator: str = ""
    human: bool = True
    random: bool = True
    simulated: bool = False

    @property
    def group(self) -> tuple[str, ...]:
        """Equal for answers to one question."""
        return (self.answer.question, *self.answer.references)


def drawn(rows: Sequence[Labelled], limit: int) -> list[Labelled]:
    return list(rows) if len(rows) <= limit else random.Random(0).sample(rows, limit)
