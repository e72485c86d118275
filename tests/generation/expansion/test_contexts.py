import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generation.expansion.contexts import expand_context, matches

texts = st.text("ab \n.é\U0001f30a", min_size=1, max_size=20)


@settings(deadline=None)
@given(texts, texts, st.lists(texts, max_size=4), st.integers())
def test_every_offset_points_at_its_answer(before, answer, added, seed):
    context = before + answer
    made = expand_context(context, [{"text": answer, "offset": len(before)}], added, random.Random(seed))

    assert all(made.text[one["offset"] :].startswith(answer) for one in made.references)
    assert sorted(made.text[start:end] for start, end in made.paragraphs) == sorted([context, *added])
    assert made.references[0]["offset"] == made.paragraphs[made.original][0] + len(before)


@pytest.mark.parametrize(
    ("text", "answer", "found"),
    [
        ("France, Frances, france and (France)", "France", [0, 29]),
        ("1,300 or 300.5 or 300.", "300", [18]),
        ("US$5 or $50", "$5", [2]),
        ("cafe\u0301 cafe", "cafe", [6]),
        ("a. b.", ".", []),
    ],
)
def test_a_match_is_of_whole_words_in_the_same_case(text, answer, found):
    assert list(matches(text, answer)) == found


def test_the_original_lands_in_every_position():
    positions = {expand_context("x", [], list("abcd"), random.Random(seed)).original for seed in range(60)}
    assert positions == {0, 1, 2, 3, 4}
