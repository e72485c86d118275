"""What `--model` means: a checkpoint's name, a folder, or a name on the Hugging Face hub."""

from pathlib import Path

from corpus.models import Checkpoint
from engines.errors import InputError


def resolve_model(name: str) -> str:
    """Return a local folder, fetching a hub model on first use."""
    from engines.hub import fetch_model

    if checkpoint := Checkpoint.objects.filter(name=name).first():
        return str(checkpoint.path)
    if Path(name).is_dir():
        return str(Path(name).resolve())
    return fetch_model(name)


def check_web_model(name: str) -> str:
    """For a name that came from a form or the API, which must never lead to a folder on the server."""
    from engines.hub import HUB_NAME

    if Checkpoint.objects.filter(name=name).exists() or (HUB_NAME.fullmatch(name) and not Path(name).exists()):
        return name
    raise InputError(f"{name!r} is neither a model trained here nor a hub name such as google/flan-t5-base.")
