import random

import numpy as np
import pytest
import torch
from transformers import ReformerConfig, ReformerModelWithLMHead

from engines.errors import InputError
from engines.reading.examples import Example
from engines.reading.kinds import is_reader
from engines.reading.networks import new_bidaf, new_reformer, pretrained
from engines.reading.reader import Reader
from engines.reading.tuning import tune
from engines.reading.vocabulary import read_vectors
from engines.training import Schedule
from tests.tiny_models import tiny_encoder, tiny_tokenizer

TEXTS = ["what is the red blue cold light water"]
NEW = {
    "bidaf": (lambda folder: new_bidaf(TEXTS, 8, 0.0), 1.0),
    "reformer": (lambda folder: new_reformer(TEXTS, 0.0), 1e-3),
    "encoder": (lambda folder: pretrained(tiny_encoder(folder), 0.0), 3e-3),
}


def needle(draw, most=8):
    before, after = (" ".join(draw.choices(["red", "blue", "cold"], k=draw.randint(1, most))) for _ in range(2))
    return Example("what is", f"{before} water {after}", [(len(before) + 1, len(before) + 6)])


def quiet(*_):
    pass


@pytest.mark.parametrize("kind", NEW)
def test_a_reader_learns_and_reads_alike_once_saved(kind, tmp_path):
    torch.manual_seed(0)
    draw, (new, rate) = random.Random(0), NEW[kind]
    reader, examples, held_out = new(tmp_path / "base"), *([needle(draw) for _ in range(n)] for n in (120, 10))
    schedule = Schedule(epochs=1, learning_rate=rate, batch_size=2 if kind == "bidaf" else 8, decay=False)

    checks = tune(
        reader, examples, held_out, schedule, tmp_path, slide=True, on_step=quiet, on_point=quiet, on_check=quiet
    )
    reader.save(tmp_path / "saved")

    assert checks[-1]["F1"] >= 0.9
    assert is_reader(tmp_path / "saved")
    assert [one.span for one in Reader.load(tmp_path / "saved").read(held_out)] == [
        one.span for one in reader.read(held_out)
    ]


def test_reformer_trains_alike_from_the_same_seed(tmp_path):
    examples = [needle(random.Random(n)) for n in range(4)]
    listeners = {"on_step": quiet, "on_point": quiet, "on_check": quiet}

    def loss(seed):
        torch.manual_seed(0)
        schedule = Schedule(epochs=3, learning_rate=1e-3, seed=seed)
        return tune(new_reformer(TEXTS, 0.5), examples, examples, schedule, tmp_path, slide=True, **listeners)[-1][
            "loss"
        ]

    assert loss(1) == loss(1) != loss(2)


def test_padding_does_not_change_what_bidaf_finds():
    reader = new_bidaf(TEXTS, 8, 0.0)
    short, long = (reader.windows(Example("what is" * n, "red water " * n, []), slide=True)[0] for n in (1, 9))
    used = len(short.ids)
    np.testing.assert_allclose(reader.score([short])[0][:, :used], reader.score([long, short])[1][:, :used], atol=1e-5)


def test_a_reformer_checkpoint_trains_on_contexts_of_many_chunks(tmp_path):
    """Published ones are decoders with axial positions, made for one fixed length."""
    config = ReformerConfig(
        hidden_size=16, axial_pos_embds_dim=(8, 8), attention_head_size=8, num_attention_heads=2, is_decoder=True
    )
    config.attn_layers, config.num_hidden_layers = ["local", "lsh"], 2
    ReformerModelWithLMHead(config).save_pretrained(tmp_path)
    tiny_tokenizer().save_pretrained(tmp_path)
    reader, examples = pretrained(str(tmp_path), 0.1, "reformer"), [needle(random.Random(0), 200)]

    [check] = tune(
        reader,
        examples,
        examples,
        Schedule(epochs=1),
        tmp_path,
        slide=False,
        on_step=quiet,
        on_point=quiet,
        on_check=quiet,
    )
    assert 0 < check["loss"] < 10


@pytest.mark.parametrize("start", ["", "\ufeff", "3 2\r\n"])
def test_word_vectors_are_read_and_kept_fixed(tmp_path, start):
    path = tmp_path / "vectors.txt"
    path.write_text(f"{start}Red 1 2 \r\n. . . 0 0\n\nwater 3 4\n", "utf-8")
    reader = new_bidaf(TEXTS, 8, 0.0, path)

    ids = reader.tokenizer("red WATER", add_special_tokens=False)["input_ids"]
    assert reader.network.words.weight[ids].tolist() == [[1, 2], [3, 4]]
    assert not reader.network.words.weight.requires_grad


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"red 1 2\nwater 3\n", "Line 2"), (b"", "Line 1"), (b"\xff\xfe\x00", "not UTF-8"), (b"rot 1 2\n", "no word")],
)
def test_a_bad_file_of_vectors_is_explained(tmp_path, content, cause):
    (tmp_path / "vectors.txt").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_vectors(tmp_path / "vectors.txt", TEXTS)
