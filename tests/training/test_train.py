import io
import zipfile

import pytest
from django.core.management import CommandError, call_command

from corpus.models import Checkpoint, Dataset, Sample
from engines.errors import InputError
from jobs.curves import curves_of
from tests.tiny_models import tiny_encoder
from tests.training.cast import QUICK, colours
from tests.training.snapshots.cast import judge
from training.graders.fitting import fit_pairs
from training.grading import Answer, grade
from training.registry import serving
from training.snapshots.building import start_snapshot
from training.snapshots.options import Options
from training.start import start_training

RED, BLUE = Answer(["light"], "red red", "c 7000?"), Answer(["light"], "blue blue", "c 7000?")


def test_a_grader_learns_and_is_tested_beside_its_starting_point(train):
    checkpoint = train(data=[colours(questions=300)], epochs=2, batch_size=32)

    tuned, starter, overlap, majority = checkpoint.evaluations.get().report["sections"][0]["graders"]
    assert [starter["name"], overlap["name"], majority["name"]] == ["starter", "word overlap", "majority class"]
    assert tuned["metrics"]["accuracy"]["value"] == 1
    assert starter["paired"]["p_value"] < 0.01
    assert {"training loss", "validation loss"} <= curves_of(checkpoint.job).keys()
    grading = grade([RED, BLUE], "tuned")
    assert [each.verdict for each in grading.grades] == ["correct", "incorrect"]
    assert grading.caveats == []  # 60 validation rows that people labelled calibrate it.
    assert serving() == "starter"


def test_a_grader_tested_on_new_answers_keeps_precedents_for_its_questions(train, run_jobs):
    dataset = Dataset.objects.named(colours(questions=1))
    question = dataset.samples.first().question
    Sample.objects.bulk_create(
        Sample(dataset=dataset, question=question, candidate=f"{word} {n}", label=label)
        for n in range(60)
        for word, label in (("zzzq", "correct"), ("zzzx", "incorrect"))  # The tiny model reads both as unknown.
    )
    start_snapshot("frozen", [dataset.name], Options(split="answers", shares=(30, 10, 60)))
    run_jobs()
    checkpoint = train(data=["frozen"], mix="colours=0.1")
    assert checkpoint.details["train_rows"] < 10  # Too few for precedents, which learn from every training row.

    grades = grade([Answer(["light"], word, question.text) for word in ("zzzq", "zzzx")], "tuned").grades
    assert [each.verdict for each in grades] == ["correct", "incorrect"]


@pytest.mark.parametrize("patience", [0, 3])
def test_few_rows_are_checked_unless_the_checks_choose_the_weights(train, monkeypatch, patience):
    checked = []

    def fit(scorer, lesson, *rest):
        checked.append(len(lesson.checked))
        return fit_pairs(scorer, lesson, *rest)

    monkeypatch.setattr("training.graders.tuning.fit_pairs", fit)
    monkeypatch.setattr("training.recipes.contextual.PLOTTED_ROWS", 5)
    train(data=[colours(questions=300)], epochs=0.1, patience=patience)

    assert checked == [60 if patience else 5]
    assert grade([RED], "tuned").caveats == []  # Calibration has all 60 either way.


def test_simulated_verdicts_are_owned_up_to_by_later_graders_too(train):
    colours("made", generator="swap")
    judge({sample: [sample.label] for sample in Sample.objects.all()}, simulated=True)
    first = train("first", ["made"])
    second = train("second", model="first")

    assert second.parent == first
    assert grade([RED], "second").graded_by == "second (trained on simulated verdicts, uncalibrated)"
    assert "trained on simulated verdicts" in (second.path / "README.md").read_text()
    assert first.evaluations.get().report["sections"][0]["title"] == "Labelled by simulated validators"


