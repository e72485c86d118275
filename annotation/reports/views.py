from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from annotation.models import Study
from annotation.reports import downloads, serving
from annotation.reports.formats.html import body_context
from annotation.reports.forms import AgreementForm, DownloadForm, ImportForm
from annotation.reports.importing import start_import
from annotation.reports.layout import laid_out
from annotation.reports.precision import with_width
from annotation.reports.shape import Report
from annotation.statistics.consensus import DAWID_SKENE
from corpus.uploads import upload_path
from engines.errors import InputError
from jobs.models import Job, Status
from jobs.pages import FormPage, Page

LISTED = 50  # rows of a long table on the page; the files have them all
FORMATS = {"html": "HTML", "xlsx": "Excel", "tex": "LaTeX", "json": "JSON"}


class ReportPage(Page):
    """Shows a report, or sends it as the file that the path's suffix names."""

    template_name = "reports/page.html"

    def show(self, report: Report, suffix: str, *, csv_title: str, **context: Any) -> HttpResponseBase:
        form = DownloadForm(self.request.GET)
        options = form.options()
        report = with_width(report, options["width"])
        if suffix:
            return downloads.report_file(report, suffix, names=options["names"])
        context |= {"form": form, **options, "formats": {**FORMATS, "csv": csv_title}}
        return self.render_to_response(self.get_context_data(**context, **body_context(laid_out(report, LISTED))))


class StudyReportPage(ReportPage):
    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        study = get_object_or_404(Study.objects.published(), pk=kwargs["pk"])
        suffix, options = kwargs.get("suffix", ""), DownloadForm(request.GET).options()
        if suffix == "csv":
            return downloads.judgments_file(study, names=options["names"])
        report, job = serving.serve(study, options["method"])
        if report is None:
            assert job is not None
            return redirect(job)
        has_choice = options["method"] != DAWID_SKENE or any(row["reliability"] for row in report["validators"])
        context = {"title": f"Report: {study.name}", "study": study, "job": job, "offers_method": has_choice}
        return self.show(report, suffix, csv_title="Judgments CSV", **context)


class AgreementResultPage(ReportPage):
    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        job, report = serving.agreement_of(kwargs["pk"])
        suffix = kwargs.get("suffix", "")
        if suffix == "csv":
            return downloads.consensus_file(job)
        return self.show(report, suffix, csv_title="Consensus CSV", title=job.title)


class AgreementPage(FormPage):
    template_name = "reports/upload.html"
    form_class = AgreementForm
    title = "Agreement"
    lead = "Upload labels made elsewhere to get their agreement, with intervals, and a consensus. No study is created."
    submit_label = "Compute"

    def submit(self, form: AgreementForm) -> Job | str:
        data = form.cleaned_data
        method = data["method"] or DAWID_SKENE
        job = serving.start_agreement(data["upload"], form.columns, method)
        if job.status == Status.FAILED:
            raise InputError(job.error)
        return reverse("agreement-result", args=[job.pk]) if job.status == Status.DONE else job


class ImportPage(FormPage):
    template_name = "reports/upload.html"
    form_class = ImportForm
    title = "Import judgments"
    lead = "Turn verdicts given elsewhere into a closed study, marked imported. They then count in snapshots too."
    submit_label = "Import"

    def submit(self, form: ImportForm) -> Job:
        data = form.cleaned_data
        return start_import(data["name"], upload_path(data["upload"]), datasets=data["datasets"], columns=form.columns)
