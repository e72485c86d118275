import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from annotation.group_commit import GroupCommit
from annotation.models import Validator
from tests.server import wait_for


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("names", "commits"), [(["B", "C", "D"], 2), (["B", "fails", "D"], 3)])
def test_waiting_writers_share_a_commit_and_one_failure_is_only_its_own(names, commits):
    writer, go_on, transactions = GroupCommit(), threading.Event(), {}

    def write(name):
        Validator.objects.create(name=name)
        go_on.wait(60)
        if name == "fails":
            raise ValueError(name)
        transactions[name] = connection.atomic_blocks[0]
        return name

    with ThreadPoolExecutor(4) as pool:
        calls = {"A": pool.submit(writer.run, lambda: write("A"))}
        wait_for(lambda: writer.writing, every=0.01)
        calls |= {name: pool.submit(writer.run, lambda name=name: write(name)) for name in names}
        wait_for(lambda: len(writer.waiting) == 3, every=0.01)
        go_on.set()

    stored = set(Validator.objects.values_list("name", flat=True))
    assert stored == set(calls) - {"fails"}
    for name, call in calls.items():
        assert call.result() == name if name in stored else isinstance(call.exception(), ValueError)
    assert len(set(transactions.values())) == commits
