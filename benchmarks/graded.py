"""The public sets of graded answers, as (answer, is correct) rows."""

import zlib
from pathlib import Path

from corpus.files.mapping import ColumnMap
from corpus.files.samples import read_samples
from training.graders.answers import Answer

FILES = {
    "scientsbank": "graded/scientsbank-train.csv.gz",
    "scientsbank-unseen-answers": "graded/scientsbank-unseen-answers.csv",
    "scientsbank-unseen-questions": "graded/scientsbank-unseen-questions.csv",
    "beetle": "graded/beetle-train.csv.gz",
    "saf": "graded/saf-train.csv.gz",
    "evouna": "graded/evouna-nq.csv.gz",
    "evouna-held-out": "graded/evouna-nq.csv.gz",
    "mrpc": "mrpc/msr_paraphrase_train.txt.gz",
    "paws": "paws/dev.tsv.gz",
}


def read_graded(data, name):
    evouna = name.startswith("evouna")
    rows = read_samples(Path(data, FILES[name]), ColumnMap(separator="/" if evouna else "")).rows
    if evouna:
        rows = (row for row in rows if (zlib.crc32(row.question.encode()) % 5 == 0) == name.endswith("held-out"))
    return [(Answer(row.references, row.candidate, row.question), row.label == "correct") for row in rows]
