"""The forms of a typed reference, as data.

A phrase is words with `{n}` where the numbers stand; `|` separates a word's alternatives. Case and
commas do not matter. The first phrase that fits decides.
"""

from enum import IntEnum
from typing import Literal, NamedTuple

from docnotes.model import Kind

Direction = Literal["back", "forward"]


class Strength(IntEnum):
    DOUBTFUL = 0
    """Probably not about a note: mentioned only when that note's mark changes."""
    POSSIBLE = 1
    CERTAIN = 2


class Pattern(NamedTuple):
    phrase: str
    direction: Direction | None = None
    strength: Strength = Strength.CERTAIN
    kind: Kind | None = None
    conclusive: bool = False
    """Nothing around the phrase can make it mean something else."""


LABEL_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("footnote", "footnotes", "fn", "fns", "fnn"), "footnote"),
    **dict.fromkeys(("fußnote", "fußnoten", "fussnote", "fussnoten"), "footnote"),
    **dict.fromkeys(("endnote", "endnotes", "endnoten"), "endnote"),
}
PLURAL_LABELS = frozenset(
    {"notes", "nn", "footnotes", "endnotes", "fns", "fnn", "notas"}
    | {"fußnoten", "fussnoten", "endnoten", "anmerkungen"}
)
SHORT_LABELS = frozenset({"n", "nn"})

_NAMED = "footnote|footnotes|endnote|endnotes|fn|fns|fnn"
_ENGLISH = f"note|notes|n|nn|{_NAMED}"
_GERMAN = "fn|fußnote|fußnoten|fussnote|fussnoten|endnote|endnoten|anm|anmerkung|anmerkungen"
_FRENCH = "note|notes|n"
_SPANISH = "nota|notas|n"
_ANY = f"{_ENGLISH}|{_GERMAN}|{_SPANISH}"
_SEE = "see|cf|cf.|c.f.|compare|q.v."


def _both_ways(label: str, back: str, forward: str, link: str = "") -> list[Pattern]:
    directions: tuple[tuple[str, Direction], ...] = ((back, "back"), (forward, "forward"))
    patterns = []
    for words, direction in directions:
        patterns.append(Pattern(f"{words} {label} {{n}}", direction))
        patterns.append(Pattern(f"{label} {{n}} {words}", direction))
        if link:
            patterns.append(Pattern(f"{words} {link} {label} {{n}}", direction))
    return patterns


BUILT_IN: tuple[Pattern, ...] = (
    *(
        pattern._replace(conclusive=True)
        for pattern in (
            *_both_ways(_ANY, "supra|ante", "infra", "at|in"),
            Pattern(f"supra text accompanying|at {_ENGLISH} {{n}}", "back"),
            Pattern(f"infra text accompanying|at {_ENGLISH} {{n}}", "forward"),
        )
    ),
    *_both_ways(_ENGLISH, "above", "below", "at|in"),
    *_both_ways(_GERMAN, "oben|s.o.|o.", "unten|s.u.", "in|bei"),
    Pattern(f"s. u. {_GERMAN} {{n}}", "forward"),
    *_both_ways(_FRENCH, "ci-dessus", "ci-dessous|ci-après", "la|les"),
    *_both_ways(_FRENCH, "plus haut", "plus bas|loin", "la|les"),
    *_both_ways(_SPANISH, "arriba", "abajo", "la|las"),
    *_both_ways(_SPANISH, "más arriba", "más abajo|adelante", "la|las"),
    Pattern(f"accompanying {_ENGLISH} {{n}}"),
    Pattern(f"text at|to {_ENGLISH} {{n}}"),
    Pattern(f"{_ENGLISH} {{n}} and accompanying text"),
    Pattern("( n|nn {n} )"),
    Pattern(f"{_SEE} {_ENGLISH} {{n}}"),
    Pattern(f"{_SEE} also|further|generally|e.g. {_ENGLISH} {{n}}"),
    Pattern(f"{_NAMED}|{_GERMAN} {{n}}", strength=Strength.POSSIBLE),
    Pattern("note|notes|nota|notas {n}", strength=Strength.DOUBTFUL),
)

# "Guidance note 4 above" names another series.
OTHER_SERIES = frozenset(
    {"guidance", "explanatory", "practice", "table", "technical", "briefing", "information"}
    | {"promissory", "application", "release", "policy", "research", "advice", "figure"}
)
# "Footnote 43 on page 275 of ..." is in another work, unless one of OWN_WORK follows.
OF_WORDS = frozenset({"of", "in", "on", "to", "at", "de", "du", "des", "der", "dans", "del", "bei"})
OWN_WORK = frozenset({"this", "which", "particular", "fine", "passing"})
CHAPTER_WORDS = "chapter|chap|ch|kapitel|kap|chapitre|capítulo|cap"
RANGE_WORDS = "to|through|bis|à|a"
AND_WORDS = "and|or|&|und|et|y"
