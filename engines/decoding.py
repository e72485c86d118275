"""Beam search with any seq2seq or causal model: prompts in, finished texts out."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, PreTrainedConfig

from engines.batching import map_batches
from engines.devices import best_device, has_fast_bf16
from engines.errors import InputError
from engines.loading import load_model, load_tokenizer

MAX_TOKENS = 512
# Stands for a character that the model has no token for, so that "Mar\ufffda" cannot pass as "Mara".
UNKNOWN = "\ufffd"

Ids = list[int]


def load_config(folder: str | Path) -> PreTrainedConfig:
    try:
        config = AutoConfig.from_pretrained(folder, local_files_only=True, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise InputError(f"The model in {folder} is of no known architecture. Choose another --model.") from error
    # transformers would load BERT as a causal model, and it would write nonsense.
    built_as = (config.architectures or [""])[0]
    if not config.is_encoder_decoder and not built_as.endswith(("ForCausalLM", "LMHeadModel")):
        raise InputError(
            f"Expected a model that writes text (seq2seq or causal); the one in {folder} is a "
            f"{built_as or config.model_type}. Choose another --model."
        )
    return config


class Decoder(ABC):
    """Nothing is ever cut: a prompt that is too long and a text that does not end give no output."""

    # Prompt tokens x beams in one batch.
    batch_tokens: int
    # Called after each batch; it may raise to stop the work.
    on_batch: Callable[[int], None] | None = None

    def __init__(self, folder: str | Path) -> None:
        self.config = load_config(folder)
        self.tokenizer = load_tokenizer(folder)

    @property
    def follows_instructions(self) -> bool:
        """False for a model that translates whatever it is given."""
        return self.config.model_type != "marian"

    def generate(
        self, prompts: Sequence[str], beams: int = 4, count: int = 1, max_tokens: int | None = None
    ) -> list[list[str]]:
        """Up to `count` texts for each prompt, likeliest first. By default they may outgrow the prompt by half."""
        distinct = list(dict.fromkeys(prompts))
        fitting = {
            text: ids for text, ids in zip(distinct, self._encode(distinct), strict=True) if len(ids) <= MAX_TOKENS
        }
        sources = list(fitting.values())
        beams = max(beams, count)

        def search(rows: list[int]) -> list[list[Ids]]:
            limit = max_tokens or min(MAX_TOKENS - 1, len(sources[rows[0]]) * 3 // 2 + 8)
            return self._search([sources[row] for row in rows], beams, count, limit)

        found = map_batches(search, [len(ids) * beams for ids in sources], self.batch_tokens, on_batch=self.on_batch)
        texts = {prompt: [self._text(ids) for ids in outputs] for prompt, outputs in zip(fitting, found, strict=True)}
        return [texts.get(prompt, []) for prompt in prompts]

    def generate_in_parts(self, parts: Sequence[Sequence[str]], beams: int) -> list[list[tuple[str, ...]]]:
        """For each list of prompts, up to `beams` versions with one text a prompt. None if a part gets no text."""
        found = iter(self.generate([prompt for prompts in parts for prompt in prompts], beams, beams))
        return [list(zip(*[next(found) for _ in prompts], strict=False)) for prompts in parts]

    def log_likelihood(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """log p(text | prompt) for each (prompt, text), or NaN where either is too long to read."""
        if not pairs:
            return []
        sources = self._encode([prompt for prompt, _ in pairs])
        texts = [text for _, text in pairs]
        targets = self.tokenizer(text_target=texts, add_special_tokens=self.config.is_encoder_decoder)["input_ids"]
        fitting = [pair for pair in zip(sources, targets, strict=True) if max(map(len, pair)) <= MAX_TOKENS]
        scores = iter(
            map_batches(
                lambda rows: self._score([fitting[row][0] for row in rows], [fitting[row][1] for row in rows]),
                [sum(map(len, pair)) for pair in fitting],
                # Scoring holds logits for every position, where search holds one position's.
                self.batch_tokens // 4,
                on_batch=self.on_batch,
            )
        )
        return [
            next(scores) if max(map(len, pair)) <= MAX_TOKENS else math.nan
            for pair in zip(sources, targets, strict=True)
        ]

    def _encode(self, prompts: list[str]) -> list[Ids]:
        if not prompts:
            return []
        if self.tokenizer.chat_template and not self.config.is_encoder_decoder:
            chats = [[{"role": "user", "content": prompt}] for prompt in prompts]
            return self.tokenizer.apply_chat_template(chats, add_generation_prompt=True, return_dict=True)["input_ids"]
        return self.tokenizer(prompts)["input_ids"]

    def _text(self, ids: Ids) -> str:
        silent = {self.tokenizer.pad_token_id, self.tokenizer.bos_token_id, self.tokenizer.eos_token_id}
        text = str(self.tokenizer.decode([token for token in ids if token not in silent]))
        return (text.replace(self.tokenizer.unk_token, UNKNOWN) if self.tokenizer.unk_token else text).strip()

    @abstractmethod
    def _search(self, sources: list[Ids], beams: int, count: int, limit: int) -> list[list[Ids]]:
        """For each source, those of its best `count` hypotheses that ended within `limit` tokens."""

    @abstractmethod
    def _score(self, sources: list[Ids], targets: list[Ids]) -> list[float]: ...


class TorchDecoder(Decoder):
    """Any architecture, on any device. On CUDA it runs in bf16 with batches that fill the card."""

    def __init__(self, folder: str | Path) -> None:
        super().__init__(folder)
        self.device = best_device()
        self.batch_tokens = 131072 if self.device.type == "cuda" else 4096
        auto = AutoModelForSeq2SeqLM if self.config.is_encoder_decoder else AutoModelForCausalLM
        dtype = torch.bfloat16 if has_fast_bf16(self.device) else torch.float32
        self.model = load_model(auto, folder, dtype=dtype).to(self.device)
        if not self.config.is_encoder_decoder:
            self.tokenizer.padding_side = "left"
            self.tokenizer.pad_token = self.tokenizer.pad_token or self.tokenizer.eos_token
        ends = self.model.generation_config.eos_token_id
        self.ends = {self.tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])} - {None}

    def _pad(self, rows: list[Ids]) -> dict[str, torch.Tensor]:
        return dict(self.tokenizer.pad({"input_ids": rows}, return_tensors="pt").to(self.device))

    @torch.inference_mode()
    def _search(self, sources: list[Ids], beams: int, count: int, limit: int) -> list[list[Ids]]:
        batch = self._pad(sources)
        outputs = self.model.generate(
            **batch,
            num_beams=beams,
            num_return_sequences=count,
            max_new_tokens=limit,
            do_sample=False,
            early_stopping=beams > 1,
            eos_token_id=list(self.ends),
            pad_token_id=self.tokenizer.pad_token_id,
            # Marian and BART would force an end at the limit, and a cut text would pass as whole.
            forced_eos_token_id=None,
        )
        start = 1 if self.config.is_encoder_decoder else batch["input_ids"].shape[1]
        found: list[list[Ids]] = [[] for _ in sources]
        for position, ids in enumerate(outputs[:, start:].tolist()):
            end = next((at for at, token in enumerate(ids) if token in self.ends), None)
            if end is not None:
                found[position // count].append(ids[:end])
        return found

    @torch.inference_mode()
    def _score(self, sources: list[Ids], targets: list[Ids]) -> list[float]:
        wanted = self._pad(targets)
        labels, counted = wanted["input_ids"], wanted["attention_mask"]
        if self.config.is_encoder_decoder:
            inputs = self.model.prepare_decoder_input_ids_from_labels(labels)
            logits = self.model(**self._pad(sources), decoder_input_ids=inputs).logits
        else:
            # Left padding lines the targets up at the right edge; position t predicts token t + 1.
            batch = self._pad([source + target for source, target in zip(sources, targets, strict=True)])
            positions = (batch["attention_mask"].cumsum(1) - 1).clamp(min=0)
            logits = self.model(**batch, position_ids=positions).logits[:, -labels.shape[1] - 1 : -1]
        chosen = logits.float().log_softmax(-1).gather(2, labels[..., None])[..., 0]
        return (chosen * counted).sum(1).tolist()
