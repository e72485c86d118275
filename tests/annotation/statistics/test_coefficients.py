"""Published examples, and other libraries on random tables."""

import json
import random

import numpy as np
import pytest

from annotation.statistics import pairs
from annotation.statistics.agreement import agreement
from annotation.statistics.verdicts import Verdicts
from annotation.statistics.wording import COEFFICIENTS


def of_columns(*columns, questions=None):
    """One string or list of labels for each validator; "." is a gap."""
    rows = [
        (item, f"v{number}", label, questions[item] if questions else item)
        for number, column in enumerate(columns)
        for item, label in enumerate(column)
        if label != "."
    ]
    return agreement(Verdicts.of(*zip(*rows, strict=True)))


def values(result):
    return {key: result[key]["value"] for key in COEFFICIENTS}


def width(estimate):
    return estimate["high"] - estimate["low"]


def test_gwets_example_of_high_prevalence():
    result = of_columns("y" * 123 + "nn", "y" * 118 + "n" * 5 + "yy")
    expected = {
        "observed": 0.944,
        "cohen_kappa": -0.023392,
        "fleiss_kappa": -0.028807,
        "krippendorff_alpha": -0.024691,
        "gwet_ac1": 0.940776,
    }
    assert values(result) == pytest.approx(expected, abs=1e-6)
    assert result["confusion"] == [[0, 2], [5, 118]]
    assert [row["agreement"]["value"] for row in result["labels"]] == pytest.approx([0, 236 / 243])
    assert "misleads" in result["conclusion"]
    assert "have not shown that they pick the same “n” ones" in result["conclusion"]


def test_krippendorffs_example_with_gaps():
    result = of_columns("123321412...", "1233224125.3", ".3332342251.", "12332441251.")
    assert values(result) == pytest.approx(
        {
            "observed": 0.818182,
            "cohen_kappa": None,
            "fleiss_kappa": None,
            "krippendorff_alpha": 0.743421,
            "gwet_ac1": 0.775444,
        },
        abs=1e-6,
    )
    assert "same number of verdicts" in result["fleiss_kappa"]["reason"]
    assert (result["items"], result["shared_items"], result["pair_count"]) == (12, 11, 6)


@pytest.mark.parametrize("seed", range(5))
def test_kappas_equal_those_of_other_libraries(seed):
    from sklearn.metrics import cohen_kappa_score
    from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

    rng = random.Random(seed)
    truth = rng.choices("abcd", [8, 4, 2, 1], k=60)
    columns = [[label if rng.random() < 0.7 else rng.choice("abcd") for label in truth] for _ in range(4)]
    result = of_columns(*columns)
    assert result["fleiss_kappa"]["value"] == pytest.approx(fleiss_kappa(aggregate_raters(np.array(columns).T)[0]))
    assert len(result["pairs"]) == 6
    for pair in result["pairs"]:
        first, second = (columns[int(pair[side][1:])] for side in ("first", "second"))
        assert pair["cohen_kappa"]["value"] == pytest.approx(cohen_kappa_score(first, second))


def test_a_crowd_lists_the_pairs_that_share_most(monkeypatch):
    monkeypatch.setattr(pairs, "MAX_PAIRS", 2)
    result = of_columns("ab..", "abab", "abba", "...a", ".aba")
    assert [(pair["first"], pair["second"], pair["items"]) for pair in result["pairs"]] == [
        ("v1", "v2", 4),
        ("v1", "v4", 3),
    ]
    assert result["pair_count"] == 9


def test_without_shared_items_everything_is_undefined():
    result = of_columns("ab..", "..ab")
    assert all(result[key]["value"] is None and "two validators" in result[key]["reason"] for key in COEFFICIENTS)


def test_with_one_label_only_observed_agreement_is_defined_and_keeps_a_width():
    result = of_columns("a" * 100, "a" * 100)
    assert result["observed"]["value"] == result["observed"]["high"] == 1
    assert 0.96 < result["observed"]["low"] < 0.985
    assert all("one label" in result[key]["reason"] for key in COEFFICIENTS.keys() - {"observed"})


def test_complete_agreement_on_two_labels_keeps_a_width():
    result = of_columns("a" * 97 + "bbb", "a" * 97 + "bbb")
    assert all(result[key]["value"] == pytest.approx(1) and result[key]["low"] < 0.99 for key in COEFFICIENTS)
    assert "too few to be sure" in result["conclusion"]


def test_answers_to_one_question_count_as_less_evidence():
    first, second = "ab" * 25, "ba" * 5 + "ab" * 20
    alone = of_columns(first, second)
    repeated = ["".join(label * 8 for label in column) for column in (first, second)]
    grouped = of_columns(*repeated, questions=[item // 8 for item in range(400)])
    ungrouped = of_columns(*repeated)
    for key in COEFFICIENTS:
        assert width(grouped[key]) == pytest.approx(width(alone[key]), rel=0.15)
        assert width(ungrouped[key]) < 0.45 * width(alone[key])


def test_a_large_table_has_the_textbook_interval():
    result = of_columns("a" * 10_000 + "b" * 10_000, ("a" * 9 + "b") * 1000 + ("b" * 9 + "a") * 1000)
    assert width(result["observed"]) == pytest.approx(2 * 1.96 * (0.9 * 0.1 / 20_000) ** 0.5, rel=0.1)


def test_leaving_a_label_out_drops_its_verdicts_and_not_the_others():
    verdicts = Verdicts.of([1, 1, 2, 2, 3, 3, 4], list("xyxyxyz"), ["a", "a", "b", "b", "a", "?", "?"])
    result = agreement(verdicts.without("?"))
    assert (result["items"], result["shared_items"], result["validator_count"]) == (3, 2, 2)
    assert result["cohen_kappa"]["value"] == 1


def test_small_tables_never_give_nan_or_an_interval_without_its_value():
    rng = random.Random(0)
    for _ in range(150):
        size = rng.randint(1, 5)
        result = of_columns(["a"] * 1 + rng.choices("ab.", k=size - 1), *(rng.choices("abc.", k=size) for _ in "12"))
        json.dumps(result, allow_nan=False)
        for key in COEFFICIENTS:
            estimate = result[key]
            assert estimate.get("reason") or estimate["low"] <= estimate["value"] <= estimate["high"] <= 1 + 1e-9
