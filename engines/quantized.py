"""The CPU path of decoding: CTranslate2 with int8 weights, converted once and kept."""

import hashlib
import shutil
from pathlib import Path
from typing import Any

import ctranslate2
from filelock import FileLock
from transformers import AutoModelForSeq2SeqLM

from engines.decoding import Decoder, Ids, TorchDecoder, load_config
from engines.devices import best_device, cpu_threads
from engines.loading import load_model

CONVERTIBLE = {"t5", "mt5", "marian"}


def load_decoder(folder: str | Path, cache: Path) -> Decoder:
    """The fastest decoder for this model on this machine. Converted weights are kept under `cache`."""
    if best_device().type == "cpu" and load_config(folder).model_type in CONVERTIBLE:
        return QuantizedDecoder(folder, cache)
    return TorchDecoder(folder)


class QuantizedDecoder(Decoder):
    def __init__(self, folder: str | Path, cache: Path) -> None:
        super().__init__(folder)
        # A decoding step is too small to split across cores, so each core takes a batch of its own.
        self.cores = cpu_threads()
        self.batch_tokens = 8192 * self.cores
        self.translator = ctranslate2.Translator(
            str(_converted(Path(folder), cache)), compute_type="int8", inter_threads=self.cores, intra_threads=1
        )

    def _tokens(self, rows: list[Ids]) -> list[Any]:
        return [self.tokenizer.convert_ids_to_tokens(ids) for ids in rows]

    def _rows_a_core(self, rows: int, most: int) -> int:
        rounds = -(-rows // (most * self.cores))
        return -(-rows // (rounds * self.cores))

    def _search(self, sources: list[Ids], beams: int, count: int, limit: int) -> list[list[Ids]]:
        results = self.translator.translate_batch(
            self._tokens(sources),
            max_batch_size=self._rows_a_core(len(sources), max(1, 96 // beams)),
            beam_size=beams,
            num_hypotheses=count,
            max_decoding_length=limit,
            return_end_token=True,
        )
        end = self.tokenizer.eos_token
        return [
            [self.tokenizer.convert_tokens_to_ids(tokens) for tokens in result.hypotheses if tokens[-1:] == [end]]
            for result in results
        ]

    def _score(self, sources: list[Ids], targets: list[Ids]) -> list[float]:
        results = self.translator.score_batch(
            self._tokens(sources),
            self._tokens([ids[:-1] for ids in targets]),  # CTranslate2 adds the end token itself.
            max_batch_size=self._rows_a_core(len(sources), 16),
            max_input_length=0,
        )
        return [sum(result.log_probs) for result in results]


class _Converter(ctranslate2.converters.TransformersConverter):
    def load_model(self, model_class: Any, model_name_or_path: str, **options: Any) -> Any:
        # The stock converter would also unpickle a .bin file.
        return load_model(AutoModelForSeq2SeqLM, model_name_or_path)


def _converted(folder: Path, cache: Path) -> Path:
    files = [(str(file.resolve()), file.stat().st_mtime_ns) for file in sorted(folder.glob("*.safetensors"))]
    target = cache / hashlib.sha256(repr((ctranslate2.__version__, files)).encode()).hexdigest()[:16]
    cache.mkdir(parents=True, exist_ok=True)
    # Several workers meet a new model at once; one converts, and a killed one leaves only `partial`.
    with FileLock(target.with_suffix(".lock")):
        if not target.exists():
            partial = target.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            _Converter(str(folder)).convert(str(partial), quantization="int8")
            partial.rename(target)
    return target
