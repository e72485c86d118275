"""A tiny random BERT or DistilBERT with its word head, for the distractor network."""

import torch
from transformers import AutoConfig, AutoModelForMaskedLM

from tests.tiny_models import tiny_tokenizer


def tiny_masked_lm(folder, family="bert", **options):
    tokenizer = tiny_tokenizer()
    config = AutoConfig.for_model(
        family,
        vocab_size=len(tokenizer),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        initializer_range=0.2,
        **{"hidden_dim" if family == "distilbert" else "intermediate_size": 64},
        **options,
    )
    torch.manual_seed(0)
    AutoModelForMaskedLM.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)
