"""AnswerLab and Potato behind one interface, each as a real server with its usual settings."""

import json
import re
import secrets
import subprocess
import time
from contextlib import contextmanager

import requests

from tests.server import Site, answers, free_port, kill, wait_for

# Runs in every page. From its loading, and from each first key, it waits for the frame that draws
# a new candidate. Both ends are timed in the page, so Playwright's own delay counts for neither tool.
STOPWATCH = """(() => {
    const look = () => {
        const node = document.querySelector(%s);
        const text = node?.checkVisibility() && node.textContent.trim();
        if (!text || text === sessionStorage.text) return requestAnimationFrame(look);
        setTimeout(() => Object.assign(sessionStorage, { shown: performance.timeOrigin + performance.now(), text }));
    };
    requestAnimationFrame(look);
    addEventListener("keydown", (event) => {
        if (event.key !== "1") return;
        sessionStorage.pressed = performance.timeOrigin + event.timeStamp;
        requestAnimationFrame(look);
    }, true);
})()"""


def new_session():
    session = requests.Session()
    session.trust_env = False  # looking up proxies would be a third of each request
    return session


class Installation:
    def __init__(self, site):
        self.site, self.api = site, site.api()

    def study(self, dataset, validators):
        names = [f"validator {number}" for number in range(validators)]
        design = {"name": secrets.token_hex(4), "datasets": [dataset], "plan": "pool", "validators": names}
        study = self.api.post(f"{self.site.url}/api/v1/studies", json=design).json()
        return Study(
            self.api, f"{self.site.url}/api/v1/studies/{study['id']}", [link["url"] for link in study["links"]]
        )


class Study:
    candidate = "#candidate"

    def __init__(self, api, url, links):
        self.api, self.url, self.links = api, url, links

    def judged(self):
        return self.api.get(self.url).json()["judged"]

    def validator(self):
        """A function that saves one verdict and gets one new item, in the requests that the screen makes."""
        address, token = self.links.pop().split("#")
        session = new_session()
        session.headers["Authorization"] = f"Bearer {token}"
        queue = session.post(f"{address}sync", json={}).json()["queue"]

        def cycle():
            verdict = {"item": queue[0], "verdict": "correct", "key": secrets.token_hex(20), "seconds": 5}
            body = {"verdicts": [verdict | {"made_at": time.time() * 1000}], "have": queue[1:], "rubric_version": 1}
            reply = session.post(f"{address}sync", json=body).json()
            assert len(reply["items"]) == 1 and not reply["refused"], reply
            queue[:] = reply["queue"]

        return cycle

    def open(self, page):
        page.goto(self.links.pop())
        page.click("#start")

    def press(self, page):
        page.keyboard.press("1")


@contextmanager
def answerlab(home):
    with Site(home) as site:
        site.serve("start")
        yield Installation(site)


class Potato:
    candidate = "[data-field-key=candidate] .text-display-content"

    def __init__(self, url):
        self.url = url

    def register(self, post):
        return post(f"{self.url}/register", {"email": secrets.token_hex(4), "pass": secrets.token_hex(8)})

    def validator(self):
        session = new_session()
        self.register(session.post)

        def item_on(response):
            response.raise_for_status()
            return re.search(r'id="instance_id"[^>]*value="([^"]+)"', response.text)[1]

        item = item_on(session.get(f"{self.url}/annotate"))

        def cycle():
            nonlocal item
            label = {"instance_id": item, "annotations": {"label:Correct": "Correct"}, "span_annotations": []}
            session.post(f"{self.url}/updateinstance", json=label).raise_for_status()
            judged = item
            item = item_on(session.post(f"{self.url}/annotate", json={"action": "next_instance", "instance_id": item}))
            assert item != judged

        return cycle

    def open(self, page):
        self.register(lambda url, form: page.request.post(url, form=form, max_redirects=0))
        page.goto(f"{self.url}/annotate")

    def press(self, page):
        page.keyboard.press("1")
        page.keyboard.press("ArrowRight")


@contextmanager
def potato(program, folder, rows, per_user=None):
    folder.mkdir()
    lines = (json.dumps({"sample_id": str(number), **row}) for number, row in enumerate(rows))
    (folder / "data.jsonl").write_text("\n".join(lines))
    scheme = {"annotation_type": "radio", "name": "label", "description": "Correct", "sequential_key_binding": True}
    config = {
        "annotation_task_name": "bench",
        "task_dir": ".",
        "data_files": ["data.jsonl"],
        "item_properties": {"id_key": "sample_id", "text_key": "candidate"},
        "output_annotation_dir": "out/",
        "require_password": True,
        "user_config": {"allow_all_users": True, "users": []},
        "assignment_strategy": "fixed_order",
        "num_annotators_per_item": 1,
        "instance_display": {"fields": [{"key": key, "type": "text"} for key in rows[0]]},
        "annotation_schemes": [scheme | {"labels": ["Correct", "Wrong", "Doubtful"]}],
        **({"max_annotations_per_user": per_user} if per_user else {}),
    }
    (folder / "config.yaml").write_text(json.dumps(config))  # JSON is YAML
    port = free_port()
    with (folder / "log").open("w") as log:
        command = [program, "start", "config.yaml", "-p", str(port), "--host", "127.0.0.1"]
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
    try:
        url = f"http://127.0.0.1:{port}"
        wait_for(lambda: process.poll() is not None or answers(url), seconds=300, every=0.02)
        assert process.poll() is None, (folder / "log").read_text()
        yield Potato(url)
    finally:
        kill(process)
