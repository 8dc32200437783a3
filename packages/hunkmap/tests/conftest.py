import os
import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    max_examples=200,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "long", settings.get_profile("quick"), max_examples=20_000, derandomize=False
)
settings.load_profile(os.environ.get("HUNKMAP_FUZZ", "quick"))


class Repo:
    """A git repository that the user's own settings do not reach."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.env = {name: value for name, value in os.environ.items() if name[:4] != "GIT_"}
        self.env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        for role in ("AUTHOR", "COMMITTER"):
            self.env |= {f"GIT_{role}_NAME": "Test", f"GIT_{role}_EMAIL": "test@example.com"}

    def git(self, *arguments, ok=(0,)):
        done = subprocess.run(
            ["git", *arguments], cwd=self.folder, env=self.env, capture_output=True, check=False
        )
        assert done.returncode in ok, done.stderr
        return done.stdout

    def commit(self, files, message="Change"):
        """Each file is a list of lines, its bytes, or None to delete it."""
        for name, content in files.items():
            path = self.folder / name
            if content is None:
                path.unlink()
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            if not isinstance(content, bytes):
                content = "".join(f"{line}\n" for line in content).encode()
            path.write_bytes(content)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "-m", message)

    def last_diff(self, *options):
        return self.git("diff", *options, "HEAD~", "HEAD")


@pytest.fixture(scope="session")
def open_repo():
    return Repo


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path)
    repo.git("init", "--quiet", "--initial-branch=main")
    return repo
