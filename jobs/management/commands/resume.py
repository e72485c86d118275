from typing import Any

from django.core.management import CommandParser

from engines.errors import InputError
from jobs import lifecycle
from jobs.commands import JobCommand
from jobs.models import Job


class Command(JobCommand):
    help = "Continue a failed or cancelled job from where it stopped."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("job_id", type=int, metavar="JOB", help="the job's number, as the admin shows it")

    def start(self, **options: Any) -> Job:
        job = Job.objects.filter(pk=options["job_id"]).first()
        if job is None:
            raise InputError(f"There is no job {options['job_id']}.")
        lifecycle.recover(Job.objects.family(job.pk))
        lifecycle.retry(job)
        return job
