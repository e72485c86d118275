"""Finding a grader by name, and choosing the one that serves. Only a person's act changes that."""

from collections.abc import Sequence
from typing import Any

from django.urls import reverse
from django.utils import timezone

from corpus.checkpoints import check_web_model, resolve_model
from corpus.models import Checkpoint
from engines.errors import InputError
from training.graders.profile import STARTER, STARTER_FILE, Profile, starter_model
from training.models import GRADER, Promotion


def serving() -> str:
    return str(Promotion.objects.current() or STARTER)


def grader_names() -> list[str]:
    return [*Checkpoint.objects.filter(kind=GRADER).order_by("-pk").values_list("name", flat=True), STARTER]


def find_grader(name: str) -> Checkpoint | None:
    """A grader trained here, or None for the starter."""
    checkpoint = Checkpoint.objects.filter(kind=GRADER, name=name).first()
    if checkpoint is None and name != STARTER:
        raise InputError(f"There is no grader named {name!r}. The latest are: {', '.join(grader_names()[:10])}.")
    return checkpoint


def with_caveats(name: str, caveats: Sequence[str]) -> str:
    return f"{name} ({', '.join(caveats)})" if caveats else name


def described(name: str) -> str:
    checkpoint = find_grader(name)
    return with_caveats(name, checkpoint.details["caveats"] if checkpoint else Profile.read(STARTER_FILE).caveats)


def check_web_grader(name: str) -> str:
    """A request may name only this installation's graders: it must not make the server fetch or open anything."""
    if name:
        find_grader(name)
    return name or serving()


def check_web_start(name: str) -> str:
    """A request may start training from a hub model too, but never from a folder on the server."""
    return name if name in ("", STARTER) else check_web_model(name)


def model_folder(name: str) -> str:
    return resolve_model(starter_model() if name == STARTER else name)


def page_of(checkpoint: Checkpoint) -> str:
    return reverse("checkpoint", args=[checkpoint.pk])


def promote(grader: Checkpoint | str, researcher: Any = None) -> None:
    checkpoint = find_grader(str(grader))
    if serving() != str(grader):
        Promotion.objects.create(checkpoint=checkpoint, researcher=researcher)


def roll_back() -> None:
    """Serve again what served before the latest promotion."""
    current = Promotion.objects.current()
    if current is None:
        raise InputError("There is no promotion to roll back: the starter grader is serving.")
    Promotion.objects.filter(pk=current.pk).update(undone_at=timezone.now())
