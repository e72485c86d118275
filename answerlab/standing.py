"""Where each dataset stands in the loop, and what to do with it next."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.db.models import Q
from django.urls import reverse

from annotation.models import Study
from corpus.models import Checkpoint, Dataset, Label
from jobs.models import Job
from training.models import GRADER, Snapshot

SHOWN = 12


class Step(NamedTuple):
    title: str
    url: str


def _step(title: str, url_name: str, **query: Any) -> Step:
    return Step(title, f"{reverse(url_name)}?{urlencode(query, doseq=True)}")


@dataclass
class Standing:
    """A loaded or expanded dataset with the samples generated from it, and the latest of each later stage."""

    source: Dataset
    generated: list[Dataset]
    study: Study | None = None
    snapshot: Snapshot | None = None
    grader: Checkpoint | None = None

    @property
    def with_samples(self) -> list[int]:
        return [dataset.pk for dataset in (self.source, *self.generated) if dataset.sample_count]

    def next_step(self, jobs: list[Job], serving: str) -> Step:
        if job := next(filter(self._is_about, jobs), None):
            return Step("Watch the job", job.get_absolute_url())
        if self.study and self.study.state != Study.State.CLOSED and self.study.judged < self.study.planned:  # type: ignore[attr-defined]
            return Step("Follow the study", self.study.get_absolute_url())
        if self.study and (not self.snapshot or self.snapshot.created_at < self.study.created_at):
            return _step("Make a snapshot", "snapshot-create", dataset=self.with_samples)
        if self.snapshot and (not self.grader or self.grader.details["snapshot"] != self.snapshot.pk):
            return _step("Train a grader", "train", snapshot=self.snapshot.pk)
        if self.grader and self.grader.name != serving:
            return Step("Compare and promote", reverse("checkpoint", args=[self.grader.pk]))
        if self.grader:
            return Step("Grade answers", reverse("grade"))
        return self._first_step()

    def _first_step(self) -> Step:
        source = self.source
        if not source.question_count:
            return Step("Expand contexts", reverse("expand"))
        if source.correct_count and source.incorrect_count and not self.generated:
            return _step("Make a snapshot", "snapshot-create", dataset=source.pk)
        if source.sample_count > source.correct_count + source.incorrect_count or not self._missing_label():
            return _step("Start a study", "study-create", dataset=self.with_samples)
        if self._missing_label() == Label.CORRECT:
            return _step("Generate right answers", "generate", dataset=source.pk, generator="back-translation")
        return _step("Generate wrong answers", "generate", dataset=source.pk, generator="contrast")

    def _missing_label(self) -> str:
        family = (self.source, *self.generated)
        if not any(dataset.correct_count for dataset in family):
            return Label.CORRECT
        return "" if any(dataset.incorrect_count for dataset in family) else Label.INCORRECT

    def _is_about(self, job: Job) -> bool:
        names = {thing.name for thing in (self.source, *self.generated, self.snapshot) if thing}
        if job.kind == "generate":
            return job.params["dataset"] == self.source.pk
        if job.kind == "snapshot":
            return bool(names & set(job.params["datasets"]))
        return job.kind == "train" and bool(names & set(job.params["data"]))


def standings() -> list[Standing]:
    """Of the latest datasets, newest first."""
    datasets = Dataset.objects.published().defer("settings", "summary")
    is_source = Q(parent=None) | Q(sample_count=0)
    sources = list(datasets.filter(is_source).order_by("-pk")[:SHOWN])
    generated = defaultdict(list)
    for dataset in datasets.exclude(is_source).filter(parent__in=sources).order_by("pk"):
        generated[dataset.parent_id].append(dataset)
    return [_standing(source, generated[source.pk]) for source in sources]


def _standing(source: Dataset, generated: list[Dataset]) -> Standing:
    standing = Standing(source, generated)
    if family := standing.with_samples:
        studies = Study.datasets.through.objects.filter(dataset__in=family).values("study")
        standing.study = Study.objects.published().filter(pk__in=studies).with_judged().order_by("pk").last()
        snapshots = Snapshot.objects.published().filter(datasets__in=family).defer("summary")
        standing.snapshot = snapshots.first()
        graders = Checkpoint.objects.filter(
            kind=GRADER, details__snapshot__in=list(snapshots.values_list("pk", flat=True))
        )
        standing.grader = graders.order_by("pk").last() if standing.snapshot else None
    return standing
