from types import SimpleNamespace

import numpy as np
import pytest

from engines.errors import InputError
from engines.retrieval.beam import END, Search
from engines.retrieval.index import Index, best
from engines.retrieval.links import LinkGraph, Paragraph
from engines.retrieval.scorers import LexicalScorer, Reranker
from tests.tiny_models import tiny_nli

FILMS = [
    Paragraph("Night Harbour (film)", "Night Harbour is a film directed by Ada Quill in her spare time."),
    Paragraph("Ada_Quill", "She grew up in Leeds."),
    Paragraph("Quill", "A feather for writing."),
    Paragraph("Time", "What clocks measure."),
    Paragraph("Harbour", "A harbour is a place where a director may film at night."),
    Paragraph("Ada_Quill", "She retired early."),
]
QUESTION = "Where was the one who directed the film Night Harbour born?"


def search():
    return Search(Index.build(one.titled for one in FILMS), LinkGraph(FILMS))


def test_a_passage_links_to_the_longest_titles_that_it_mentions_and_to_its_article():
    graph = LinkGraph(FILMS)
    assert graph.links(0) == [1, 5]
    assert graph.links(1) == [5]


def test_hyperlinks_replace_mentions():
    assert LinkGraph([FILMS[0]._replace(links=["time", "Nowhere"]), *FILMS[1:]]).links(0) == [3]


def test_a_link_finds_what_bm25_cannot():
    assert search().retrieve([QUESTION], None, 2) == [[0, 4]]
    assert search().retrieve([QUESTION], LexicalScorer(), 2) == [[0, 1]]


def test_a_question_with_no_known_word_finds_nothing():
    assert search().retrieve(["Why?", "zebra"], LexicalScorer(), 2) == [[], []]


def test_a_path_stops_at_the_end_of_evidence():
    def score(steps):
        return [np.array([0.0 if one in (0, END) else -1.0 for one in step.candidates]) for step in steps]

    scorer = SimpleNamespace(score=score, hops=3, can_end=True)
    found = search()
    assert found.paths([found.query(QUESTION)], scorer)[0][0] == (0,)


def test_a_saved_index_is_not_built_again(tmp_path):
    built = Index.saved_in(tmp_path / "index", ["red fox", "blue whale"])
    loaded = Index.saved_in(tmp_path / "index", [])
    assert best(loaded.scores("whale"), 5) == best(built.scores("whale"), 5) == [1]


def test_a_classifier_is_no_reranker(tmp_path):
    with pytest.raises(InputError, match="Expected a reranker"):
        Reranker(tiny_nli(tmp_path))
