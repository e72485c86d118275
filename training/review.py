"""Closing the loop: people judge what the serving grader doubts, and their verdicts train the next grader."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.db import transaction

from annotation.design import Design
from annotation.models import Item, Study
from annotation.studies import check_name, create_study
from corpus.files.header import NO_COLUMN
from corpus.loading import load
from corpus.models import Dataset, Split
from engines.errors import InputError
from jobs.lifecycle import submit
from jobs.models import Job
from jobs.run import Run
from training.evaluation.rows import dataset_answers
from training.graders.answers import Answer, Grade
from training.grading import grade
from training.models import GRADER, FollowUp, Side, SnapshotRow
from training.recipes import CONTEXTUAL
from training.registry import find_grader, serving
from training.snapshots import building
from training.snapshots.options import Options
from training.snapshots.planning import find_datasets
from training.start import free_name, start_training

DEFAULT_LIMIT = 200


def start_review(
    name: str,
    validators: Sequence[str],
    datasets: Sequence[str] = (),
    *,
    graded: Job | None = None,
    limit: int = DEFAULT_LIMIT,
    train: bool = False,
) -> Job:
    """Open the study `name` on samples of `datasets`, or on the answers in a file that the job `graded` graded."""
    name = check_name(name)
    _design(name, validators, picked=[0]).check()
    if limit < 1:
        raise InputError("The limit must be 1 or more.")
    params = {"study": name, "validators": list(validators), "limit": limit, "train": train, "datasets": list(datasets)}
    if graded:
        # What a load job takes. A mark in the file stays an extra column: it says nothing that we can read.
        params |= {
            "source": graded.params["source"],
            "name": building.free_name(Path(graded.params["source"]).name.partition(".")[0] or "answers"),
            "options": graded.params["options"] | {"label_column": NO_COLUMN, "split": "", "skip_bad_rows": False},
            "credit": "",
        }
    else:
        find_datasets(datasets, Options())
    params["model"] = graded.params["model"] if graded else serving()
    return submit("review", params, title=f"Pick answers for {name}", queue=graded.queue if graded else None)


def _design(name: str, validators: Sequence[str], picked: Sequence[int]) -> Design:
    return Design(name=name, validators=validators, picked=picked, plan=Study.Plan.POOL)


def run_review(run: Run) -> dict[str, Any]:
    params = run.params
    datasets = [Dataset.objects.named(name) for name in params["datasets"]]
    if "source" in params:
        datasets.append(Dataset.objects.get(pk=load(run)["dataset"]))
    if "picked" not in run.state:
        run.save_state(picked=_pick(run, datasets))
    if not (picked := run.state["picked"]):
        return {"summary": f"No study is needed: {params['model']} doubts none of the samples that are left to judge."}
    # An attempt that died may have made the study already.
    study = Study.objects.published().filter(name=params["study"], items__sample=picked[0]).first()
    study = study or create_study(_design(params["study"], params["validators"], picked))
    summary = f"Opened {study.name} with {len(picked):,} samples that {params['model']} is unsure of or disputes."
    if params["train"]:
        with run.write():
            FollowUp.objects.get_or_create(study=study)
        summary += " Closing it starts the next fine-tuning."
    return {"study": study.pk, "summary": summary, "url": study.get_absolute_url()}


def _pick(run: Run, datasets: Sequence[Dataset]) -> list[int]:
    samples: dict[int, tuple[Answer, str]] = {}
    for dataset in datasets:
        # Relabelling only the test rows that a grader gets wrong would flatter it.
        closed = {
            *Item.objects.filter(sample__dataset=dataset).values_list("sample", flat=True),
            *dataset.samples.filter(split=Split.TEST).values_list("pk", flat=True),
            *SnapshotRow.objects.filter(side=Side.TEST, snapshot__datasets=dataset).values_list("sample_id", flat=True),
        }
        samples |= {pk: sample for pk, sample in dataset_answers(dataset).items() if pk not in closed}
    answers = [answer for answer, _ in samples.values()]
    grading = grade(answers, run.params["model"], lambda done: run.progress(done, len(answers), "Grading"))
    doubts = {pk: doubt(each, samples[pk][1]) for pk, each in zip(samples, grading.grades, strict=True)}
    return sorted(filter(doubts.get, doubts), key=lambda pk: -doubts[pk])[: run.params["limit"]]


def doubt(grade: Grade, claimed: str) -> float:
    """Above a half when the grader disputes the claimed label, below when it is only unsure, else 0."""
    confidence = max(grade.probability, 1 - grade.probability)
    if claimed and claimed != grade.verdict:
        return confidence
    return 1 - confidence if grade.unsure else 0.0


def train_after(study: Study) -> None:
    """Train on the study's datasets and on those of the serving grader. Closing it again starts nothing."""
    with transaction.atomic():
        follow_up = FollowUp.objects.filter(study=study).first()
        if not follow_up or not follow_up.delete()[0]:
            return
        current = find_grader(serving())
        earlier = Dataset.objects.published().filter(snapshots=current.details["snapshot"]) if current else []
        datasets = dict.fromkeys(dataset.name for dataset in [*earlier, *study.datasets.all()])
        order = {"recipe": CONTEXTUAL.name, "data": list(datasets)} | follow_up.order
        # A dataset that was deleted meanwhile must not keep the study from closing.
        left = set(Dataset.objects.published().filter(name__in=order["data"]).values_list("name", flat=True))
        start_training(**order | {"data": [name for name in order["data"] if name in left]}, name=free_name(GRADER))
