import pytest
from django.urls import reverse

from annotation.models import Item, Study
from corpus.deletion import start_deletion
from corpus.models import Dataset, Passage, Question, Sample
from engines.errors import InputError
from tests.corpus.sources import SAMPLES
from training.models import Snapshot


@pytest.fixture
def dataset(load, save):
    return load(save(SAMPLES), "quiz")


def test_it_is_hidden_at_once_and_shared_passages_stay(dataset, load, save, run_jobs):
    other = load(save(SAMPLES))
    start_deletion(dataset)
    assert list(Dataset.objects.published()) == [other]
    run_jobs()
    assert [model.objects.count() for model in (Dataset, Passage, Question, Sample)] == [1, 1, 2, 3]
    start_deletion(other)
    run_jobs()
    assert [model.objects.count() for model in (Dataset, Passage, Question, Sample)] == [0, 0, 0, 0]


def test_a_generated_dataset_goes_before_its_parent(dataset, run_jobs):
    child = Dataset.objects.create(name="child", parent=dataset, published=True)
    child.questions.set(dataset.questions.all())
    with pytest.raises(InputError, match='used by the dataset "child"'):
        start_deletion(dataset)
    start_deletion(child)
    run_jobs()
    assert dataset.questions.count() == 2


def test_studies_and_snapshots_are_named(dataset, web, api):
    Study.objects.create(name="pilot", state="closed").datasets.add(dataset)
    Snapshot.objects.create(name="first", published=True).datasets.add(dataset)
    refusal = api.delete(f"/api/v1/datasets/{dataset.pk}").json()["detail"]
    assert 'the study "pilot"' in refusal and 'the snapshot "first"' in refusal
    assert "cannot be deleted" in web.post(reverse("dataset-delete", args=[dataset.pk])).text
    assert Dataset.objects.published().get() == dataset


def test_a_sample_in_a_study_holds_its_dataset(dataset):
    Item.objects.create(study=Study.objects.create(name="picked"), sample=dataset.samples.first())
    with pytest.raises(InputError, match="refer to its samples"):
        start_deletion(dataset)
