"""The public sets of graded answers, and seeded draws from them.

EVOUNA has no split of its own, so a hash of the question holds out one question in five.
"""

import random
import zlib
from pathlib import Path

from corpus.files.mapping import ColumnMap
from corpus.files.samples import read_samples
from training.graders.answers import Answer, Labelled

FILES = {
    "scientsbank": "graded/scientsbank-train.csv.gz",
    "scientsbank-unseen-answers": "graded/scientsbank-unseen-answers.csv",
    "scientsbank-unseen-questions": "graded/scientsbank-unseen-questions.csv",
    "beetle": "graded/beetle-train.csv.gz",
    "saf": "graded/saf-train.csv.gz",
    "saf-unseen-answers": "graded/saf-unseen-answers.csv.gz",
    "evouna": "graded/evouna-nq.csv.gz",
    "evouna-held-out": "graded/evouna-nq.csv.gz",
    "mrpc": "mrpc/msr_paraphrase_train.txt.gz",
    "mrpc-test": "mrpc/msr_paraphrase_test.txt",
    "paws": "paws/dev.tsv.gz",
    "paws-test": "paws/test.tsv.gz",
}


def read_graded(data, name, limit=None):
    """The set's rows in a fixed random order, up to `limit`."""
    evouna = name.startswith("evouna")
    rows = read_samples(Path(data, FILES[name]), ColumnMap(separator="/" if evouna else "")).rows
    if evouna:
        rows = (row for row in rows if (zlib.crc32(row.question.encode()) % 5 == 0) == name.endswith("held-out"))
    rows = [Labelled(Answer(row.references, row.candidate, row.question), row.label == "correct", name) for row in rows]
    return random.Random(47).sample(rows, len(rows))[:limit]
