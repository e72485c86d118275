import pytest

from tests.faults.rig import Rig


@pytest.fixture
def site(request, tmp_path):
    """On SQLite or, with the parameter "services", on PostgreSQL and Redis."""
    env = {}
    if getattr(request, "param", "") == "services":
        env["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
        env["REDIS_URL"] = request.getfixturevalue("redis").url
    # No slow moment of a busy machine passes for a crash. Tests call `wait_out_the_dead`.
    with Rig(tmp_path / "site", ANSWERLAB_JOB_STALE_SECONDS="600", **env) as site:
        yield site
