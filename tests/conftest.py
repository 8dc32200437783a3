from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from docnotes.cli import run

quiet = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", derandomize=True, max_examples=100, **quiet)
settings.register_profile("long", max_examples=10_000, **quiet)
settings.load_profile("quick")


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs the command in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        code = run([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return call
