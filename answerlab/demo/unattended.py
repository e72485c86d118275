"""The whole loop with nobody at the keyboard: programs stand in for the validators, and are marked so."""

import random
from functools import partial

from django.conf import settings

from annotation.reports.saving import save_study_report
from annotation.simulation import simulate
from annotation.studies import close_study
from answerlab.demo.stages import FOLDER, follow, open_study, say
from answerlab.supervisor import supervising
from corpus.models import Label, Sample
from training.registry import promote
from training.sheets import start_grading
from training.snapshots.building import start_snapshot
from training.start import start_training

SNAPSHOT, GRADER = "demo-snapshot", "demo-grader"
DOUBTS, DISAGREES = 0.02, 0.04


def run_loop() -> None:
    with supervising(None) as supervisor:
        study = open_study(supervisor, ["Stand-in 1", "Stand-in 2"], simulated=True)
        for participant in study.participants.all():
            count = simulate(participant, partial(_verdict, random.Random(participant.seat)))
            say(f"{participant.validator} gave {count} judgments: the claimed labels, with some changed at random.")
        close_study(study)

        report = settings.HOME / "report.html"
        save_study_report(study, report)
        say(f"Wrote the study's report to {report.name}.")

        follow(supervisor, start_snapshot(SNAPSHOT, [dataset.name for dataset in study.datasets.all()]))
        follow(supervisor, start_training("contextual", [SNAPSHOT], GRADER))
        promote(GRADER)
        say(f"Promoted {GRADER}.")
        graded = follow(supervisor, start_grading(FOLDER / "answers.csv", settings.HOME / "graded.csv"))
        for row in graded.result["first_rows"]:
            say(f"  {row['verdict']:9} {row['probability']:.2f}  {row['question']}  {row['candidate']}")
    say("Every stage ran.")


def _verdict(chance: random.Random, sample: Sample) -> str:
    draw = chance.random()
    if draw < DOUBTS:
        return "doubtful"
    return Label.CORRECT if (sample.label == Label.CORRECT) != (draw < DOUBTS + DISAGREES) else Label.INCORRECT
