import pytest

from training.graders.evidence import EVIDENCE, evidence


@pytest.mark.parametrize(
    ("reference", "candidate", "recall"),
    [
        ("56", "fifty-six", 1),
        ("the 3rd layer", "Third layers", 1),
        ("1,000.50", "1000.5", 1),
        ("Röntgen", "rontgen", 1),
        ("Canberra", "canbera", 1),
        ("It evaporated", "evaporation", 1),
        ("56", "-56", 0),
        ("100", "1000", 0),
        ("Vitamin A", "vitamin C", 0.5),
        ("carbon dioxide", "carbon monoxide", 0.5),
    ],
)
def test_recall_allows_for_spelling_but_not_for_other_facts(reference, candidate, recall):
    assert evidence("", reference, candidate)["recall"] == recall


def test_words_from_the_question_earn_nothing():
    found = evidence("Why does salt dissolve?", "Salt is polar", "The salt dissolves")
    assert (found["recall"], found["unasked recall"], found["nothing new"]) == (0.5, 0, 1)
    assert tuple(found) == EVIDENCE
