import random

from hypothesis import given, settings
from hypothesis import strategies as st

from training.snapshots.balancing import SIDES, Group, Stratum, deal
from training.snapshots.keys import QuestionKeys, normalise, sample_key
from training.snapshots.splitting import Entry, split

SAMPLES = 30
rounds = st.lists(
    st.tuples(st.sets(st.integers(0, SAMPLES - 1)), st.sets(st.integers(0, SAMPLES - 1), max_size=4), st.booleans()),
    max_size=4,
)


@settings(max_examples=100, deadline=None)
@given(st.lists(st.sets(st.integers(100, 140), max_size=2), min_size=SAMPLES, max_size=SAMPLES), rounds)
def test_no_series_of_snapshots_moves_a_sample_or_leaks_a_question(links, rounds):
    known, first_side = {}, {}
    for seed, (members, source_test, by_question) in enumerate(rounds):
        entries = [
            Entry(n, tuple(links[n]), Stratum("correct", (40, 40, 20)), n in source_test, generated=n % 2 == 0)
            for n in members | source_test
        ]
        new = split(entries, known, by_question=by_question, seed=seed)
        assert not new.keys() & known.keys()
        known |= new
        link_side = {}
        for entry in (entry for entry in entries if entry.side):
            assert first_side.setdefault(entry.key, entry.side) == entry.side
            if by_question and not entry.source_test:
                assert all(link_side.setdefault(link, entry.side) == entry.side for link in entry.links)


def test_short_references_and_exam_boilerplate_tie_nothing_together():
    first = QuestionKeys("Which of the following is true?", ["in 1945"], passage=1)
    assert not set(first.shared) & set(QuestionKeys("When did it end?", ["in 1945"], passage=2).shared)
    assert not set(first.shared) & set(QuestionKeys("Which of the following is true?", ["none"], passage=3).shared)


def test_a_paraphrase_pair_is_the_same_either_way_round():
    assert sample_key("", ["One sentence."], "Another one.") == sample_key("", ["another one"], "one sentence")


@given(st.text(st.characters(codec="ascii")))
def test_ascii_text_is_normalised_as_any_other_is(text):
    assert normalise(f"a {text}") == normalise(f"ａ {text}")


def test_a_few_questions_of_unequal_difficulty_still_give_balanced_sides():
    right, wrong = (Stratum(label, (70, 20, 10)) for label in ("correct", "incorrect"))
    for seed in range(20):
        rng = random.Random(seed)
        groups = [Group({right: (n := rng.randint(5, 55)), wrong: 60 - n}) for _ in range(30)]
        deal(groups, seed)
        sides = [[group.strata[right] / 60 for group in groups if group.side == side] for side in SIDES]
        assert [len(side) for side in sides] == [21, 6, 3]
        shares = [sum(side) / len(side) for side in sides]
        assert max(shares) - min(shares) < 0.03
