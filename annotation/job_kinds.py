import annotation.reports.job_kinds  # noqa: F401
