"""Fetching models from the Hugging Face hub."""

import re
from contextlib import suppress
from pathlib import Path

from engines.errors import InputError

HUB_NAME = re.compile(r"(\w[\w.-]{0,95}/)?\w[\w.-]{0,95}", re.ASCII)
# Weights as safetensors and tokenizer files only: no pickles, no code, no exports for other runtimes.
WANTED = ["*.safetensors", "*.json", "*.txt", "*.model", "*.spm", "*.jinja"]
COMPLETE = ".answerlab-complete"


def fetch_model(name: str) -> str:
    """Return the folder of a hub model. Its last part is the revision. A fetched model needs no network again."""
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import disable_progress_bars

    disable_progress_bars()
    # The cache alone cannot tell a whole download from an interrupted one, hence the marker file.
    with suppress(OSError, ValueError):
        folder = Path(snapshot_download(name, allow_patterns=WANTED, ignore_patterns=["*/*"], local_files_only=True))
        if (folder / COMPLETE).exists():
            return str(folder)
    try:
        folder = Path(snapshot_download(name, allow_patterns=WANTED, ignore_patterns=["*/*"]))
    except Exception as error:  # The hub's client raises its own errors, its HTTP library's and plain OSErrors.
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"The model {name!r} could not be fetched ({cause}). Name another with --model: "
            "a model trained here, a folder or a hub name."
        ) from error
    if not any(folder.glob("*.safetensors")):
        raise InputError(f"The model {name!r} has no safetensors weights. Name another with --model.")
    with suppress(OSError):  # A shared cache may be read-only.
        (folder / COMPLETE).touch()
    return str(folder)
