"""Kinds of job that exist only in tests. A real worker gets them from tests/faults/program.py."""

import time

from django.conf import settings

from engines.errors import InputError
from jobs.kinds import register


@register("count", queue="cpu")
def count(run):
    """Count to `to`, logging each number exactly once across attempts. At `hold_at` it waits for a file."""
    for number in range(run.state.get("next", 0), run.params["to"]):
        run.progress(number, run.params["to"], "Counting")
        while number == run.params.get("hold_at") and not (settings.HOME / "go on").exists():
            time.sleep(0.05)
            run.progress(number)
        if number == run.params.get("refuse") and run.job.attempt == 1:
            raise InputError(f"{number} is refused.")
        with run.write():
            run.log(f"{run.params.get('prefix', '')}{number}")
            run.save_state(next=number + 1)
    return {"summary": f"Counted to {run.params['to']}.", "to": run.params["to"]}


@register("sharded", queue="cpu")
def sharded(run):
    parts = run.params["parts"]
    return {"results": [result["to"] for result in run.shards("count", parts, [part["to"] for part in parts])]}


@register("broken", queue="cpu")
def broken(run):
    return {"value": 1 / 0}
