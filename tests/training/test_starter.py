import pytest

from training.graders.answers import Answer
from training.grading import grade

pytestmark = [pytest.mark.models, pytest.mark.django_db]

ICE = "Why does ice float?", "It is less dense than water."
HAMLET = "Who wrote Hamlet?", "William Shakespeare"
RAMBLE = "We talked about the weather and about our holidays for a long time. " * 45
CASES = [
    (*ICE, "Water is denser.", True),
    (*ICE, "It is more dense than water.", False),
    (*ICE, "I don't know", False),
    (*HAMLET, "shakespear", True),
    (*HAMLET, "William Wordsworth", False),
    (*HAMLET, f"{RAMBLE} Hamlet was written by William Shakespeare.", True),  # Past the model's 512 tokens.
    ("What is 7 times 8?", "56", "fifty-six", True),
    ("What is 7 times 8?", "56", "54", False),
    ("", "The dog chased the cat", "The cat was chased by the dog", True),
    ("", "The dog chased the cat", "The cat chased the dog", False),
]


def test_the_starter_reads_for_meaning():
    grading = grade([Answer([reference], candidate, question) for question, reference, candidate, _ in CASES])

    assert grading.grader == "starter"
    assert [each.correct for each in grading.grades] == [correct for *_, correct in CASES]
