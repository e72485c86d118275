"""False negatives: answers found in added paragraphs become samples, and the accepted ones become labels."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from annotation.curation.outcomes import outcomes
from annotation.statistics.consensus import DAWID_SKENE
from corpus.datasets import check_name, draft, publish
from corpus.models import Dataset, Label, Origin, Question, Sample, Split, counted
from engines.errors import InputError
from engines.reading.metrics import exact_match
from generation.expansion.contexts import Reference
from generation.expansion.selection import GENERATOR, in_batches
from jobs.lifecycle import submit
from jobs.models import Job
from jobs.run import Run
from training.readers.arms import Arm

SPANS = "reader-spans"
TRUST_HELP = "Also accept the spans that nobody judged, where the grader is sure that they are correct."


def store_spans(
    run: Run, name: str, parent: Dataset, ids: Sequence[int], arms: Sequence[Arm], graded_by: str
) -> Dataset:
    """One sample for each such span that is no label yet. It claims the grader's verdict."""
    settings = {"reader": arms[0].reader, "grader": graded_by}
    dataset = draft(run, name, parent=parent, generator=SPANS, settings=settings, credit=parent.credit)
    if dataset.published:
        return dataset
    found: dict[int, dict[Any, Any]] = defaultdict(dict)
    for arm in arms:
        for pk, (example, prediction), grade in zip(ids, arm.answered, arm.grades, strict=True):
            if (
                prediction.text
                and example.is_added(prediction.span)
                and not exact_match(prediction.text, example.answers)
            ):
                found[pk][prediction.span[0], prediction.text] = grade
    for questions in in_batches(sorted(found)[run.state.get("stored", 0) :], 200):
        samples = [
            Sample(
                dataset=dataset,
                question=question,
                candidate=text,
                label=grade.verdict,
                origin=Origin.GENERATED,
                method="reader span",
                score=max(grade.probability, 1 - grade.probability),
                reference_words=len(question.reference_texts[0].split()),
                split=question.extra.get("split") if question.extra.get("split") in Split.values else "",
                extra={"offset": offset, "unsure": grade.unsure},
            )
            for question in questions
            for (offset, text), grade in found[question.pk].items()
        ]
        with run.write():
            Sample.objects.bulk_create(samples)
            _add_members(dataset, questions)
            run.save_state(stored=run.state.get("stored", 0) + len(questions))
    total, correct = dataset.samples.count(), dataset.samples.filter(label=Label.CORRECT).count()
    note = f"{name} holds {counted(total, 'span')} from added paragraphs; the grader calls {correct:,} of them correct."
    return publish(run, dataset, summary={"notes": [note]})


def start_acceptance(spans: str, name: str, *, trust_grader: bool = False) -> Job:
    """Make a copy of the expanded dataset in which the accepted spans are labels too."""
    if Dataset.objects.named(spans).generator != SPANS:
        raise InputError(f"The dataset {spans!r} holds no reader's spans. Evaluating a reader with --spans makes one.")
    params = {"spans": spans, "name": check_name(name), "trust_grader": trust_grader}
    return submit("accept-spans", params, title=f"Accept the spans of {spans} as {params['name']}")


def accept_spans(run: Run) -> dict[str, Any]:
    dataset = Dataset.objects.published().filter(job=run.job).first() or _accept(run)
    summary = " ".join([f"Made the dataset {dataset.name}.", *dataset.summary["notes"]])
    return {"dataset": dataset.pk, "summary": summary, "url": dataset.get_absolute_url()}


def _accept(run: Run) -> Dataset:
    spans = Dataset.objects.named(run.params["spans"])
    parent = spans.parent
    assert parent
    if "accepted" not in run.state:  # Saved, so that a resumed job does not mix in later verdicts.
        run.save_state(accepted=_accepted(spans, run.params["trust_grader"]))
    labels: dict[int, list[Reference]] = defaultdict(list)
    for question, text, offset, _ in run.state["accepted"]:
        labels[question].append({"text": text, "offset": offset})
    settings = parent.settings | {"spans": spans.name}
    dataset = draft(
        run, run.params["name"], parent=parent, generator=GENERATOR, settings=settings, credit=parent.credit
    )
    ids, done = list(parent.questions.order_by("pk").values_list("pk", flat=True)), run.state.get("done", 0)
    for questions in in_batches(ids[done:], 200):
        run.progress(done, len(ids), "Storing")
        # Copies of all, not only of the changed: a dataset's order is that of its questions' ids.
        for question in questions:
            question.references += labels.get(question.pk, [])
            question.pk = None
        with run.write():
            _add_members(dataset, Question.objects.bulk_create(questions))
            run.save_state(done=(done := done + len(questions)))
    judges = Counter(judge for *_, judge in run.state["accepted"])
    notes = [f"Added {counted(count, 'label')} accepted by {judge}." for judge, count in judges.items()]
    return publish(run, dataset, summary={"notes": notes})


def _accepted(spans: Dataset, trust_grader: bool) -> list[tuple[int, str, int, str]]:
    """The grader is heard only about spans that nobody judged, and only where it is sure."""
    judged, accepted = outcomes([spans.pk], DAWID_SKENE).by_sample, []
    for sample in spans.samples.order_by("pk"):
        if outcome := judged.get(sample.pk):
            label, judge = outcome.label, "simulated validators" if outcome.simulated else "validators"
        else:
            label, judge = sample.label if trust_grader and not sample.extra["unsure"] else None, "the grader"
        if label == Label.CORRECT:
            accepted.append((sample.question_id, sample.candidate, sample.extra["offset"], judge))
    if not accepted:
        raise InputError(f"No span of {spans.name!r} has been accepted. Judge them in a study, or trust the grader.")
    return accepted


def _add_members(dataset: Dataset, questions: Sequence[Question]) -> None:
    dataset.questions.add(*questions)
    dataset.passages.add(*{question.passage_id for question in questions if question.passage_id})
