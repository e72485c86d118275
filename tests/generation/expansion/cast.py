"""A small encyclopedia, loaded as a user would load it."""

import json

from corpus.loading import start_load
from corpus.models import Dataset
from jobs.commands import run_in_place
from jobs.lifecycle import in_place

ARTICLES = {
    "Normans": [
        ("The Normans gave their name to Normandy, a region in France.", "In what country is Normandy?", "France"),
        ("Rollo led the Normans, and swore fealty in 911.", "When did Rollo swear fealty?", "911"),
    ],
    "Normandy_landings": [
        ("The landings in Normandy, on the northern coast of France, began in 1944.", "When did they begin?", "1944"),
    ],
    "Channel_Islands": [("The islands lie off Normandy. Frances \U0001f30a sailed there.", "Who sailed?", "Frances")],
    "Rollo": [("Rollo was a Viking who ruled Normandy from Rouen.", "From where did Rollo rule Normandy?", "Rouen")],
    "Cider": [("Normandy makes cider from apples, as does every country nearby.", "Who makes pear wine?", None)],
}


def squad():
    def paragraph(context, question, answer):
        answers = [{"text": answer, "answer_start": context.index(answer)}] if answer else []
        return {"context": context, "qas": [{"id": question, "question": question, "answers": answers}]}

    return {"data": [{"title": t, "paragraphs": [paragraph(*row) for row in rows]} for t, rows in ARTICLES.items()]}


def finish(start, *arguments, **options):
    with in_place():
        job = start(*arguments, **options)
    return run_in_place(job)


def load(folder, name="wiki", rows=None):
    path = folder / f"{name}.{'jsonl' if rows else 'json'}"
    path.write_text("\n".join(map(json.dumps, rows or [squad()])))
    finish(start_load, path, name)
    return Dataset.objects.named(name)
