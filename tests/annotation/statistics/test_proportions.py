import pytest

from annotation.statistics.estimates import grouped_proportion, more_needed, proportion


@pytest.mark.parametrize(("hits", "total"), [(0, 10), (18, 498), (100, 100), (1, 1)])
def test_the_interval_is_wilsons(hits, total):
    from statsmodels.stats.proportion import proportion_confint

    estimate = proportion(hits, total)
    assert (estimate["low"], estimate["high"]) == pytest.approx(proportion_confint(hits, total, method="wilson"))


def test_nothing_counted_is_undefined():
    assert proportion(0, 0)["value"] is grouped_proportion([], [])["value"] is None


def test_copies_within_a_question_add_no_evidence():
    outcomes = [question < 10 for question in range(100) for _ in range(5)]
    assert grouped_proportion(outcomes, [at // 5 for at in range(500)]) == pytest.approx(proportion(10, 100))
    assert grouped_proportion(outcomes, range(500)) == pytest.approx(proportion(50, 500))


@pytest.mark.parametrize(("hits", "total"), [(18, 498), (100, 100), (0, 40), (25, 50)])
def test_the_judgments_asked_for_reach_the_width(hits, total):
    grown = total + more_needed(proportion(hits, total), total, 0.02, is_share=True)
    after = proportion(hits / total * grown, grown)
    assert 0.0198 < after["high"] - after["low"] <= 0.02


def test_halving_a_coefficients_interval_takes_four_times_the_items():
    estimate = {"value": 0.5, "low": 0.25, "high": 0.75}
    assert more_needed(estimate, 100, 0.25, is_share=False) == 300
    assert more_needed(estimate, 100, 0.6, is_share=False) == 0
