"""What a researcher asks of a new study, and whether it can be done."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotation.models import Study
from corpus.models import Dataset
from engines.errors import InputError

THESIS_SETS = (200, 200, 100)
MAX_VALIDATORS = 1000
MAX_OVERLAP = 100
MAX_ENTRY_ITEMS = 50  # practice and test items reach the browser all at once
LARGEST = 2**31 - 1  # of an integer column


@dataclass(frozen=True, kw_only=True)
class Design:
    name: str
    datasets: Sequence[Dataset] = ()
    picked: Sequence[int] = ()  # ids of the samples to judge, in place of a draw from `datasets`
    validators: Sequence[str] = ()
    simulated: bool = False
    seed: int = 0

    plan: str = Study.Plan.SETS
    sets: Sequence[int] = THESIS_SETS  # from each dataset
    samples: int | None = None  # a pool's draw from each dataset; None takes all
    overlap: int = 1  # judgments of a sample in a pool...
    overlap_share: float = 1.0  # ...for this share of the samples; the others get one
    quota: int | None = None

    open_link: bool = False
    max_participants: int = 50
    completion_code: str = ""

    gold: Dataset | None = None
    practice: int = 0
    test: int = 0
    checks: int = 0
    check_every: int = 10
    pass_mark: float = 0.8
    feedback_column: str = ""

    rubric: str = ""  # empty: the default one
    consent: str = ""
    show_claimed_label: bool = False
    lease_minutes: int = 30

    def check(self) -> None:
        if not self.datasets and not self.picked:
            raise InputError("Choose at least one dataset to draw samples from.")
        _within("The seed", self.seed, 0, LARGEST)
        _within("The lease, in minutes,", self.lease_minutes, 1, 525_600)
        _within("The number of validators", len(self.validators), 0, MAX_VALIDATORS)
        names = [name.strip().casefold() for name in self.validators]
        for name, folded in zip(self.validators, names, strict=True):
            if names.count(folded) > 1:
                raise InputError(f'The validator "{name}" is named twice.')
        if self.plan == Study.Plan.SETS:
            self._check_sets()
        else:
            self._check_pool()
        self._check_gold()

    def _check_sets(self) -> None:
        if len(self.validators) != 2:
            raise InputError(f"Set I/II/III takes two validators, not {len(self.validators)}. A pool takes any number.")
        if len(self.sets) != 3 or min(self.sets) < 0 or not any(self.sets):
            raise InputError("Sets I, II and III need three sizes, none negative and not all 0.")
        if self.open_link or self.quota or self.samples or self.overlap != 1:
            raise InputError(
                "An open link, a limit per person, a number of samples and an overlap belong "
                "to a pool, not to Set I/II/III."
            )

    def _check_pool(self) -> None:
        _within("The overlap", self.overlap, 1, MAX_OVERLAP)
        _within("The share with overlap", self.overlap_share, 0, 1)
        _within("The most people through the open link", self.max_participants, 1, 100_000)
        _within("The completion code's length", len(self.completion_code), 0, 100)
        if self.samples is not None:
            _within("The number of samples", self.samples, 1, LARGEST)
        if self.quota is not None:
            _within("The most items per person", self.quota, 1, LARGEST)
        if self.people < self.overlap:
            raise InputError(
                f"{self.overlap} judgment(s) of a sample take as many validators, and this study "
                f"has {self.people}. Name more, or add an open link."
            )

    def _check_gold(self) -> None:
        _within("The number of practice items", self.practice, 0, MAX_ENTRY_ITEMS)
        _within("The number of test items", self.test, 0, MAX_ENTRY_ITEMS)
        _within("The number of hidden checks", self.checks, 0, 10_000)
        _within("The spacing of hidden checks", self.check_every, 2, 10_000)
        _within("The pass mark", self.pass_mark, 0, 1)
        wanted = self.practice + self.test + self.checks
        if wanted and self.gold is None:
            raise InputError("Practice, a test and hidden checks need a gold dataset to come from.")
        if self.checks and self.show_claimed_label:
            raise InputError("Hidden checks need a blind study: the claimed label would be their answer.")
        if self.gold is not None and not wanted:
            raise InputError("Say how many gold items to use as practice, test or hidden checks.")

    @property
    def people(self) -> int:
        """The most validators that can take part."""
        return len(self.validators) + (self.max_participants if self.open_link else 0)


def _within(what: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise InputError(f"{what} must be between {low:,} and {high:,}, not {value}.")
