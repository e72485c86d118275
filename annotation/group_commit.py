"""Verdicts that arrive together share one transaction, and so one wait for the disk.

SQLite has one writer, and the others sleep and try again for up to 100 ms at a time. Here the
threads of a process queue instead, and whichever is first does the work of all that are waiting.
"""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Condition
from typing import Any

from django.db import connection, transaction

Batch = list[tuple[Callable[[], Any], Future[Any]]]


class GroupCommit:
    def __init__(self) -> None:
        self.turn = Condition()
        self.waiting: Batch = []
        self.writing = False

    def run[T](self, work: Callable[[], T]) -> T:
        """Do `work` atomically, perhaps on another thread, and return once it is committed."""
        if connection.vendor != "sqlite" or connection.in_atomic_block:
            with transaction.atomic():
                return work()
        outcome: Future[T] = Future()
        with self.turn:
            self.waiting.append((work, outcome))
            self.turn.wait_for(lambda: outcome.done() or not self.writing)
            if outcome.done():
                return outcome.result()
            batch, self.waiting, self.writing = self.waiting, [], True
        try:
            _commit(batch)
        finally:
            with self.turn:
                self.writing = False
                self.turn.notify_all()
        return outcome.result()


def _commit(batch: Batch) -> None:
    try:
        with transaction.atomic():
            results = [work() for work, _ in batch]
    except Exception as error:
        if len(batch) == 1:
            batch[0][1].set_exception(error)
        else:  # All of it was rolled back. One's failure must not be the others'.
            for one in batch:
                _commit([one])
    else:
        for (_, outcome), result in zip(batch, results, strict=True):
            outcome.set_result(result)
