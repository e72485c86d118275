"""Tiny random models, saved like real ones. Each builder takes a folder and returns it as a string."""

import string

import torch
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors
from transformers import (
    BertConfig,
    BertForQuestionAnswering,
    BertForSequenceClassification,
    BertModel,
    PreTrainedTokenizerFast,
    T5Config,
    T5ForConditionalGeneration,
)

NLI_LABELS = ("contradiction", "entailment", "neutral")
WORDS = "the a of and to in is was it not what why how who yes no water light heat cold red blue right wrong"
DEBERTA_V3 = {
    "relative_attention": True,
    "share_att_key": True,
    "position_buckets": 8,  # Few, so that short rows reach the logarithmic buckets.
    "pos_att_type": ["p2c", "c2p"],
    "norm_rel_ebd": "layer_norm",
    "position_biased_input": False,
    "pooler_hidden_size": 16,
}


def tiny_tokenizer(*, seq2seq=False, max_length=512):
    """A few whole words; everything else is spelled out letter by letter."""
    letters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[SEP]", "[UNK]", "[CLS]", "[MASK]", *WORDS.split(), *letters, *string.punctuation]
    pieces += [f"##{letter}" for letter in letters]
    vocabulary = {piece: number for number, piece in enumerate(dict.fromkeys(pieces))}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.decoder = decoders.WordPiece()
    tokenizer.post_processor = processors.TemplateProcessing(
        single="$A [SEP]" if seq2seq else "[CLS] $A [SEP]",
        pair="[CLS] $A [SEP] $B:1 [SEP]:1",
        special_tokens=[("[SEP]", 1), ("[CLS]", 3)],
    )
    return PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        model_max_length=max_length,
        model_input_names=["input_ids", *([] if seq2seq else ["token_type_ids"]), "attention_mask"],
        pad_token="[PAD]",
        sep_token="[SEP]",
        eos_token="[SEP]",
        unk_token="[UNK]",
        cls_token="[CLS]",
        mask_token="[MASK]",
    )


def tiny_nli(folder, labels=NLI_LABELS, max_length=512):
    names = {"id2label": dict(enumerate(labels)), "label2id": {label: n for n, label in enumerate(labels)}}
    return _bert(BertForSequenceClassification, folder, max_length, **names)


def tiny_encoder(folder):
    """An encoder with no head, like bert-base-uncased."""
    return _bert(BertModel, folder)


def tiny_reader(folder):
    return _bert(BertForQuestionAnswering, folder)


def tiny_t5(folder):
    tokenizer = tiny_tokenizer(seq2seq=True)
    config = T5Config(
        vocab_size=len(tokenizer), d_model=32, d_kv=16, d_ff=64, num_layers=1, num_heads=2, decoder_start_token_id=0
    )
    return _save(T5ForConditionalGeneration, config, tokenizer, folder)


def _bert(model_class, folder, max_length=512, **options):
    tokenizer = tiny_tokenizer(max_length=max_length)
    config = BertConfig(
        vocab_size=len(tokenizer),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=max_length,
        initializer_range=0.2,  # At the usual 0.02 every input gets nearly the same scores.
        **options,
    )
    return _save(model_class, config, tokenizer, folder)


def _save(model_class, config, tokenizer, folder):
    torch.manual_seed(0)
    model_class(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)
