"""Data sets on the Hugging Face hub, named as hf:OWNER/NAME[:CONFIG][@SPLIT]."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from corpus.files import limits
from corpus.files.grid import Grid, Row
from engines.errors import InputError

PREFIX = "hf:"
PART = r"\w[\w.-]{0,95}"
HUB_SOURCE = re.compile(rf"hf:(?P<name>{PART}/{PART})(?::(?P<config>{PART}))?(?:@(?P<split>{PART}))?", re.ASCII)


def check_hub_source(source: str) -> re.Match[str]:
    if found := HUB_SOURCE.fullmatch(source):
        return found
    raise InputError("Name a hub data set as hf:OWNER/NAME[:CONFIG][@SPLIT], such as hf:nyu-mll/glue:mrpc@train.")


def hub_grids(source: str) -> dict[str, Grid]:
    """Return a grid for the split that is named, or else for each."""
    import datasets

    name, config, split = check_hub_source(source).groups()
    datasets.disable_progress_bars()
    datasets.logging.set_verbosity_error()
    try:
        # Behind hf://, a folder of the same name on this machine is never read.
        loaded = datasets.load_dataset(f"hf://datasets/{name}", config, split=split)
    except Exception as error:  # The hub's client raises its own errors, its HTTP library's and built-in ones.
        raise InputError(f"{source} could not be loaded: {' '.join(str(error).split())[:400]}") from error
    parts = {split: loaded} if split else loaded
    limits.check_shape(sum(map(len, parts.values())), max((len(part.features) for part in parts.values()), default=0))
    return {str(key): Grid(partial(_rows, part), names=list(part.features)) for key, part in parts.items()}


def _rows(part: Any) -> Iterator[Row]:
    # Classes are stored as numbers, and 0 may well stand for "correct". A hidden label is -1.
    classes = [
        dict(enumerate(feature.names)) if hasattr(feature, "names") else None for feature in part.features.values()
    ]
    number = 0
    for batch in part.with_format("arrow").iter(batch_size=1000):
        columns = [
            [names.get(value) for value in column.to_pylist()] if names else column.to_pylist()
            for names, column in zip(classes, batch.columns, strict=True)
        ]
        for cells in zip(*columns, strict=True):
            number += 1
            yield Row(number, list(cells))
