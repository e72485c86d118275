import math

import pytest

from engines.decoding import TorchDecoder
from engines.errors import InputError
from engines.quantized import QuantizedDecoder, load_decoder
from tests.tiny_models import tiny_nli
from tests.tiny_writers import taught_chat_model, taught_t5

PAIRS = {"why is the water blue": "the light is blue and cold", "red": "heat"}


@pytest.fixture(scope="module")
def t5(tmp_path_factory):
    return taught_t5(tmp_path_factory.mktemp("t5"), PAIRS)


@pytest.fixture(scope="module", params=["int8", "torch", "causal"])
def decoder(request, t5, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "causal":
        return load_decoder(taught_chat_model(folder, PAIRS), folder)
    return QuantizedDecoder(t5, folder) if request.param == "int8" else TorchDecoder(t5)


@pytest.mark.parametrize("beams", [1, 3])
def test_texts_come_back_in_the_order_of_their_prompts(decoder, beams):
    prompts = ["red", "why is the water blue", "red"]
    assert decoder.generate(prompts, beams) == [[PAIRS[prompt]] for prompt in prompts]


def test_several_texts_differ_and_the_likeliest_is_first(decoder):
    (texts,) = decoder.generate(["why is the water blue"], 3, 3)
    assert texts[0] == "the light is blue and cold"
    assert len(set(texts)) > 1


def test_nothing_is_cut(decoder):
    assert decoder.generate(["why is the water blue", "water " * 600, "red"], 1, max_tokens=3) == [[], [], ["heat"]]
    assert [math.isnan(score) for score in decoder.log_likelihood([("red", "water " * 600), ("red", "heat")])] == [
        True,
        False,
    ]


def test_a_likelihood_does_not_depend_on_its_batch(decoder):
    pairs = [*PAIRS.items(), ("red", "cold water")]
    scores = decoder.log_likelihood(pairs)
    assert scores == pytest.approx([decoder.log_likelihood([pair])[0] for pair in pairs], abs=0.05)
    assert min(scores[:2]) > -2 > scores[2]


def test_both_paths_give_the_same_likelihood(t5, tmp_path):
    pairs = [("red", "cold water")]
    assert QuantizedDecoder(t5, tmp_path).log_likelihood(pairs) == pytest.approx(
        TorchDecoder(t5).log_likelihood(pairs), rel=0.05
    )


def test_weights_are_converted_once(t5, tmp_path):
    QuantizedDecoder(t5, tmp_path)
    written = {path: path.stat().st_mtime_ns for path in tmp_path.glob("*/*")}
    QuantizedDecoder(t5, tmp_path)
    assert written
    assert written == {path: path.stat().st_mtime_ns for path in tmp_path.glob("*/*")}


def test_a_model_that_writes_no_text_is_refused(tmp_path):
    with pytest.raises(InputError, match="Expected a model that writes text"):
        load_decoder(tiny_nli(tmp_path), tmp_path)
