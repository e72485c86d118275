"""Where a report for the web is computed. A small one takes a moment; a large one is a job, and is kept."""

import json
from pathlib import Path
from typing import NamedTuple

from django.db.models import Count, Sum
from django.http import Http404

from annotation.models import Study
from annotation.reports.columns import Columns
from annotation.reports.shape import Report
from annotation.reports.studies import fingerprint, study_report
from corpus.uploads import upload_path
from jobs import lifecycle
from jobs.models import Job, JobQuerySet, Status
from jobs.run import execute

# Up to these sizes a report takes about a quarter of a second, and needs no worker.
SMALL_JUDGMENTS = 15_000
SMALL_PAIRS = 200  # pairs of validators, over all datasets: each has its own bootstrap
SMALL_FILE_BYTES = 100_000
REPORT_FILE, CONSENSUS_FILE = "report.json", "consensus.csv"


class Served(NamedTuple):
    report: Report | None  # None until the first job has finished
    job: Job | None  # the job that is making a newer one


def serve(study: Study, method: str) -> Served:
    if _is_small(study):
        return Served(study_report(study, method), None)
    jobs = report_jobs(study, method)
    done = jobs.filter(status=Status.DONE).first()
    report = _read(done) if done else None
    if done and report and done.result["fingerprint"] == fingerprint(study):
        return Served(report, None)
    params = {"study": study.pk, "method": method}
    job = jobs.active().first() or lifecycle.submit("report", params, title=f"Report on {study.name}")
    return Served(report, job)


def report_jobs(study: Study, method: str) -> JobQuerySet:
    return Job.objects.filter(kind="report", params__study=study.pk, params__method=method).order_by("-pk")


def _is_small(study: Study) -> bool:
    totals = study.participants.filter(counted__gt=0).aggregate(judgments=Sum("counted"), people=Count("pk"))
    pairs = max(totals["people"] * (totals["people"] - 1) // 2, 1) * (study.datasets.count() + 1)
    return max(study.item_count, totals["judgments"] or 0) <= SMALL_JUDGMENTS and pairs <= SMALL_PAIRS


def start_agreement(upload: str, columns: Columns, method: str) -> Job:
    """Return the job that reads this upload, which is already over if the file is small."""
    path = upload_path(upload)
    params = {"upload": upload, "method": method, **columns.as_options()}
    title = f"Agreement in {path.name}"
    if not _is_small_file(path):
        return lifecycle.submit("agreement", params, title=title)
    with lifecycle.in_place():
        job = lifecycle.submit("agreement", params, title=title)
    execute(job.pk)
    job.refresh_from_db()
    return job


def _is_small_file(path: Path) -> bool:
    # A packed file's size says nothing about its rows.
    plain = path.suffix.lower() in (".csv", ".tsv", ".txt", ".json", ".jsonl")
    return path.stat().st_size <= (SMALL_FILE_BYTES if plain else SMALL_FILE_BYTES // 5)


def agreement_of(job_id: int) -> tuple[Job, Report]:
    job = Job.objects.filter(kind="agreement", status=Status.DONE, pk=job_id).first()
    if job is None or (report := _read(job)) is None:
        raise Http404("There is no such finished agreement job.")
    return job, report


def _read(job: Job) -> Report | None:
    try:
        return json.loads((job.folder / REPORT_FILE).read_bytes())
    except FileNotFoundError:
        return None
