import pytest

from annotation import people
from annotation.models import Judgment
from annotation.progress import progress_of
from tests.annotation.labelling.cast import assert_consistent, browser_of, make_gold, make_pool, verdict

pytestmark = pytest.mark.django_db


def knowing(study):
    expected = dict(study.items.values_list("key", "expected"))
    return lambda key: expected[key] or "correct"


def test_practice_comes_first_with_feedback_and_the_test_without_answers():
    study = make_pool(gold=make_gold(), practice=2, test=3, feedback_column="why")
    items = browser_of(study, "Ana").sync()["items"]
    assert [(item["stage"], item.get("feedback"), "expected" in item) for item in items] == [
        *[("practice", "Rye is what it ground.", True)] * 2,
        *[("test", None, False)] * 3,
    ]


def test_passing_opens_the_samples_and_gold_never_counts():
    study = make_pool(12, gold=make_gold(), practice=2, test=4)
    assert browser_of(study, "Ana").finish(knowing(study))["done"] == 12
    assert Judgment.objects.counted().count() == 12
    assert Judgment.objects.left_out_counts() == {"on a gold item": 4, "practice": 2}
    assert_consistent(study)


def test_pressing_one_key_throughout_fails_and_cannot_be_mended_afterwards():
    study = make_pool(gold=make_gold(), test=4)
    ana = browser_of(study, "Ana")
    test = ana.sync()["queue"]
    assert ana.finish()["state"] == "failed"
    assert ana.sync(*(verdict(key, knowing(study)(key)) for key in test))["state"] == "failed"
    assert progress_of(study).validators[0].test == (2, 4)

    people.set_status(study.participants.named("Ana"), "active")
    assert ana.sync()["state"] == "working"


def test_hidden_checks_are_spread_out_and_give_each_validators_accuracy_and_speed():
    study = make_pool(16, gold=make_gold(), checks=4, check_every=4, overlap=2)
    ana, decide, seen = browser_of(study, "Ana"), knowing(study), []
    while queue := ana.sync()["queue"]:
        seen.append(queue[0])
        ana.sync(verdict(queue[0], decide(queue[0]), seconds=3))
    browser_of(study, "Ben").finish()

    checks = set(study.items.gold().values_list("key", flat=True))
    assert [len(checks.intersection(seen[start : start + 4])) for start in range(0, 16, 4)] == [1, 1, 1, 1]
    assert [(row.checks, row.seconds_per_item) for row in progress_of(study).validators] == [
        ((4, 4), 3),
        ((2, 4), None),
    ]
    assert_consistent(study)
