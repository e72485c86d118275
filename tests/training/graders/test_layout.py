import pytest

from tests.tiny_models import tiny_tokenizer
from training.graders.answers import Answer
from training.graders.layout import Layout, background
from training.graders.profile import Profile

LIMIT = 128


def story(letter, sentences):
    return " ".join(f"The {letter}{n} is water." for n in range(sentences))


@pytest.mark.parametrize("repeats", [True, False])
@pytest.mark.parametrize(("asked", "wanted", "said"), [(1, 1, 90), (1, 60, 1), (50, 40, 70)])
def test_long_answers_are_windowed_and_nothing_of_them_is_lost(asked, wanted, said, repeats):
    tokenizer, reference, candidate = tiny_tokenizer(), story("r", wanted), story("c", said)
    layout = Layout(tokenizer, LIMIT, Profile({}, 0.5, repeats_question=repeats))
    pieces = layout.pairs(Answer([], candidate, story("q", asked)), reference)

    assert max(len(tokenizer(*pair)["input_ids"]) for piece in pieces for pair in piece) <= LIMIT
    assert set(reference.split()) <= {word for piece in pieces for word in piece[0][1].split()}
    for piece in pieces:
        assert set(candidate.split()) <= {word for premise, _ in piece for word in premise.split()}


def test_training_reads_the_closest_reference_and_window():
    answer = Answer(["blue", "red heat"], f"{story('c', 40)} It is red heat. {story('d', 40)}", "why")
    [(premise, hypothesis)] = Layout(tiny_tokenizer(), LIMIT, Profile({}, 0.5)).training_pairs(answer)
    assert hypothesis == "why? red heat"
    assert "red heat" in premise


def test_a_trained_grader_repeats_the_question_only_before_a_short_reference():
    answer, statement = Answer([], "heat", "why"), "The water is hot in the sun."
    trained, earlier = (Profile({}, 0.5, repeats_question=False), Profile({}, 0.5))

    def pair(profile, reference):
        return Layout(tiny_tokenizer(), LIMIT, profile).pairs(answer, reference)[0][0]

    assert pair(trained, statement) == ("why? heat", statement)
    assert pair(trained, "the sun") == ("why? heat", "why? the sun")
    assert pair(earlier, statement) == ("why? heat", f"why? {statement}")


def test_the_context_never_gives_the_reference_away():
    context = "Lyon lies on the Rhone. In 1889 Gustave Eiffel built a tower for the fair. It is tall."
    answer = Answer(["Gustave Eiffel"], "", "Who built the tower?", context)
    assert background(answer, "Gustave Eiffel") == "In 1889 ... built a tower for the fair."
    assert background(answer, "Nobody knows") == ""
