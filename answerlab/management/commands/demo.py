import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from annotation.invitations import first_links
from answerlab import server
from answerlab.demo.stages import open_study, say
from answerlab.demo.unattended import run_loop
from answerlab.researchers import DEMO_ACCOUNT, set_up_researcher
from answerlab.supervisor import supervising
from jobs import commands


class Command(commands.Command):
    help = "Generate answers to some bundled questions, open a study of them, and serve the site until Ctrl-C."
    needs_database = False  # An unattended run must leave the user's own database alone.

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--unattended", action="store_true", help="run every stage in a scratch home, with simulated validators"
        )
        parser.add_argument("--keep", action="store_true", help="keep the scratch home of --unattended")
        parser.add_argument("--in-scratch-home", action="store_true", help=argparse.SUPPRESS)
        server.add_address_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["unattended"]:
            sys.exit(self.run_in_scratch_home(options["keep"]))
        commands.migrate()
        if options["in_scratch_home"]:
            run_loop()
        else:
            self.serve(options["host"], options["port"])

    def serve(self, host: str, port: int) -> None:
        listener = server.listen(host, port)
        with suppress(KeyboardInterrupt), supervising(listener) as supervisor:
            sign_in = f"Researcher: {settings.PUBLIC_URL}/ as {DEMO_ACCOUNT} with the password "
            sign_in += set_up_researcher(DEMO_ACCOUNT)
            say(f"AnswerLab keeps its data in {settings.HOME}\n{sign_in}\n")
            study = open_study(supervisor, ["Demo validator 1", "Demo validator 2"])
            say(f"\n{sign_in}")
            for name, link in first_links(study, with_open_link=False):
                say(f"{name}: {link}")
            say("Ctrl-C stops the demo. Run it again to go on where you were.")
            while True:
                supervisor.watch()

    def run_in_scratch_home(self, keep: bool) -> int:
        """Settings are read once, so another home takes another process."""
        home = tempfile.mkdtemp(prefix="answerlab-demo-")
        environment = os.environ | {"ANSWERLAB_HOME": home, "DATABASE_URL": "", "REDIS_URL": ""}
        with subprocess.Popen([sys.executable, "-m", "answerlab", "demo", "--in-scratch-home"], env=environment) as run:
            try:
                return run.wait()
            finally:
                run.wait()  # Ctrl-C reached it too, and it is stopping its workers.
                if keep:
                    say(f"To look at the results: ANSWERLAB_HOME={home} answerlab start")
                else:
                    shutil.rmtree(home)
