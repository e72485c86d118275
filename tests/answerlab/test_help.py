from answerlab.__main__ import main


def test_help_lists_our_commands_and_not_django_s(monkeypatch, capsys):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.settings")  # So that it is put back afterwards.
    monkeypatch.setattr("sys.argv", ["answerlab", "--help"])
    monkeypatch.setattr("django.db.connections.close_all", lambda: None)
    main()
    listed = {line.split()[0] for line in capsys.readouterr().out.splitlines() if line.startswith("  ")}
    assert {"start", "load", "generate", "study", "report", "train", "grade", "worker"} <= listed
    assert "flush" not in listed
