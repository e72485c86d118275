import random

from annotation.curation.pruning import Batch, Judged, Unjudged, choose_cutoff, prune


def judged(scores_and_errors, **fields):
    return [Judged(wrong, score, 10, n, **fields) for n, (score, wrong) in enumerate(scores_and_errors)]


def test_the_thesis_rule_drops_only_long_samples_and_says_when_there_are_too_few():
    prunable = [Unjudged(None, words) for words in [24] * 97 + [25] * 3]
    batch = Batch(200, True, judged((None, n < 4) for n in range(100)), prunable, min_words=25)
    dropped, _, note = prune(batch, "thesis")
    assert sorted(dropped) == [97, 98, 99]
    assert "4% of 200 is 8, but only 3" in note


def test_the_cutoff_falls_between_the_errors_and_the_good_samples():
    cutoff = choose_cutoff(judged([(0.1, True), (0.2, True), (0.4, False)] + [(0.9, False)] * 10))
    assert (cutoff.below, cutoff.with_overlap) == ((0.2 + 0.4) / 2, False)


def test_no_cutoff_is_set_by_good_samples_equal_scores_or_test_rows():
    assert choose_cutoff(judged((n / 100, False) for n in range(100))).below == 0
    assert choose_cutoff(judged((0.5, n < 40) for n in range(100))).below == 0
    assert choose_cutoff(judged(((n / 100, n < 10) for n in range(100)), test=True)).below == 0


def test_the_better_half_of_a_bad_batch_stays():
    assert choose_cutoff(judged((n / 100, True) for n in range(100))).below < 0.5


def test_a_cutoff_fitted_to_noise_is_not_credited_with_removing_errors():
    before = after = 0
    for seed in range(100):
        rng = random.Random(seed)
        batch = Batch(60, True, judged((rng.random(), rng.random() < 0.15) for _ in range(60)))
        before += prune(batch, "all").remaining_error["value"]
        after += prune(batch, "screening").remaining_error["value"]
    assert after > 0.95 * before


def test_word_overlap_counts_only_where_it_finds_errors_that_the_score_misses():
    prunable = [Unjudged(0.9, 10, overlap=0.1), Unjudged(0.9, 10, overlap=0.8)]
    missed = judged([(0.9, True)] * 5, overlap=0.1) + judged([(0.9, False)] * 50, overlap=0.8)
    assert prune(Batch(100, True, missed, prunable), "screening").dropped == [0]
    paraphrased = judged([(0.6, True)] * 5, overlap=0.8) + judged([(0.9, False)] * 50, overlap=0.1)
    assert prune(Batch(100, True, paraphrased, prunable), "screening").dropped == []
