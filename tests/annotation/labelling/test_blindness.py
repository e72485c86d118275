import json
from itertools import groupby

import pytest

from tests.annotation.labelling.cast import browser_of, make_dataset, make_gold, make_study, verdict

pytestmark = pytest.mark.django_db


@pytest.fixture
def datasets():
    return [make_dataset("positives", 40), make_dataset("distractors", 40, "incorrect")]


def all_replies(browser):
    replies = [browser.sync()]
    while queue := replies[-1]["queue"]:
        replies.append(browser.sync(verdict(queue[0]), have=queue, rubric_version=1))
    return replies


def test_nothing_sent_tells_items_apart(datasets):
    study = make_study(datasets=datasets, gold=make_gold(), checks=5, rubric="Judge.")
    browser_of(study, "Ben").finish(lambda key: "doubtful")
    replies = all_replies(browser_of(study, "Ana"))

    items = [item for reply in replies for item in reply["items"]]
    assert study.items.gold().filter(key__in=[item["key"] for item in items]).count() >= 4
    assert {tuple(item) for item in items} == {("key", "question", "references", "candidate", "context")}
    sent = json.dumps(replies)
    for secret in ("correct", "doubtful", "positives", "distractors", "translation", "gold", "III", "Maria", "Ben"):
        assert secret not in sent
    assert [reply["done"] for reply in replies] == list(range(len(replies)))


def test_neither_order_nor_ids_follow_the_label(datasets):
    study = make_study(datasets=datasets)
    keys = [item["key"] for reply in all_replies(browser_of(study, "Ana")) for item in reply["items"]]
    label = dict(study.items.values_list("key", "sample__label"))
    for order in (keys, sorted(keys)):
        assert len(list(groupby(label[key] for key in order))) > 8


def test_the_thesis_way_shows_the_claimed_label(datasets):
    study = make_study(datasets=datasets, show_claimed_label=True)
    label = dict(study.items.values_list("key", "sample__label"))
    items = browser_of(study, "Ana").sync()["items"]
    assert [item["claimed"] for item in items] == [label[item["key"]] for item in items] != []


def test_the_answer_is_cut_out_of_its_context(datasets):
    item = browser_of(make_study(datasets=datasets), "Ana").sync()["items"][0]
    assert item["context"] == ["The mill stood by the weir. ", "It ground rye until 1931.", " Then it became a school."]
