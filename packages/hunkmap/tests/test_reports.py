"""What users of other tools reported. Each test names the public report that it rebuilds."""

import pytest

from hunkmap import HunkmapError, chain, compare, parse

CODE = [f"statement({n})" for n in range(1, 61)]
IMPORTS = [f"import module{n}" for n in range(19)]


def changed(repo, before, after, *options, path="f"):
    repo.commit({path: before})
    repo.commit({path: after})
    return parse(repo.last_diff(*options))


def test_a_comment_moves_with_its_code(repo):
    """go-gitea/gitea#30844"""
    assert changed(repo, CODE, IMPORTS + CODE).map_line("f", 39).line == 58


def test_shifted_code_inside_a_hunk_is_not_outdated(repo):
    """go-gitea/gitea#12722"""
    diff = changed(repo, CODE, [*CODE[:9], "one", "two", *CODE[10:]])
    assert [diff.map_line("f", line).line for line in (9, 10, 11)] == [9, None, 12]


def test_a_force_push_during_review(repo):
    """go-gitea/gitea#21113"""
    repo.commit({"f": CODE})
    repo.commit({"f": [*CODE[:30], "reviewed", *CODE[30:]]})
    reviewed = parse(repo.last_diff())
    repo.git("switch", "--quiet", "--create", "rewritten", "HEAD~")
    repo.commit({"f": [*IMPORTS, *CODE[:30], "reviewed", *CODE[30:]]})
    assert parse(repo.git("diff", "main", "rewritten")).map_line("f", 31).line == 50
    by_way_of_base = chain([reviewed.invert(), parse(repo.last_diff())])
    assert by_way_of_base.map_line("f", 32).line == 51


@pytest.mark.parametrize("context", ["-U0", "-U3"])
def test_the_nearest_line_is_never_past_the_end(repo, context):
    """harrisoncramer/gitlab.nvim#158"""
    assert changed(repo, CODE, CODE[:10], context).map_line("f", 60).nearest == 10
    assert changed(repo, CODE, [], context).map_line("f", 60).nearest is None


def test_jump_to_the_code_that_replaced_a_line(repo):
    """isaacs/github#1682"""
    diff = changed(repo, CODE, [*IMPORTS, *CODE[:9], "one", "two", *CODE[10:]])
    assert diff.map_line("f", 10).replacement == (29, 30)


def test_github_positions():
    """GovAlta/adsp-monorepo#5536, and sourcegraph/go-diff#20 for the line with a backslash."""
    first = "@@ -1,2 +1,3 @@\n a\n+b\n c\n"
    second = "@@ -9 +10 @@\n-y\n\\ No newline at end of file\n+z\n"
    diff = parse(f"--- a/e\n+++ b/e\n{first}--- a/f\n+++ b/f\n{first}{second}")
    assert [diff.position("f", line) for line in (1, 2, 3, 4, 10)] == [1, 2, 3, None, 7]
    assert diff.position("f", 9, "old") == diff.invert().position("f", 9, "new") == 5
    assert diff.position("untouched", 1) is None
    nothing = (None, None)
    assert [diff.lines_at("f", position) for position in range(9)] == [
        *(nothing, (1, 1), (None, 2), (2, 3), nothing, (9, None), nothing, (None, 10), nothing)
    ]
    with pytest.raises(HunkmapError, match="'old' or 'new'"):
        diff.position("f", 1, "LEFT")
    with pytest.raises(HunkmapError, match="need a parsed diff"):
        compare("a", "b").position("f", 1)


@pytest.mark.parametrize(
    ("path", "options"),
    [
        pytest.param("docs/Bug 排查.md", [], id="matiasb/python-unidiff#119"),
        pytest.param("a/my file.py", ["--no-prefix"], id="Bachmann1234/diff_cover#93"),
        pytest.param("plan b/résumé.md", [], id="OWASP/OpenCRE#1032"),
    ],
)
def test_paths_come_through_whole(repo, path, options):
    (file,) = changed(repo, CODE, CODE[1:], *options, path=path).files
    assert (file.old_path, file.new_path) == (path, path)
