"""An installed copy must work with no checkout in sight: templates, static files and data all travel with it."""

import csv
import shutil
import subprocess
import sys
import sysconfig

import pytest
import requests

from tests.server import ROOT, Site
from tests.tiny_models import tiny_nli

pytestmark = pytest.mark.server


def run(*command, cwd=ROOT):
    return subprocess.run(list(map(str, command)), cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def wheel(folder):
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """A repository of the working tree, so that changes are tested before they are committed."""
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    run("git", "init", "-q", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "Test", cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_serves_and_grades(source, tmp_path):
    venv = tmp_path / "venv"
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    run(sys.executable, "-m", "pip", "--python", venv, "install", "-q", "--no-deps", source(tmp_path / "source"))
    # The dependencies are borrowed. A path in a .pth file does not run that folder's own .pth files,
    # so the checkout stays out of reach.
    packages = next(venv.glob("lib/*/site-packages"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    where = run(venv / "bin/python", "-c", "import corpus; print(corpus.__file__)", cwd=tmp_path)
    assert where.startswith(str(packages))

    model = tiny_nli(tmp_path / "nli")
    with Site(tmp_path / "home", [venv / "bin/answerlab"], tmp_path, ANSWERLAB_STARTER_MODEL=model) as site:
        site.serve("start")
        assert "AnswerLab" in requests.get(f"{site.url}/admin/login/").text
        assert requests.get(f"{site.url}/static/annotation/screen.js").ok

        site.run("load", packages / "answerlab/demo/questions.json", "--name", "questions")
        site.run("grade", packages / "answerlab/demo/answers.csv", "--output", "graded.csv")
    with (tmp_path / "graded.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["grader"] for row in rows] == ["starter"] * 6
    assert (rows[-1]["candidate"], rows[-1]["verdict"]) == ("", "incorrect")
