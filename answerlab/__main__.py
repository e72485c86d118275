"""The `answerlab` command."""

import gc
import os
import sys


def main() -> None:
    gc.set_threshold(50_000)  # At the default of 700, a tenth of start-up goes to looking for cycles.
    # Not setdefault: a shell that is set up for another Django project must not redirect this one.
    os.environ["DJANGO_SETTINGS_MODULE"] = "answerlab.settings"
    if not os.environ.get("DATABASE_URL"):
        # Unfold and DRF import PostgreSQL's driver if they can, which on SQLite only costs time and memory.
        sys.modules.setdefault("psycopg", None)  # type: ignore[arg-type]
    from django.core.management import execute_from_command_line

    # Django's own overview would bury ours among fifty commands of its own.
    wants_overview = sys.argv[1:] in ([], ["help"], ["--help"], ["-h"])
    execute_from_command_line(["answerlab", *(["commands"] if wants_overview else sys.argv[1:])])


if __name__ == "__main__":
    main()
