"""A dataset as a file that `load` reads back to the same dataset."""

from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse

from corpus.downloads import download
from corpus.files.references import join_references, locate
from corpus.files.squad import Paragraph, squad_question, write_squad
from corpus.files.writing import check_output, write_table
from corpus.models import Dataset, counted
from engines.errors import InputError

EXPORT_FORMATS = {
    "csv": "CSV",
    "xlsx": "Excel",
    "tsv": "TSV",
    "jsonl": "JSON Lines",
    "parquet": "Parquet",
    "json": "SQuAD JSON (questions)",
}
QUESTION_FIELDS = ("passage__title", "passage__text", "text", "references", "source_id")
# Written after the main columns, where some row has a value for them.
OPTIONAL = ("title", "question_id", "answer_start", "split", "generation_method", "screening_score")

# A row's own values and its extra columns.
Records = Iterator[tuple[dict[str, Any], dict[str, Any]]]


def export_dataset(dataset: Dataset, path: Path) -> str:
    """Write the file, and return a sentence on what it holds."""
    check_output(path, [f".{suffix}" for suffix in EXPORT_FORMATS])
    if path.suffix.lower() == ".json":
        write_squad(path, _paragraphs(dataset), dataset.credit)
        left_out = " The SQuAD shape has no place for samples." if dataset.sample_count else ""
        return f"Wrote {counted(dataset.question_count, 'question')} to {path}.{left_out}"
    if dataset.sample_count:
        _write(path, ["context", "question", "reference", "candidate", "label"], lambda: _samples(dataset))
        return f"Wrote {counted(dataset.sample_count, 'sample')} to {path}."
    if dataset.question_count:
        _write(path, ["context", "question", "answer"], lambda: _questions(dataset))
        return f"Wrote {counted(dataset.question_count, 'question')} to {path}."
    passages = _in_order(dataset.passages.all(), ("title", "text", "links"))
    write_table(path, ["title", "context", "links"], ((title, text, links or "") for title, text, links in passages))
    return f"Wrote {counted(dataset.passage_count, 'passage')} to {path}."


def download_dataset(dataset: Dataset, suffix: str) -> FileResponse:
    if suffix not in EXPORT_FORMATS:
        raise InputError(f"The format must be one of: {', '.join(EXPORT_FORMATS)}.")
    return download(f"{dataset.name}.{suffix}", lambda path: export_dataset(dataset, path))


def _write(path: Path, main: list[str], records: Callable[[], Records]) -> None:
    """Read the rows twice, first to learn the columns, so that no dataset has to fit in memory."""
    filled: set[str] = set()
    extras: set[str] = set()
    for own, extra in records():
        filled.update(name for name, value in own.items() if value not in ("", None))
        extras.update(extra)
    known = [*main, *(name for name in OPTIONAL if name in filled | extras)]
    others = sorted(extras - set(OPTIONAL))

    def cells(own: dict[str, Any], extra: dict[str, Any]) -> list[Any]:
        first = [extra.get(name) if name in OPTIONAL and own.get(name) in ("", None) else own[name] for name in known]
        return first + [extra.get(name) for name in others]

    header = known + [f"{name} (other)" if name in main else name for name in others]
    write_table(path, header, (cells(*record) for record in records()))


def _question(
    title: str | None, context: str | None, text: str, references: list[Any], source_id: str
) -> dict[str, Any]:
    texts = [one["text"] for one in references]
    offsets = [one.get("offset") for one in references]
    # Loading finds most offsets again. The others have to be written down.
    findable = offsets == [locate(context or "", reference) for reference in texts]
    return {
        "context": context or "",
        "question": text,
        "reference": join_references(texts),
        "title": title,
        "question_id": source_id,
        "answer_start": "" if findable else ", ".join(str(-1 if offset is None else offset) for offset in offsets),
    }


def _samples(dataset: Dataset) -> Records:
    fields = ("candidate", "label", "split", "method", "score", "extra", *(f"question__{f}" for f in QUESTION_FIELDS))
    for candidate, label, split, method, score, extra, *question in _in_order(dataset.samples.all(), fields):
        own = {"candidate": candidate, "label": label, "split": split}
        yield _question(*question) | own | {"generation_method": method, "screening_score": score}, extra


def _questions(dataset: Dataset) -> Records:
    for extra, *question in _in_order(dataset.questions.all(), ("extra", *QUESTION_FIELDS)):
        own = _question(*question)
        yield own | {"answer": own["reference"]}, extra


def _paragraphs(dataset: Dataset) -> Iterator[Paragraph]:
    rows = enumerate(_in_order(dataset.questions.all(), (*QUESTION_FIELDS, "extra", "passage_id")), 1)
    asked = set()
    for (title, context), group in groupby(rows, key=lambda numbered: numbered[1][:2]):
        entries = []
        for number, (_, _, text, references, source_id, extra, passage_id) in group:
            entries.append(squad_question(source_id or f"q{number}", text, references, extra))
            asked.add(passage_id)
        yield title or "", context or "", entries
    for pk, title, context in _in_order(dataset.passages.all(), ("pk", "title", "text")):
        if pk not in asked:
            yield title, context, []


def _in_order(rows: QuerySet[Any], fields: tuple[str, ...]) -> Iterator[Any]:
    return rows.order_by("pk").values_list(*fields).iterator()
