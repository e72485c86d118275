"""Real processes for tests and benchmarks: an installation, PostgreSQL and Redis, all on 127.0.0.1."""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import requests

ROOT = Path(__file__).resolve().parent.parent
TOKEN = """
import json
from django.contrib.auth.models import User
from answerlab.researchers import enrol
from answerlab.tokens import issue_token
enrol(user := User.objects.get_or_create(username={name!r})[0])
print(json.dumps(issue_token(user, "tests")))
"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, seconds=90, every=0.1):
    """Return the first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(every)
    return value


def answers(url):
    try:
        return requests.get(url, timeout=30).ok
    except requests.ConnectionError:
        return False


def kill(process):
    """SIGKILL a process and all that it started."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(process.pid)
        for member in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
    process.wait()


def gone(processes):
    def lives(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    return not any(map(lives, processes))


class Site:
    """An installation in `home`. Leaving the `with` block kills whatever it started."""

    def __init__(self, home, program=(sys.executable, "-m", "answerlab"), cwd=ROOT, **env):
        self.home, self.program, self.cwd = Path(home), program, cwd
        self.home.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = {**os.environ, "ANSWERLAB_HOME": str(home), "ANSWERLAB_PUBLIC_URL": self.url, **env}
        self.log = self.home / "output.log"
        self.processes = []

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self.processes:
            if process.poll() is None:
                kill(process)

    def run(self, *args, check=True):
        """Run an `answerlab` command to its end."""
        command = [*self.program, *map(str, args)]
        done = subprocess.run(command, env=self.env, cwd=self.cwd, capture_output=True, text=True)
        assert not check or done.returncode == 0, done.stderr
        return done

    def python(self, code):
        """Run code with Django set up, and return the JSON that it prints last, if any."""
        script = f"from jobs.commands import migrate; migrate()\n{code}"
        printed = self.run("shell", "--no-imports", "-c", script).stdout.strip()
        return json.loads(printed.splitlines()[-1]) if printed else None

    def spawn(self, *args):
        """Start an `answerlab` command. Its output goes to `self.log`."""
        with self.log.open("a") as log:
            command = [*self.program, *map(str, args)]
            process = subprocess.Popen(command, env=self.env, cwd=self.cwd, stdout=log, stderr=log, process_group=0)
        self.processes.append(process)
        return process

    def serve(self, command="web"):
        """Start `web` (the server alone) or `start` (with workers), and wait for the first page."""
        process = self.spawn(command, "--port", self.port)
        wait_for(lambda: process.poll() is not None or answers(f"{self.url}/health"), every=0.02)
        assert process.poll() is None, self.log.read_text()
        return process

    def password(self, name="rosa"):
        return self.run("researcher", name).stdout.split()[-1]

    def sign_in(self, page, name="rosa"):
        password = self.password(name)
        page.goto(f"{self.url}/admin/login/?next=/admin/")
        page.fill("[name=username]", name)
        page.fill("[name=password]", password)
        page.keyboard.press("Enter")
        page.wait_for_url(f"{self.url}/admin/")

    def api(self, name="rosa"):
        """A requests session with a researcher's token."""
        session = requests.Session()
        session.headers["Authorization"] = f"Bearer {self.python(TOKEN.format(name=name))}"
        return session


class Service:
    def __init__(self, command, ready, **options):
        self.command, self.ready, self.options = command, ready, options

    def start(self):
        self.process = subprocess.Popen(
            self.command, stdout=subprocess.DEVNULL, stderr=subprocess.STDOUT, **self.options
        )
        wait_for(lambda: subprocess.run(self.ready, capture_output=True).returncode == 0)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait()

    def restart(self):
        self.stop()
        self.start()


class Postgres(Service):
    def __init__(self, folder):
        # Debian keeps the server's programs off the PATH.
        initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
        assert initdb, "these tests need PostgreSQL's server programs"
        self.programs = Path(initdb).resolve().parent
        self.port = free_port()
        self.address = ["-h", "127.0.0.1", "-p", str(self.port), "-U", "answerlab"]
        options = {"cwd": folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(folder, "nobody")
            options["user"] = "nobody"
        setup = [initdb, "-D", folder, "-U", "answerlab", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run(setup, check=True, capture_output=True, **options)
        command = [self.programs / "postgres", "-D", folder, "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-F"]
        super().__init__(command, [self.programs / "pg_isready", *self.address], **options)

    def new_database(self):
        """Return the DATABASE_URL of an empty database."""
        name = f"test_{secrets.token_hex(4)}"
        subprocess.run([self.programs / "createdb", *self.address, name], check=True)
        return f"postgres://answerlab@127.0.0.1:{self.port}/{name}"


class Redis(Service):
    """Keeps nothing on disk, so a restart empties it."""

    def __init__(self):
        port = str(free_port())
        self.url = f"redis://127.0.0.1:{port}/0"
        command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
        super().__init__(command, ["redis-cli", "-p", port, "ping"])


@contextmanager
def running(service):
    service.start()
    try:
        yield service
    finally:
        service.stop()


@contextmanager
def running_postgres():
    with tempfile.TemporaryDirectory() as folder, running(Postgres(folder)) as server:
        yield server


def running_redis():
    return running(Redis())
