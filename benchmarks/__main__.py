"""python -m benchmarks NAME [options]. See docs/performance.md."""

import argparse
import importlib
import os
import sys
import tempfile
from pathlib import Path

from platformdirs import user_cache_path


def main():
    folder = Path(__file__).parent
    names = sorted(path.stem for path in folder.glob("[!_]*.py") if "\ndef main(args" in path.read_text())
    if len(sys.argv) < 2 or sys.argv[1] not in names:
        sys.exit(f"Name a benchmark: {', '.join(names)}.")

    # A benchmark must never write to the user's own installation.
    with tempfile.TemporaryDirectory(prefix="answerlab-bench-") as home:
        os.environ.update(ANSWERLAB_HOME=home, DJANGO_SETTINGS_MODULE="answerlab.settings")
        for name in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        benchmark = importlib.import_module(f"benchmarks.{sys.argv[1]}")
        parser = argparse.ArgumentParser(prog=f"python -m benchmarks {sys.argv[1]}", description=benchmark.__doc__)
        parser.add_argument("--data", type=Path, help="the folder of public data sets")
        parser.add_argument(
            "--peers",
            type=Path,
            default=user_cache_path("answerlab") / "peers",
            help="the folder of the virtual environments potato/ and label-studio/",
        )
        if hasattr(benchmark, "add_arguments"):
            benchmark.add_arguments(parser)
        benchmark.main(parser.parse_args(sys.argv[2:]))


main()
