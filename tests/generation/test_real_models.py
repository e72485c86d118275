"""The generators that need no training, on their real models."""

import pytest

from engines.hub import fetch_model
from generation.generators import GENERATORS
from generation.interface import PROMPTED_MODEL, Task
from generation.screening import Screening
from generation.toolbox import Toolbox, release_models

pytestmark = pytest.mark.models

ANSWER = "the final is normally held after the league season finishes in May"
FINAL = Task(
    "When does the final take place?", ANSWER, f"The trophy is made of silver and weighs six kilos. And {ANSWER}."
)
CROPS = Task("Which crops do the farmers grow?", "winter wheat, spring barley, sugar beet, potatoes, and green beans")


@pytest.fixture(scope="module")
def toolbox(tmp_path_factory):
    yield Toolbox(fetch_model, tmp_path_factory.mktemp("int8"))
    release_models()


@pytest.mark.parametrize(
    ("name", "task", "word", "present"),
    [
        ("back-translation", FINAL, "May", True),
        ("contrast", FINAL, "final", True),
        ("off-target", FINAL, "trophy", True),
        ("partial", CROPS, "beans", False),
    ],
)
def test_a_generator_gives_a_confident_sample(toolbox, name, task, word, present):
    generator = GENERATORS[name](toolbox, PROMPTED_MODEL, {})
    ((sample,),) = Screening(generator, 1, generator.threshold).run([task])
    assert sample.score > 0.9
    assert sample.proposal.text != task.reference
    assert (word in sample.proposal.text) == present
