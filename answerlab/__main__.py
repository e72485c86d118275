"""The `answerlab` command."""

import os
import sys


def main() -> None:
    # Not setdefault: a shell that is set up for another Django project must not redirect this one.
    os.environ["DJANGO_SETTINGS_MODULE"] = "answerlab.settings"
    from django.core.management import execute_from_command_line

    # Django's own overview would bury ours among fifty commands of its own.
    wants_overview = sys.argv[1:] in ([], ["help"], ["--help"], ["-h"])
    execute_from_command_line(["answerlab", *(["commands"] if wants_overview else sys.argv[1:])])


if __name__ == "__main__":
    main()
