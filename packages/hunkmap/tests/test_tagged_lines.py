"""Every line has a tag of its own, so the tags alone say where each line must go."""

import itertools
import random
from collections import namedtuple
from dataclasses import replace

import pytest

from hunkmap import Result, Status, chain, compare, map_lines, parse, parse_commits

FILES, COMMITS = 60, 4
TRAPS = ["", "", "-- ", "++ ", "@@ -1 +1 @@ ", "\\ ", "diff --git ", "\f", "\u2028", "\r", " é"]
Version = namedtuple("Version", "path lines")


@pytest.fixture(scope="module", params=[1, 2])
def history(request, tmp_path_factory, open_repo):
    """A repository, and for each commit a list with the version of each file."""
    rng, tags = random.Random(request.param), itertools.count()

    def fresh(count):
        return [f"{rng.choice(TRAPS)}line {next(tags)} of the tagged text" for _ in range(count)]

    def edit(file):
        lines = list(file.lines)
        if len(lines) > 40 and rng.random() < 0.4:  # Similar enough for git to see the rename.
            return Version(f"moved/{next(tags)} b/é.txt", fresh(1) + lines[2:])
        for _ in range(rng.randrange(6)):
            at = rng.randint(0, len(lines))
            lines[at : at + rng.randrange(4)] = fresh(rng.randrange(4))
        return Version(file.path, lines)

    versions = [[Version(f"file {n}", fresh(rng.randrange(70))) for n in range(FILES)]]
    for _ in range(COMMITS):
        versions.append([edit(file) for file in versions[-1]])
    repo = open_repo(tmp_path_factory.mktemp("tagged"))
    repo.git("init", "--quiet")
    for before, after in itertools.pairwise([[], *versions]):
        repo.commit({file.path: None for file in before} | dict(after))
    return repo, versions


def steps_of(repo, context):
    return [
        parse(repo.git("diff", f"-U{context}", f"HEAD~{n + 1}", f"HEAD~{n}"))
        for n in reversed(range(COMMITS))
    ]


def expected(old, new, first, last):
    """The result for a range, by the tags."""
    number = {line: n for n, line in enumerate(new.lines, 1)}
    kept = {n: number[line] for n, line in enumerate(old.lines, 1) if line in number}
    inside = [kept[n] for n in range(first, last + 1) if n in kept]
    if len(inside) == last - first + 1 == inside[-1] - inside[0] + 1:
        return Result(Status.KEPT, new.path, inside[0], inside[-1], None, inside[0])
    above = max((n for n in kept if n < first), default=None)
    below = min((n for n in kept if n > last), default=None)
    start = kept.get(first) or kept.get(above, 0) + 1
    end = kept.get(last) or kept.get(below, len(new.lines) + 1) - 1
    cover = (start, end) if start <= end else None
    if inside:
        return Result(Status.EDITED, new.path, inside[0], inside[-1], cover, inside[0])
    nearest = above if above and (not below or first - above < below - last) else below
    return Result(Status.REMOVED, new.path, None, None, cover, kept.get(nearest))


def assert_follows_tags(diff, old, new, context=3):
    rng = random.Random(len(old.lines))
    for first in range(1, len(old.lines) + 1):
        for last in (first, min(first + rng.randint(1, 6), len(old.lines))):
            found, wanted = diff.map_range(old.path, first, last), expected(old, new, first, last)
            if context == 0 and found.nearest != wanted.nearest:
                # Nothing shows that a line follows the last edit, so the one above is given.
                assert found.nearest is None or new.lines[found.nearest - 1] in old.lines[:first]
                assert set(new.lines[wanted.nearest - 1 :]) <= set(old.lines)
                found = replace(found, nearest=wanted.nearest)
            assert found == wanted


@pytest.mark.parametrize("context", [0, 3, 10])
def test_git_diff_agrees_with_the_tags_in_both_directions(history, context):
    repo, versions = history
    for diff, (before, after) in zip(
        steps_of(repo, context), itertools.pairwise(versions), strict=True
    ):
        for old, new in zip(before, after, strict=True):
            assert_follows_tags(diff, old, new, context)
            assert_follows_tags(diff.invert(), new, old, context)


@pytest.mark.parametrize("context", [0, 3, 10])
def test_a_chain_agrees_with_each_step_in_turn(history, context):
    repo, versions = history
    steps = steps_of(repo, context)
    whole = chain(steps)
    for file in versions[0]:
        for start in range(1, len(file.lines) + 1):
            path, line = file.path, start
            for step in steps:
                result = step.map_line(path, line or 1)
                path, line = result.path, line and result.line
            result = whole.map_line(file.path, start)
            assert (result.path, result.line) == (path, line)


def test_a_chain_agrees_with_the_tags_however_it_is_grouped(history):
    repo, versions = history
    span = f"HEAD~{COMMITS}..HEAD"
    steps = steps_of(repo, 3)
    for whole in (
        chain([steps[0], chain(steps[1:])]),
        chain(step.invert() for step in reversed(steps)).invert(),
        chain(reversed(parse_commits(repo.git("log", "--patch", span)))),
        chain(parse_commits(repo.git("format-patch", "--stdout", span))),
    ):
        for old, new in zip(versions[0], versions[-1], strict=True):
            assert_follows_tags(whole, old, new)


def test_two_texts_agree_with_the_tags(history):
    _, versions = history
    for old, new in zip(versions[0], versions[-1], strict=True):
        diff = compare("\n".join(old.lines), "\n".join(new.lines))
        assert_follows_tags(diff, old, Version(old.path, new.lines))


def test_hunks_with_context_reduce_to_those_without(history):
    repo, versions = history
    bare, wide = (steps_of(repo, context)[0].files for context in (0, 10))
    assert bare == wide
    hunks = {file.old_path: file.hunks for file in wide}
    for old, new in zip(*versions[:2], strict=True):
        lines = range(1, len(old.lines) + 1)
        assert map_lines(hunks.get(old.path, ()), lines) == [
            expected(old, new, line, line).line for line in lines
        ]


def test_positions_count_the_lines_under_the_first_hunk_header(history):
    repo, versions = history
    text = repo.last_diff().decode()
    diff = parse(text)
    positions = {}
    for section in text.split("\ndiff --git "):
        rows = section.partition("\n@@ ")[2].split("\n")
        positions |= {row[1:]: position for position, row in enumerate(rows)}
    for old, new in zip(*versions[-2:], strict=True):
        for side, file in enumerate((old, new)):
            for line, tag in enumerate(file.lines, 1):
                position = diff.position(new.path, line, ("old", "new")[side])
                assert position == positions.get(tag)
                assert position is None or diff.lines_at(new.path, position)[side] == line
