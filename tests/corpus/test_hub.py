"""Hub data sets are real `datasets` objects here. Only the download is replaced."""

import datasets
import pytest

from corpus.loading import start_load
from engines.errors import InputError


@pytest.fixture
def hub(monkeypatch):
    def offer(features=None, **splits):
        asked = []
        parts = {name: datasets.Dataset.from_list(rows, features=features) for name, rows in splits.items()}

        def load_dataset(path, config, split):
            asked.append((path, config, split))
            return parts[split] if split else parts

        monkeypatch.setattr(datasets, "load_dataset", load_dataset)
        return asked

    return offer


def test_classes_are_read_by_name_and_splits_are_kept(hub, load):
    text = datasets.Value("string")
    classes = datasets.ClassLabel(names=["correct", "contradictory"])
    features = datasets.Features({"reference_answer": text, "student_answer": text, "label": classes})
    rows = [{"reference_answer": "a", "student_answer": "b", "label": label} for label in (0, 1, -1)]
    asked = hub(features, train=rows[:2], test_unseen=rows[2:])
    dataset = load("hf:owner/answers:two-way", incorrect="contradictory")
    assert asked == [("hf://datasets/owner/answers", "two-way", None)]
    found = dataset.samples.order_by("pk").values_list("label", "split")
    assert list(found) == [("correct", "train"), ("incorrect", "train"), ("", "test")]


def test_squad_in_the_hubs_columns(hub, load):
    row = {
        "id": "1",
        "title": "T",
        "context": "a b a",
        "question": "q",
        "answers": {"text": ["a"], "answer_start": [4]},
    }
    hub(validation=[row, row | {"id": "2", "answers": {"text": [], "answer_start": []}}])
    found = load("hf:owner/squad@validation").questions.order_by("pk").values_list("source_id", "references", "extra")
    assert list(found) == [
        ("1", [{"text": "a", "offset": 4}], {"split": "validation"}),
        ("2", [], {"split": "validation"}),
    ]


def test_a_failed_download_is_a_plain_error(hub, attempt):
    hub()
    assert attempt("hf:owner/name@train").error.startswith("hf:owner/name@train could not be loaded")


@pytest.mark.parametrize("source", ["hf:csv", "hf:../data", "hf:/data/answers", "hf:file:///data/answers"])
def test_only_a_hub_name_is_taken(db, source):
    with pytest.raises(InputError, match="OWNER/NAME"):
        start_load(source, "data")
