"""Judgments made elsewhere, as a closed study. It stays hidden until all of it is stored."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from django.db import connection
from django.db.models import Q
from django.utils import timezone

from annotation import people, studies
from annotation.models import Item, Judgment, Study, Verdict
from annotation.models.keys import opaque_key
from annotation.reports.columns import Columns
from annotation.reports.elsewhere import entries_of, references_of
from annotation.reports.evidence import ONE_DATASET, Entry
from annotation.reports.label_tables import LabelTable, read_labels
from annotation.reports.matching import match_samples
from annotation.reports.pseudonyms import SIMULATED_MARK
from corpus.bulk import insert
from corpus.datasets import check_name, publish
from corpus.deletion import erase
from corpus.files.cells import listed
from corpus.files.contents import Contents, NewQuestion, NewSample
from corpus.models import Dataset
from corpus.storing import store
from engines.errors import InputError
from jobs import lifecycle
from jobs.commands import run_in_place
from jobs.models import RESUMABLE, Job
from jobs.run import Cancelled, Run

KIND = "import-judgments"
BATCH = 1000


def start_import(name: str, path: Path, *, datasets: Sequence[Dataset] = (), columns: Columns | None = None) -> Job:
    """With `datasets`, the items are found among their samples. Without, they become new datasets."""
    params = {
        "name": studies.check_name(name),
        "source": str(Path(path).absolute()),
        "datasets": [dataset.pk for dataset in datasets],
        **(columns or Columns()).as_options(),
    }
    return lifecycle.submit(KIND, params, title=f"Import judgments from {Path(path).name}")


def import_judgments(
    name: str, path: Path, *, datasets: Sequence[Dataset] = (), columns: Columns | None = None
) -> Study:
    """Run the import here and now."""
    with lifecycle.in_place():
        job = start_import(name, path, datasets=datasets, columns=columns)
    return Study.objects.get(pk=run_in_place(job).result["study"])


def run_import(run: Run) -> Study:
    if done := Study.objects.published().filter(imported=True, summary__job=run.job.pk).first():
        return done  # An earlier attempt died after publishing.
    _erase_leftovers(run)
    run.progress(0, 0, "Reading")
    table = read_labels(Path(run.params["source"]), Columns.from_options(run.params))
    if others := sorted({cast.label for cast in table.verdicts} - set(Verdict.values)):
        raise InputError(
            f"A study's verdicts are correct, incorrect and doubtful (or yes/no, 1/0), and this file has "
            f"{listed(others)}. `answerlab agreement` takes any labels."
        )
    try:
        return _store(run, table)
    except Exception, Cancelled, KeyboardInterrupt:
        _erase_leftovers(run)
        raise


def _store(run: Run, table: LabelTable) -> Study:
    name, entries = studies.check_name(run.params["name"]), entries_of(table)
    validators = {
        text: (text.removesuffix(SIMULATED_MARK), text in table.simulated or text.endswith(SIMULATED_MARK))
        for text in dict.fromkeys(cast.validator for cast in table.verdicts)
    }
    for person, simulated in validators.values():
        people.find_validator(person, simulated=simulated)
    notes = [f"Left out of the import ({reason}): {count:,}." for reason, count in table.left_out.items()]
    notes += table.notes
    with run.write():
        study = Study.objects.create(
            name=name,
            plan=Study.Plan.SETS if all(entry.set for entry in entries.values()) else Study.Plan.POOL,
            imported=True,
            summary={"job": run.job.pk, "notes": notes},
        )

    made: list[Dataset] = []
    if given := list(Dataset.objects.published().filter(pk__in=run.params["datasets"])):
        samples = match_samples({key: table.items[key] for key in entries}, table.item_column, given)
    elif run.params["datasets"]:
        raise InputError("The datasets that were judged have been deleted.")
    else:
        samples, made = _new_samples(run, study, table, entries)
    items = _store_items(run, study, entries, samples)
    ids = {text: people.validator_named(person, simulated=flag).pk for text, (person, flag) in validators.items()}
    if len(set(ids.values())) < len(ids):
        raise InputError("Two of the validators' names differ only in case or spacing. Rename one.")
    _store_judgments(run, table, items, ids)
    study.datasets.add(*(dataset for dataset in given if study.items.filter(sample__dataset=dataset).exists()))
    for dataset in made:
        publish(run, dataset)
    studies.publish_imported(study)
    return study


def _new_samples(
    run: Run, study: Study, table: LabelTable, entries: dict[int, Entry]
) -> tuple[dict[int, int], list[Dataset]]:
    if "reference" in table.items[0] and "candidate" not in table.items[0]:
        # They would be trained on as blank answers.
        raise InputError("Found references, but no column of candidates. Choose it (--candidate-column).")
    parts: dict[str, list[int]] = {}
    for key, entry in entries.items():
        parts.setdefault(entry.dataset, []).append(key)
    samples: dict[int, int] = {}
    made = []
    for part, keys in parts.items():
        contents = Contents()
        for key in keys:
            cells, entry = table.items[key], entries[key]
            context = cells.get("context", "")
            references = contents.place_references(context, [(text, None) for text in references_of(cells)], "")
            # Items with no text must not all become answers to one blank question.
            source_id = cells.get("question id") or ("" if references or cells.get("question") else entry.name)
            question = NewQuestion(
                contents.add_passage("", context), cells.get("question", ""), references, source_id, {}
            )
            extra = {table.item_column or "item": entry.name}
            position = contents.add_question(question)[0]
            contents.samples.append(NewSample(position, cells.get("candidate", ""), entry.claimed, "", extra))
        name = check_name(study.name if part == ONE_DATASET else f"{study.name}: {part}")
        with run.write():
            dataset = Dataset.objects.create(
                name=name, settings={"source": Path(run.params["source"]).name, "study": study.pk}
            )
            study.datasets.add(dataset)
        store(run, dataset, contents)
        samples |= zip(keys, dataset.samples.order_by("pk").values_list("pk", flat=True), strict=True)
        made.append(dataset)
    return samples, made


def _store_items(run: Run, study: Study, entries: dict[int, Entry], samples: dict[int, int]) -> dict[int, int]:
    columns = "study_id sample_id key role set picked position needed vacant disputed expected feedback"
    rows = [
        (study.pk, samples[key], opaque_key(), "sample", entry.set, entry.picked, place, entry.needed, 0, False, "", "")
        for place, (key, entry) in enumerate(entries.items(), 1)
    ]
    ids = []
    for batch in _batches(run, rows, "Storing items"):
        with run.write():
            ids += insert(Item, columns, batch)
    return dict(zip(entries, ids, strict=True))


def _store_judgments(run: Run, table: LabelTable, items: dict[int, int], validators: dict[str, int]) -> None:
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    columns = "item_id validator_id verdict note revision key standing flagged made_at received_at"
    rest: tuple[Any, ...] = 1, "imported", Judgment.Standing.COUNTED.value, False, now, now
    for batch in _batches(run, table.verdicts, "Storing judgments"):
        rows = [(items[cast.item], validators[cast.validator], cast.label, cast.note, *rest) for cast in batch]
        with run.write():
            insert(Judgment, columns, rows)


def _batches[T](run: Run, rows: Sequence[T], step: str) -> Iterator[Sequence[T]]:
    for start in range(0, len(rows), BATCH):
        run.progress(start, len(rows), step)
        yield rows[start : start + BATCH]


def _erase_leftovers(run: Run) -> None:
    """Remove the hidden studies of this job, and of imports that were killed, with the datasets that they made."""
    jobs = Job.objects.filter(Q(pk=run.job.pk) | Q(status__in=RESUMABLE), kind=KIND).values_list("pk", flat=True)
    for study in Study.objects.filter(state=Study.State.DRAFT, imported=True):
        if not jobs.filter(pk=study.summary.get("job")).exists():
            continue
        while ids := list(study.items.values_list("pk", flat=True)[:200]):
            with run.write():
                Judgment.objects.filter(item__in=ids).delete()
                Item.objects.filter(pk__in=ids).only("pk").delete()
        for dataset in study.datasets.filter(settings__study=study.pk):
            erase(run, dataset)
        study.delete()
