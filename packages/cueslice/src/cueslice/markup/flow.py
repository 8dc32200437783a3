"""A payload as one run of visible text, with its markup held to the side."""

from dataclasses import dataclass, field

import regex

from ..width import SPACES
from .tokens import Dialect, Kind, Token

_UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\u3001-\u303f\u30fb\u30fc\uff01-\uff60…―]"
)


@dataclass(slots=True)
class Flow:
    """`text` has no line breaks and no spaces at its ends. Offsets refer to it."""

    text: str = ""
    sources: list[str] = field(default_factory=list)
    """How each character is written. A group stands at its first, and its others have ""."""
    tags: list[tuple[int, Token]] = field(default_factory=list)
    line_starts: list[int] = field(default_factory=list)
    """Where the second and later lines began."""
    broken: bool = False


def read_flow(payload: str, dialect: Dialect) -> Flow:
    flow = Flow()
    shown: list[str] = []
    gap = ""  # white space is held back until we see what follows it
    gap_tags: list[tuple[int, Token]] = []

    def append(text: str, sources: str | list[str]) -> None:
        nonlocal gap
        joiner = gap if shown else ""
        if "\n" in joiner:
            unspaced = _UNSPACED.match(shown[-1][-1]) and _UNSPACED.match(text[0])
            joiner = "" if unspaced else " "
            flow.line_starts.append(len(flow.sources) + len(joiner))
        flow.tags += [(len(flow.sources) + min(at, len(joiner)), tag) for at, tag in gap_tags]
        flow.sources += joiner
        flow.sources += sources
        shown.append(joiner + text)
        gap = ""
        gap_tags.clear()

    for token in dialect.tokens(payload):
        if token.kind is Kind.GROUP:
            append(token.shown, [token.raw] + [""] * (len(token.shown) - 1))
        elif token.kind is Kind.BROKEN:
            flow.broken = True
        elif not token.shown:
            gap_tags.append((len(gap), token))
        else:
            for number, line in enumerate(token.shown.split("\n")):
                body = line.lstrip(SPACES)
                gap += "\n" * bool(number) + line[: len(line) - len(body)]
                if words := body.rstrip(SPACES):
                    append(words, words)
                    gap = body[len(words) :]
    flow.tags += [(len(flow.sources), tag) for _, tag in gap_tags]
    flow.text = "".join(shown)
    return flow
