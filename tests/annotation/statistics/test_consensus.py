import random

import pytest

from annotation.statistics.consensus import consensus


def decide(labels, **options):
    return consensus([("item", number, label) for number, label in enumerate(labels)], **options).decisions["item"]


@pytest.mark.parametrize(
    ("labels", "decision"),
    [
        (["correct"], ("correct", "majority")),
        (["doubtful"], (None, "doubt")),
        (["correct", "incorrect"], (None, "tie")),
        (["correct", "doubtful"], (None, "doubt")),
        (["doubtful", "incorrect", "incorrect"], ("incorrect", "majority")),
        (["correct", "incorrect", "doubtful"], (None, "tie")),
        (["correct", "correct", "incorrect", "incorrect"], (None, "tie")),
    ],
)
@pytest.mark.parametrize("method", ["majority", "dawid-skene"])
def test_ties_and_doubts_stay_unresolved(labels, decision, method):
    assert decide(labels, method=method) == decision


def test_a_ruling_beats_everything():
    assert decide(["correct"] * 3, rulings={"item": "incorrect"}, needed={"item": 4}) == ("incorrect", "ruling")
    assert decide(["correct"], rulings={"item": "doubtful"}) == (None, "doubt")


def test_an_item_waits_for_the_verdicts_that_were_planned():
    assert decide(["correct"], needed={"item": 2}) == (None, "incomplete")


def test_only_a_validators_last_verdict_counts():
    verdicts = [(1, "ana", "correct"), (1, "ana", "correct"), (1, "ana", "incorrect")]
    assert consensus(verdicts).decisions[1].label == "incorrect"


def test_dawid_skene_finds_out_whom_to_trust():
    rng = random.Random(0)
    skill = {"good": 0.95, "fine": 0.9, "coin 1": 0.5, "coin 2": 0.5, "coin 3": 0.55}
    truth = {item: rng.random() < 0.5 for item in range(600)}
    verdicts = [
        (item, name, str(label == (rng.random() < chance)))
        for item, label in truth.items()
        for name, chance in skill.items()
    ]

    def wrong(result):
        return sum(result.decisions[item].label == str(not label) for item, label in truth.items())

    modelled = consensus(verdicts)
    assert wrong(modelled) < wrong(consensus(verdicts, method="majority")) / 2
    assert modelled.reliability == pytest.approx(skill, abs=0.07)
