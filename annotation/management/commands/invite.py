from typing import Any

from django.core.management import CommandParser
from django.db import transaction

from annotation import invitations, people
from annotation.models import Study
from engines.errors import InputError
from jobs import commands


class Command(commands.Command):
    help = "Print new links for a study's validators, add or replace one, or revoke links."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("names", nargs="*", metavar="VALIDATOR", help="default: all who were named")
        parser.add_argument("--days", type=int, default=invitations.DAYS, help="until they expire (default: 30)")
        parser.add_argument("--revoke", action="store_true", help="stop the links that exist, and make none")
        which = parser.add_mutually_exclusive_group()
        which.add_argument("--add", action="store_true", help="they are new to this pool")
        which.add_argument("--replace", metavar="VALIDATOR", help="who leaves what is left of their work to a new one")
        which.add_argument("--open-link", action="store_true", help="the link by which anyone can join")

    def handle(self, *args: Any, **options: Any) -> None:
        study, names = Study.objects.named(options["study"]), options["names"]
        if options["replace"] and len(names) != 1:
            raise InputError("Name the one validator who takes over.")
        if options["open_link"] and options["revoke"]:
            invitations.revoke_open_link(study)
            return self.stdout.write("Nobody else can join.")
        if options["open_link"]:
            links = invitations.titled([(None, invitations.open_link(study))])
            return self.stdout.write("\n".join(f"{title}: {link}" for title, link in links))

        with transaction.atomic():
            if options["add"] or options["replace"]:
                replaces = study.participants.named(options["replace"]) if options["replace"] else None
                chosen = [people.add_validator(study, name, replaces=replaces) for name in names]
            else:
                everyone = study.participants.all() if options["revoke"] else study.participants.invitable()
                chosen = [study.participants.named(name) for name in names] or list(everyone)
            lines = [
                f"{person}: {invitations.revoke(person)} link(s) revoked"
                if options["revoke"]
                else f"{person}: {invitations.invite(person, options['days'])}"
                for person in chosen
            ]
        return self.stdout.write("\n".join(lines) or "This study has nobody to invite.")