def test_the_download_loads_with_plain_transformers(train, api, tmp_path):
    from transformers import pipeline

    response = api.get(f"/api/v1/models/{train().pk}/download")
    zipfile.ZipFile(io.BytesIO(response.getvalue())).extractall(tmp_path)

    scores = pipeline("text-classification", str(tmp_path), top_k=None)({"text": "red", "text_pair": "light"})
    assert "entailment" in {score["label"] for score in scores}
    assert grade([RED], str(tmp_path)).grades == grade([RED], "tuned").grades


def test_the_thesis_scores_every_stage_on_every_test_set(train, tmp_path, web):
    data = [colours("mrpc"), colours("swapped", generator="swap"), colours("paws")]
    checkpoint = train(data=data, recipe="thesis", model=tiny_encoder(tmp_path), budget=0.4)

    before, *stages = checkpoint.details["stages"]
    assert [stage["data"] for stage in stages] == [test["name"] for test in before["tests"]]
    assert [stage["checks"][-1]["epoch"] for stage in stages] == pytest.approx([2, 2.4, 2.8], abs=0.3)
    assert all(len(stage["tests"]) == 3 for stage in stages)
    assert "After PAWS" in web.get(f"/admin/models/{checkpoint.pk}/").text


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"recipe": "magic"}, "no recipe named"),
        ({"data": ["absent"]}, "no dataset named"),
        ({"name": "starter"}, "exists already"),
        ({"name": "queued"}, "being trained"),
        ({"name": "google/flan-t5-base"}, "slash"),
        ({"settings": {"epochs": "nan"}}, "epochs: Enter a number"),
        ({"settings": {"mix": "colours"}}, "mix: Expected datasets with numbers"),
        ({"settings": {"mix": "colours=11"}}, "up to 10"),
        ({"settings": {"mix": "colors=2"}}, "'colors' is not in the training data, which has colours"),
        ({"settings": {"budget": 1}}, "has no setting budget"),
    ],
)
def test_bad_orders_are_refused_before_a_job_exists(db, change, message):
    order = {"recipe": "contextual", "data": [colours()], "name": "queued"}
    start_training(**order)
    with pytest.raises(InputError, match=message):
        start_training(**order | {"name": "new"} | change)


def test_the_command_trains_and_says_how_to_promote(db, starter, capsys):
    call_command("train", "contextual", "--data", colours(), "--name", "my grader", "--epochs", "0.5")
    printed = capsys.readouterr().out
    assert "answerlab promote 'my grader'" in printed
    assert "| Epoch | Step | Training loss | Validation loss | Accuracy |" in printed
    with pytest.raises(CommandError, match="exists already"):
        call_command("train", "contextual", "--data", "colours", "--name", "my grader")


def test_the_page_estimates_and_trains(web, starter, run_jobs):
    colours()
    form = {field.name: field.value() for field in web.get("/admin/train/").context["form"]}
    form |= {"datasets": ["colours"], **QUICK}
    assert "About 28 training rows" in web.post("/admin/train/", form | {"estimate": "1"}).text
    assert "About 70 training rows" in web.post("/admin/train/", form | {"estimate": "1", "mix": "colours=2.5"}).text

    assert web.post("/admin/train/", form).status_code == 302
    assert "Promote: grade with grader-1" in web.get(run_jobs().result["url"]).text

    def has_its_pace(**changes):
        return "at which grader-1 trained" in web.post("/admin/train/", form | {"estimate": "1"} | changes).text

    assert has_its_pace()
    assert has_its_pace(model="grader-1")
    assert not has_its_pace(model="someone/large")
    assert not has_its_pace(tunes="layers")


def test_the_api_trains_but_never_from_a_folder(api, starter, nli, run_jobs):
    order = {"name": "tuned", "data": [colours()], "settings": QUICK}
    assert api.post("/api/v1/models", order | {"model": nli}, format="json").status_code == 400

    assert api.post("/api/v1/models", order, format="json").status_code == 202
    assert run_jobs().result["checkpoint"] == Checkpoint.objects.get().name
