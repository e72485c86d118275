import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from annotation import studies
from annotation.models import Item, Judgment, Study
from annotation.reports.studies import study_report
from corpus.models import Dataset, Question, Sample
from tests.annotation.reports.cast import command, judged_study, make_dataset

pytestmark = pytest.mark.django_db

BY_ID = "item,ana,ben\ns0,yes,yes\ns1,no,no\ns2,yes,no\ns3,?,\n"


@pytest.fixture
def load(tmp_path):
    def run(text, *datasets):
        (path := tmp_path / "labels.csv").write_text(text)
        command("study", "imported", "--judgments", path, *(["--from", *datasets] if datasets else []))
        return Study.objects.named("imported")

    return run


def verdicts(study):
    rows = Judgment.objects.counted().filter(item__study=study, validator__name="ana")
    return dict(rows.values_list("item__sample__candidate", "verdict"))


def test_bare_ids_make_a_closed_study_marked_imported(load):
    study = load(BY_ID)
    report = study_report(study)
    assert (study.imported, study.state, study.planned) == (True, "closed", 7)
    assert "made elsewhere" in report["notes"][0]
    assert report["datasets"][0]["agreement"]["without_doubts"]["cohen_kappa"]["value"] == pytest.approx(0.4)
    assert study.items.filter(disputed=True).count() == 2


@pytest.mark.parametrize(
    "text",
    [
        "item,ana,ben\ns2,no,no\ns0,yes,no\n",
        "row,ana,ben\n3,no,no\n1,yes,no\n",
        "candidate,annotator,label\nBecause  2.,ana,no\nBecause 0.,ana,yes\nBecause 0.,ben,no\n",
    ],
)
def test_items_are_found_by_id_row_or_text(load, text):
    make_dataset("positives", 5)
    assert verdicts(load(text, "positives")) == {"Because 0.": "correct", "Because 2.": "incorrect"}
    assert Dataset.objects.count() == 1


def test_a_studys_own_export_imports_with_the_same_results(load, tmp_path):
    original = study_report(judged_study(10, simulated=True))
    command("report", "pilot", "--output", tmp_path / "raw.csv", "--names")
    again = study_report(load((tmp_path / "raw.csv").read_text()))
    assert again["simulated"]
    assert again["datasets"] == [{**original["datasets"][0], "name": "imported: positives"}]


@pytest.mark.parametrize(
    ("text", "datasets", "message"),
    [
        ("item,ana,ben\n1,2,3\n2,3,2\n", [], "takes any labels"),
        ("item,ana,ben\ns9,yes,no\n", ["one"], 'has the id of item "s9"'),
        (BY_ID, ["one", "two"], "fits 2 samples"),
        ("ana,ben\nyes,no\n", ["one"], "cannot be matched"),
    ],
)
def test_a_bad_file_stores_nothing(load, text, datasets, message):
    make_dataset("one", 5), make_dataset("two", 5)
    with pytest.raises(CommandError, match=message):
        load(text, *datasets)
    assert (Study.objects.count(), Dataset.objects.count(), Sample.objects.count()) == (0, 2, 10)


def test_references_without_their_candidates_are_refused(load):
    with pytest.raises(CommandError, match="no column of candidates"):
        load("id,rater,label,reference,pupil wrote\n1,a,yes,Paris,paris\n")


def test_a_failure_at_the_last_step_leaves_nothing(load, monkeypatch):
    monkeypatch.setattr(studies, "publish_imported", lambda study: 1 / 0)
    with pytest.raises(CommandError, match="ZeroDivisionError"):
        load(BY_ID)
    assert not any(model.objects.exists() for model in (Study, Item, Judgment, Dataset, Question))


def test_the_page_and_the_api_import_by_a_job(web, api, run_jobs):
    dataset = make_dataset("positives", 5)
    for name, post, url, chosen in (
        ("by page", web.post, "/admin/import-judgments/", dataset.pk),
        ("by API", api.post, "/api/v1/judgments/import", dataset.name),
    ):
        data = {"name": name, "datasets": [chosen]}
        response = post(url, {**data, "file": SimpleUploadedFile("labels.csv", BY_ID.encode())})
        if name == "by page":  # It shows a preview first.
            post(url, {**data, "upload": response.context["form"].data["upload"]})
        assert run_jobs().result["summary"] == "Imported 7 judgments on 4 samples."
        assert verdicts(Study.objects.named(name))["Because 3."] == "doubtful"
