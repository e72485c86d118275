"""The report as plain data. This is what the JSON file and the API hold, and what every format is drawn from."""

from typing import TYPE_CHECKING, TypedDict

from annotation.reports.evidence import Person, RubricText

if TYPE_CHECKING:  # Showing a stored report must not import numpy.
    from annotation.statistics.agreement import Agreement
    from annotation.statistics.estimates import Estimate
    from annotation.statistics.lengths import Band, Threshold


class SetRow(TypedDict):
    """A row of the thesis's table. Each sample is in exactly one of the counts."""

    set: str
    validators: list[str]
    samples: int
    generated_correct: int
    generated_wrong: int
    judged_correct: int  # These two hold the samples that claim no label.
    judged_incorrect: int
    doubtful: int
    disagreed: int
    waiting: int


class Views(TypedDict):
    with_doubts: Agreement
    without_doubts: Agreement | None  # None when nobody doubted, as it would be the same.


class Errors(TypedDict):
    samples: int  # drawn at random, with a claimed label, and resolved
    errors: int
    rate: Estimate
    judgments: int
    unresolved: int
    picked: int
    by_length: list[Band]
    threshold: Threshold | None


class DatasetReport(TypedDict):
    name: str
    samples: int
    table: list[SetRow]
    agreement: Views
    errors: Errors | None


class ValidatorRow(Person):
    verdicts: int
    doubts: int
    reliability: float | None


class Vote(TypedDict):
    validator: str
    verdict: str
    note: str


class Disagreement(TypedDict):
    item: str
    dataset: str
    question: str
    references: list[str]
    candidate: str
    claimed: str
    verdicts: list[Vote]
    consensus: str | None
    basis: str


class Need(TypedDict):
    dataset: str
    measure: str
    width: float
    more_samples: int
    more_judgments: int


class Precision(TypedDict):
    width: float
    needs: list[Need]


class Report(TypedDict):
    title: str
    made_at: str
    plan: str
    simulated: bool
    notes: list[str]
    samples: int
    judgments: int
    datasets: list[DatasetReport]
    pooled: Views | None  # None with one dataset
    precision: Precision
    consensus: dict[str, int]  # items by basis
    validators: list[ValidatorRow]
    left_out: dict[str, int]
    disagreement_count: int
    disagreements: list[Disagreement]
    rubrics: list[RubricText]
    methods: str


def overall(report: Report) -> Views:
    return report["pooled"] or report["datasets"][0]["agreement"]
