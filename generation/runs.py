"""Starting a generation run or a preview."""

from dataclasses import asdict
from typing import Any

from corpus.checkpoints import check_web_model
from corpus.datasets import check_name
from corpus.models import Dataset
from generation.options import Options, clean_options
from generation.selection import check_eligible
from jobs.lifecycle import submit
from jobs.models import Job

PREVIEW = "generation-preview"


def start_generation(
    dataset: Dataset, generator: str, name: str, *, model: str = "", from_web: bool = False, **settings: Any
) -> Job:
    """Write a new dataset `name` of generated samples. `settings` are those of `options.settings_of`."""
    options = _checked(dataset, generator, model, from_web, settings)
    name = check_name(name)
    params = {"dataset": dataset.pk, "name": name, "options": asdict(options)}
    return submit("generate", params, title=f"Generate {name}")


def start_preview(
    dataset: Dataset, generator: str, name: str = "", *, model: str = "", from_web: bool = False, **settings: Any
) -> Job:
    """Run a few questions and store no samples. The name is only carried along, for the form."""
    options = _checked(dataset, generator, model, from_web, settings)
    params = {"dataset": dataset.pk, "name": name, "options": asdict(options)}
    return submit(PREVIEW, params, title=f"Preview {generator} on {dataset.name}")


def _checked(dataset: Dataset, generator: str, model: str, from_web: bool, settings: dict[str, Any]) -> Options:
    options = clean_options(generator, model, **settings)
    if from_web:
        for name in options.names_given():
            check_web_model(name)
    check_eligible(dataset, options)
    return options
