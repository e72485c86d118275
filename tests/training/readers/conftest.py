import pytest

from corpus.models import Dataset
from generation.expansion.options import Options
from generation.expansion.runs import start_expansion
from tests.generation.expansion.cast import finish, load


@pytest.fixture
def wiki(db, tmp_path):
    return load(tmp_path)


@pytest.fixture
def padded(wiki):
    finish(start_expansion, "wiki", "padded", Options(retriever="links"))
    return Dataset.objects.named("padded")


@pytest.fixture(scope="session")
def reranker(tmp_path_factory):
    from tests.tiny_models import tiny_nli

    return tiny_nli(tmp_path_factory.mktemp("reranker"), labels=["relevance"])


@pytest.fixture(scope="session")
def reader(tmp_path_factory):
    from tests.tiny_models import tiny_reader

    return tiny_reader(tmp_path_factory.mktemp("reader"))
