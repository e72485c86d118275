"""What the forms offer."""

from corpus.models import Dataset
from training.models import Snapshot
from training.registry import described, grader_names, serving
from training.snapshots.building import PREFIX

Choices = list[tuple[str, str]]


def grader_choices() -> Choices:
    """The serving grader first, so that it is the default."""
    current = serving()
    others = [(name, described(name)) for name in grader_names() if name != current]
    return [(current, f"Serving: {described(current)}"), *others]


def snapshot_choices() -> Choices:
    return [
        (
            PREFIX + each.name,
            f"{each.name}: {each.train_count:,} rows to train, {each.test_count:,} to test",
        )
        for each in Snapshot.objects.published().defer("summary", "settings")
    ]


def dataset_choices(*, with_samples: bool = True) -> Choices:
    datasets = Dataset.objects.published().order_by("-pk")
    return [(each.name, f"{each.name}: {each.size}") for each in datasets if each.sample_count or not with_samples]
