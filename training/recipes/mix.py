"""How many rows of each dataset an epoch of the contextual recipe reads."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError

from engines.errors import InputError
from training.graders.answers import Labelled, drawn
from training.snapshots.building import check_data

MOST_PASSES = 10
_ENTRY = re.compile(r"([^=]+)=\s*(\d+\.?\d*|\.\d+)\s*(?:,\s*|$)")


def passes_in(mix: str) -> dict[str, float]:
    """From text such as "essays=0.5, generated=2"."""
    passes, at = {}, 0
    while at < len(mix):
        entry = _ENTRY.match(mix, at)
        if not entry or not 0 < float(entry[2]) <= MOST_PASSES:
            raise ValidationError(
                f"Expected datasets with numbers above 0 and up to {MOST_PASSES}, as in essays=0.5, generated=2."
            )
        passes[entry[1].strip()], at = float(entry[2]), entry.end()
    return passes


def validate_mix(mix: str) -> None:
    passes_in(mix)


def check_mix(data: Sequence[str], settings: Mapping[str, Any]) -> None:
    snapshot = check_data(data)
    names = [each["name"] for each in snapshot.summary["datasets"]] if snapshot else data
    if unknown := sorted(passes_in(settings["mix"]).keys() - set(names)):
        raise InputError(f"mix: {unknown[0]!r} is not in the training data, which has {', '.join(names)}.")


def rows_read(dataset: str, size: int, settings: Mapping[str, Any]) -> int:
    read = max(min(size, 1), round(size * passes_in(settings.get("mix", "")).get(dataset, 1)))
    return min(read, settings.get("rows_per_dataset") or read)


def mixed(rows: Sequence[Labelled], settings: Mapping[str, Any]) -> list[Labelled]:
    by_dataset = defaultdict(list)
    for row in rows:
        by_dataset[row.dataset].append(row)
    epoch = []
    for name, own in by_dataset.items():
        whole, rest = divmod(rows_read(name, len(own), settings), len(own))
        epoch += own * whole + drawn(own, rest)
    return epoch
