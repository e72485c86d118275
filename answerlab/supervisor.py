"""Keeps the web server, the workers and the sweeper running on one machine."""

import logging
import multiprocessing
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.process import BaseProcess

from django.core.management import call_command
from django.db import connections

from answerlab import server
from jobs.models import QUEUES

logger = logging.getLogger(__name__)

GRACE_SECONDS = 20
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Supervisor:
    """Children are forked, so that they start at once and share Django's memory. This process never loads a model."""

    def __init__(self, services: dict[str, Callable[[], object]]) -> None:
        self.services = services
        self.children: dict[str, BaseProcess] = {}

    def watch(self, seconds: float = 1) -> None:
        """Start whatever is not running, then wait."""
        for name, service in self.services.items():
            child = self.children.get(name)
            if child and child.is_alive():
                continue
            if child := self.children.pop(name, None):
                logger.warning("The %s ended with status %s and is restarted.", name, child.exitcode)
                _kill_group(child)
            connections.close_all()  # A database connection must not cross a fork.
            child = multiprocessing.get_context("fork").Process(target=_run_child, args=(service, os.getpid()))
            # Forking needs memory, and first flushes our log, whose disk may be full. The next round tries again.
            with suppress(OSError):
                child.start()
                self.children[name] = child
        time.sleep(seconds)

    def stop(self) -> None:
        """Workers hand their jobs back at the next batch. A second Ctrl-C does not wait for that."""
        try:
            for child in self.children.values():
                child.terminate()
            deadline = time.monotonic() + GRACE_SECONDS
            for child in self.children.values():
                child.join(max(0, deadline - time.monotonic()))
        finally:
            for child in self.children.values():
                _kill_group(child)


@contextmanager
def supervising(listener: socket.socket | None, queues: Sequence[str] = QUEUES) -> Iterator[Supervisor]:
    """Run the services for the length of the block, which must keep calling `watch`. No listener, no web server."""
    services: dict[str, Callable[[], object]] = {"web server": partial(server.serve, listener)} if listener else {}
    services |= {f"{queue} worker": partial(_background, listener, "worker", queue) for queue in queues}
    services["sweeper"] = partial(_background, listener, "sweep")
    supervisor = Supervisor(services)
    for number in STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # Respect nohup.
            signal.signal(number, signal.default_int_handler)
    try:
        supervisor.watch(0)
        yield supervisor
    finally:
        supervisor.stop()


def _background(listener: socket.socket | None, *command: str) -> None:
    if listener:
        listener.close()
    os.nice(5)  # A validator's key press comes before a batch of training.
    time.sleep(0.5)  # And the first page comes before four imports of Celery.
    call_command(*command)


def _run_child(service: Callable[[], object], parent: int) -> None:
    # In a group of its own, a child gets one orderly SIGTERM from us instead of the terminal's Ctrl-C.
    os.setpgid(0, 0)
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    sys.stdout = sys.stderr
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Celery announces its shutdown there, past all logging.
    threading.Thread(target=_follow_parent, args=(parent,), daemon=True).start()
    service()


def _follow_parent(parent: int) -> None:
    """Leave nothing running even if the supervisor is killed outright."""
    while os.getppid() == parent:
        time.sleep(1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    os.killpg(0, signal.SIGKILL)


def _kill_group(child: BaseProcess) -> None:
    child.kill()
    with suppress(ProcessLookupError, PermissionError):
        if child.pid:
            os.killpg(child.pid, signal.SIGKILL)
    child.join()
