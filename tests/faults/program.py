"""The `answerlab` command, with the tests' kinds of job and generator, and a way to die at a chosen moment."""

import os
import signal
from contextlib import contextmanager

import django

import tests.jobs.kinds  # noqa: F401
from answerlab.__main__ import main


def add_generator():
    from generation.generators import GENERATORS
    from generation.interface import Generator, Proposal

    class Backwards(Generator):
        name = description = "backwards"
        label = "incorrect"
        rounds = 1

        @classmethod
        def model_names(cls, model, values):
            return []

        def propose(self, tasks, round_number):
            return [[Proposal(task.reference[::-1], "backwards")] for task in tasks]

    GENERATORS["backwards"] = Backwards


def die_during(kind):
    """SIGKILL this process inside a transaction of that kind of job, once the job has work to lose."""
    from corpus.models import Sample
    from corpus.storing import BATCH
    from jobs.run import Run

    is_time = {
        "load": lambda run: Sample.objects.count() > BATCH,
        "generation-shard": lambda run: run.job.shard == 1 and "funnel" in run.state,
        "train": lambda run: any(run.folder.glob("**/checkpoint-3")),
    }[kind]
    if kind == "train":
        from engines import training

        training.SAVE_EVERY_SECONDS = 0
    write = Run.write

    @contextmanager
    def fatal_write(run):
        with write(run):
            yield
            if run.job.kind == kind and is_time(run):
                os.kill(os.getpid(), signal.SIGKILL)

    Run.write = fatal_write


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "answerlab.settings"
    django.setup()
    add_generator()
    if kind := os.environ.get("DIE_DURING"):
        die_during(kind)
    main()
