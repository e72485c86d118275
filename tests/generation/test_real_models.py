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
DATED = [
    FINAL,
    Task("Why was the bridge closed?", "the old bridge was closed in May because the river had damaged its supports"),
    Task("What did the council decide?", "the council decided in May to build a large school near the railway station"),
    Task("What do the birds do?", "most of the birds return to the island in May in order to build their nests"),
    Task("Why did prices rise?", "prices rose quickly in May because there was not enough grain to feed the city"),
    Task("What did the workers want?", "in May the workers asked for higher wages and a shorter working day"),
]


@pytest.fixture(scope="module")
def toolbox(tmp_path_factory):
    yield Toolbox(fetch_model, tmp_path_factory.mktemp("int8"))
    release_models()


@pytest.mark.parametrize(
    ("name", "task", "word", "present"),
    [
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


def test_back_translation_rewords_answers_and_keeps_their_facts(toolbox):
    """Which answers get a sample depends on how the processor rounds, so no single one is asked for."""
    generator = GENERATORS["back-translation"](toolbox, PROMPTED_MODEL, {})
    found = Screening(generator, 1, generator.threshold).run(DATED)
    samples = [(task, sample) for task, kept in zip(DATED, found, strict=True) for sample in kept]
    assert len(samples) >= len(DATED) / 2
    for task, sample in samples:
        assert sample.score > 0.9
        assert sample.proposal.text != task.reference
        assert "May" in sample.proposal.text
