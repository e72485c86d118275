"""A little of everything to back up, and a way to compare two installations."""

import json

from django.apps import apps
from django.conf import settings

from answerlab.researchers import set_up_researcher
from corpus.models import Checkpoint
from tests.training.snapshots.cast import freeze, judge, make_dataset, make_questions


def populate():
    set_up_researcher("rosa")
    extra = {"note": 'Zoë said "no"\nand\u2028left \\N', "marks": [1, 2.5, None]}
    samples = make_dataset("d", make_questions(12), generator="contrast", extra=extra, score=1 / 3)
    judge({sample: [sample.label, sample.label] for sample in samples[:8]})
    freeze("s", ["d"])
    Checkpoint.objects.create(name="grader", kind="grader", folder="models/grader")
    for name in ("models/grader/model.safetensors", "cache/converted/model.bin", "secret_key"):
        path = settings.HOME / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.write_bytes(b"weights")


def everything():
    """Every row of every table, as one line of JSON."""
    models = apps.get_models(include_auto_created=True)
    tables = {model._meta.label: list(model._default_manager.order_by("pk").values()) for model in models}
    return json.dumps(tables, default=str, sort_keys=True)
