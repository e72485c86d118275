"""An index of the letter triples in a large dataset's rows, so that a search need not read them all.

It is an SQLite file in the cache, whichever database holds the rows. A published dataset never changes, so neither does
its index. The index only narrows a search down: the database still decides what matches.
"""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from django.conf import settings

from corpus.bulk import paged
from corpus.files.writing import replacing
from corpus.models import Dataset
from jobs.lifecycle import submit
from jobs.models import Job, Status
from jobs.run import Run

KIND = "index-dataset"
SEARCHED = {
    "samples": ("candidate", "question__text"),
    "questions": ("text", "source_id"),
    "passages": ("title", "text"),
}
FEWEST_ROWS = 100_000  # Fewer are read in a twentieth of a second.
ROWS_A_STEP = 10_000
CANDIDATES = 500


def prepare(dataset: Dataset, kind: str, count: int) -> None:
    """Have a worker index these rows if they are many. One that failed or was cancelled is not started again."""
    if count >= FEWEST_ROWS and not _file(dataset, kind).exists():
        params = {"dataset": dataset.pk, "rows": kind, "count": count}
        if not Job.objects.filter(kind=KIND, params=params).exclude(status=Status.DONE).exists():
            submit(KIND, params, title=f"Index the {kind} of {dataset.name} for searching")


def build(run: Run) -> dict[str, Any]:
    dataset, kind = Dataset.objects.published().filter(pk=run.params["dataset"]).first(), run.params["rows"]
    if dataset is None:
        return {"summary": "The dataset has been deleted."}
    path, done = _file(dataset, kind), 0
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as partial, closing(sqlite3.connect(partial)) as index, index:
        index.execute("CREATE VIRTUAL TABLE words USING fts5(a, b, content='', tokenize=trigram, detail=none)")
        for page in paged(getattr(dataset, kind).all(), SEARCHED[kind], ROWS_A_STEP):
            index.executemany("INSERT INTO words (rowid, a, b) VALUES (?, ?, ?)", page)
            done += len(page)
            run.progress(done, run.params["count"], "Indexing")
    return {"summary": f"Searches of the {kind} of {dataset.name} are now quick.", "url": dataset.get_absolute_url()}


def candidates(dataset: Dataset, kind: str, text: str, start: int, *, backwards: bool) -> list[int] | None:
    """The next `CANDIDATES` ids beyond `start` of rows that may hold `text`, or None where no index can tell."""
    # Databases disagree about the case of other letters, so the index is not asked about those.
    triples = {text[at : at + 3] for at in range(len(text) - 2) if text[at : at + 3].isascii()}
    if not triples or not (path := _file(dataset, kind)).exists():
        return None
    query = " ".join('"' + triple.replace('"', '""') + '"' for triple in triples)
    beyond = "rowid < ? ORDER BY rowid DESC" if backwards else "rowid > ? ORDER BY rowid"
    with closing(sqlite3.connect(path)) as index:
        sql = f"SELECT rowid FROM words WHERE words MATCH ? AND {beyond} LIMIT {CANDIDATES}"
        return [pk for (pk,) in index.execute(sql, [query, min(start, 2**63 - 1)])]


def forget(dataset: Dataset) -> None:
    shutil.rmtree(_folder(dataset), ignore_errors=True)


def _folder(dataset: Dataset) -> Path:
    # After a restore, the id alone could be another dataset's.
    return settings.HOME / "cache" / "search" / f"{dataset.pk}-{dataset.created_at:%Y%m%d%H%M%S%f}"


def _file(dataset: Dataset, kind: str) -> Path:
    return _folder(dataset) / f"{kind}.sqlite3"
