"""Telling a reader from other models, without loading it."""

import json
from pathlib import Path
from typing import Any


def saved_config(folder: str | Path) -> dict[str, Any]:
    """Empty for a folder that holds no model: loading it will say so."""
    try:
        return dict(json.loads(Path(folder, "config.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def is_reader(folder: str | Path) -> bool:
    return any(name.endswith("ForQuestionAnswering") for name in saved_config(folder).get("architectures") or ())
