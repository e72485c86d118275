"""A spreadsheet of answers in, and the same spreadsheet out with verdicts."""

from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import Any

from django.conf import settings
from django.urls import reverse

from corpus.files.grid import row_error
from corpus.files.header import name_key
from corpus.files.mapping import ColumnMap
from corpus.files.samples import SampleRow, SampleTable, read_samples
from corpus.files.writing import TABLE_SUFFIXES, check_output, write_table
from engines.errors import InputError
from jobs.lifecycle import submit
from jobs.models import Job
from jobs.run import Run
from training.graders.answers import Answer
from training.grading import grade
from training.registry import serving

ADDED = ("verdict", "probability", "unsure", "grader", "note")
QUICK_ROWS = 300  # About a minute on a slow CPU.
SHOWN_ROWS, SHOWN_CHARACTERS = 50, 300
NEAREST_SUFFIX = {".json": ".jsonl", ".xls": ".xlsx", ".xlsm": ".xlsx", ".ods": ".xlsx"}


def start_grading(
    path: str | Path, output: str | Path | None = None, model: str = "", column_map: ColumnMap | None = None
) -> Job:
    """Without `output`, the graded file waits in the job's folder to be downloaded."""
    path, column_map = Path(path).absolute(), column_map or ColumnMap()
    if output:
        check_output(output)
        if Path(output).exists() and path.exists() and path.samefile(output):
            raise InputError(f"The output would replace {path.name} itself. Give it another name.")
    first = list(islice(_answers(read_samples(path, column_map, labels=False)), QUICK_ROWS + 1))
    if not first:
        raise InputError(f"{path.name} has no answers to grade.")
    params = {
        # A restored home may lie elsewhere.
        "source": str(path.relative_to(settings.HOME) if path.is_relative_to(settings.HOME) else path),
        "output": str(Path(output).absolute()) if output else "",
        "model": model or serving(),
        "options": column_map.as_options(),
    }
    return submit("grade", params, title=f"Grade {path.name}", queue="quick" if len(first) <= QUICK_ROWS else "gpu")


def graded_file(job: Job) -> Path:
    """Where the web's download is. A command's output is its user's own file, which the web never reads."""
    return job.folder / graded_name(job.params["source"])


def graded_name(path: str) -> str:
    source = Path(Path(path).name.removesuffix(".gz"))
    suffix = NEAREST_SUFFIX.get(source.suffix.lower(), source.suffix.lower())
    return f"{source.stem}-graded{suffix if suffix in TABLE_SUFFIXES else '.csv'}"


def grade_sheet(run: Run) -> dict[str, Any]:
    column_map = ColumnMap.from_options(run.params["options"])
    table = read_samples(settings.HOME / run.params["source"], column_map, labels=False)
    rows, answers = zip(*_answers(table), strict=True)
    run.progress(0, 0, "Loading the grader")
    grading = grade(answers, run.params["model"], lambda done: run.progress(done, len(answers), "Grading"))
    added = _free_names(table.header)
    write_table(
        run.params["output"] or run.folder / graded_name(run.params["source"]),
        [*table.header, *added],
        (
            [
                *row.cells,
                *(each.verdict, each.probability, each.unsure, grading.grader),
                "; ".join(filter(None, [each.reason, *grading.caveats])),
            ]
            for row, each in zip(rows, grading.grades, strict=True)
        ),
    )
    correct, unsure = sum(each.correct for each in grading.grades), sum(each.unsure for each in grading.grades)
    summary = (
        f"Graded {len(rows):,} answer{'s' * (len(rows) != 1)} with {grading.graded_by}: "
        f"{correct:,} correct, {len(rows) - correct:,} incorrect; unsure of {unsure:,}."
    )
    if added != list(ADDED):
        summary += f" Some column names were taken, so the new columns are {', '.join(added)}."
    shown = [
        {
            "row": row.number,
            "question": row.question[:SHOWN_CHARACTERS],
            "references": [reference[:SHOWN_CHARACTERS] for reference in row.references[:3]],
            "candidate": row.candidate[:SHOWN_CHARACTERS],
            **each.as_json(),
        }
        for row, each in zip(rows[:SHOWN_ROWS], grading.grades, strict=False)
    ]
    result: dict[str, Any] = {"grader": grading.grader, "caveats": grading.caveats}
    result |= {"summary": summary, "first_rows": shown}
    result |= {"rows": len(rows), "correct": correct, "incorrect": len(rows) - correct, "unsure": unsure}
    result["url"] = reverse("graded", args=[run.job.pk])
    if not run.params["output"]:
        result["download"] = reverse("api-graded-file", args=[run.job.pk])
    return result


def _answers(table: SampleTable) -> Iterator[tuple[SampleRow, Answer]]:
    for row in table.rows:
        answer = Answer(row.references, row.candidate, row.question, row.context)
        try:
            answer.check()
        except InputError as error:
            raise row_error(row.number, error) from error
        yield row, answer


def _free_names(header: list[str]) -> list[str]:
    """A sheet may hold a teacher's verdicts, or an earlier grader's. They stay as they are."""
    taken = set(map(name_key, header))
    return [
        next(free for n in count(1) if name_key(free := name if n == 1 else f"{name} {n}") not in taken)
        for name in ADDED
    ]
