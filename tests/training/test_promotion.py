import pytest
from django.core.management import CommandError, call_command

from corpus.models import Checkpoint
from training.models import Promotion
from training.registry import promote, serving


@pytest.fixture(autouse=True)
def graders(db):
    for name, kind in (("one", "grader"), ("two", "grader"), ("writer", "paraphraser")):
        Checkpoint.objects.create(name=name, kind=kind, folder=name, details={"caveats": []})


def test_rolling_back_retraces_the_promotions(api):
    for name in ("one", "two", "two", "starter"):
        assert api.put("/api/v1/serving", {"grader": name}).json() == {"grader": name}
    assert [api.delete("/api/v1/serving").json()["grader"] for _ in range(3)] == ["two", "one", "starter"]
    assert api.delete("/api/v1/serving").status_code == 400


def test_a_double_click_rolls_back_once(web, researcher):
    promote("one")
    web.post("/admin/models/promote/", {"grader": "two"})
    latest = Promotion.objects.current()
    assert latest.researcher == researcher
    for _ in range(2):
        web.post("/admin/models/promote/", {"undo": latest.pk})
    assert serving() == "one"


def test_only_graders_can_serve():
    with pytest.raises(CommandError, match="no grader named 'writer'"):
        call_command("promote", "writer")


def test_the_promoted_grader_answers(train, api, web):
    train("tuned")
    assert "is not serving yet" in web.get("/admin/grade/").text
    call_command("promote", "tuned")

    answer = {"reference": "light", "candidate": "red"}
    assert api.post("/api/v1/grade", answer, format="json").json()["grader"] == "tuned"
    assert "Graded by <b>tuned</b>" in web.post("/admin/grade/", answer | {"model": "tuned"}).text
