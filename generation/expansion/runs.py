"""The expansion job."""

from collections import Counter
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from corpus.bulk import insert
from corpus.datasets import check_name, draft, publish
from corpus.models import Dataset, Passage, Question, counted
from corpus.storing import to_json
from engines.errors import InputError
from generation.expansion.contexts import is_span
from generation.expansion.options import RERANKER, Options
from generation.expansion.selection import (
    GENERATOR,
    Selection,
    corpus_of,
    gold_titles,
    in_batches,
    plain_dataset,
    select_questions,
)
from jobs.lifecycle import submit
from jobs.models import Job
from jobs.run import Run

if TYPE_CHECKING:
    from generation.expansion.expander import Expansion


def start_expansion(dataset_name: str, name: str, options: Options) -> Job:
    dataset = plain_dataset(dataset_name)
    if not dataset.question_count:
        raise InputError(f"The dataset {dataset.name!r} has no questions. It can serve as the corpus of another.")
    corpus_of(dataset, options.corpus)
    params = {"dataset": dataset.name, "name": check_name(name), **asdict(options)}
    queue = "gpu" if options.retriever in ("auto", "model") else "cpu"
    return submit("expand", params, title=f"Expand {dataset.name} as {params['name']}", queue=queue)


def expand(run: Run) -> dict[str, Any]:
    dataset = Dataset.objects.published().filter(job=run.job).first() or _expand(run)
    return {
        "dataset": dataset.pk,
        "summary": " ".join([f"Made the dataset {dataset.name}.", *dataset.summary["notes"]]),
        "url": dataset.get_absolute_url(),
    }


def _expand(run: Run) -> Dataset:
    from generation.expansion.expander import Expander

    options, parent = Options.pick(run.params), plain_dataset(run.params["dataset"])
    corpus = corpus_of(parent, options.corpus)
    selection = select_questions(parent, options.limit, options.seed, need_context=False)
    retriever = run.state.get("retriever") or options.retriever_for(len(selection.ids))
    model = (options.model or RERANKER) if retriever == "model" else ""
    run.progress(0, 0, "Indexing the passages")
    expander = Expander(corpus, retriever, options)
    dataset = draft(
        run,
        run.params["name"],
        parent=parent,
        generator=GENERATOR,
        settings=asdict(options) | {"corpus": corpus.name, "retriever": retriever, "model": model},
        credit="\n".join(filter(None, dict.fromkeys([parent.credit, corpus.credit]))),
    )
    done, counts = run.state.get("done", 0), Counter(run.state.get("counts", {}))
    for questions in in_batches(selection.ids[done:], expander.batch_size):
        run.progress(done, len(selection.ids), "Retrieving")
        expansions = expander(questions)
        done += len(questions)
        for one in expansions:
            counts.update(_tally(one, options.paragraphs))
        with run.write():
            _store(dataset, [one for one in expansions if any(map(is_span, one.context.references))])
            run.save_state(done=done, counts=counts, retriever=retriever)
    if not counts["questions"]:
        raise InputError("No question's answer occurs in the paragraphs that were retrieved for it.")
    return publish(run, dataset, summary={"notes": _notes(selection, counts, dataset.settings)})


def _tally(expansion: Expansion, wanted: int) -> dict[str, int]:
    question, added, context = expansion
    spans = sum(map(is_span, context.references))
    gold = gold_titles(question.extra)
    titles = [one.title for one in added] + ([question.passage.title] if question.passage else [])
    return {
        "questions": int(spans > 0),
        "not_found": int(spans == 0),
        "short": int(spans > 0 and len(added) < wanted),
        "labels_added": spans - sum(map(is_span, question.references)),
        "with_gold": int(bool(gold)),
        "gold_found": int(bool(gold) and all(title in titles for title in gold)),
    }


def _store(dataset: Dataset, expansions: list[Expansion]) -> None:
    titled = [(one.question.passage.title if one.question.passage else "", one.context.text) for one in expansions]
    passages = [(Passage.hash_of(*one), *one, "[]") for one in titled]
    insert(Passage, "hash title text links", passages, skip_known=True)
    ids = dict(Passage.objects.filter(hash__in=[row[0] for row in passages]).values_list("hash", "pk"))
    insert(
        Dataset.passages.through, "dataset_id passage_id", [(dataset.pk, pk) for pk in ids.values()], skip_known=True
    )
    rows = []
    for (key, *_), (question, added, context) in zip(passages, expansions, strict=True):
        layout = {"paragraphs": context.paragraphs, "original_paragraph": context.original}
        extra = to_json(question.extra | layout | {"added_titles": [one.title for one in added]})
        rows.append((ids[key], question.text, to_json(context.references), question.source_id, question.pk, extra))
    new = insert(Question, "passage_id text references source_id original_id extra", rows)
    insert(Dataset.questions.through, "dataset_id question_id", [(dataset.pk, pk) for pk in new])


def _notes(selection: Selection, counts: Counter[str], settings: dict[str, Any]) -> list[str]:
    how = Options.pick(settings).retrieved_by(settings["retriever"])
    notes = [
        f"Added {counted(settings['paragraphs'], 'paragraph')} from {settings['corpus']} to each of "
        f"{counted(counts['questions'], 'question')}, retrieved by {how}.",
        f"Exact matches of an answer in the new text added {counted(counts['labels_added'], 'label')}.",
    ]
    others = {
        "Left out as unanswerable": selection.unanswerable,
        "Left out because the answer is no span of the context": selection.without_span + counts["not_found"],
        "Given fewer paragraphs because too few passages match": counts["short"],
    }
    notes += [f"{what}: {counted(count, 'question')}." for what, count in others.items() if count]
    if total := counts["with_gold"]:
        found = counts["gold_found"]
        notes.append(
            f"All gold passages were found for {found:,} of {counted(total, 'question')} ({found / total:.0%})."
        )
    return notes
