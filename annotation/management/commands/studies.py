from typing import Any

from django.core.management import CommandParser
from django.db import transaction

from annotation import people, studies
from annotation.models import Participant, Study
from annotation.progress import progress_of
from engines.errors import InputError
from jobs import commands

STATES = {"pause": Study.State.PAUSED, "close": Study.State.CLOSED, "reopen": Study.State.OPEN}
STATUSES = {
    "pause_validator": Participant.Status.PAUSED,
    "exclude": Participant.Status.EXCLUDED,
    "resume": Participant.Status.ACTIVE,
}


class Command(commands.Command):
    help = "List the studies, or show one's progress; pause, close or reopen it; pause or exclude a validator."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", nargs="?")
        states = parser.add_mutually_exclusive_group()
        for option, state in STATES.items():
            states.add_argument(f"--{option}", dest="state", action="store_const", const=state)
        for option in STATUSES:
            parser.add_argument(f"--{option.replace('_', '-')}", nargs="+", default=[], metavar="VALIDATOR")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["name"] is None:
            if options["state"] or any(options[option] for option in STATUSES):
                raise InputError("Name the study to change.")
            listed: Any = Study.objects.published().with_judged().order_by("pk")
            lines = [
                f"{study}: {study.state}, {study.judged:,} of {study.planned:,} judgments"
                + " (simulated)" * bool(study.judged_simulated)
                for study in listed
            ]
            return self.stdout.write("\n".join(lines) or "There are no studies yet.")

        study = Study.objects.named(options["name"])
        with transaction.atomic():
            for option, status in STATUSES.items():
                for name in options[option]:
                    people.set_status(study.participants.named(name), status)
            if options["state"]:
                studies.set_state(study, options["state"])
        return self.show(study)

    def show(self, study: Study) -> None:
        progress = progress_of(study)
        self.stdout.write(
            f"{study}: {study.state}, {progress.judged:,} of {study.planned:,} judgments, "
            f"{progress.awaiting_ruling:,} awaiting a ruling"
        )
        for row in progress.validators:
            facts = [row.participant.status, f"{row.participant.counted:,} judged"]
            facts += [f"{row.seconds_per_item:.1f} s an item"] if row.seconds_per_item else []
            scores = {"test": row.test, "checks": row.checks}
            facts += [f"{what} {score.right}/{score.answered}" for what, score in scores.items() if score]
            self.stdout.write(f"  {row.participant}: {', '.join(facts)}")
        if progress.obstacle:
            self.stdout.write(progress.obstacle)
