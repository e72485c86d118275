"""Starting a recipe, and the job that runs it and registers what it saved."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from django.conf import settings as site
from django.core.files.uploadedfile import UploadedFile
from django.db import IntegrityError
from django.utils.module_loading import import_string

from corpus.datasets import clean_name
from corpus.models import Checkpoint
from corpus.uploads import store_upload
from engines.errors import InputError
from jobs.lifecycle import submit
from jobs.models import Job
from jobs.run import Run
from training.graders.profile import STARTER
from training.models import GRADER, Evaluation
from training.recipes import recipe_named
from training.recipes.recipe import Order
from training.registry import model_folder, page_of


def start_training(
    recipe: str, data: Sequence[str], name: str, *, model: str = "", settings: Mapping[str, Any] | None = None
) -> Job:
    """`data` is one snapshot's name or datasets' names. `model` is the starting point; each recipe has a default."""
    chosen, name = recipe_named(recipe), clean_name(name)
    if "/" in name:
        raise InputError("A model's name cannot have a slash, or it could be taken for a folder or a hub name.")
    if not is_free(name):
        raise _taken(name)
    settings = chosen.clean(settings or {})
    chosen.check(data, settings)
    settings |= {key: store_upload(file) for key, file in settings.items() if isinstance(file, UploadedFile)}
    if model and not Checkpoint.objects.filter(name=model).exists() and Path(model).is_dir():
        model = str(Path(model).resolve())  # A worker may resume the job from another folder.
    params = {"recipe": recipe, "data": list(data), "name": name, "model": model or chosen.model, "settings": settings}
    return submit("train", params, title=f"Train {name}")


def is_free(name: str) -> bool:
    training = Job.objects.active().filter(kind="train", params__name=name)
    return name != STARTER and not Checkpoint.objects.filter(name=name).exists() and not training.exists()


def free_name(stem: str) -> str:
    return next(name for number in range(1, 10**6) if is_free(name := f"{stem}-{number}"))


def run_training(run: Run) -> dict[str, Any]:
    checkpoint = run.job.checkpoints.first() or _train(run)
    shutil.rmtree(run.folder / "saves", ignore_errors=True)
    summary = f"Saved {checkpoint.name}. {checkpoint.details.get('summary', '')}"
    if checkpoint.kind == GRADER:
        summary += " It serves only once you promote it."
    return {"checkpoint": checkpoint.name, "summary": summary, "url": page_of(checkpoint)}


def _train(run: Run) -> Checkpoint:
    params, folder = run.params, Path("checkpoints", str(run.job.pk))
    recipe, name, model = recipe_named(params["recipe"]), params["name"], params["model"]
    if Checkpoint.objects.filter(name=name).exists():
        raise _taken(name)
    run.progress(0, 0, "Fetching the model")
    base = model_folder(model) if model else ""
    order = Order(name, params["data"], model, base, params["settings"], site.HOME / folder, run.folder / "saves")
    shutil.rmtree(order.output, ignore_errors=True)
    order.output.mkdir(parents=True)
    order.scratch.mkdir(exist_ok=True)
    details = import_string(recipe.function)(run, order)
    try:
        with run.write():
            checkpoint = Checkpoint.objects.create(
                name=name,
                kind=recipe.kind,
                folder=str(folder),
                parent=Checkpoint.objects.filter(name=model).first(),
                base=model,
                job=run.job,
                details={"recipe": recipe.name, "data": params["data"], "settings": params["settings"], **details},
            )
            Evaluation.objects.filter(job=run.job).update(checkpoint=checkpoint)
    except IntegrityError:
        raise _taken(name) from None
    return checkpoint


def _taken(name: str) -> InputError:
    return InputError(f"A model named {name!r} exists already, or is being trained. Choose another name.")
