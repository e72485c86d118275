import random
from collections import Counter
from statistics import fmean

import pytest

from annotation import studies
from annotation.design import Design
from annotation.drawing import draw
from annotation.models import Item, Study, Validator
from annotation.sampling import apportion, spread
from engines.errors import InputError
from tests.annotation.labelling.cast import make_dataset, make_gold, make_pool, make_study

pytestmark = pytest.mark.django_db


def test_each_dataset_gives_200_200_100_with_its_distribution_of_lengths():
    skewed = make_dataset("skewed", 1500, words=lambda n: 10 + n * n // 40_000)
    study = make_study(datasets=[skewed, make_dataset("distractors", 600, "incorrect")])

    sizes = Counter(study.items.values_list("sample__dataset__name", "set", "needed"))
    for name in ("skewed", "distractors"):
        assert [sizes[name, "I", 1], sizes[name, "II", 1], sizes[name, "III", 2]] == [200, 200, 100]
    whole = fmean(skewed.samples.values_list("reference_words", flat=True))
    for name in Item.Set.values:
        part = study.items.filter(set=name, sample__dataset=skewed).values_list("sample__reference_words", flat=True)
        assert fmean(part) == pytest.approx(whole, abs=0.4)
    assert (study.planned, study.summary["notes"]) == (1200, [])


def test_the_seed_decides_the_draw_and_the_preview_is_what_gets_stored():
    design = {"name": "s", "datasets": [make_dataset(size=60)], "validators": ["A", "B"], "sets": (4, 4, 2)}
    preview = studies.preview_study(Design(**design, seed=3))
    assert not Study.objects.exists() and not Validator.objects.exists()

    study = studies.create_study(Design(**design, seed=3))
    assert list(study.items.order_by("position").values_list("sample", "set", "needed")) == preview.items()
    assert draw(Design(**design, seed=4)).items() != preview.items()


def test_too_few_samples_scale_the_sets_down_and_say_so():
    study = make_study(size=50)
    assert study.summary["sets"] == {"I": 20, "II": 20, "III": 10}
    assert "scaled down to 20/20/10" in study.summary["notes"][0]


@pytest.mark.parametrize(("total", "parts"), [(3, [1, 1, 1]), (4, [1, 2, 1]), (7, [3, 3, 1]), (499, [199, 200, 100])])
def test_scaling_keeps_a_shared_set(total, parts):
    assert sorted(apportion(total, [200, 200, 100])) == sorted(parts)


def test_every_sample_is_equally_likely_to_be_drawn():
    rng = random.Random(0)
    draws = [spread(Counter({10: 1, 11: 4, 30: 2}), 3, rng) for _ in range(7000)]
    assert {draw.total() for draw in draws} == {3}
    assert sum(draws, Counter()) == pytest.approx({10: 3000, 11: 12_000, 30: 6000}, rel=0.05)


def test_samples_of_one_length_are_drawn_at_random():
    design = {"name": "s", "datasets": [make_dataset(size=6, words=lambda n: 10)], "plan": "pool", "validators": ["A"]}
    assert len({draw(Design(**design, samples=1, seed=seed)).items()[0] for seed in range(40)}) == 6


def test_previewing_again_reads_no_samples(django_assert_num_queries):
    design = {"name": "s", "datasets": [make_dataset()], "validators": ["A", "B"]}
    draw(Design(**design))
    with django_assert_num_queries(0):
        assert draw(Design(**design, sets=(2, 2, 1))).summary["sets"] == {"I": 2, "II": 2, "III": 1}


def test_a_pool_can_overlap_on_a_share():
    study = make_pool(40, validators=["A", "B", "C"], samples=20, overlap=3, overlap_share=0.25)
    assert Counter(study.items.values_list("needed", flat=True)) == {3: 5, 1: 15}


def test_picked_samples_are_taken_as_they_are_and_marked():
    dataset = make_dataset()
    chosen = list(dataset.samples.values_list("pk", flat=True)[:3])
    study = make_pool(picked=chosen)
    assert sorted(study.items.values_list("sample", "picked")) == [(pk, True) for pk in chosen]
    assert list(study.datasets.all()) == [dataset]


def test_a_gold_sample_is_not_also_studied():
    gold = make_gold(10)
    study = make_pool(datasets=[gold], gold=gold, checks=4)
    assert (study.items.planned().count(), study.items.gold().count()) == (6, 4)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"validators": ["Ana"]}, "two validators"),
        ({"validators": ["Ana", " ana"]}, "named twice"),
        ({"sets": (0, 0, 0)}, "not all 0"),
        ({"plan": "pool", "overlap": 3}, "Name more"),
        ({"plan": "pool", "overlap_share": float("nan")}, "between 0 and 1"),
        ({"open_link": True}, "belong to a pool"),
        ({"checks": 2}, "need a gold dataset"),
        ({"size": 0}, "no samples"),
        ({"rubric": "x" * 20_001}, "20,000 characters"),
    ],
)
def test_a_design_that_cannot_work_names_the_cause_and_stores_nothing(options, cause):
    with pytest.raises(InputError, match=cause):
        make_study(**options)
    assert not Study.objects.exists() and not Validator.objects.exists()


def test_a_generators_claims_cannot_be_gold():
    with pytest.raises(InputError, match="0 samples with an imported label"):
        make_study(gold=make_dataset("claims"), test=2)


def test_a_person_and_a_simulated_validator_never_share_a_name():
    make_study(simulated=True)
    with pytest.raises(InputError, match="simulated"):
        make_study(name="second")
