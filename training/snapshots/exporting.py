from functools import partial
from pathlib import Path

from django.http import FileResponse

from corpus.downloads import download
from corpus.files.references import join_references
from corpus.files.writing import write_table
from engines.errors import InputError
from training.models.snapshots import Snapshot

FORMATS = ("csv", "xlsx", "jsonl", "parquet")
PROVENANCE = ["dataset", "generator", "method", "claimed_label", "label_source", "human", "random", "simulated"]


def download_snapshot(snapshot: Snapshot, suffix: str) -> FileResponse:
    if suffix not in FORMATS:
        raise InputError(f"Expected the format to be one of {', '.join(FORMATS)}.")
    return download(f"{snapshot.name}.{suffix}", partial(export_snapshot, snapshot))


def export_snapshot(snapshot: Snapshot, path: Path) -> None:
    """Write a sample table that `answerlab load` reads, with each row's side and provenance."""
    stored = snapshot.rows.values_list("context", "question", "references", "candidate", "label", "side", *PROVENANCE)
    rows = ((*row[:2], join_references(row[2]), *row[3:]) for row in stored.iterator())
    write_table(path, ["context", "question", "reference", "candidate", "label", "split", *PROVENANCE], rows)
