import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from corpus.models import Checkpoint, Dataset, Question
from engines.errors import InputError
from engines.reading.kinds import saved_config
from training.readers.examples import split_questions

VECTORS = b"normandy 1 2 3\nrollo 4 5 6\n"


def test_bidaf_takes_vectors_from_a_file_or_an_upload_and_never_a_servers_path(wiki, tmp_path, web, api, run_jobs):
    path = tmp_path / "vectors.txt"
    path.write_bytes(VECTORS)
    call_command("train", "bidaf", data=["wiki"], name="a", epochs=1, hidden_size=4, vectors=path)
    settings = Checkpoint.objects.get().details["settings"]
    form = settings | {"name": "b", "datasets": "wiki", "vectors": SimpleUploadedFile("vectors.txt", VECTORS)}
    web.post("/admin/train/?recipe=bidaf", form)
    run_jobs()

    assert [saved_config(one.path)["embedding_size"] for one in Checkpoint.objects.all()] == [3, 3]
    body = {"name": "c", "recipe": "bidaf", "data": ["wiki"], "settings": {"vectors": str(path)}}
    assert api.post("/api/v1/models", body, format="json").status_code == 400


def test_an_encoder_takes_the_papers_dropout(padded, train, nli):
    checkpoint = train(recipe="reader", data=["padded"], model=nli, epochs=1)
    assert saved_config(checkpoint.path)["hidden_dropout_prob"] == 0.01


def test_a_trained_retriever_expands(wiki, train, reranker):
    checkpoint = train(recipe="retriever", data=["wiki"], model=reranker, epochs=1)
    call_command("expand", "wiki", name="padded", model=checkpoint.name)

    assert checkpoint.details["figures"]["Gold paths"] == "6"
    assert Dataset.objects.named("padded").question_count == 5


@pytest.mark.parametrize("seed", range(4))
def test_an_article_and_its_expansions_stay_on_one_side(wiki, padded, seed):
    sides = split_questions([wiki, padded], 100, 50, seed)
    train, test = ({one.passage.title for one in Question.objects.filter(pk__in=ids)} for ids in sides)
    assert train and test and not train & test


def test_test_questions_are_never_trained_on(wiki):
    wiki.questions.update(extra={"split": "test"})
    with pytest.raises(InputError, match="marked as test"):
        split_questions([wiki], 100, 50, 1)
