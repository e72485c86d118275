"""Loading a file or a hub data set as a new dataset."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection

from corpus import datasets
from corpus.deletion import erase, erase_leftovers
from corpus.files import hub
from corpus.files.contents import Contents
from corpus.files.mapping import ColumnMap
from corpus.files.opening import read_grids
from corpus.files.samples import split_name
from corpus.files.sources import read_source
from corpus.models import Dataset, Split
from corpus.storing import store
from corpus.uploads import discard_upload
from engines.errors import InputError
from jobs.lifecycle import submit
from jobs.models import Job
from jobs.run import Cancelled, Run

SPLIT_HELP = "The side of a training set that these rows belong to, where the source does not say."
SKIP_HELP = "Leave out rows that cannot be read, and list them. Otherwise the first one stops the load."


def start_load(
    source: str | Path,
    name: str,
    *,
    column_map: ColumnMap | None = None,
    split: str = "",
    skip_bad_rows: bool = False,
    credit: str = "",
) -> Job:
    """`source` is a path on this machine or hf:OWNER/NAME. The web passes only uploads and checked hub names."""
    name = datasets.check_name(name)
    if split and split not in Split.values:
        raise InputError(f"The split must be one of: {', '.join(Split.values)}.")
    if str(source).startswith(hub.PREFIX):
        hub.check_hub_source(str(source))
    elif not (source := Path(source).absolute()).is_file():
        raise InputError(f"There is no file {source}.")
    elif source.is_relative_to(settings.HOME):
        source = source.relative_to(settings.HOME)  # A restored home may lie elsewhere.
    options = (column_map or ColumnMap()).as_options() | {"split": split, "skip_bad_rows": skip_bad_rows}
    params = {"source": str(source), "name": name, "options": options, "credit": credit}
    return submit("load", params, title=f"Load {name}")


def load(run: Run) -> dict[str, Any]:
    dataset = Dataset.objects.published().filter(job=run.job).first() or _load_afresh(run)
    discard_upload(settings.HOME / run.params["source"])
    return {"dataset": dataset.pk, "summary": _account(dataset), "url": dataset.get_absolute_url()}


@contextmanager
def _in_bulk() -> Iterator[None]:
    """Rows hold no cycles for the collector to find, and SQLite's usual 2 MB of cache would spill in every batch."""

    def set_cache(kilobytes: int) -> None:
        if connection.vendor == "sqlite":
            connection.cursor().execute(f"PRAGMA cache_size = -{kilobytes}")

    set_cache(20_000)
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
        set_cache(2000)


@_in_bulk()
def _load_afresh(run: Run) -> Dataset:
    source, options = run.params["source"], run.params["options"]
    erase_leftovers(run)
    contents = _read(run, source, options)
    from_hub = source.startswith(hub.PREFIX)
    dataset = datasets.draft(
        run,
        datasets.check_name(run.params["name"]),
        settings={"source": source if from_hub else Path(source).name, "read_as": contents.kind}
        | {key: value for key, value in options.items() if value != "" and value is not False}
        | {f"{role}_column": name for role, name in contents.columns.items()},
        summary={
            "skipped": contents.skipped.entries(),
            "repaired": contents.repaired.entries(),
            "notes": contents.notes,
        },
        credit=run.params["credit"] or contents.credit or (f"{source} on the Hugging Face hub" if from_hub else ""),
    )
    try:
        store(run, dataset, contents)
        return datasets.publish(run, dataset)
    except InputError, Cancelled:
        erase(run, dataset)
        raise


def _read(run: Run, source: str, options: dict[str, Any]) -> Contents:
    rows = count(1)

    def report() -> None:
        if (done := next(rows)) % 1000 == 0:
            run.progress(done)

    run.progress(0, 0, "Reading")
    contents = Contents(options["skip_bad_rows"], report)
    column_map = ColumnMap.from_options(options)
    if source.startswith(hub.PREFIX):
        for split, grid in hub.hub_grids(source).items():
            try:
                read_source([grid], column_map, options["split"] or split_name(split), contents)
            except InputError as error:
                raise InputError(f"In the split {split!r}: {error}") from error
    else:
        read_source(read_grids(settings.HOME / source), column_map, options["split"], contents, Path(source).name)
    if not (contents.passages or contents.questions):
        faults = [entry["places"][0] for entry in contents.skipped.entries() if entry["reason"] == "bad row"]
        raise InputError(f"No row could be read. The first is {faults[0]}" if faults else "There are no rows to load.")
    return contents


def _account(dataset: Dataset) -> str:
    lines = [f"Loaded {dataset.name}: {dataset.size}."]
    columns = {key.removesuffix("_column"): name for key, name in dataset.settings.items() if key.endswith("_column")}
    if renamed := [f'"{name}" as the {role}' for role, name in columns.items() if name not in (role, "-")]:
        lines.append(f"Read {', '.join(renamed)}.")
    for verb in ("skipped", "repaired"):
        for entry in dataset.summary[verb]:
            places = "; ".join(entry["places"][:3]) + ("; …" if entry["count"] > 3 else "")
            lines.append(f"{verb.capitalize()} {entry['count']:,} × {entry['reason']} ({places})")
    return "\n".join(lines + dataset.summary["notes"])
