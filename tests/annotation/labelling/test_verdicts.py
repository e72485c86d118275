import time

import pytest

from annotation import judging, rubrics, studies
from annotation.models import Judgment
from annotation.signals import study_closed
from tests.annotation.labelling.cast import assert_consistent, browser_of, make_study, standings, verdict

pytestmark = pytest.mark.django_db


@pytest.fixture
def study():
    return make_study()


@pytest.fixture
def ana(study):
    return browser_of(study, "Ana")


@pytest.fixture
def item(ana):
    return ana.sync()["queue"][0]


def test_a_double_submit_is_saved_once(study, ana, item):
    sent = verdict(item)
    ana.sync(sent, sent)
    assert ana.sync(sent)["done"] == 1
    assert standings(study) == [("correct", "counted")]


def test_every_change_is_kept_and_the_last_counts(study, ana, item):
    first = verdict(item)
    ana.sync(first, verdict(item, "incorrect", note="rye, not wheat"))
    ana.sync(first)
    assert standings(study) == [("correct", "superseded"), ("incorrect", "counted")]
    earlier, later = Judgment.objects.order_by("revision")
    assert earlier.made_at < later.made_at and later.note == "rye, not wheat"


def test_an_older_verdict_that_arrives_later_does_not_win(study, ana, item):
    older, undo, newer = verdict(item), verdict(item, ""), verdict(item, "incorrect")
    ana.sync(newer)
    ana.sync(older, undo)
    assert Judgment.objects.counted().get().verdict == "incorrect"
    assert_consistent(study)


def test_a_clock_that_runs_ahead_does_not_block_later_changes(ana, item):
    ana.sync(verdict(item, made_at=(time.time() + 86_400) * 1000))
    ana.sync(verdict(item, "incorrect", made_at=time.time() * 1000 + 1))
    assert Judgment.objects.counted().get().verdict == "incorrect"


def test_undo_brings_the_item_back(study, ana, item):
    reply = ana.sync(verdict(item, "doubtful"), verdict(item, ""))
    assert (reply["queue"][0], reply["done"]) == (item, 0)
    assert standings(study) == [("doubtful", "superseded"), ("", "undone")]
    assert_consistent(study)


def test_after_closing_verdicts_and_changes_are_surplus(study, ana, django_capture_on_commit_callbacks):
    first, second = ana.sync()["queue"][:2]
    ana.sync(verdict(first))
    heard = []

    def listen(study, **kwargs):
        heard.append(study)

    study_closed.connect(listen)
    with django_capture_on_commit_callbacks(execute=True):
        studies.close_study(study)
        studies.close_study(study)
    assert heard == [study]

    assert ana.sync(verdict(first, "incorrect"), verdict(second))["state"] == "closed"
    assert standings(study) == [("correct", "counted"), ("incorrect", "surplus"), ("correct", "surplus")]
    assert Judgment.objects.left_out_counts() == {"surplus": 2}

    studies.set_state(study, "open")
    assert ana.sync()["queue"][0] == second
    assert_consistent(study)


def test_a_pause_stops_new_work_but_takes_what_was_on_its_way(study, ana, item):
    studies.set_state(study, "paused")
    reply = ana.sync(verdict(item))
    assert (reply["state"], reply["queue"], standings(study)) == ("paused", [], [("correct", "counted")])


def test_a_judgment_records_the_rubric_that_its_validator_saw(study, ana):
    first, second = ana.sync()["queue"][:2]
    rubrics.revise_rubric(study, "Be strict.")
    assert rubrics.revise_rubric(study, "Be strict.\r\n").version == 2

    reply = ana.sync(verdict(first, rubric_version=1), rubric_version=1)
    assert reply["brief"]["rubric"] == "Be strict."
    assert "brief" not in ana.sync(verdict(second, rubric_version=2), rubric_version=2)
    assert list(Judgment.objects.order_by("pk").values_list("rubric_version", flat=True)) == [1, 2]


def test_another_persons_item_cannot_be_judged_or_read_by_id(study, ana):
    ben = browser_of(study, "Ben")
    ben.finish(lambda key: "incorrect")
    sent = verdict(study.items.filter(set="II").first().key)

    assert ana.sync(sent)["refused"] == [sent["key"]]
    assert ana.post("history", {"before": time.time() * 1000}).json() == {"answers": []}
    assert not Judgment.objects.filter(validator__name="Ana").exists()


def test_history_gives_ones_own_newest_verdicts(ana):
    first, second = ana.sync()["queue"][:2]
    ana.sync(verdict(first), verdict(second), verdict(first, "doubtful", note="hm"))
    answers = ana.post("history", {"before": time.time() * 1000}).json()["answers"]
    assert [(a["item"]["key"], a["verdict"], a["note"]) for a in answers] == [
        (first, "doubtful", "hm"),
        (second, "correct", ""),
    ]


def test_characters_that_no_database_takes_do_not_jam_the_outbox(ana, item):
    ana.sync(verdict(item, note="a\0b\ud83d"))
    assert Judgment.objects.get().note == "a\ufffdb\ufffd"


def test_one_link_cannot_fill_the_disk(ana, item, monkeypatch):
    monkeypatch.setattr(judging, "MAX_REVISIONS", 3)
    assert len(ana.sync(*(verdict(item) for _ in range(5)))["refused"]) == 2


@pytest.mark.parametrize(
    "fault",
    [{"verdict": "maybe"}, {"made_at": "noon"}, {"made_at": 1e30}, {"key": ""}, {"item": 7}, {"note": "x" * 2001}],
)
def test_a_malformed_batch_stores_nothing(ana, item, fault):
    assert ana.post("sync", {"verdicts": [verdict(item), verdict(item) | fault]}).status_code == 400
    assert not Judgment.objects.exists()


@pytest.mark.parametrize("body", ["{", "[]", "[" * 100_000, '{"verdicts": 3}'], ids=range(4))
def test_a_body_that_is_not_a_request_is_refused(ana, body):
    assert ana.post("sync", body).status_code == 400
