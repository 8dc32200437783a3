"""What the caller asks of `renumber` or `convert`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from docnotes.citations.patterns import Pattern
from docnotes.errors import OptionError
from docnotes.model import KINDS, LARGEST_ID, Kind
from docnotes.numbering.formats import FORMATS
from docnotes.wording import choice

RESTARTS = ("section", "never", "page", "chapter")


@dataclass(frozen=True)
class Options:
    restart: str | Sequence[int] | None = None
    start: int | None = None
    number_format: str | None = None
    kind: Kind | None = None
    chapter_style: str | None = None
    chapter_level: int | None = None
    keep_marks: bool = False
    drop_orphans: bool = False
    make_automatic: bool = False
    keep_typed: bool = False
    link: bool = False
    track: bool = False
    author: str = "docnotes"
    force: bool = False
    dry_run: bool = False
    with_map: bool = True
    convert_to: Kind | None = None
    convert_all: bool = False
    position: str | None = None
    patterns: Sequence[Pattern] = ()
    chained: bool = False
    chained_starts: Mapping[Kind, int] = field(default_factory=dict)

    def start_of(self, kind: Kind) -> int | None:
        return self.chained_starts.get(kind, self.start)

    def validated(self, since: bool = False, chain: bool = False) -> "Options":
        for option, value, known in (
            ("--number-format", self.number_format, FORMATS),
            ("--kind", self.kind, KINDS),
            ("--position", self.position, ("section", "document")),
        ):
            if value is not None:
                choice(option, value, known)
        for option, number, largest in (
            ("--start", self.start, LARGEST_ID),
            ("--chapter-level", self.chapter_level, 9),
        ):
            if number is not None and not (type(number) is int and 1 <= number <= largest):
                raise OptionError(f"{option} must be from 1 to {largest}, not {number!r}")
        if not self.author.isprintable() or not self.author:
            raise OptionError("--author must be a printable name")
        self._refuse_clashes(since, chain)
        return replace(self, restart=_parse_restart(self.restart), chained=chain)

    def _refuse_clashes(self, since: bool, chain: bool) -> None:
        given = {
            "--restart": self.restart is not None,
            "--start": self.start is not None,
            "--number-format": self.number_format is not None,
            "--make-automatic": self.make_automatic,
            "--chain": chain,
            "--keep-marks": self.keep_marks,
            "--keep-typed": self.keep_typed,
            "--link": self.link,
            "--since": since,
            "--chapter-style": self.chapter_style is not None,
            "--chapter-level": self.chapter_level is not None,
        }
        for option, others in (
            ("--keep-marks", "--restart --start --number-format --make-automatic --chain"),
            ("--keep-typed", "--link --since"),
            ("--chapter-style", "--chapter-level"),
        ):
            for other in others.split():
                if given[option] and given[other]:
                    raise OptionError(f"{option} cannot be used with {other}")
        for option in ("--chapter-style", "--chapter-level"):
            if given[option] and self.restart != "chapter":
                raise OptionError(f"{option} needs --restart chapter")
        if self.position and self.convert_to != "endnote":
            raise OptionError("--position places endnotes, so it needs --to endnotes")


def _parse_restart(restart: str | Sequence[int] | None) -> str | tuple[int, ...] | None:
    if restart is None:
        return None
    if isinstance(restart, str):
        if not re.fullmatch(r"[\s,]*(-?\d{1,9}(?!\d)[\s,]*)+", restart):
            return choice("--restart", restart, RESTARTS)
        return tuple(map(int, restart.replace(",", " ").split()))
    if isinstance(restart, int) or not all(type(number) is int for number in restart):
        raise OptionError(f"--restart takes a name or a list of sections, not {restart!r}")
    return tuple(restart)


def target_kind(to: str) -> Kind:
    plural = to if to.endswith("s") else f"{to}s"
    return (
        "endnote" if choice("--to", plural, ("footnotes", "endnotes")) == "endnotes" else "footnote"
    )
