import training.snapshots.job_kinds  # noqa: F401
