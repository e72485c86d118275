from argparse import ArgumentParser
from typing import Any

from annotation import invitations
from annotation.models import Study
from jobs.commands import JobCommand
from jobs.models import Job
from training.review import DEFAULT_LIMIT, start_review


class Command(JobCommand):
    help = "Open a study of the samples that the serving grader is unsure of, or whose label it disputes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="STUDY")
        parser.add_argument("--from", dest="datasets", nargs="+", required=True, metavar="DATASET")
        parser.add_argument("--validators", nargs="+", required=True, metavar="NAME")
        parser.add_argument("--limit", type=int, default=DEFAULT_LIMIT, help="most samples (default: %(default)s)")
        parser.add_argument("--train", action="store_true", help="start a fine-tuning when the study closes")

    def start(self, **options: Any) -> Job:
        return start_review(
            options["name"], options["validators"], options["datasets"], limit=options["limit"], train=options["train"]
        )

    def finish(self, job: Job, **options: Any) -> None:
        super().finish(job)
        if study := Study.objects.filter(pk=job.result.get("study")).first():
            for name, link in invitations.titled(invitations.first_links(study, with_open_link=False)):
                self.stdout.write(f"{name}: {link}")
