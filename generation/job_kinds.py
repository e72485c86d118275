"""The jobs of generation: a run, its shards, and a preview."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.urls import reverse

from corpus.checkpoints import resolve_model
from corpus.datasets import check_name, draft, publish
from corpus.models import Dataset, Origin, Question, Sample, Split
from engines.errors import InputError
from generation.expansion.runs import expand
from generation.funnel import Funnel, describe
from generation.interface import Task
from generation.options import Options
from generation.runs import PREVIEW
from generation.screening import Kept, Screening
from generation.selection import choose_questions, task_for
from generation.toolbox import Toolbox, release_models
from jobs.kinds import register
from jobs.models import Job, Status
from jobs.run import Run

# What a killed worker costs: a minute or two. A GPU needs many questions at once to be kept busy.
SHARD_QUESTIONS = {"cpu": 80, "cuda": 512}
PREVIEW_QUESTIONS = 6

register("expand", queue="gpu")(expand)


@register("generate", queue="gpu")
def generate(run: Run) -> dict[str, Any]:
    options = Options(**run.params["options"])
    dataset = Dataset.objects.filter(job=run.job, published=True).first() or _generate(run, options)
    funnel = dataset.summary["funnel"]
    return {
        "dataset": dataset.pk,
        "url": reverse("generation-funnel", args=[dataset.pk]),
        "summary": f"{dataset.name}: kept {funnel['kept']:,} of {funnel['proposed']:,} candidates, "
        f"for {funnel['answered']:,} of {funnel['questions']:,} questions.",
    }


def _generate(run: Run, options: Options) -> Dataset:
    name, parent = check_name(run.params["name"]), _parent(run)
    models = _fetch_models(run, options)
    from engines.devices import best_device

    ids, skipped = choose_questions(parent, options, options.values["limit"])
    device = best_device().type
    # Saved, because a later attempt on another device must cut the same shards.
    run.save_state(shard_size=run.state.get("shard_size", SHARD_QUESTIONS[device]))
    count = -(-len(ids) // run.state["shard_size"])
    parts = [ids[len(ids) * number // count : len(ids) * (number + 1) // count] for number in range(count)]
    recorded = {**options.values, "models": models, "device": device}
    dataset = draft(run, name, parent=parent, generator=options.generator, settings=recorded, credit=parent.credit)
    params = [{"dataset": dataset.pk, "questions": part, "options": run.params["options"]} for part in parts]
    with _models_released():
        results = run.shards("generation-shard", params, [len(part) for part in parts], step="Generating")
    funnel = Funnel()
    for result in results:
        funnel.add(result)
    if not funnel.answered:
        worst = "".join(f" Most were dropped as: {step['title'].lower()}." for step in _worst_step(funnel))
        raise InputError(f"No candidate passed screening.{worst} Preview another --model or a lower --threshold.")
    return publish(run, dataset, summary={"funnel": funnel.as_dict(), "questions_skipped": skipped})


@register("generation-shard", queue="gpu")
def generate_shard(run: Run) -> dict[str, Any]:
    if "funnel" in run.state:
        return run.state["funnel"]
    options = Options(**run.params["options"])
    dataset = Dataset.objects.get(pk=run.params["dataset"])
    try:
        questions, tasks, kept, funnel = _screen(run, options, run.params["questions"])
    finally:
        if not Job.objects.filter(parent=run.job.parent_id, status=Status.QUEUED).exists():
            release_models()
    splits = _splits(dataset, questions)
    samples = [
        Sample(
            dataset=dataset,
            question=question,
            candidate=sample.proposal.text,
            label=options.generator_class.label,
            origin=Origin.GENERATED,
            method=sample.proposal.method,
            score=sample.score,
            reference_words=len(task.reference.split()),
            split=splits[question.pk],
        )
        for question, task, found in zip(questions, tasks, kept, strict=True)
        for sample in found
    ]
    # One transaction holds the samples and the note that they are stored, so a retry cannot double them.
    with run.write():
        Sample.objects.bulk_create(samples)
        dataset.questions.add(*questions)
        dataset.passages.add(*{question.passage_id for question in questions if question.passage_id})
        run.save_state(funnel=funnel)
    return funnel


@register(PREVIEW, queue="quick")
def preview(run: Run) -> dict[str, Any]:
    options = Options(**run.params["options"])
    _fetch_models(run, options)
    ids, _ = choose_questions(
        _parent(run), options, min(PREVIEW_QUESTIONS, options.values["limit"] or PREVIEW_QUESTIONS)
    )
    with _models_released():
        _, tasks, kept, funnel = _screen(run, options, ids)
    return {
        "samples": [
            describe(task, sample.proposal, sample.score)
            for task, found in zip(tasks, kept, strict=True)
            for sample in found
        ],
        "funnel": funnel,
        "url": f"{reverse('generate')}?preview={run.job.pk}",
        "summary": f"Kept samples for {funnel['answered']} of {funnel['questions']} questions. Nothing was stored.",
    }


def open_toolbox(**options: Any) -> Toolbox:
    return Toolbox(resolve_model, settings.HOME / "cache" / "int8", **options)


def _screen(
    run: Run, options: Options, ids: list[int]
) -> tuple[list[Question], list[Task], list[list[Kept]], dict[str, Any]]:
    values = options.values
    questions = list(Question.objects.filter(pk__in=ids).select_related("passage").order_by("pk"))
    tasks = [task_for(question, values) for question in questions]
    run.progress(0, len(tasks), "Generating")
    toolbox = open_toolbox(screening_model=values["screening_model"], on_batch=lambda _: run.progress(run.job.done))
    generator = options.generator_class(toolbox, options.model, values, values["seed"])
    screening = Screening(generator, values["per_question"], values["threshold"], options.screened)
    kept = screening.run(tasks, run.progress)
    return questions, tasks, kept, screening.funnel.as_dict()


def _parent(run: Run) -> Dataset:
    if parent := Dataset.objects.published().filter(pk=run.params["dataset"]).first():
        return parent
    raise InputError("The dataset to generate from has been deleted.")


def _fetch_models(run: Run, options: Options) -> list[dict[str, str]]:
    """Fetch every model now, so that a wrong name fails before any work. Return their names and revisions."""
    models = []
    for name in options.model_names():
        run.progress(0, 0, f"Fetching {name}")
        folder = Path(resolve_model(name))
        models.append({"name": name, "revision": folder.name if folder.parent.name == "snapshots" else ""})
    return models


def _splits(dataset: Dataset, questions: list[Question]) -> dict[int, str]:
    """What is generated from a source's test question must never reach training."""
    parent = dataset.parent
    assert parent
    splits = {question.pk: question.extra.get("split") or parent.settings.get("split", "") for question in questions}
    for pk, split in Sample.objects.filter(question__in=questions).exclude(split="").values_list("question", "split"):
        if splits[pk] != Split.TEST:
            splits[pk] = split
    return {pk: split if split in Split.values else "" for pk, split in splits.items()}


def _worst_step(funnel: Funnel) -> list[dict[str, Any]]:
    return sorted(funnel.as_dict()["steps"], key=lambda step: step["dropped"])[-1:]


@contextmanager
def _models_released() -> Iterator[None]:
    try:
        yield
    finally:
        release_models()
