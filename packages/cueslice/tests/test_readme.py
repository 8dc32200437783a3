import doctest
import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

PACKAGE = Path(__file__).resolve().parents[1]


def blocks(language):
    readme = (PACKAGE / "README.md").read_text(encoding="utf-8")
    return "".join(re.findall(rf"```{language}\n(.*?)```", readme, re.DOTALL))


@pytest.fixture(autouse=True)
def in_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(PACKAGE / "examples", tmp_path / "examples"))
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)


def test_commands_print_what_the_readme_shows():
    steps = re.split(r"(?m)^\$ ", blocks("console"))[1:]
    assert len(steps) >= 5
    for step in steps:
        command, _, expected = step.partition("\n")
        result = subprocess.run(command, shell=True, capture_output=True, text=True, check=False)
        assert result.stdout + result.stderr == expected


def test_python_examples():
    examples = doctest.DocTestParser().get_doctest(blocks("pycon"), {}, "README", None, 0)
    result = doctest.DocTestRunner().run(examples)
    assert result.attempted
    assert not result.failed
