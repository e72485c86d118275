from typing import Any

from django.apps import AppConfig

from annotation.signals import study_closed


class TrainingConfig(AppConfig):
    name = "training"

    def ready(self) -> None:
        study_closed.connect(_follow_up)


def _follow_up(study: Any, **kwargs: Any) -> None:
    from training.review import train_after

    train_after(study)
