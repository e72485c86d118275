"""Grading answers with a named grader, which is loaded on first use and then kept."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from corpus.models import Checkpoint
from training.graders.answers import Answer, Grade
from training.graders.profile import starter_model
from training.registry import model_folder, serving, with_caveats

if TYPE_CHECKING:
    from training.graders.grader import Grader

_loading = threading.Lock()


@dataclass(frozen=True)
class Grading:
    grader: str
    caveats: list[str]
    grades: list[Grade]

    @property
    def graded_by(self) -> str:
        return with_caveats(self.grader, self.caveats)


def grade(answers: Sequence[Answer], model: str = "", on_done: Callable[[int], None] = lambda done: None) -> Grading:
    """Grade with `model`, or else with the serving grader."""
    for answer in answers:
        answer.check()
    grader = load_grader(model or serving())
    return Grading(grader.name, grader.profile.caveats, grader.grade(answers, on_done))


def load_grader(name: str) -> Grader:
    checkpoint = Checkpoint.objects.filter(name=name).only("folder").first()
    with _loading:  # Or each of the first requests would load a copy of its own.
        return _load(name, str(checkpoint.path) if checkpoint else starter_model())


@lru_cache(maxsize=2)
def _load(name: str, _version: str) -> Grader:
    folder = model_folder(name)
    from training.graders.grader import Grader

    return Grader.load(name, folder)
