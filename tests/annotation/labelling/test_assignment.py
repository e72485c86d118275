from collections import Counter
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from annotation import people
from annotation.models import Judgment
from annotation.progress import progress_of
from annotation.simulation import simulate
from engines.errors import InputError
from tests.annotation.labelling.cast import assert_consistent, browser_of, make_pool, make_study, standings, verdict

pytestmark = pytest.mark.django_db


def walk_away(study, name):
    study.participants.filter(validator__name=name).update(active_at=timezone.now() - timedelta(minutes=31))


def test_set_one_goes_to_the_first_set_two_to_the_second_and_set_three_to_both():
    study = make_study(50)
    for name in ("Ana", "Ben"):
        assert browser_of(study, name).sync()["brief"]["total"] == 30
        assert browser_of(study, name).finish()["state"] == "finished"
    judged = Counter(Judgment.objects.counted().values_list("validator__name", "item__set"))
    assert judged == {("Ana", "I"): 20, ("Ana", "III"): 10, ("Ben", "II"): 20, ("Ben", "III"): 10}
    assert progress_of(study).complete


def test_exactly_k_different_people_judge_each_sample():
    study = make_pool(25, validators=["A", "B", "C"], overlap=2)
    browsers = [browser_of(study, name) for name in "ABC"]
    for _ in range(3):
        for browser in browsers:
            browser.sync(*(verdict(key) for key in browser.sync()["queue"]))
    assert Counter(Counter(Judgment.objects.counted().values_list("item", flat=True)).values()) == {2: 25}
    assert_consistent(study)


def test_two_people_are_not_given_one_item():
    study = make_pool(15)
    first, second = (browser_of(study, name).sync()["queue"] for name in ("Ana", "Ben"))
    assert (len(first) + len(second), set(first) & set(second)) == (15, set())


@pytest.mark.parametrize(("size", "held"), [(12, [4, 4, 4]), (60, [10, 10, 10])])
def test_the_first_to_come_does_not_hold_all_of_a_small_pool(size, held):
    study = make_pool(size, validators=["A", "B", "C"])
    assert [len(browser_of(study, name).sync()["queue"]) for name in "ABC"] == held


def test_people_who_are_just_enough_on_paper_are_warned_about_and_the_stall_is_named():
    study = make_pool(10, validators=list("ABCDE"), overlap=3, quota=6)
    assert "7 are sure to make them all" in study.summary["notes"][0]
    for name in "ABCDE":
        browser_of(study, name).finish()
    assert "Add more" in progress_of(study).obstacle

    people.add_validator(study, "F")
    assert not progress_of(study).obstacle
    browser_of(study, "F").finish()
    assert progress_of(study).complete


def test_finished_is_not_shown_while_items_are_only_leased():
    study = make_pool(5)
    browser_of(study, "Ana").sync()
    assert browser_of(study, "Ben").finish()["state"] == "waiting"
    assert not progress_of(study).complete


def test_a_dropouts_items_go_to_others_and_their_late_verdict_is_surplus():
    study = make_pool(2)
    ana, ben = browser_of(study, "Ana"), browser_of(study, "Ben")
    held = ana.sync()["queue"]
    walk_away(study, "Ana")

    assert ben.finish()["state"] == "finished"
    assert ana.sync(verdict(held[0], "incorrect"))["state"] == "finished"
    assert standings(study) == [("correct", "counted"), ("correct", "counted"), ("incorrect", "surplus")]
    assert_consistent(study)


def test_an_expired_lease_that_nobody_needed_still_counts():
    study = make_pool(30)
    ana = browser_of(study, "Ana")
    held = ana.sync()["queue"]
    walk_away(study, "Ana")
    browser_of(study, "Ben").sync()

    ana.sync(verdict(held[0]))
    assert standings(study) == [("correct", "counted")]


def test_flagging_does_not_break_the_overlap():
    study = make_pool(1, overlap=2)
    ana = browser_of(study, "Ana")
    ana.sync(verdict(ana.sync()["queue"][0], flagged=True))
    browser_of(study, "Ben").finish()
    assert standings(study) == [("doubtful", "counted"), ("correct", "counted")]
    assert progress_of(study).complete


def test_nobody_gets_more_than_the_limit_per_person():
    study = make_pool(30, quota=12)
    assert browser_of(study, "Ana").finish()["done"] == 12
    assert "cannot give all" in progress_of(study).obstacle


def test_a_replacement_gets_what_is_left_and_no_judgment_is_lost():
    study = make_study(20)
    ana = browser_of(study, "Ana")
    held = ana.sync()["queue"]
    ana.sync(*(verdict(key) for key in held[:5]))

    people.add_validator(study, "Cy", replaces=study.participants.named("Ana"))
    cy = browser_of(study, "Cy")
    assert (cy.sync()["queue"], cy.sync()["brief"]["total"]) == (held[5:], 7)
    assert ana.sync(verdict(held[5]))["state"] == "ended"
    cy.finish()
    browser_of(study, "Ben").finish()
    assert Counter(Judgment.objects.counted().values_list("validator__name", flat=True)) == {
        "Ana": 5,
        "Cy": 7,
        "Ben": 12,
    }
    assert_consistent(study)
    with pytest.raises(InputError, match='belongs to "Cy"'):
        people.set_status(study.participants.named("Ana"), "active")


def test_pausing_requeues_unjudged_items_and_keeps_the_judged():
    study = make_pool(3)
    ana = browser_of(study, "Ana")
    held = ana.sync()["queue"]
    ana.sync(verdict(held[0]))
    people.set_status(study.participants.named("Ana"), "paused")

    assert ana.sync()["state"] == "paused"
    assert browser_of(study, "Ben").sync()["queue"] == held[1:]
    assert standings(study) == [("correct", "counted")]


def test_excluding_requeues_judged_items_too_and_can_be_taken_back():
    study = make_pool(12)
    browser_of(study, "Ana").finish(lambda key: "doubtful")
    ben = browser_of(study, "Ben")
    assert ben.sync()["state"] == "finished"

    people.set_status(study.participants.named("Ana"), "excluded")
    assert Counter(standings(study)) == {("doubtful", "excluded"): 12}
    assert len(ben.sync()["queue"]) == 10
    assert_consistent(study)

    people.set_status(study.participants.named("Ana"), "active")
    assert Counter(standings(study)) == {("doubtful", "counted"): 2, ("doubtful", "surplus"): 10}
    assert_consistent(study)


def test_the_next_item_and_the_overview_take_no_more_work_in_a_large_study():
    def database_steps(size):
        study = make_pool(size, name=f"of {size}", overlap=2)
        ana = browser_of(study, "Ana")
        for _ in range(size // 20):  # Ana runs far ahead of Ben, past samples that are still vacant.
            queue = ana.sync(*(verdict(key) for key in ana.sync()["queue"]))["queue"]
        steps = []
        connection.connection.set_progress_handler(lambda: steps.append(1), 10)
        ana.sync(verdict(queue[0]), rubric_version=1)
        progress_of(study)
        connection.connection.set_progress_handler(None, 0)
        return len(steps)

    small = database_steps(80)
    assert database_steps(800) < 1.3 * small


def test_only_a_simulated_validator_can_be_played_by_a_program():
    study = make_study(10, validators=["Sim 1", "Sim 2"], simulated=True)
    assert [simulate(person, lambda sample: sample.label) for person in study.participants.all()] == [6, 6]
    with pytest.raises(InputError, match="is a person"):
        simulate(make_study(name="real").participants.first(), lambda sample: "correct")
