from typing import Any

from django.core.management import get_commands, load_command_class

from jobs import commands

SECTIONS = {
    "answerlab": "The site",
    "corpus": "Data",
    "generation": "Generation",
    "annotation": "Studies and reports",
    "training": "Training and grading",
    "jobs": "Jobs",
}


class Command(commands.Command):
    help = "Print this list."
    needs_database = False

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write("Usage: answerlab COMMAND [OPTIONS]. `answerlab COMMAND --help` describes the options.")
        for app, title in SECTIONS.items():
            self.stdout.write(f"\n{title}")
            for name in sorted(name for name, owner in get_commands().items() if owner == app):
                first_sentence = load_command_class(app, name).help.split(". ")[0].rstrip(".")
                self.stdout.write(f"  {name:12}{first_sentence}")
        self.stdout.write("\nDjango's commands work too: `answerlab help --commands` lists them.")
