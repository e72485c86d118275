"""Reports as HTTP responses, for the pages and the API alike."""

from functools import partial

from django.http import FileResponse, Http404
from django.utils.text import slugify

from annotation.models import Study
from annotation.reports.raw import write_judgments
from annotation.reports.saving import REPORT_SUFFIXES, save_report
from annotation.reports.serving import CONSENSUS_FILE
from annotation.reports.shape import Report
from corpus.downloads import download
from jobs.models import Job


def report_file(report: Report, suffix: str, *, names: bool) -> FileResponse:
    if f".{suffix}" not in REPORT_SUFFIXES:
        raise Http404("There is no such format.")
    return download(_filename(report["title"], f"report.{suffix}"), partial(save_report, report, names=names))


def judgments_file(study: Study, *, names: bool) -> FileResponse:
    return download(_filename(study.name, "judgments.csv"), partial(write_judgments, study, names=names))


def consensus_file(job: Job) -> FileResponse:
    return FileResponse((job.folder / CONSENSUS_FILE).open("rb"), as_attachment=True)


def _filename(title: str, ending: str) -> str:
    return f"{slugify(title.replace('.', ' '))[:80]}-{ending}".lstrip("-")
