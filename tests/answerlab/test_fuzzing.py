"""schemathesis against the API of a scratch installation. No worker runs, so the jobs that it starts only wait."""

import os
import subprocess
import sys

import pytest

from tests.server import Site

pytestmark = pytest.mark.server

BRIEFLY = "--phases examples,fuzzing --max-examples 10 --seed 1"
POPULATE = """
from tests.annotation.labelling.cast import browser_of, make_pool
from tests.training.snapshots.cast import freeze, make_dataset, make_questions
for study in make_pool(6, overlap=2), make_pool(6, name="second"):
    browser_of(study, "Ana").finish(lambda key: "doubtful")
make_dataset("d", make_questions(12))
freeze("s", ["d"])
"""
# Most of the time a request names things that exist, so that it gets past the first look-up.
CONFIG = """
[dictionaries.ids]
values = [1, 2]
[dictionaries.datasets]
values = ["d", "first samples"]
[dictionaries.suffixes]
values = ["csv", "json", "xlsx", "html", "tex"]
[parameters]
"path.id" = { dictionary = "ids", probability = 0.8 }
"path.validator_id" = { dictionary = "ids", probability = 0.8 }
"path.suffix" = { dictionary = "suffixes", probability = 0.8 }
"body.data" = { dictionary = "datasets", probability = 0.3 }
"body.dataset" = { dictionary = "datasets", probability = 0.8 }
"body.datasets[*]" = { dictionary = "datasets", probability = 0.8 }
"body.data[*]" = { dictionary = "datasets", probability = 0.8 }
"""


def test_no_request_ends_in_a_server_error(postgres, tmp_path):
    """On PostgreSQL, which refuses more values than SQLite. FUZZ="--max-examples 100" searches for longer."""
    from tests.tiny_models import tiny_nli

    env = {"ANSWERLAB_STARTER_MODEL": tiny_nli(tmp_path / "nli"), "HF_HUB_OFFLINE": "1", "ANSWERLAB_WEB_PROCESSES": "1"}
    env["ANSWERLAB_ALLOWED_HOSTS"] = "testserver"  # POPULATE labels through Django's test client.
    (tmp_path / "schemathesis.toml").write_text(CONFIG)
    with Site(tmp_path / "site", DATABASE_URL=postgres.new_database(), **env) as site:
        site.python(POPULATE)
        authorization = site.api().headers["Authorization"]
        site.serve()
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{site.url}/api/v1/schema"]
        command += ["--header", f"Authorization: {authorization}", "--checks", "not_a_server_error"]
        command += ["--generation-database", "none", "--no-shrink", *os.environ.get("FUZZ", BRIEFLY).split()]
        command += ["--suppress-health-check", "all", "--request-timeout", "120", "--max-redirects", "0"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        print(done.stdout)
        assert done.returncode == 0, done.stderr + site.log.read_text()[-5000:]
