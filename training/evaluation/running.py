"""Start and run an evaluation. Training ends with one, too."""

from collections.abc import Mapping, Sequence
from typing import Any

from corpus.models import Checkpoint, Dataset
from engines.errors import InputError
from jobs.lifecycle import submit
from jobs.models import Job
from jobs.run import Run
from training.evaluation.rows import dataset_rows, key_of, snapshot_rows
from training.evaluation.wording import headline
from training.graders.answers import Grade, Labelled
from training.graders.profile import STARTER
from training.models import Evaluation, Side, Snapshot
from training.registry import model_folder
from training.snapshots.building import check_data


def start_evaluation(model: str, data: str, against: Sequence[str] = (STARTER,)) -> Job:
    """Score `model` on a dataset, or on a snapshot's test side, beside the graders in `against`."""
    check_data([data])
    params = {"model": model, "data": data, "against": [name for name in dict.fromkeys(against) if name != model]}
    return submit("evaluate", params, title=f"Evaluate {model} on {data}")


def run_evaluation(run: Run) -> dict[str, Any]:
    model, data = run.params["model"], run.params["data"]
    snapshot = check_data([data])
    rows = snapshot_rows(snapshot, Side.TEST) if snapshot else dataset_rows(Dataset.objects.named(data))
    if not rows:
        raise InputError(f"No sample of {data!r} has a label. Load it with its labels, or judge it in a study.")
    folders = {name: model_folder(name) for name in [model, *run.params["against"]]}
    evaluation = evaluate(run, folders, rows, snapshot or data, Checkpoint.objects.filter(name=model).first())
    summary = " ".join([headline(evaluation.report), *evaluation.report["notes"]])
    return {"evaluation": evaluation.pk, "summary": summary, "url": evaluation.get_absolute_url()}


def evaluate(
    run: Run,
    folders: Mapping[str, str],
    rows: Sequence[Labelled],
    data: Snapshot | str,
    checkpoint: Checkpoint | None = None,
) -> Evaluation:
    """`folders` names the graders, the one being judged first. One is in memory at a time."""
    from training.evaluation.report import make_report

    keys = [key_of(row) for row in rows]
    graded, notes, warnings, seen = [], [], [], []
    for name, folder in folders.items():
        grades, caveats, trained_on = _grade(run, name, folder, rows)
        graded.append((name, grades))
        seen.append(sum(key in trained_on for key in keys))
        if seen[-1]:
            notes.append(f"{name} was trained on {seen[-1]:,} of these {len(rows):,} rows, so its scores are too high.")
        if caveats:
            warnings.append(f"{name} is {' and '.join(caveats)}.")
    if any("uncalibrated" in warning for warning in warnings):
        warnings.append("To calibrate, training needs 50 validation rows that people labelled, drawn at random.")
    notes += [" ".join(warnings)] if warnings else []
    if not any(row.human for row in rows):
        notes.append("People labelled none of these rows, so the scores prove little.")
    run.progress(0, 0, "Working out intervals")
    snapshot = data if isinstance(data, Snapshot) else None
    report = {"grader": graded[0][0], "data": str(data), "tests_on": snapshot.get_split_display() if snapshot else ""}
    report |= {"notes": notes, "trained_on": seen[0], **make_report(rows, graded)}  # type: ignore[dict-item]
    fields = {"checkpoint": checkpoint, "grader": graded[0][0], "data": str(data), "snapshot": snapshot}
    with run.write():
        return Evaluation.objects.update_or_create(job=run.job, defaults={**fields, "report": report})[0]


def _grade(run: Run, name: str, folder: str, rows: Sequence[Labelled]) -> tuple[list[Grade], list[str], set[int]]:
    from training.graders.grader import Grader

    grader = Grader.load(name, folder)
    grades = grader.grade([row.answer for row in rows], lambda done: run.progress(done, len(rows), f"Testing {name}"))
    return grades, grader.profile.caveats, grader.trained_on()
