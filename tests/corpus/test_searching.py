"""With an index, a search finds what it finds without."""

import pytest

from corpus import searching
from corpus.browsing import browse
from corpus.deletion import start_deletion
from jobs.models import Job

WORDS = ["Mill pond", "millpond", 'the "mill" 50%', "Müller", "ill_mil", "pond"]


@pytest.fixture
def dataset(load, save, monkeypatch):
    monkeypatch.setattr(searching, "FEWEST_ROWS", 100)
    rows = (f"Why {n}?\tyes\t{WORDS[n % len(WORDS)]} {n}" for n in range(1300))
    return load(save("\n".join(["question\treference\tcandidate", *rows]), "answers.tsv"))


def pages(dataset, text):
    """Every page forwards, and then the last but one from behind."""
    found = [browse(dataset, "samples", text)]
    while found[-1].after:
        found.append(browse(dataset, "samples", text, after=found[-1].after))
    return found + [browse(dataset, "samples", text, before=found[-1].before)] * (len(found) > 1)


def test_opening_a_large_dataset_indexes_it_once_and_changes_no_result(dataset, web, run_jobs):
    texts = ["MILL", "mill p", '"mill"', "50%", "l_m", "Müller", "ü", "y 129", "d 1295", "absent", "mill OR pond"]
    scanned = [pages(dataset, text) for text in texts]

    for _ in range(2):
        web.get(dataset.get_absolute_url())
    assert run_jobs().status == "done"

    assert Job.objects.filter(kind=searching.KIND).count() == 1
    assert searching.candidates(dataset, "samples", "absent", 0, backwards=False) == []
    assert [pages(dataset, text) for text in texts] == scanned
    assert sum(len(page.rows) for page in scanned[0][:-1]) == 651


def test_the_index_goes_with_its_dataset(dataset, web, run_jobs):
    web.get(dataset.get_absolute_url())
    run_jobs()
    start_deletion(dataset)
    run_jobs()
    assert searching.candidates(dataset, "samples", "mill", 0, backwards=False) is None
