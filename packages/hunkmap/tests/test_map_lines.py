import pytest

from hunkmap import HunkmapError, from_hunks, map_lines

CONTRACT = [
    ([(5, 2, 5, 3)], [4, 5, 6, 7, 8], [4, None, None, 8, 9]),
    ([(5, 0, 6, 1)], [5, 6, 7], [5, 7, 8]),
    ([(3, 1, 2, 0)], [2, 3, 3, 4, 10], [2, None, None, 3, 9]),
    ([(0, 0, 1, 2)], [1, 2], [3, 4]),
    (
        [(2, 1, 2, 2), (10, 3, 11, 1), (20, 0, 19, 4)],
        [1, 2, 3, 9, 10, 13, 20, 21],
        [1, None, 4, 10, None, 12, 19, 24],
    ),
    ([(7, 2, 7, 5)], [8, 9, 10], [None, 12, 13]),
    ([(4, 3, 3, 0)], [6, 7], [None, 4]),
    ([], [1, 1], [1, 1]),
    ([(5, 0, 6, 2)], [5, 6, 7], [5, 8, 9]),
    ([(3, 2, 2, 0)], [2, 3, 4, 5, 10], [2, None, None, 3, 8]),
    ([], [1, 2], [1, 2]),
    ([(5, 0, 6, 3)], [5, 6, 7], [5, 9, 10]),
    ([(3, 3, 2, 0)], [2, 3, 5, 6, 10], [2, None, None, 3, 7]),
    ([], [1, 3], [1, 3]),
    ([(5, 0, 6, 4)], [5, 6, 7], [5, 10, 11]),
    ([(3, 4, 2, 0)], [2, 3, 6, 7, 10], [2, None, None, 3, 6]),
    ([], [1, 4], [1, 4]),
    ([(5, 0, 6, 5)], [5, 6, 7], [5, 11, 12]),
    ([(3, 5, 2, 0)], [2, 3, 7, 8, 10], [2, None, None, 3, 5]),
    ([], [1, 5], [1, 5]),
]


@pytest.mark.parametrize(("hunks", "lines", "expected"), CONTRACT)
def test_contract(hunks, lines, expected):
    assert map_lines(hunks, lines) == expected
    assert map_lines(reversed(hunks), iter(lines)) == expected
    assert [from_hunks(hunks).map_line("any", line).line for line in lines] == expected


def test_hunks_may_touch():
    hunks = [(2, 1, 1, 0), (2, 0, 2, 3), (3, 1, 5, 1), (3, 0, 5, 0)]
    assert map_lines(hunks, [1, 2, 3, 4]) == [1, None, None, 6]
    assert from_hunks(hunks).files[0].hunks == ((2, 2, 2, 4),)


@pytest.mark.parametrize(
    ("hunks", "lines", "message"),
    [
        ([(1, 3, 1, 1), (3, 1, 2, 1)], [1], "overlap at old line 3"),
        ([(1, 3, 1, 1), (1, 0, 2, 1)], [1], "overlap at old line 2"),
        ([(1, -1, 1, 1)], [1], "negative"),
        ([(0, 1, 1, 1)], [1], "before line 1"),
        ([(1, 1, 1)], [1], "four whole numbers"),
        ([(1.5, 1, 1, 1)], [1], "four whole numbers"),
        ([], [0], "no line 0"),
    ],
)
def test_refusals(hunks, lines, message):
    with pytest.raises(HunkmapError, match=message):
        map_lines(hunks, lines)
