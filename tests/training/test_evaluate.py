import json

import pytest
from django.core.management import CommandError, call_command

from corpus.models import Sample
from tests.tiny_models import tiny_encoder
from tests.training.cast import colours
from tests.training.snapshots.cast import judge

pytestmark = pytest.mark.usefixtures("db", "starter")


def report(capsys, *arguments):
    call_command("evaluate", *arguments, "--json")
    return json.loads(capsys.readouterr().out)


def test_rows_that_a_grader_learned_from_are_flagged(train, capsys):
    train()
    whole = report(capsys, "tuned", "colours")
    assert whole["trained_on"] == 32
    assert "tuned was trained on 32 of these 40 rows" in whole["notes"][0]
    assert report(capsys, "tuned", "tuned-data")["trained_on"] == 0


def test_peoples_verdicts_replace_claims_and_make_the_headline(capsys):
    colours(generator="swap")
    Sample.objects.update(candidate="light")  # The same as the reference, so every verdict is "correct".
    judge({sample: ["correct"] for sample in Sample.objects.filter(label="incorrect")[:5]})

    found = report(capsys, "starter", "colours")
    assert [(each["title"], each["rows"]) for each in found["sections"]] == [
        ("Labelled by people", 5),
        ("Labelled by their generator", 35),
    ]
    assert found["accuracy"]["value"] == 1
    assert found["auc"]["value"] is None
    assert found["mistake_count"] == 15


def test_page_and_api(web, api, run_jobs):
    web.post("/admin/evaluations/new/", {"model": "starter", "against": "starter", "rows": colours()})
    assert "majority class" in web.get(run_jobs().result["url"]).text

    assert api.post("/api/v1/evaluations", {"data": "colours"}, format="json").status_code == 202
    assert api.get(f"/api/v1/evaluations/{run_jobs().result['evaluation']}").json()["report"]["rows"] == 40


def test_an_untrained_encoder_or_unlabelled_rows_are_clear_errors(tmp_path):
    with pytest.raises(CommandError, match="not trained for this task"):
        call_command("evaluate", tiny_encoder(tmp_path), colours())
    Sample.objects.update(label="")
    with pytest.raises(CommandError, match="has a label"):
        call_command("evaluate", "starter", "colours")
