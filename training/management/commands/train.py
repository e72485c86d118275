import shlex
from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from corpus.models import Checkpoint
from jobs.commands import JobCommand
from jobs.models import Job
from training.evaluation.wording import stage_tables
from training.models import GRADER
from training.recipes import RECIPES
from training.start import start_training

SETTINGS = {key: field for recipe in reversed(RECIPES.values()) for key, field in recipe.settings.items()}


class Command(JobCommand):
    help = "Train a model. " + " ".join(f"{name}: {recipe.description}" for name, recipe in RECIPES.items())

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("recipe", metavar="RECIPE", help=", ".join(RECIPES))
        parser.add_argument("--data", nargs="+", required=True, metavar="NAME", help="one snapshot, or datasets")
        parser.add_argument("--name", required=True, help="of the new model")
        parser.add_argument("--model", default="", help="start from a model trained here, a folder or a hub name")
        group = parser.add_argument_group("settings, with each recipe's default")
        for key, field in SETTINGS.items():
            defaults = (
                f"{name}: {each.settings[key].initial}" for name, each in RECIPES.items() if key in each.settings
            )
            text = f"{field.help_text} ({', '.join(defaults)})".replace("%", "%%")
            choices = [value for value, _ in getattr(field, "choices", [])]
            if isinstance(field, forms.FileField):
                group.add_argument(f"--{key}", type=Path, metavar="FILE", help=str(field.help_text))
            elif isinstance(field, forms.CharField):
                group.add_argument(f"--{key}", metavar="TEXT", help=str(field.help_text))
            else:
                group.add_argument(f"--{key.replace('_', '-')}", metavar="|".join(choices) or "N", help=text)

    def start(self, **options: Any) -> Job:
        settings = {key: options[key] for key in SETTINGS if options[key] is not None}
        with ExitStack() as files:
            for key, path in settings.items():
                if isinstance(path, Path):
                    settings[key] = UploadedFile(
                        files.enter_context(path.open("rb")), path.name, size=path.stat().st_size
                    )
            return start_training(
                options["recipe"], options["data"], options["name"], model=options["model"], settings=settings
            )

    def finish(self, job: Job, **options: Any) -> None:
        grader = Checkpoint.objects.filter(job=job, kind=GRADER).first()
        if grader:
            self.stdout.write(stage_tables(grader.details["stages"]) + "\n\n")
        super().finish(job)
        if grader:
            name = shlex.quote(job.result["checkpoint"])
            self.stdout.write(f"Use it with `answerlab grade --model {name}`, or serve it: `answerlab promote {name}`.")
