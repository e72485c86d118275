import numpy as np

from training.graders.answers import Answer, Labelled
from training.graders.calibration import band


def test_an_easy_dataset_does_not_hide_the_mistakes_on_a_hard_one():
    def rows(dataset, count, correct):
        return [Labelled(Answer(["a"], "b"), correct, dataset)] * count

    # On the hard one, verdicts at 0.95 are right and those at 0.7 are a coin's toss.
    labelled = rows("easy", 900, True) + rows("hard", 50, True) + rows("hard", 25, False) + rows("hard", 25, True)
    probabilities = np.array([0.99] * 900 + [0.95] * 50 + list(np.linspace(0.7, 0.6, 50)))

    assert 0.68 < band(labelled, probabilities, 0.9) <= 0.95
    assert band([Labelled(row.answer, row.correct) for row in labelled], probabilities, 0.9) == 0.5
