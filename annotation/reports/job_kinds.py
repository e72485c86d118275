from pathlib import Path
from typing import Any

from django.urls import reverse

from annotation.models import Study
from annotation.reports.columns import Columns
from annotation.reports.elsewhere import read_evidence, write_consensus
from annotation.reports.importing import KIND, run_import
from annotation.reports.layout import subtitle
from annotation.reports.saving import save_report
from annotation.reports.serving import CONSENSUS_FILE, REPORT_FILE, report_jobs
from annotation.reports.studies import fingerprint, study_report
from annotation.statistics.consensus import DAWID_SKENE
from corpus.models import counted
from corpus.uploads import discard_upload, upload_path
from engines.errors import InputError
from jobs.kinds import register
from jobs.models import Status
from jobs.run import Run


@register("report", queue="cpu")
def report_on_study(run: Run) -> dict[str, Any]:
    study = Study.objects.filter(pk=run.params["study"]).first()
    if study is None:
        raise InputError("The study has been deleted.")
    run.progress(0, 1, "Computing")
    # Taken first: a judgment that arrives meanwhile must make this report outdated.
    mark, method = fingerprint(study), run.params["method"]
    report = study_report(study, method)
    save_report(report, run.folder / REPORT_FILE, names=True)
    finished = report_jobs(study, method).filter(status=Status.DONE)
    for old in finished[1:3]:  # The newest is being served until this job ends.
        (old.folder / REPORT_FILE).unlink(missing_ok=True)
    url = reverse("study-report", args=[study.pk], query=None if method == DAWID_SKENE else {"method": method})
    return {"summary": subtitle(report), "url": url, "fingerprint": mark}


@register("agreement", queue="cpu")
def agreement_in_upload(run: Run) -> dict[str, Any]:
    from annotation.reports.compiling import compile_report

    run.progress(0, 2, "Reading")
    evidence = read_evidence(upload_path(run.params["upload"]), Columns.from_options(run.params))
    run.progress(1, 2, "Computing")
    report = compile_report(evidence, run.params["method"])
    save_report(report, run.folder / REPORT_FILE, names=True)
    write_consensus(evidence, run.folder / CONSENSUS_FILE, run.params["method"])
    return {"summary": subtitle(report), "url": reverse("agreement-result", args=[run.job.pk])}


@register(KIND, queue="cpu")
def import_file(run: Run) -> dict[str, Any]:
    study = run_import(run)
    discard_upload(Path(run.params["source"]))
    summary = f"Imported {counted(study.planned, 'judgment')} on {counted(study.item_count, 'sample')}."
    return {"summary": summary, "study": study.pk, "url": reverse("study-report", args=[study.pk])}
