import training.readers.job_kinds
import training.snapshots.job_kinds  # noqa: F401
from jobs.kinds import register
from training.evaluation.running import run_evaluation
from training.preset import run_thesis
from training.review import run_review
from training.sheets import grade_sheet
from training.start import run_training

register("train", queue="gpu")(run_training)
register("evaluate", queue="gpu")(run_evaluation)
register("grade", queue="gpu")(grade_sheet)
register("review", queue="gpu")(run_review)
register("thesis", queue="gpu")(run_thesis)
