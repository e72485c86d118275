"""Tiny models that write text. Each learns a few pairs by heart, so that a test knows what must come out."""

import json
import warnings

import sentencepiece
import torch
from transformers import (
    AutoModelForSeq2SeqLM,
    GPT2Config,
    GPT2LMHeadModel,
    MarianConfig,
    MarianMTModel,
    MarianTokenizer,
)

from tests.tiny_models import tiny_t5, tiny_tokenizer


def taught_t5(folder, pairs):
    model, tokenizer = AutoModelForSeq2SeqLM.from_pretrained(tiny_t5(folder)), tiny_tokenizer(seq2seq=True)
    return _teach(model, tokenizer, _translations(tokenizer, pairs), folder)


def taught_marian(folder, pairs):
    folder.mkdir(parents=True)
    pieces = folder / "pieces.spm"
    with pieces.open("wb") as file:
        texts = iter([*pairs, *pairs.values()])
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=texts, model_writer=file, model_type="word", hard_vocab_limit=False, minloglevel=2
        )
    words = sorted({f"▁{word}" for pair in pairs.items() for text in pair for word in text.split()})
    vocabulary = {piece: number for number, piece in enumerate(["</s>", "<unk>", *words, "<pad>"])}
    (folder / "vocab.json").write_text(json.dumps(vocabulary))
    with warnings.catch_warnings(action="ignore"):
        tokenizer = MarianTokenizer(str(pieces), str(pieces), str(folder / "vocab.json"))
    pad = vocabulary["<pad>"]
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
    config = MarianConfig(
        vocab_size=len(vocabulary),
        d_model=32,
        scale_embedding=True,
        pad_token_id=pad,
        decoder_start_token_id=pad,
        **{f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()},
    )
    torch.manual_seed(0)
    model = MarianMTModel(config)
    # As in the released models, decoding starts from a vector of zeros.
    model.get_input_embeddings().weight.register_hook(lambda gradient: gradient.index_fill(0, torch.tensor(pad), 0))
    return _teach(model, tokenizer, _translations(tokenizer, pairs), folder)


def taught_chat_model(folder, pairs):
    tokenizer = tiny_tokenizer(seq2seq=True)
    tokenizer.chat_template = "{{ messages[0].content }} [CLS]"
    torch.manual_seed(0)
    config = GPT2Config(vocab_size=len(tokenizer), n_embd=32, n_layer=1, n_head=2, bos_token_id=3, eos_token_id=1)
    batch = tokenizer([f"{prompt} [CLS] {reply}" for prompt, reply in pairs.items()], padding=True, return_tensors="pt")
    labels = batch["input_ids"].masked_fill(batch["attention_mask"] == 0, -100)
    return _teach(GPT2LMHeadModel(config), tokenizer, {**batch, "labels": labels}, folder)


def _translations(tokenizer, pairs):
    batch = tokenizer(list(pairs), text_target=list(pairs.values()), padding=True, return_tensors="pt")
    batch["labels"][batch["labels"] == tokenizer.pad_token_id] = -100
    return batch


def _teach(model, tokenizer, batch, folder):
    optimizer = torch.optim.Adam(model.eval().parameters(), lr=5e-3)
    for _ in range(80):
        optimizer.zero_grad()
        model(**batch).loss.backward()
        optimizer.step()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)
