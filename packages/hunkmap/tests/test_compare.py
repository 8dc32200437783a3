import random

from hypothesis import given
from hypothesis import strategies as st

from hunkmap import chain, compare

texts = st.lists(st.sampled_from("abcd"), max_size=15)


def between(old, new):
    return compare("\n".join(old), "\n".join(new))


def kept_lines(old, new):
    diff = between(old, new)
    pairs = [(n, line) for n in range(1, len(old) + 1) if (line := diff.map_line("f", n).line)]
    assert all(old[before - 1] == new[after - 1] for before, after in pairs)
    assert [after for _, after in pairs] == sorted({after for _, after in pairs})
    return len(pairs)


def longest_common_subsequence(old, new):
    row = [0] * (len(new) + 1)
    for line in old:
        above, row = row, [0]
        for j, other in enumerate(new):
            row.append(above[j] + 1 if line == other else max(row[j], above[j + 1]))
    return row[-1]


@given(texts, texts)
def test_keeps_as_many_lines_as_can_be_kept(old, new):
    assert kept_lines(old, new) == longest_common_subsequence(old, new)


@given(st.lists(texts, min_size=1, max_size=5))
def test_chains_of_repetitive_texts_agree_with_their_steps(versions):
    steps = list(map(between, versions, versions[1:]))
    whole = chain(steps)
    for start in range(1, len(versions[0]) + 1):
        line = start
        for step in steps:
            line = line and step.map_line("f", line).line
        result = whole.map_line("f", start)
        assert result.line == line
        assert (result.nearest or 0) <= len(versions[-1])


def test_a_large_block_that_moved_costs_only_itself():
    lines = [f"line {n}" for n in range(3000)]
    assert kept_lines(lines, lines[1000:] + lines[:1000]) == 2000


def test_many_edits_among_repeated_lines():
    rng = random.Random(0)
    old = rng.choices("abcdefgh", k=6000)
    new = [line for line in old if rng.random() > 0.1]
    assert kept_lines(old, new) > 0.99 * len(new)


def test_line_ends_and_encodings_are_no_change():
    assert compare("é\nb", "é\r\nb\r\n".encode("utf-16")).files[0].hunks == ()


def test_binary_content_is_unknown_unless_equal():
    assert compare(b"\0a", b"\0b").map_line("f", 1).status == "unknown"
    assert compare(b"\0a", b"\0a").map_line("f", 1).status == "kept"
