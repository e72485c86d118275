from argparse import ArgumentParser
from typing import Any

from corpus.models import Dataset
from engines.errors import InputError
from generation.generators import GENERATORS
from generation.options import SCREENING, SELECTION
from generation.runs import PREVIEW, start_generation, start_preview
from jobs.commands import JobCommand
from jobs.models import Job

GROUPS = {
    "questions": SELECTION,
    "screening": SCREENING,
    **{name: generator.settings for name, generator in GENERATORS.items()},
}


def _defaults(name: str) -> str:
    """Generators may share a setting, each with a default of its own."""
    found = [(title, one.default) for title, group in GROUPS.items() for one in group if one.name == name]
    texts = [f"{default} for {title}" if len(found) > 1 else str(default) for title, default in found if default]
    return f"Default: {', '.join(texts)}." if texts else ""


class Command(JobCommand):
    help = "Generate correct or incorrect answers to a dataset's questions, as a new dataset."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset", metavar="DATASET")
        parser.add_argument("--generator", required=True, metavar="G", help=", ".join(GENERATORS))
        parser.add_argument("--name", help="The name of the new dataset.")
        parser.add_argument("--model", default="", metavar="M", help="A model trained here, a folder or a hub name.")
        parser.add_argument("--preview", action="store_true", help="Print a few samples, and store nothing.")
        added = set()
        for title, settings in GROUPS.items():
            group = parser.add_argument_group(title)
            for setting in (setting for setting in settings if setting.name not in added):
                added.add(setting.name)
                flag, text = f"--{setting.name.replace('_', '-')}", f"{setting.help} {_defaults(setting.name)}"
                group.add_argument(flag, nargs="+" if setting.several else None, help=text.replace("%", "%%"))

    def start(self, **options: Any) -> Job:
        if options["name"] is None and not options["preview"]:
            raise InputError("Name the new dataset with --name, or ask for a --preview.")
        settings = {setting.name: options[setting.name] for group in GROUPS.values() for setting in group}
        start = start_preview if options["preview"] else start_generation
        dataset = Dataset.objects.named(options["dataset"])
        return start(dataset, options["generator"], options["name"] or "", model=options["model"], **settings)

    def finish(self, job: Job, **options: Any) -> None:
        for sample in job.result.get("samples", []):
            score = "" if sample["score"] is None else f", {sample['score']:.3f}"
            self.stdout.write(
                f"Question:  {sample['question']}\nReference: {sample['reference']}\n"
                f"Candidate: {sample['candidate']}  [{sample['method']}{score}]\n\n"
            )
        super().finish(job)
        funnel = job.result["funnel"] if job.kind == PREVIEW else job.dataset.summary["funnel"]
        for step in funnel["steps"]:
            self.stdout.write(f"{step['dropped']:>9,}  {step['title']}")
