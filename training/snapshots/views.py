from typing import Any

from django.contrib import messages
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from engines.errors import InputError
from jobs.models import Job, Status
from jobs.pages import FormPage, Page, ResearcherView
from training.models.snapshots import Side, Snapshot
from training.snapshots.building import free_name, start_preview, start_snapshot
from training.snapshots.deletion import graders_of, start_deletion
from training.snapshots.exporting import FORMATS, download_snapshot
from training.snapshots.forms import SnapshotForm
from training.snapshots.wording import worded

ROWS_A_PAGE = 25


def number(text: str) -> int:
    """A row id from a query string; 0 for anything else."""
    return int(text) if text.isdecimal() and len(text) < 19 else 0


class CreatePage(FormPage):
    title = "New snapshot"
    template_name = "training/snapshots/create.html"
    form_class = SnapshotForm
    lead = (
        "A snapshot freezes samples for training. Validators' verdicts replace the labels that samples claim, "
        "and samples that they left unresolved stay out."
    )

    def get_initial(self) -> dict[str, Any]:
        return {"name": free_name("snapshot"), "datasets": self.request.GET.getlist("dataset")}

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if "preview" not in request.GET:
            return super().get(request, *args, **kwargs)
        job = get_object_or_404(Job, pk=number(request.GET["preview"]), kind="snapshot-preview", status=Status.DONE)
        return self.show(SnapshotForm(SnapshotForm.data_from(job.params)), job.result["preview"])

    def submit(self, form: SnapshotForm) -> Any:
        if "create" in self.request.POST:
            return start_snapshot(*form.request())
        outcome = start_preview(*form.request())
        return outcome if isinstance(outcome, Job) else self.show(form, outcome)

    def show(self, form: SnapshotForm, summary: dict[str, Any]) -> Any:
        return self.render_to_response(self.get_context_data(form=form, summary=worded(summary)))


class SnapshotPage(Page):
    template_name = "training/snapshots/snapshot.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        snapshot = get_object_or_404(Snapshot.objects.published(), pk=kwargs["pk"])
        side = self.request.GET.get("side")
        side = side if side in Side.values else Side.TRAIN
        after = number(self.request.GET.get("after", ""))
        rows = list(snapshot.rows.filter(side=side, pk__gt=after)[: ROWS_A_PAGE + 1])
        return super().get_context_data(
            title=f"Snapshot {snapshot.name}",
            snapshot=snapshot,
            summary=worded(snapshot.summary),
            graders=graders_of(snapshot),
            downloads=FORMATS,
            sides=Side.choices,
            side=side,
            rows=rows[:ROWS_A_PAGE],
            next_after=rows[-2].pk if len(rows) > ROWS_A_PAGE else None,
        )

    def post(self, request: HttpRequest, pk: int) -> HttpResponseBase:
        snapshot = get_object_or_404(Snapshot.objects.published(), pk=pk)
        try:
            return redirect(start_deletion(snapshot))
        except InputError as error:
            messages.error(request, str(error))
            return redirect(snapshot)


class Download(ResearcherView):
    def get(self, request: HttpRequest, pk: int, suffix: str) -> HttpResponseBase:
        snapshot = get_object_or_404(Snapshot.objects.published(), pk=pk)
        try:
            return download_snapshot(snapshot, suffix)
        except InputError as error:
            messages.error(request, str(error))
            return redirect(snapshot)
