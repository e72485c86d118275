"""Training in several processes, one for each GPU. The Trainer finds them through accelerate.

The job's own process only starts them and relays what the first one reports, one JSON line at a time.
"""

import json
import os
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from transformers import AutoModelForSequenceClassification

from engines.devices import best_device, cpu_threads
from engines.errors import InputError
from engines.loading import load_model
from engines.scoring import PairScorer
from engines.training import Check, Schedule
from training.graders.fitting import Lesson, OnPoint, OnStep, fit_pairs

MARK = "answerlab "  # Libraries print to standard output too.
LESSON, START, TRAINED, LOG = "lesson.json", "start", "trained.safetensors", "processes.log"


def fit_in_processes(
    processes: int, scorer: PairScorer, lesson: Lesson, folder: Path, on_step: OnStep, on_point: OnPoint
) -> list[Check]:
    """As `fit_pairs`, with each batch shared out among the processes."""
    if scorer.device.type == "cuda" and processes > torch.cuda.device_count():
        raise InputError(f"This worker has {torch.cuda.device_count()} GPU(s), too few for {processes} processes.")
    scorer.model.cpu().save_pretrained(folder / START)
    scorer.tokenizer.save_pretrained(folder / START)
    (folder / LESSON).write_text(json.dumps(asdict(lesson)), encoding="utf-8")
    launch = ["-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1", f"--nproc-per-node={processes}"]
    environment = os.environ | {
        "OMP_NUM_THREADS": str(max(1, cpu_threads() // processes)),
        "PYTHONPATH": os.pathsep.join(sys.path),
    }
    checks: list[Check] = []
    handlers: dict[str, Any] = {"step": on_step, "point": on_point, "checks": checks.extend, "error": _refuse}
    command = [sys.executable, *launch, "-m", __name__, str(folder)]
    with (
        (folder / LOG).open("w") as log,
        subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=log, text=True) as launcher,
    ):
        try:
            for line in launcher.stdout or ():
                if line.startswith(MARK):
                    kind, *values = json.loads(line.removeprefix(MARK))
                    handlers[kind](*values)
        except BaseException:
            launcher.terminate()
            raise
    if launcher.returncode:
        raise RuntimeError(f"A training process failed. Its output is in {folder / LOG}.")
    safetensors.torch.load_model(scorer.model, folder / TRAINED)
    scorer.model.to(scorer.device)
    return checks


def _refuse(message: str) -> None:
    raise InputError(message)


def _say(*message: Any) -> None:
    """If the job's process has died this fails, which ends every process."""
    if os.environ["RANK"] == "0" or message[0] == "error":
        print(MARK + json.dumps(message), flush=True)


def _work(folder: Path) -> None:
    if best_device().type == "cuda":
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    given = json.loads((folder / LESSON).read_text(encoding="utf-8"))
    lesson = Lesson(**given | {"schedule": Schedule(**given["schedule"])})
    torch.manual_seed(lesson.schedule.seed)
    scorer = PairScorer(folder / START, load_model(AutoModelForSequenceClassification, folder / START))
    scorer.model.to(scorer.device)
    try:
        checks = fit_pairs(scorer, lesson, folder, lambda *at: _say("step", *at), lambda *at: _say("point", *at))
    except InputError as error:
        _say("error", str(error))
        raise
    if os.environ["RANK"] == "0":
        safetensors.torch.save_model(scorer.model, str(folder / TRAINED))
    _say("checks", checks)
    torch.distributed.destroy_process_group()


if __name__ == "__main__":
    _work(Path(sys.argv[1]))
