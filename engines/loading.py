"""Load models from a local folder: safetensors only, and never code that came with the model."""

from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import AutoTokenizer, PreTrainedTokenizerBase
from transformers.utils import logging

from engines.errors import InputError

# Jobs report their own progress; the library's bars and load reports would tear through it.
logging.disable_progress_bar()
logging.set_verbosity_error()


def load_tokenizer(folder: str | Path) -> PreTrainedTokenizerBase:
    try:
        return AutoTokenizer.from_pretrained(folder, local_files_only=True, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise _unusable(folder, error) from error


def load_model(auto_class: Any, folder: str | Path, *, new_head: bool = False, **options: Any) -> Any:
    """The model in `folder` as `auto_class`, in float32 and in evaluation mode.

    transformers fills in missing weights at random. That is right for a head about to be trained
    (`new_head`); anywhere else it would give confident nonsense, so it is an error.
    """
    options.setdefault("dtype", torch.float32)
    try:
        model, report = auto_class.from_pretrained(
            folder,
            local_files_only=True,
            use_safetensors=True,
            trust_remote_code=False,
            output_loading_info=True,
            ignore_mismatched_sizes=new_head,
            **options,
        )
    except (OSError, ValueError, SafetensorError) as error:
        raise _unusable(folder, error) from error
    if report["missing_keys"] and not new_head:
        raise InputError(
            f"The model in {folder} was not trained for this task: it has no weights for "
            f"{min(report['missing_keys'])}. Choose another --model."
        )
    return model.eval()


def _unusable(folder: str | Path, error: Exception) -> InputError:
    cause = str(error).strip().partition("\n")[0]
    return InputError(f"The model in {folder} cannot be used ({cause}). Choose another --model.")
