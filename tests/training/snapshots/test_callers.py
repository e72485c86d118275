"""The page, the API, the command and training all reach the same snapshot."""

import csv
import json

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from corpus.models import Checkpoint, Dataset, Sample
from engines.errors import InputError
from jobs import lifecycle
from jobs.run import Cancelled, Run
from tests.training.snapshots.cast import freeze, judge, make_dataset, make_questions, run_snapshot
from training.models import Evaluation, Snapshot, SnapshotRow
from training.snapshots import building, storing
from training.snapshots.deletion import start_deletion

COUNTS = "28 train, 8 test and 4 validation rows"


@pytest.fixture
def dataset(db):
    samples = make_dataset("d", make_questions(20), generator="distractor")
    judge({sample: [sample.label] for sample in samples[:20]})
    return Dataset.objects.get()


@pytest.fixture
def form(dataset):
    options = {"pruning": "screening", "split": "questions", "consensus": "majority", "seed": 1}
    return {"name": "s", "datasets": [dataset.pk], "test_share": 20, "validation_share": 10, **options}


def test_the_form_previews_and_then_creates(web, form, run_jobs):
    previewed = web.post(reverse("snapshot-create"), {**form, "preview": ""})
    assert "40 rows, testing on <strong>new questions" in previewed.text
    assert not Snapshot.objects.exists()
    web.post(reverse("snapshot-create"), {**form, "create": ""})
    assert web.get(run_jobs().result["url"]).context["summary"]["sides"] == previewed.context["summary"]["sides"]


def test_a_large_preview_is_a_job_that_leads_back_to_the_filled_form(web, form, run_jobs, monkeypatch):
    monkeypatch.setattr(building, "INSTANT_PREVIEW_SAMPLES", 10)
    assert web.post(reverse("snapshot-create"), form).status_code == 302
    page = web.get(run_jobs().result["url"])
    assert page.context["summary"]["rows"] == 40
    assert page.context["form"].is_valid()
    assert page.context["form"].request()[2].seed == 1


def test_the_form_explains_impossible_shares(web, form):
    assert "add up to 100" in web.post(reverse("snapshot-create"), {**form, "test_share": 95}).text


def test_pages_and_downloads_keep_text_as_text(web, dataset):
    Sample.objects.update(candidate="=<script>x")
    Sample.objects.filter(label="correct").update(candidate="=<script>y")
    snapshot = freeze("s", ["d"])
    assert "=&lt;script&gt;x" in web.get(snapshot.get_absolute_url()).text
    assert snapshot.name in web.get(reverse("admin:training_snapshot_changelist")).text
    table = b"".join(web.get(reverse("snapshot-download", args=[snapshot.pk, "csv"])).streaming_content).decode()
    assert table.count("<script>") == 40
    assert ",=" not in table


def test_the_api_previews_creates_and_lists_rows(api, dataset, run_jobs):
    assert api.post("/api/v1/snapshots/preview", {"datasets": ["d"]}, format="json").json()["rows"] == 40
    assert api.post("/api/v1/snapshots", {"name": "s", "datasets": ["d"]}, format="json").status_code == 202
    url = f"/api/v1/snapshots/{run_jobs().result['snapshot']}"
    assert len(api.get(f"{url}/export?format=jsonl").getvalue().splitlines()) == 40
    assert api.get(f"{url}/export?format=pdf").status_code == 400
    assert api.get(url).json()["tests_on"] == "new questions"
    assert [row["side"] for row in api.get(f"{url}/rows?side=test").json()["results"]] == ["test"] * 8


@pytest.mark.parametrize("body", [{"datasets": ["nothing"]}, {"shares": [50, 50]}, {"name": "d"}, {"min_words": 3}])
def test_the_api_refuses_bad_requests(api, dataset, body):
    assert api.post("/api/v1/snapshots", {"name": "s", "datasets": ["d"], **body}, format="json").status_code == 400


def test_the_command_previews_creates_and_exports(dataset, capsys, tmp_path):
    call_command("snapshot", "s", "--from", "d", "--preview", "--json")
    assert json.loads(capsys.readouterr().out)["rows"] == 40
    call_command("snapshot", "s", "--from", "d")
    assert COUNTS in capsys.readouterr().out
    call_command("snapshot", "s", "--output", tmp_path / "s.csv")
    rows = csv.DictReader((tmp_path / "s.csv").read_text("utf-8-sig").splitlines())
    assert sum(row["split"] == "test" for row in rows) == 8
    with pytest.raises(CommandError, match="exists already"):
        call_command("snapshot", "s", "--from", "d")


def test_training_takes_a_snapshot_or_builds_one_once(dataset):
    run = Run(lifecycle.claim(lifecycle.submit("snapshot", {}, title="Training").pk, "worker"))
    built = building.resolve_snapshot(run, ["d"], "grader")
    assert built.name == "grader-data"
    assert building.resolve_snapshot(run, ["d"], "grader") == built
    assert building.resolve_snapshot(run, ["grader-data"], "other") == built
    with pytest.raises(InputError, match="used by Training"):
        start_deletion(built)
    with pytest.raises(InputError, match="Give one snapshot, or only datasets"):
        building.check_data(["grader-data", "d"])
    make_dataset("grader-data", make_questions(1, topic="other"))
    with pytest.raises(InputError, match="names both"):
        building.check_data(["grader-data"])
    assert building.check_data(["snapshot:grader-data"]) == built


def test_a_cancelled_snapshot_stays_hidden_and_resumes_without_doubled_rows(dataset, monkeypatch, run_jobs):
    def cancel_midway(run, done, total=None, step=None):
        if step == "Copying rows" and done:
            raise Cancelled

    with monkeypatch.context() as patch:
        patch.setattr(storing, "ROWS_A_WRITE", 10)
        patch.setattr(Run, "progress", cancel_midway)
        job = run_snapshot("s", ["d"])
    assert (Snapshot.objects.published().count(), SnapshotRow.objects.count()) == (0, 10)
    lifecycle.retry(job)
    assert COUNTS in run_jobs().result["summary"]
    assert (Snapshot.objects.count(), SnapshotRow.objects.count()) == (1, 40)


def test_a_snapshot_can_be_deleted_unless_a_grader_was_trained_on_it(web, api, dataset, run_jobs):
    used, unused = freeze("used", ["d"]), freeze("unused", ["d"])
    Checkpoint.objects.create(name="first-grader", kind="grader", details={"snapshot": used.pk})
    assert "first-grader" in api.delete(f"/api/v1/snapshots/{used.pk}").json()["detail"]
    Evaluation.objects.create(snapshot=unused, report={})
    assert "has been evaluated" in web.post(unused.get_absolute_url(), follow=True).text
    Evaluation.objects.all().delete()
    web.post(unused.get_absolute_url())
    run_jobs()
    assert (list(Snapshot.objects.all()), SnapshotRow.objects.count()) == ([used], 40)
