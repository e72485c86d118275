import json

import pytest
from django.core.management import call_command

from corpus.models import Dataset
from generation import job_kinds
from generation.toolbox import Toolbox
from tests.generation.stand_ins import ScriptedDecoder, WordScorer


@pytest.fixture
def scripted(monkeypatch):
    """Every model of a job is a stand-in."""
    decoder = ScriptedDecoder()
    monkeypatch.setattr(Toolbox, "decoder", lambda *_: decoder)
    monkeypatch.setattr(Toolbox, "scorer", WordScorer())
    monkeypatch.setattr(job_kinds, "resolve_model", lambda name: f"/hub/{name}/snapshots/abc123")
    return decoder


@pytest.fixture
def mills(db, tmp_path):
    """Seven questions with a long answer, and one with a short one."""
    answers = [f"<b>farmers</b> brought {number} sacks of wheat to the mill by the river" for number in range(101, 108)]
    rows = [
        {"context": f"In spring, {answer}.", "question": f"What happened in spring {number}?", "reference": answer}
        for number, answer in enumerate([*answers, "it rained"])
    ]
    path = tmp_path / "mills.jsonl"
    path.write_text("\n".join(json.dumps(row | {"candidate": "nothing"}) for row in rows))
    call_command("load", str(path), "--name", "mills")
    return Dataset.objects.named("mills")
