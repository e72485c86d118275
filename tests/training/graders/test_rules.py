import pytest

from training.graders.answers import Answer
from training.graders.rules import decide

CAPITAL = "Is the capital of France Paris or Lyon?"
PASSAGE = "France lies in western Europe. Its capital is Paris, which stands on the Seine. Lyon is further south."


@pytest.mark.parametrize(
    ("question", "reference", "candidate", "reason"),
    [
        (CAPITAL, "Paris", " paris. ", "same as the reference"),
        ("", "<", "<", "same as the reference"),
        (CAPITAL, "Paris", "", "empty"),
        (CAPITAL, "Paris", " ?? ", "empty"),
        (CAPITAL, "Paris", "is the capital of france paris or lyon", "repeats the question"),
        (CAPITAL, "Paris", f"{CAPITAL} {CAPITAL}", "repeats the question"),
        ("Ann dropped a ball. Why did it fall?", "Gravity", "Why did it fall", "repeats the question"),
        (CAPITAL, "Paris", PASSAGE, "pastes the passage"),
        (CAPITAL, "Paris", f"The text says: {PASSAGE}", "pastes the passage"),
        (CAPITAL, "Paris", "Not Paris", "negates the reference"),
        (CAPITAL, "Paris", "Paris is not the capital of France.", "negates the reference"),
        ("", "Heat melts the ice, so it shrinks", "Heat doesn't melt the ice, so it shrinks", "negates the reference"),
        ("", "The bulb is not lit", "The bulb is lit", "negates the reference"),
        ("", "Ice floats", "It is not true that ice floats.", "negates the reference"),
        ("", "56", "54, 56 or 48", "offers several numbers"),
        ("", "4000 m", "5,000m.", "another number"),
        ("", "1945", "1946", "another number"),
        ("", "1/2", "2/1", "another number"),
        ("", "$0.50", "$.05", "another number"),
        ("", "-3", "3", "another number"),
    ],
)
def test_decided_without_a_model(question, reference, candidate, reason):
    grade = decide(Answer([reference], candidate, question, PASSAGE))
    assert (grade.reason, grade.correct, grade.unsure) == (reason, reason == "same as the reference", False)


@pytest.mark.parametrize(
    ("question", "reference", "candidate"),
    [
        (CAPITAL, "Paris", "The capital of France is Paris"),
        (CAPITAL, "Paris", f"{CAPITAL} Paris"),
        (CAPITAL, "Paris", "Paris, not Lyon"),
        (CAPITAL, "Paris", "Paris not Lyon"),
        (CAPITAL, "Paris", "Its capital is Paris, which stands on the Seine."),
        ("Is the sky blue?", "Yes", "The sky is blue"),
        ("Is ice hot?", "No", "Is ice hot? No"),
        ("Which is not a mammal?", "shark", "A shark is not a mammal"),
        ("Is a whale a fish?", "No, it is a mammal", "no it's a mammal"),
        ("", "Dr. No", "It was Dr. No"),
        ("", "nitric oxide", "nitric oxide (NO)"),
        ("", "Neither red nor blue", "not red or blue"),
        ("", "C++", "C"),
        ("", "4000", "4,000"),
        ("", "1/2", "2/4"),
        ("", "1/3", "0.33"),
        ("", "299,792 km/s", "300,000 km/s"),
        ("", "1.5 million", "1,500,000"),
        ("", "4 km", "4000 m"),
        ("", "3.5", "3,5"),
        ("", "3", "1/0"),
        ("", "0.5", "1/2 or 0.5"),
        ("", "2", "2 or 2.0"),
        ("", "水", "火"),
    ],
)
def test_left_to_the_model(question, reference, candidate):
    assert decide(Answer([reference], candidate, question, PASSAGE)) is None


def test_a_number_may_match_any_reference():
    assert decide(Answer(["12", "13.0"], "13")) is None
    assert decide(Answer(["12", "thirteen"], "13")) is None


def test_a_passage_that_is_little_more_than_the_reference_may_be_copied():
    assert decide(Answer([PASSAGE[:-12]], PASSAGE, "Describe France.", PASSAGE)) is None
