import pytest

from corpus.exporting import export_dataset
from corpus.files.writing import TABLE_SUFFIXES
from tests.corpus.sources import PAWS, RACE, SAMPLES, SQUAD

QUESTION = ("passage__title", "passage__text", "text", "references", "source_id", "extra")
SAMPLE = ("candidate", "label", "origin", "method", "score", "reference_words", "split", "extra")


def samples_of(dataset):
    return list(dataset.samples.order_by("pk").values_list(*SAMPLE, *(f"question__{name}" for name in QUESTION)))


def questions_of(dataset):
    return list(dataset.questions.order_by("pk").values_list(*QUESTION))


@pytest.fixture
def again(load, tmp_path):
    def export_and_load(dataset, suffix):
        export_dataset(dataset, tmp_path / f"export{suffix}")
        return load(tmp_path / f"export{suffix}")

    return export_and_load


@pytest.mark.parametrize("suffix", TABLE_SUFFIXES)
def test_samples(load, save, again, suffix):
    for source in (SAMPLES, PAWS, RACE):
        dataset = load(save(source))
        assert samples_of(again(dataset, suffix)) == samples_of(dataset)


@pytest.mark.parametrize("suffix", TABLE_SUFFIXES)
def test_generated_samples_keep_their_provenance_and_offsets(load, save, again, suffix):
    dataset = load(save(SAMPLES))
    dataset.samples.filter(label="correct").update(origin="generated", method="back-translation", score=0.987654321)
    dataset.questions.filter(text="What pulls?").update(
        references=[{"text": "the Moon", "offset": 56}, {"text": "Moon", "offset": 60}]
    )
    assert samples_of(again(dataset, suffix)) == samples_of(dataset)


@pytest.mark.parametrize("suffix", [*TABLE_SUFFIXES, ".json"])
def test_questions(load, save, again, suffix):
    dataset = load(save(SQUAD), split="test")
    assert questions_of(again(dataset, suffix)) == questions_of(dataset)


def test_the_squad_shape_keeps_the_credit_and_unasked_passages(load, save, again):
    dataset = load(save(SQUAD))
    copy = again(dataset, ".json")
    assert (copy.credit, set(copy.passages.all())) == (dataset.credit, set(dataset.passages.all()))


@pytest.mark.parametrize("suffix", TABLE_SUFFIXES)
def test_passages(load, save, again, suffix):
    dataset = load(save('{"title": "A", "context": "One.", "links": ["B", "C"]}\n{"context": "Two."}'))
    assert set(again(dataset, suffix).passages.all()) == set(dataset.passages.all())
