"""Other projects' sample diffs, which lie beside the repository, against git's own counts."""

import json
from pathlib import Path

import pytest

from hunkmap import ParseError, parse

FOLDER = Path(__file__).resolve().parents[3].parent / "shared" / "diffs"
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="../shared/diffs is absent")

# `git apply --numstat` reads neither of these.
COUNTS = {
    "unidiff-git_no_prefix.diff": {"files": 3, "added": 9, "removed": 3},
    "godiff-no_newline_both.diff": {"files": 1, "added": 1, "removed": 1},
}
REFUSED = {
    "wtp-cvs-header.diff": (9, "cut short"),
    "wtp-diff-context.diff": (3, "context diff"),
    "wtp-diff-default.diff": (1, "normal diff"),
    "godiff-sample_multi_file_new_win.diff": (14, "cut short: it lacks 0 old and 55 new"),
    "godiff-sample_multi_file_single_apple_in.diff": (29, "cut short: it lacks 3 old and 3 new"),
    "patchng-missing-hunk-line.diff": (14, "cut short: it lacks 1 old and 1 new"),
}


def read(name):
    return parse((FOLDER / name).read_bytes())


def test_every_other_file_has_the_counts_that_git_gives():
    index = map(json.loads, (FOLDER / "index.jsonl").read_text("utf-8").splitlines())
    wanted = {row["file"]: row["git_apply_numstat"] for row in index if row["file"] not in REFUSED}
    found = {}
    for name in wanted:
        files = read(name).files
        added, removed = sum(f.added for f in files), sum(f.removed for f in files)
        found[name] = {"files": len(files), "added": added, "removed": removed}
    assert found == wanted | COUNTS


@pytest.mark.parametrize("name", REFUSED)
def test_refused_with_the_true_cause(name):
    line, cause = REFUSED[name]
    with pytest.raises(ParseError, match=f"^line {line}: .*{cause}"):
        read(name)


@pytest.mark.parametrize(
    ("name", "path", "line", "expected"),
    [
        ("unidiff-git_no_prefix.diff", "file2", 16, ("kept", "file2", 22)),
        ("unidiff-bzr.diff", "removed_file", 1, ("file_deleted", None, None)),
        ("unidiff-svn.diff", "modified_file", 5, ("kept", "modified_file", 7)),
        ("wtp-git-bin.patch", "lorem.zip", 1, ("unknown", "lorem.zip", None)),
        ("gitdiff-copy_modify.patch", "file.txt", 3, ("kept", "file.txt", 3)),
        ("wtp-diff-unified-bad.diff", "lao", 9, ("kept", "tzu", 8)),
        (
            "godiff-sample_contains_added_deleted_files.diff",
            "file_2.txt",
            1,
            ("file_deleted", None, None),
        ),
    ],
)
def test_lines(name, path, line, expected):
    result = read(name).map_line(path, line)
    assert (result.status, result.path, result.line) == expected
