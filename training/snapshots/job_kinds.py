from typing import Any

from django.urls import reverse

from jobs.kinds import register
from jobs.run import Run
from training.snapshots.building import build
from training.snapshots.deletion import erase_hidden
from training.snapshots.options import Options
from training.snapshots.planning import find_datasets, make_plan
from training.snapshots.summary import sentence, summarise


@register("snapshot", queue="cpu")
def make_snapshot(run: Run) -> dict[str, Any]:
    snapshot = build(run, run.params["name"], run.params["datasets"], Options.pick(run.params))
    return {
        "snapshot": snapshot.pk,
        "summary": f"Made the snapshot {snapshot.name}: {sentence(snapshot.summary)}",
        "url": snapshot.get_absolute_url(),
    }


@register("snapshot-preview", queue="cpu")
def preview_snapshot(run: Run) -> dict[str, Any]:
    options = Options.pick(run.params)
    summary = summarise(make_plan(find_datasets(run.params["datasets"], options), options, run.progress))
    return {
        "preview": summary,
        "summary": summary["problem"] or f"It would have {sentence(summary)}",
        "url": f"{reverse('snapshot-create')}?preview={run.job.pk}",
    }


@register("delete-snapshot", queue="cpu")
def delete_snapshot(run: Run) -> dict[str, Any]:
    erase_hidden(run)
    return {"summary": f"Deleted the snapshot {run.params['name']}."}
