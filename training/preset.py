"""The thesis's choices through the whole loop: answers, generators and study, then pruning, split and recipe."""

from collections.abc import Mapping, Sequence
from typing import Any

from annotation.design import Design
from annotation.models import Study
from annotation.studies import check_name, create_study
from corpus.checkpoints import check_web_model
from corpus.datasets import check_name as check_dataset_name
from corpus.models import Dataset
from engines.errors import InputError
from generation.options import clean_options
from generation.runs import start_generation
from generation.selection import check_eligible
from jobs import lifecycle
from jobs.models import RESUMABLE, Job, Status
from jobs.run import Run, execute
from training.models import FollowUp
from training.recipes import THESIS_RECIPE

GENERATORS = ("back-translation", "bdg", "paws-paraphrase")
SETTINGS: dict[str, Any] = {"min_words": 10, "max_sentences": 1, "screening": "thesis", "per_question": 1}


def start_thesis(
    name: str,
    dataset: str,
    validators: Sequence[str],
    *,
    pairs: Sequence[str] = (),
    models: Mapping[str, str] | None = None,
    limit: int = 0,
    budget: float = 1,
    from_web: bool = False,
) -> Job:
    """Generate from `dataset` and open the study `name`. Closing it trains on the result, and on `pairs`.

    `pairs` are MRPC and PAWS, or their like. `models` names the model of each generator.
    """
    name, source = check_name(name), Dataset.objects.named(dataset)
    chosen = {generator: (models or {}).get(generator) or "" for generator in GENERATORS}
    _design(name, [source], validators).check()
    for generator, model in chosen.items():
        check_dataset_name(f"{name}-{generator}")
        check_eligible(source, clean_options(generator, model, limit=limit, **SETTINGS))
        if from_web and model:
            check_web_model(model)
    params = {
        "name": name,
        "dataset": source.name,
        "validators": list(validators),
        "pairs": [Dataset.objects.named(each).name for each in pairs],
        "models": chosen,
        "limit": limit,
        "settings": THESIS_RECIPE.clean({"budget": budget}),
    }
    return lifecycle.submit("thesis", params, title=f"Follow the thesis: {name}")


def _design(name: str, datasets: Sequence[Dataset], validators: Sequence[str]) -> Design:
    return Design(name=name, datasets=datasets, validators=validators, seed=47, show_claimed_label=True)


def run_thesis(run: Run) -> dict[str, Any]:
    params = run.params
    datasets = [_generated(run, generator) for generator in GENERATORS]
    # An attempt that died may have made the study already.
    study = Study.objects.published().filter(name=params["name"], datasets=datasets[0]).first()
    study = study or create_study(_design(params["name"], datasets, params["validators"]))
    data = [*params["pairs"], *(dataset.name for dataset in datasets)]
    order = {"recipe": THESIS_RECIPE.name, "data": data, "settings": params["settings"]}
    with run.write():
        FollowUp.objects.get_or_create(study=study, defaults={"order": order})
    summary = f"Opened {study.name} with {study.item_count:,} samples. Closing it trains the thesis's grader."
    return {"study": study.pk, "summary": summary, "url": study.get_absolute_url()}


def _generated(run: Run, generator: str) -> Dataset:
    """An ordinary generation job, run within this one, which resumes when this one does."""
    params, job = run.params, Job.objects.filter(pk=run.state.get(generator, 0)).first()
    with lifecycle.in_place():
        if job is None:
            source, name = Dataset.objects.named(params["dataset"]), f"{params['name']}-{generator}"
            model = params["models"][generator]
            job = start_generation(source, generator, name, model=model, limit=params["limit"], **SETTINGS)
            run.save_state(**{generator: job.pk})
        lifecycle.recover(Job.objects.filter(pk=job.pk))
        job.refresh_from_db()
        if job.status in RESUMABLE:
            lifecycle.retry(job)
    execute(job.pk, lambda done, total, step: run.progress(done, total, f"{generator}: {step}"))
    run.progress(0, 0, generator)  # If it stopped because this job was told to, so does this job.
    job.refresh_from_db()
    if job.status != Status.DONE:
        raise InputError(f"{generator}: {job.error or 'Its job was stopped. Retry this one to continue it.'}")
    return Dataset.objects.published().get(job=job)
