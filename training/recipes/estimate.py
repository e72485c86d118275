"""How long a grader recipe will train, for the form."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Q

from corpus.models import Checkpoint, Dataset
from training.models import Snapshot
from training.recipes.mix import rows_read
from training.recipes.stages import EPOCHS, stage_for

# Until a like run has been timed here: the default model on two CPU cores without bfloat16, with short answers.
ASSUMED_ROWS_PER_SECOND = {"contextual": 5, "thesis": 2.5}
TRAIN_SHARE = 0.7
SETS_THE_PACE = ("tunes", "processes")


def estimate(
    recipe: str, model: str, settings: Mapping[str, Any], snapshot: Snapshot | None, datasets: Sequence[Dataset]
) -> dict[str, Any] | None:
    """The training rows, the seconds, and the model whose pace that assumes."""
    if snapshot:
        parts = [(each["name"], each["generator"], each["train"]) for each in snapshot.summary["datasets"]]
    else:
        parts = [(each.name, each.generator, round(each.sample_count * TRAIN_SHARE)) for each in datasets]
    if recipe not in ASSUMED_ROWS_PER_SECOND or not any(size for *_, size in parts):
        return None
    rows, passes = 0, 0.0
    for name, generator, size in parts:
        used = rows_read(name, size, settings)
        rows += used
        passes += used * (settings.get("epochs") or settings["budget"] * EPOCHS[stage_for(name, generator)])
    timed = Checkpoint.objects.filter(Q(base=model) | Q(name=model), details__rows_per_second__gt=0)
    alike = {f"details__settings__{key}": settings[key] for key in SETS_THE_PACE if key in settings}
    last = timed.filter(details__recipe=recipe, **alike).last()
    pace = last.details["rows_per_second"] if last else ASSUMED_ROWS_PER_SECOND[recipe]
    return {"rows": rows, "seconds": round(passes / pace), "like": last}
