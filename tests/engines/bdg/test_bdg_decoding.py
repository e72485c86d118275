import pytest
import torch

from engines.bdg.context import encode_contexts, encode_texts
from engines.bdg.decoding import DistractorWriter
from engines.bdg.losses import Example, collate, distractor_loss
from engines.bdg.network import load_network
from engines.errors import InputError
from tests.tiny_masked_lm import tiny_masked_lm
from tests.tiny_models import tiny_encoder, tiny_t5, tiny_tokenizer

# Each question has one likeliest distractor and two others.
TAUGHT = {
    ("the water is cold and the light is red", "what is cold", "the water"): ["red light", "heat is wrong", "no"],
    ("", "why", "it was not the heat of the blue light"): ["it was the cold in the water", "yes", "who is right"],
    ("yes", "who was right", "no"): ["blue", "how to heat water", "a light"],
}
ROWS = list(TAUGHT)


@pytest.fixture(scope="module", params=["bert", "distilbert"])
def trained(request, tmp_path_factory):
    folder = tiny_masked_lm(tmp_path_factory.mktemp("bdg"), request.param, bdg_passage_tokens=20)
    model, tokenizer = load_network(folder), tiny_tokenizer()
    ids = encode_texts(tokenizer, [text for texts in TAUGHT.values() for text in texts])
    examples = [
        Example(context, [ids[text] for text in (texts[0], *texts)])
        for context, texts in zip(encode_contexts(tokenizer, ROWS, 20, 512), TAUGHT.values(), strict=True)
    ]
    batch, optimizer = collate(examples, tokenizer), torch.optim.Adam(model.parameters(), 1e-2)
    for _ in range(80):
        optimizer.zero_grad()
        distractor_loss(model, batch).backward()
        optimizer.step()
    model.save_pretrained(folder)
    return folder


def test_greedy_decoding_writes_what_training_made_likeliest(trained):
    assert DistractorWriter(trained).write(ROWS) == [texts[:1] for texts in TAUGHT.values()]


def test_later_branches_find_the_other_distractors(trained):
    found = DistractorWriter(trained, {"the", "is", "a"}).write(ROWS, count=3)
    assert [texts[0] for texts in found] == [texts[0] for texts in TAUGHT.values()]
    assert [set(texts) for texts in found] == [set(texts) for texts in TAUGHT.values()]


def test_without_diversity_every_branch_is_the_same(trained):
    assert DistractorWriter(trained).write(ROWS[:1], count=2, diversity=0) == [["red light", "red light"]]


def test_a_question_gets_the_same_texts_alone_as_in_a_batch(trained):
    writer = DistractorWriter(trained)
    assert writer.write(ROWS, count=4) == [writer.write([row], count=4)[0] for row in ROWS]


def test_an_answer_too_long_to_read_whole_gets_no_text(trained):
    found = DistractorWriter(trained).write([("", "why", "water " * 600), ROWS[0]])
    assert found == [[""], ["red light"]]


def test_a_text_that_never_ends_is_not_cut_but_blank(trained):
    writer = DistractorWriter(trained)
    writer.banned.append(writer.tokenizer.sep_token_id)
    # This answer leaves only a few positions, none of which may be overrun.
    assert writer.write([ROWS[0], ("yes", "why", "water " * 500)]) == [[""], [""]]


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (tiny_masked_lm, "not trained to write distractors"),
        (tiny_encoder, "not trained for this task"),
        (tiny_t5, "cannot be used"),
    ],
)
def test_another_kind_of_model_is_refused(build, message, tmp_path):
    with pytest.raises(InputError, match=message):
        DistractorWriter(build(tmp_path))
