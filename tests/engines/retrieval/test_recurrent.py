import numpy as np
import torch

from engines.retrieval.beam import END, Search
from engines.retrieval.index import Index
from engines.retrieval.links import LinkGraph, Paragraph
from engines.retrieval.recurrent import SOFTENING, Retriever
from engines.retrieval.scorers import RERANKER_LINK_BONUS, Reranker
from engines.retrieval.tuning import lessons, tune
from engines.training import Schedule
from tests.tiny_models import tiny_nli

PASSAGES = [Paragraph("Bo", "cold"), Paragraph("Al", "red water of Bo"), Paragraph("Cy", "blue water")]
QUESTION = "red water"


def search():
    return Search(Index.build(one.titled for one in PASSAGES), LinkGraph(PASSAGES))


def test_a_gold_path_starts_where_a_search_can_and_then_ends():
    taught = [(step.path, step.candidates, right) for step, right in lessons(search(), QUESTION, [0, 1])]
    assert taught == [((), [1, 2], {0, 1}), ((1,), [2, 0, END], {0}), ((1, 0), [2, END], {END})]


def test_untrained_it_ranks_as_its_reranker(tmp_path):
    folder, found = tiny_nli(tmp_path, labels=["relevance"]), search()
    step = found.step(found.query(QUESTION), ())
    logits = Reranker(folder)([(QUESTION, PASSAGES[number].titled) for number in step.candidates])

    [scores] = Retriever.load(folder, PASSAGES).score([step])
    np.testing.assert_allclose(scores, -np.logaddexp(0, SOFTENING * (RERANKER_LINK_BONUS - logits)), atol=0.01)


def test_it_learns_a_path_and_where_to_stop(tmp_path):
    torch.manual_seed(0)
    retriever, found = Retriever.load(tiny_nli(tmp_path / "base", labels=["relevance"]), PASSAGES), search()
    schedule = Schedule(epochs=150, learning_rate=5e-3, batch_size=1)
    tune(retriever, found, [(QUESTION, [2])], schedule, tmp_path, on_step=lambda *_: None, on_point=lambda *_: None)
    retriever.save(tmp_path / "saved")

    assert found.paths([found.query(QUESTION)], Retriever.load(tmp_path / "saved", PASSAGES))[0][0] == (2,)
