"""What a report is made from, whether it comes from a study or from a file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypedDict

ONE_DATASET = "All samples"  # for a file that names none


class Entry(NamedTuple):
    """An item, without its text."""

    name: str
    dataset: str
    question: int  # Items with the same number are resampled together.
    set: str
    needed: int
    picked: bool
    claimed: str
    words: int  # in its reference; 0 if unknown


class Text(NamedTuple):
    question: str
    references: list[str]
    candidate: str
    notes: dict[str, str]  # by validator


class Person(TypedDict):
    validator: str
    simulated: bool
    status: str
    gold_right: int
    gold_answered: int
    mean_seconds: float | None


class RubricText(TypedDict):
    version: int
    text: str


@dataclass(kw_only=True)
class Evidence:
    title: str
    plan: str  # "sets", "pool", or "imported" for labels made elsewhere
    entries: dict[int, Entry]
    verdicts: list[tuple[int, str, str]]  # entry, validator, label: one for each such pair
    people: list[Person]
    texts: Callable[[Sequence[int]], dict[int, Text]]  # Asked only about the disagreements.
    rulings: dict[int, str] = field(default_factory=dict)
    left_out: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    rubrics: list[RubricText] = field(default_factory=list)
    blind: bool = True
    seed: int = 0
