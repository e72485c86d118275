"""The thesis's back-translation, on tiny Marian models that stand where the hub's would."""

import pytest
from django.core.management import CommandError, call_command

from corpus.models import Dataset, Question
from engines import hub, quantized
from engines.decoding import TorchDecoder
from tests.tiny_writers import taught_marian

THERE = {"The mill is big.": "Мельница большая.", "It started early.": "Началось рано."}
BACK = {"Мельница большая.": "The mill is large.", "Началось рано.": "It began early."}


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    root = tmp_path_factory.mktemp("marian")
    return {
        f"Helsinki-NLP/opus-mt-{way}": taught_marian(root / way, pairs)
        for way, pairs in (("en-ru", THERE), ("ru-en", BACK))
    }


@pytest.fixture
def generate(db, folders, monkeypatch):
    monkeypatch.setattr(hub, "fetch_model", folders.__getitem__)
    question = Question.objects.create(text="What of it?", references=[{"text": " ".join(THERE), "offset": None}])
    Dataset.objects.create(name="mill", published=True).questions.add(question)
    order = ["mill", "--generator", "back-translation", "--name", "out", "--min-words", "1", "--screening", "thesis"]
    return lambda *more: call_command("generate", *order, *more)


@pytest.mark.parametrize("path", ["int8", "torch"])
def test_by_default_every_sentence_goes_through_russian(generate, folders, monkeypatch, path):
    if path == "torch":
        monkeypatch.setattr(quantized, "load_decoder", lambda folder, _: TorchDecoder(folder))
    generate()
    made = Dataset.objects.named("out")
    assert list(made.samples.values_list("candidate", "method")) == [("The mill is large. It began early.", "Russian")]
    assert [model["name"] for model in made.settings["models"]] == list(folders)


def test_a_model_that_goes_one_way_needs_a_partner(generate):
    with pytest.raises(CommandError, match="--return-model"):
        generate("--model", "Helsinki-NLP/opus-mt-en-ru")
