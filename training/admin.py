import training.snapshots.admin  # noqa: F401
