"""What a run tells its caller."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Problem:
    """A cue that breaks a limit or cannot be read.

    `line` is the input line that holds the cue's times, from 1. `rule` is the limit, spelled as
    its option (`max-chars`), or `malformed`. `cause` says why splitting did not mend it, and is
    None where splitting was not tried or could never help.
    """

    line: int
    rule: str
    message: str
    cause: str | None = None


@dataclass(frozen=True, slots=True)
class Report:
    """How many cues were read, split and only rewrapped, and what is still wrong."""

    cues: int
    split: int
    rewrapped: int
    problems: tuple[Problem, ...]
