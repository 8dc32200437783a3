"""Follow lines through a diff."""

from hunkmap._compare import compare
from hunkmap._diff import Diff, chain, from_hunks
from hunkmap._edits import map_lines
from hunkmap._errors import HunkmapError, ParseError
from hunkmap._parsing import parse, parse_commits
from hunkmap._results import FileDiff, Result, Status

__version__ = "0.1.0"

__all__ = [
    "Diff",
    "FileDiff",
    "HunkmapError",
    "ParseError",
    "Result",
    "Status",
    "chain",
    "compare",
    "from_hunks",
    "map_lines",
    "parse",
    "parse_commits",
]
