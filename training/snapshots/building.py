"""Start, preview and build snapshots. Pages, the API, commands and training all come through here."""

from collections.abc import Sequence
from itertools import count

from corpus.datasets import clean_name
from corpus.models import NAME_LENGTH, Dataset
from engines.errors import InputError
from jobs.lifecycle import submit
from jobs.models import Job
from jobs.run import Run
from training.models.snapshots import Snapshot
from training.snapshots import storing
from training.snapshots.deletion import erase_hidden
from training.snapshots.options import Options
from training.snapshots.planning import find_datasets, make_plan, place
from training.snapshots.summary import Summary, summarise

# Up to here a preview takes about a second, and needs no worker.
INSTANT_PREVIEW_SAMPLES = 30_000
PREFIX = "snapshot:"


def is_free(name: str) -> bool:
    """`train --data` takes both kinds of name, so a snapshot may not have a dataset's."""
    return not any(model.objects.published().filter(name=name).exists() for model in (Snapshot, Dataset))


def free_name(stem: str) -> str:
    stem = stem[: NAME_LENGTH - 6]
    return next(name for n in count(1) if is_free(name := stem if n == 1 else f"{stem}-{n}"))


def start_snapshot(name: str, dataset_names: Sequence[str], options: Options | None = None) -> Job:
    name, options = clean_name(name), options or Options()
    if not is_free(name):
        raise InputError(f"A snapshot or dataset named {name!r} exists already. Choose another name.")
    find_datasets(dataset_names, options)
    params = {"name": name, "datasets": list(dataset_names), **options.as_json()}
    return submit("snapshot", params, title=f"Snapshot {name}")


def preview(dataset_names: Sequence[str], options: Options) -> Summary:
    return summarise(make_plan(find_datasets(dataset_names, options), options))


def start_preview(name: str, dataset_names: Sequence[str], options: Options) -> Summary | Job:
    """The counts, or for large datasets the job that will have them as `preview` in its result."""
    if sum(dataset.sample_count for dataset in find_datasets(dataset_names, options)) <= INSTANT_PREVIEW_SAMPLES:
        return preview(dataset_names, options)
    params = {"name": name, "datasets": list(dataset_names), **options.as_json()}
    return submit("snapshot-preview", params, title="Preview a snapshot")


def build(run: Run, name: str, dataset_names: Sequence[str], options: Options) -> Snapshot:
    if built := Snapshot.objects.published().filter(job=run.job).first():
        return built
    erase_hidden(run)
    plan = make_plan(find_datasets(dataset_names, options), options, run.progress)
    while True:
        summary = summarise(plan)
        if summary["problem"]:
            raise InputError(summary["problem"])
        if storing.record_sides(run, plan.new_sides):
            return storing.store(run, name, plan, summary)
        # Another snapshot gave some of this text a side while we planned. The first word stands.
        place(plan)


def check_data(names: Sequence[str], options: Options | None = None) -> Snapshot | None:
    """Refuse names that cannot be trained on. Return the snapshot if they name one."""
    if len(names) == 1 and names[0].startswith(PREFIX):
        return Snapshot.objects.named(names[0].removeprefix(PREFIX))
    snapshots = list(Snapshot.objects.published().filter(name__in=names))
    if twin := Dataset.objects.published().filter(name__in=[snapshot.name for snapshot in snapshots]).first():
        raise InputError(
            f"{twin.name!r} names both a snapshot and a later dataset. For the snapshot, write {PREFIX}{twin.name}; "
            "for the dataset, make a snapshot of it first."
        )
    if snapshots and len(set(names)) == 1:
        return snapshots[0]
    if snapshots:
        raise InputError(f"{snapshots[0].name!r} is a snapshot. Give one snapshot, or only datasets.")
    find_datasets(names, options or Options())
    return None


def resolve_snapshot(run: Run, names: Sequence[str], name: str, options: Options | None = None) -> Snapshot:
    """The snapshot that `names` names, or a new one of those datasets for the grader called `name`."""
    snapshot = check_data(names, options) or build(run, free_name(f"{name}-data"), names, options or Options())
    run.save_state(snapshot=snapshot.pk)  # Keeps it from being deleted under the job.
    return snapshot
