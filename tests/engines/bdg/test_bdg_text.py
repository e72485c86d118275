"""Text on its way into the distractor network, and out of it."""

import pytest

from engines.bdg.context import encode_contexts, encode_texts
from engines.bdg.spelling import respell
from tests.tiny_models import tiny_tokenizer

TOKENIZER = tiny_tokenizer()


def read(passage, question, answer, passage_tokens, positions=512):
    (context,) = encode_contexts(TOKENIZER, [(passage, question, answer)], passage_tokens, positions)
    return context, TOKENIZER.decode(context.ids)


def test_a_long_passage_is_cut_around_the_answer():
    passage = "yes " * 300 + "it was blue light in cold " + "no " * 300
    assert (
        read(passage, "what", "blue light", 6)[1] == "[CLS] it was blue light in cold [SEP] what [SEP] blue light [SEP]"
    )


def test_the_passage_gives_way_to_the_answer_and_its_distractor():
    context, text = read("yes " * 100, "why", "red " * 10, 384, positions=64)
    assert text.count("red") == 10
    assert context.room > 10
    assert len(context.ids) + context.room + 1 == 64


def test_a_special_token_in_a_users_text_stays_text():
    context, _ = read("a [MASK] b", "why [SEP]", "[CLS]", 50)
    assert [context.ids.count(TOKENIZER.convert_tokens_to_ids(token)) for token in ("[CLS]", "[SEP]", "[MASK]")] == [
        1,
        3,
        0,
    ]


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("the music of Beyoncé in New York", "It was in New York that Beyoncé sang new music."),
        ("Beyoncé was not in it", "Beyoncé sang."),
        ("the water of the U.S. is 3.5 or 1,000", "The water in the U.S. fell from 1,000 to 3.5."),
        ('it is "red" (not blue), I think; it\'s well-known', ""),
    ],
)
def test_capitals_accents_and_spacing_come_back(text, source):
    assert respell(TOKENIZER, [encode_texts(TOKENIZER, [text])[text]], [source], {"the", "it"}) == [text]
