import runpy

import pytest

from answerlab import storage


@pytest.fixture
def load(monkeypatch, tmp_path):
    def load(**variables):
        for name, value in {"ANSWERLAB_HOME": str(tmp_path), **variables}.items():
            monkeypatch.setenv(name, value)
        return runpy.run_module("answerlab.settings", run_name="settings")

    return load


pytestmark = pytest.mark.filterwarnings("ignore:'answerlab.settings' found in sys.modules")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ANSWERLAB_PUBLIC_URL", "answers.example.org"),
        ("ANSWERLAB_PUBLIC_URL", "https://example.org/answers"),
        ("ANSWERLAB_PUBLIC_URL", "https://example.org:port"),
        ("ANSWERLAB_TIME_ZONE", "Berlin"),
        ("ANSWERLAB_TIME_ZONE", "Europe"),
        ("ANSWERLAB_WEB_PROCESSES", "0"),
        ("ANSWERLAB_API_RATE", "fast"),
        ("ANSWERLAB_HOME", __file__),
        ("DATABASE_URL", "mysql://rosa:hunter2@localhost/answers"),
        ("REDIS_URL", "localhost:6379"),
    ],
)
def test_a_bad_variable_is_named_in_one_line(load, name, value):
    with pytest.raises(SystemExit, match=name) as refusal:
        load(**{name: value})
    assert "hunter2" not in str(refusal.value)


def test_blank_means_unset(load):
    settings = load(ANSWERLAB_WEB_PROCESSES="", DATABASE_URL="", ANSWERLAB_PUBLIC_URL="")
    assert (settings["WEB_PROCESSES"], settings["PUBLIC_URL"]) == (2, "http://127.0.0.1:8000")


def test_links_follow_the_last_start_but_only_the_variable_makes_us_trust_a_proxy(load, tmp_path):
    storage.remember_address(tmp_path, "https://answers.example.org")
    remembered, configured = load(), load(ANSWERLAB_PUBLIC_URL="https://Answers.example.org/")
    assert remembered["PUBLIC_URL"] == configured["PUBLIC_URL"] == "https://answers.example.org"
    assert (remembered["BEHIND_PROXY"], configured["BEHIND_PROXY"]) == (False, True)


def test_a_new_home_is_closed_to_other_accounts(load, tmp_path):
    tmp_path.chmod(0o755)
    load()
    assert tmp_path.stat().st_mode & 0o777 == 0o700
