"""What every `answerlab` command shares."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from engines.errors import InputError
from jobs import lifecycle
from jobs.models import Job, Status
from jobs.run import Watcher, execute


def migrate() -> None:
    """Create or update the tables. The lock keeps two commands from doing so at once."""
    with FileLock(settings.HOME / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


class Command(BaseCommand):
    """Works on an empty home, and turns bad input into one line and a non-zero exit."""

    requires_system_checks = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color", "--skip-checks"),
    }
    needs_database = True
    _from_terminal = False

    def run_from_argv(self, argv: list[str]) -> None:
        self._from_terminal = True
        try:
            super().run_from_argv(argv)
        except KeyboardInterrupt:
            sys.exit(128 + signal.SIGINT)

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.needs_database and self._from_terminal:
                migrate()
            return super().execute(*args, **options)
        except InputError as error:
            raise CommandError(str(error)) from error
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}" if error.filename else str(error)) from error
        except OperationalError as error:
            raise CommandError(f"The database failed: {' '.join(str(error).split())}") from error


class JobCommand(Command):
    """Runs the job that `start` submits, here and now, with a progress bar on standard error."""

    def start(self, **options: Any) -> Job:
        raise NotImplementedError

    def finish(self, job: Job, **options: Any) -> None:
        self.stdout.write(job.result.get("summary", "Done."))

    def handle(self, *args: Any, **options: Any) -> None:
        with lifecycle.in_place():
            job = self.start(**options)
        self.finish(run_in_place(job), **options)


@contextmanager
def progress_bar(title: str) -> Iterator[Watcher]:
    from tqdm import tqdm

    # disable=None draws the bar only on a terminal, so that a log holds just the result or the error.
    with tqdm(desc=title, unit="", leave=False, disable=None, dynamic_ncols=True) as bar:

        def draw(done: int, total: int, step: str) -> None:
            if bar.disable:
                return
            if (step or title, total) != (bar.desc, bar.total):
                bar.set_description_str(step or title, refresh=False)
                bar.reset(total)
            bar.update(done - bar.n)

        yield draw


def run_in_place(job: Job) -> Job:
    """Return the finished job, or raise InputError with the reason why it did not finish."""
    with progress_bar(job.title) as draw:
        execute(job.pk, draw)
    job.refresh_from_db()
    if job.status != Status.DONE:
        raise InputError(job.error or f"The job was stopped. `answerlab resume {job.pk}` continues it.")
    return job
