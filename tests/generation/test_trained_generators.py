"""What bdg and paws-paraphrase do with their models' output."""

from types import SimpleNamespace

import pytest

from engines.errors import InputError
from generation.generators.bdg import Bdg
from generation.generators.paws_paraphrase import PawsParaphrase
from generation.interface import Task
from generation.options import clean_options
from tests.generation.stand_ins import ScriptedDecoder, toolbox


@pytest.mark.parametrize(("generator", "recipe"), [("bdg", "bdg"), ("paws-paraphrase", "paraphraser")])
def test_without_a_model_the_error_names_the_recipe(generator, recipe):
    with pytest.raises(InputError, match=f"needs --model.*the recipe {recipe}"):
        clean_options(generator)


def test_distractors_that_are_nearly_the_same_count_as_one():
    texts = ["to keep the water cold", "to keep the water very cold", "to heat the room"]
    writer = SimpleNamespace(write=lambda *_: [texts])
    generator = Bdg(SimpleNamespace(load=lambda *_: writer, on_batch=None), "model", {})
    (proposals,) = generator.propose([Task("Why?", "to save light")], 0)
    assert [proposal.text for proposal in proposals] == [texts[0], texts[2]]


def paraphrases(outputs, reference):
    generator = PawsParaphrase(toolbox(ScriptedDecoder(outputs)), "model", {})
    return [proposal.text for proposal in generator.propose([Task("Why?", reference)], 0)[0]]


def test_every_sentence_of_an_answer_is_paraphrased():
    outputs = {"paraphrase: It rained.": ["Rain fell.", "Rain came."], "paraphrase: We left.": ["We went.", "We quit."]}
    assert paraphrases(outputs, "It rained. We left.") == ["Rain fell. We went.", "Rain came. We quit."]


def test_an_answer_gets_nothing_rather_than_lose_a_sentence():
    assert (
        paraphrases({"paraphrase: It rained.": ["Rain fell."], "paraphrase: We left.": []}, "It rained. We left.") == []
    )
