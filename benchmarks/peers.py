"""Label Studio, started on 127.0.0.1 with an empty database."""

import os
import secrets
import subprocess
import sys
import tempfile
from contextlib import contextmanager

import requests

from tests.server import answers, free_port, kill, wait_for

PROJECT = """<View>
  <Text name="context" value="$context"/><Text name="question" value="$question"/>
  <Text name="reference" value="$reference"/><Text name="candidate" value="$candidate"/>
  <Choices name="verdict" toName="candidate">
    <Choice value="correct"/><Choice value="incorrect"/><Choice value="doubtful"/>
  </Choices>
</View>"""


class LabelStudio:
    def __init__(self, url, token):
        self.url, self.headers = url, {"Authorization": f"Token {token}"}

    def call(self, method, path, **options):
        headers = self.headers | options.pop("headers", {})
        response = requests.request(method, self.url + path, headers=headers, timeout=600, **options)
        response.raise_for_status()
        return response

    def new_project(self):
        """Return the path of a project whose tasks have a context, question, reference and candidate."""
        made = self.call("POST", "/api/projects/", json={"title": "benchmark", "label_config": PROJECT})
        return f"/api/projects/{made.json()['id']}"


@contextmanager
def label_studio(args):
    program = args.peers / "label-studio" / "bin" / "label-studio"
    if not program.exists():
        sys.exit(f"There is no {program}. Install label-studio in that virtual environment, or pass --peers.")
    port, token = free_port(), secrets.token_hex(20)
    url = f"http://127.0.0.1:{port}"
    with tempfile.TemporaryDirectory() as folder:
        env = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
        env |= dict.fromkeys(("LABEL_STUDIO_BASE_DATA_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), folder)
        # These keep it from calling home.
        env |= {"COLLECT_ANALYTICS": "false", "LATEST_VERSION_CHECK": "false", "FEATURE_FLAGS_OFFLINE": "true"}
        env |= {"SENTRY_DSN": "", "FRONTEND_SENTRY_DSN": "", "LABEL_STUDIO_ENABLE_LEGACY_API_TOKEN": "true"}
        command = [program, "start", "--no-browser", "--internal-host", "127.0.0.1", "--port", str(port)]
        command += ["--username", "bench@example.com", "--password", token]
        command += ["--user-token", token, "--enable-legacy-api-token"]
        server = subprocess.Popen(command, env=env, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.STDOUT)
        try:
            wait_for(lambda: server.poll() is not None or answers(f"{url}/health"), seconds=600, every=0.5)
            if server.poll() is not None:
                sys.exit("Label Studio did not start.")
            yield LabelStudio(url, token)
        finally:
            kill(server)
