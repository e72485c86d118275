"""Kinds of job that exist only in tests. A real worker gets them by importing this module first."""

import time

from engines.errors import InputError
from jobs.kinds import register


@register("count", queue="cpu")
def count(run):
    """Count to `to`, logging each number exactly once across attempts."""
    for number in range(run.state.get("next", 0), run.params["to"]):
        run.progress(number, run.params["to"], "Counting")
        time.sleep(run.params.get("pause", 0))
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
