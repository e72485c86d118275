import time

import pytest
from django.urls import reverse

from annotation import studies
from annotation.models import Judgment, Ruling
from tests.annotation.labelling.cast import browser_of, make_pool, verdict

pytestmark = pytest.mark.django_db


@pytest.fixture
def study():
    return make_pool(3, overlap=2)


@pytest.fixture
def keys(study):
    """Of samples that Ana finds correct, correct and doubtful."""
    keys = list(study.items.order_by("pk").values_list("key", flat=True))
    browser_of(study, "Ana").finish(dict(zip(keys, ["correct", "correct", "doubtful"], strict=True)).get)
    return keys


@pytest.fixture
def sync(web, study):
    url = reverse("study-adjudicate-sync", args=[study.pk])
    return lambda *verdicts: web.post(url, {"verdicts": verdicts}, "application/json").json()


def disagree_on_the_second(study, keys):
    browser_of(study, "Ben").finish(dict(zip(keys, ["correct", "incorrect", "doubtful"], strict=True)).get)


def test_the_queue_holds_disagreements_and_doubts_with_everyones_verdicts(study, keys, sync):
    disagree_on_the_second(study, keys)
    reply = sync()
    assert (reply["queue"], reply["brief"]["total"]) == (keys[1:], 2)
    assert [(v["name"], v["verdict"]) for v in reply["items"][0]["verdicts"]] == [
        ("Ana", "correct"),
        ("Ben", "incorrect"),
    ]


def test_a_sample_is_held_back_until_its_verdicts_are_in_or_the_study_closes(study, keys, sync):
    assert sync()["queue"] == []
    browser_of(study, "Ben").sync()
    assert sync()["queue"] == []
    studies.close_study(study)
    assert sync()["queue"] == [keys[2]]


def test_a_ruling_overwrites_no_judgment_and_can_be_changed_or_withdrawn(study, keys, sync, web, researcher):
    disagree_on_the_second(study, keys)
    before = list(Judgment.objects.values())
    older, newer = verdict(keys[1]), verdict(keys[1], "incorrect")

    assert sync(newer, newer, older)["queue"] == [keys[2]]
    assert list(Ruling.objects.final().values_list("verdict", "researcher")) == [("incorrect", researcher.pk)]
    history = web.post(
        reverse("study-adjudicate-history", args=[study.pk]), {"before": time.time() * 1000}, "application/json"
    )
    assert [answer["verdict"] for answer in history.json()["answers"]] == ["incorrect"]

    assert sync(verdict(keys[1], ""))["queue"] == keys[1:]
    assert (Ruling.objects.count(), list(Judgment.objects.values())) == (3, before)


def test_only_researchers_rule(study, keys, client, outsider):
    client.force_login(outsider, backend="django.contrib.auth.backends.ModelBackend")
    url = reverse("study-adjudicate-sync", args=[study.pk])
    assert client.post(url, {"verdicts": [verdict(keys[0])]}, "application/json").status_code == 403
    assert not Ruling.objects.exists()


def test_the_api_lists_disputes_and_takes_rulings(study, keys, api):
    disagree_on_the_second(study, keys)
    url = f"/api/v1/studies/{study.pk}"
    assert api.post(f"{url}/rulings", {"item": keys[1], "verdict": "correct"}).status_code == 201
    assert api.post(f"{url}/rulings", {"item": "unknown", "verdict": "correct"}).status_code == 400
    assert [dispute["key"] for dispute in api.get(f"{url}/disputes").json()["results"]] == [keys[2]]
