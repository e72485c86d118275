from dataclasses import fields
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from annotation import invitations, studies
from annotation.design import Design
from annotation.models import Study
from annotation.reports.columns import Columns, add_column_arguments
from corpus.models import Dataset
from engines.errors import InputError
from jobs import commands


class Command(commands.Command):
    help = "Draw samples into a new study and print its validators' links."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("name")
        add("--from", dest="datasets", nargs="+", default=[], metavar="DATASET")
        add("--validators", nargs="+", metavar="NAME")
        add("--sets", nargs=3, type=int, metavar="N", help="Sets I, II and III, from each dataset (200 200 100)")
        add("--seed", type=int, help="default: 0")
        add("--preview", action="store_true", help="show the draw and store nothing")
        add("--judgments", type=Path, metavar="FILE", help="import judgments made elsewhere, as a closed study")

        add = parser.add_argument_group("a pool, in place of Set I/II/III").add_argument
        add("--pool", dest="plan", action="store_const", const=Study.Plan.POOL)
        add("--samples", type=int, metavar="N", help="from each dataset (default: all)")
        add("--overlap", type=int, metavar="K", help="judgments of a sample, by different people (default: 1)")
        add("--overlap-share", type=float, metavar="SHARE", help="of the samples; the others get one (default: 1)")
        add("--quota", type=int, metavar="N", help="most items per person")
        add("--open-link", action="store_true", help="let people join by a link, from Prolific for instance")
        add("--max-participants", type=int, metavar="N", help="through the open link (default: 50)")
        add("--completion-code", metavar="CODE")
        add("--lease-minutes", type=int, metavar="N", help="default: 30")

        add = parser.add_argument_group("gold items").add_argument
        add("--gold", metavar="DATASET", help="loaded samples whose labels you trust")
        add("--practice", type=int, metavar="N")
        add("--feedback-column", metavar="COLUMN", help="explains a practice item's verdict")
        add("--test", type=int, metavar="N", help="items in the qualification test")
        add("--pass-mark", type=float, metavar="SHARE", help="default: 0.8")
        add("--checks", type=int, metavar="N", help="hidden among the samples")
        add("--check-every", type=int, metavar="N", help="default: 10")

        add = parser.add_argument_group("what validators are told").add_argument
        add("--rubric", metavar="TEXT", help="in place of the default one")
        add("--consent", metavar="TEXT", help="which they must agree to first")
        add("--show-claimed-label", action="store_true", help="as the thesis did; reports state it")
        add_column_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        options["datasets"] = [Dataset.objects.named(name) for name in options["datasets"]]
        options["gold"] = options["gold"] and Dataset.objects.named(options["gold"])
        given = {f.name: options[f.name] for f in fields(Design) if options.get(f.name) is not None}
        design = Design(**given)
        if options["judgments"]:
            self.import_judgments(design, options)
        elif not design.datasets:
            raise InputError("Name the datasets to draw from with --from.")
        elif options["preview"]:
            self.describe(studies.preview_study(design).summary)
        else:
            study = studies.create_study(design)
            self.describe(study.summary)
            for name, link in invitations.titled(invitations.first_links(study, with_open_link=design.open_link)):
                self.stdout.write(f"{name}: {link}")
            self.stdout.write(f"Progress: {settings.PUBLIC_URL}{study.get_absolute_url()}")

    def import_judgments(self, design: Design, options: dict[str, Any]) -> None:
        from annotation.reports.importing import import_judgments

        if options["preview"] or design != Design(
            name=design.name, datasets=design.datasets, validators=design.validators
        ):
            raise InputError("--judgments makes a closed study of the file as it is: leave out the options of a draw.")
        study = import_judgments(
            design.name, options["judgments"], datasets=design.datasets, columns=Columns.from_options(options)
        )
        for note in study.summary.get("notes", []):
            self.stdout.write(note)
        self.stdout.write(
            f"Imported {study.planned:,} judgments of {study.item_count:,} samples by {study.participants.count():,} "
            f'validators as "{study.name}".'
        )

    def describe(self, summary: dict[str, Any]) -> None:
        for row in summary["datasets"]:
            sets = f", as sets of {'/'.join(map(str, row['sets']))}" if row["sets"] else ""
            self.stdout.write(f"{row['name']}: {row['drawn']:,} of {row['available']:,} samples{sets}")
        for note in summary["notes"]:
            self.stdout.write(note)
        self.stdout.write(f"{summary['judgments']:,} judgments are planned.")
