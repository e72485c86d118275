"""compose.yaml, without a container engine: its commands and variables run here as plain processes."""

import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest
import requests
import yaml

from tests.server import ROOT, Site, answers, wait_for

PUBLIC_URL = "https://answers.example.org"
DOT_ENV = {"POSTGRES_PASSWORD": "p@ss/word", "ANSWERLAB_PUBLIC_URL": PUBLIC_URL, "CPU_MODEL_WORKERS": "2"}
QUESTIONS = 240
GENERATE = f"""
from corpus.models import Dataset
from generation.runs import start_generation
from tests.training.snapshots.cast import make_questions
dataset = Dataset.objects.create(name="questions", published=True, question_count={QUESTIONS})
dataset.questions.set(make_questions({QUESTIONS}))
settings = dict(screening="thesis", min_words=1, pivots="fr", beams=1, per_question=1)
print(start_generation(dataset, "back-translation", "positives", model="google/flan-t5-small", **settings).pk)
"""
OUTCOME = """
import json
from corpus.models import Sample
from jobs.models import Job
shards = list(Job.objects.exclude(parent=None).values("worker", "attempt"))
print(json.dumps([shards, list(Sample.objects.values_list("question", flat=True))]))
"""


def services():
    text = (ROOT / "compose.yaml").read_text()
    filled = re.sub(r"\$\{(\w+):[-?]([^}]*)\}", lambda match: DOT_ENV.get(match[1], match[2]), text)
    return yaml.safe_load(filled)["services"]


def test_the_image_is_built_from_all_that_the_wheel_needs():
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    assert {f"!{folder}" for folder in wheel["only-include"]} <= set((ROOT / ".dockerignore").read_text().split())


def test_every_service_has_a_health_check_and_only_the_proxy_faces_the_network():
    for name, service in services().items():
        assert service["healthcheck"]["test"]
        assert name == "https" or all(port.startswith("127.0.0.1:") for port in service.get("ports", []))


@pytest.mark.server
def test_docker_compose_accepts_the_file_only_with_a_password():
    program = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
    if not shutil.which(program[0]) or subprocess.run([*program, "version"], capture_output=True).returncode:
        pytest.skip("needs docker-compose, or docker with its Compose plugin")
    command = [*program, "--env-file", os.devnull, "--profile", "*", "config", "--quiet"]

    def validate(password):
        environment = {**os.environ, "POSTGRES_PASSWORD": password}
        return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)

    assert validate("secret").returncode == 0
    assert "choose a database password" in validate("").stderr


@pytest.mark.server
@pytest.mark.models
def test_the_services_start_and_two_workers_share_one_generation_run(postgres, redis, tmp_path):
    apps = {name: service for name, service in services().items() if "build" in service and "profiles" not in service}
    # Only the addresses and the volume's path differ from the containers'.
    here = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url, "ANSWERLAB_HOME": str(tmp_path / "data")}
    variables = {**apps["web"]["environment"], **here, "OMP_NUM_THREADS": "1"}
    del variables["HF_HOME"]  # The model may be in this machine's cache already.
    assert all(service["environment"] == apps["web"]["environment"] for service in apps.values())
    assert here.keys() <= apps["web"]["environment"].keys()

    with Site(tmp_path / "data", **variables) as site:

        def local(command):
            return [part.replace("0.0.0.0", "127.0.0.1").replace("8000", str(site.port)) for part in command]

        def healthy(service):
            program, *arguments = local(service["healthcheck"]["test"][1:])
            command = [*(site.program if program == "answerlab" else [sys.executable]), *arguments]
            return subprocess.run(command, env=site.env, cwd=ROOT, capture_output=True).returncode == 0

        assert not healthy(apps["web"])
        site.spawn(*local(apps["web"]["command"])[1:])
        wait_for(lambda: answers(f"{site.url}/health"))
        assert not healthy(apps["cpu-worker"])
        for service in (service for name, service in apps.items() if name != "web"):
            for _ in range(service.get("deploy", {}).get("replicas", 1)):
                site.spawn(*service["command"][1:])
        wait_for(lambda: site.python("from jobs.models import Worker; print(Worker.objects.count())") == 4)
        assert all(healthy(service) for service in apps.values())

        plain = requests.get(f"{site.url}/admin/", headers={"Host": "answers.example.org"}, allow_redirects=False)
        assert plain.headers["Location"] == f"{PUBLIC_URL}/admin/"
        api = site.api()
        api.headers.update({"Host": "answers.example.org", "X-Forwarded-Proto": "https"})

        job_id = site.python(GENERATE)

        def finished():
            job = api.get(f"{site.url}/api/v1/jobs/{job_id}").json()
            return job["finished_at"] and job

        job = wait_for(finished, seconds=180, every=0.5)
        assert job["status"] == "done", job["error"]
        shards, questions = site.python(OUTCOME)
        assert len({shard["worker"] for shard in shards}) == 2
        assert {shard["attempt"] for shard in shards} == {1}
        assert len(questions) == len(set(questions)) > QUESTIONS / 2
        assert all(process.poll() is None for process in site.processes), site.log.read_text()


@pytest.mark.server
def test_djangos_deployment_checks_are_clean(tmp_path):
    """They include drf-spectacular's warnings about the API's schema."""
    checked = Site(tmp_path, ANSWERLAB_PUBLIC_URL=PUBLIC_URL).run("check", "--deploy", "--fail-level", "WARNING")
    assert "no issues" in checked.stdout
