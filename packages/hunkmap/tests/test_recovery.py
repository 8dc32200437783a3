import pytest

from hunkmap import chain, compare, parse

FILLER = [f"filler({n})" for n in range(20)]
BLOCK = ["def moved():", "    first()", "", "    second()", "}"]


def between(old, new):
    return compare("\n".join(old), "\n".join(new))


def found(diff, line, end_line=None, path="f"):
    result = diff.map_range(path, line, end_line or line, recover=True)
    return result.status, result.line


def test_a_reindented_line_is_found_only_on_request():
    diff = between(["a()", "b()", "a()"], ["if x:", "  a()", "  b()", "  a()"])
    assert diff.map_line("f", 2).status == "removed"
    assert [found(diff, line) for line in (1, 2, 3)] == [("reindented", n) for n in (2, 3, 4)]
    assert found(diff, 1, 3) == ("reindented", 2)
    assert found(diff.invert(), 3) == ("reindented", 2)


def test_a_block_whose_brace_the_diff_kept():
    diff = parse("@@ -1,2 +1,4 @@\n-call()\n+if (x) {\n }\n+  call()\n+end\n")
    assert found(diff, 1) == ("reindented", 3)


def test_a_moved_block_takes_its_blank_lines_and_braces_along():
    diff = between(BLOCK + FILLER, FILLER + BLOCK)
    assert [found(diff, line) for line in range(1, 6)] == [("moved", n) for n in range(21, 26)]
    assert found(diff, 1, 5) == ("moved", 21)
    assert found(diff, 1, 10**15) == ("edited", 1)
    assert found(diff, 6) == ("kept", 1)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        pytest.param(["x()", *FILLER], [*FILLER, "x()", "x()"], id="arrives twice"),
        pytest.param(["x()", "x()", *FILLER], [*FILLER, "x()"], id="leaves twice"),
        pytest.param(["x()", *FILLER], [*FILLER, "  x()"], id="moved and re-indented"),
        pytest.param(["}", *FILLER], [*FILLER, "}"], id="punctuation alone"),
        pytest.param(["x()", "x()"], ["  x()"], id="two for one"),
        pytest.param(["say('a b')"], ["say('ab')"], id="a space inside"),
    ],
)
def test_no_guess_without_evidence(old, new):
    assert found(between(old, new), 1) == ("removed", None)


def test_out_of_a_deleted_file_and_on_through_later_commits(repo):
    repo.commit({"f": BLOCK, "g": FILLER})
    repo.commit({"f": None, "g": FILLER + BLOCK})
    first = parse(repo.last_diff())
    repo.commit({"g": ["top", *FILLER, *(f"\t{line}" for line in BLOCK)]})
    both = chain([first, parse(repo.last_diff())])
    assert both.map_line("f", 2).status == "file_deleted"
    result = both.map_line("f", 2, recover=True)
    assert (result.status, result.path, result.line) == ("moved", "g", 23)
    assert found(both.invert(), 23, path="g") == ("moved", 2)


def test_a_range_that_was_torn_apart_is_not_recovered():
    diff = between(["x()", "y()", *FILLER], [*FILLER, "y()", "x()"])
    assert [found(diff, 1), found(diff, 1, 2)] == [("moved", 22), ("removed", None)]


def test_a_guess_can_be_lost_again():
    versions = ["x()"], ["  x()"], ["y()"]
    assert found(chain(map(between, versions, versions[1:])), 1) == ("removed", None)
