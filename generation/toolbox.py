"""The models of a run: loaded on first use, and kept from one shard to the next."""

import gc
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from generation.evidence import SCREENING_MODEL

if TYPE_CHECKING:
    from engines.decoding import Decoder
    from engines.scoring import PairScorer


_loaded: dict[tuple[Any, ...], Any] = {}


@dataclass
class Toolbox:
    resolve: Callable[[str], str]  # From a model's name to its folder.
    cache: Path  # For converted weights.
    screening_model: str = SCREENING_MODEL
    on_batch: Callable[[int], None] | None = None  # Raises to stop the run.

    def load[T](self, loader: Callable[..., T], name: str, *arguments: Any) -> T:
        """`loader(folder, *arguments)`, called once."""
        key = (loader, name, *arguments)
        if key not in _loaded:
            _loaded[key] = loader(self.resolve(name), *arguments)
        return _loaded[key]

    def decoder(self, name: str) -> Decoder:
        from engines.quantized import load_decoder

        decoder = self.load(load_decoder, name, self.cache)
        decoder.on_batch = self.on_batch
        return decoder

    @property
    def scorer(self) -> PairScorer:
        from engines.scoring import PairScorer

        return self.load(PairScorer, self.screening_model)


def release_models() -> None:
    """The worker's next job may be training, which needs the whole device."""
    if _loaded:
        import torch

        _loaded.clear()
        gc.collect()
        torch.cuda.empty_cache()
