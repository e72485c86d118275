import pytest

from corpus.files.mapping import ColumnMap
from corpus.loading import start_load
from corpus.models import Dataset


@pytest.fixture
def save(tmp_path):
    def write(content, name="answers.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture
def attempt(run_jobs):
    """Run a load and return its job."""

    def run(source, name=None, split="", skip_bad_rows=False, **columns):
        name = name or f"set {Dataset.objects.count()}"
        start_load(source, name, column_map=ColumnMap(**columns), split=split, skip_bad_rows=skip_bad_rows)
        return run_jobs()

    return run


@pytest.fixture
def load(attempt):
    def run(*args, **options):
        job = attempt(*args, **options)
        assert job.status == "done", job.error
        return Dataset.objects.get(pk=job.result["dataset"])

    return run
