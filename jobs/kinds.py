"""The kinds of job. An app registers its own in a module named `job_kinds`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.utils.module_loading import autodiscover_modules

if TYPE_CHECKING:
    from jobs.run import Run

Work = Callable[["Run"], dict[str, Any]]


@dataclass(frozen=True)
class Kind:
    work: Work
    queue: str


KINDS: dict[str, Kind] = {}


def register(name: str, *, queue: str) -> Callable[[Work], Work]:
    """Register the function that does a kind of job.

    It may be called again for the same job, after a crash or a cancel, and must then resume or start afresh.
    It returns the job's result, in which `summary` (a sentence) and `url` (what it made) are shown to the user.
    """

    def add(work: Work) -> Work:
        KINDS[name] = Kind(work, queue)
        return work

    return add


def kind_named(name: str) -> Kind:
    if name not in KINDS:
        autodiscover_modules("job_kinds")
    return KINDS[name]
