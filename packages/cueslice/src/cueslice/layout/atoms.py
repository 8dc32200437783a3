"""Cutting a flow into atoms, the runs that are never broken, and pricing each break."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import regex

from ..markup.flow import Flow
from ..markup.tokens import Kind
from ..width import SPACES, positions
from . import costs
from .unspaced import CJK_CLOSER, unspaced_breaks
from .words import TITLES, Grammar, grammar_of

_WORD = re.compile(f"[^{SPACES}]+")
_QUOTES = r"[\p{Pe}\p{Pf}\p{Cf}\"'“\s]*"
_ENDING = regex.compile(
    rf"(?r)(?:(?P<sentence>[\p{{Sentence_Terminal}}…])|(?P<clause>[;:；：؛\p{{Pd}}])"
    rf"|(?P<comma>[,，、،])){_QUOTES}"
)
_INITIAL = regex.compile(r"(?!I\.$)(?:\p{Lu}\.)+")
_TRAILS = regex.compile(r"[\p{Pe}\p{Pf}\p{Pd}\p{Term}\p{Cf}\s…%‰€/\"]+")
_LEADS = regex.compile(r"[\p{Ps}\p{Pi}\p{Cf}\s¿¡]+")
_TURN_MARK = regex.compile(r"\p{Cf}*(?:[-‐–—―－]+|>>+)")
_LABEL = regex.compile(r"(?:\[[^\]]{1,40}\]|\p{Lu}[\p{Lu}\d_ .]{1,40}):")
_CONTEXT = 48  # characters of a word that matter for the break beside it


@dataclass(slots=True)
class Atoms:
    """Parallel lists, an entry for each atom. `cost` and `turn` describe the break before it."""

    start: list[int] = field(default_factory=list)
    stop: list[int] = field(default_factory=list)
    left: list[float] = field(default_factory=list)
    right: list[float] = field(default_factory=list)
    cost: list[int] = field(default_factory=list)
    turn: list[bool] = field(default_factory=list)
    """A new speaker or list item begins here, so the atom must start a line."""


def find_atoms(flow: Flow, half_width: bool) -> Atoms:
    text = flow.text
    x = positions(text, half_width)
    atoms = Atoms([0], [], [0], [], [0], [True])
    for stop, start, cost, turn in _breaks(flow):
        right, left = x[stop], x[start]
        if right is None or left is None or not flow.sources[start]:
            continue  # inside a grapheme or a group
        if right == atoms.left[-1] or left == x[-1]:
            continue  # one side would show nothing
        atoms.stop.append(stop)
        atoms.right.append(right)
        atoms.start.append(start)
        atoms.left.append(left)
        atoms.cost.append(cost)
        atoms.turn.append(turn)
    atoms.stop.append(len(text))
    atoms.right.append(x[-1] or 0)
    return atoms


def _breaks(flow: Flow) -> Iterator[tuple[int, int, int, bool]]:
    """Each break: where text stops and starts again, its cost, and whether a turn begins."""
    text = flow.text
    old_lines = set(flow.line_starts)
    inner = dict.fromkeys(old_lines, costs.OLD_LINE_END) | dict(unspaced_breaks(text))
    spans = _word_spans(text, sorted(inner))
    words = [text[start:stop] for start, stop in spans]
    grammar = grammar_of([word.lower() for word in words])
    turns = _marked_turns(flow)
    notes = _music_breaks(words) if "♪" in text or "♫" in text else {}
    word_starts_turn = True
    for index in range(1, len(words)):
        stop, start = spans[index - 1][1], spans[index][0]
        before, after = words[index - 1], words[index]
        ending = None if before[-1].isalnum() else _ending(text, stop)
        turn = start in turns or (
            # Inside a line, a dash opens a turn only after the end of a sentence.
            ending == "sentence" and start > stop and _TURN_MARK.match(after) is not None
        )
        bare_mark = word_starts_turn and _TURN_MARK.fullmatch(before)
        word_starts_turn = turn
        if bare_mark or (not after.isascii() and CJK_CLOSER.match(after)):
            continue
        if turn:
            yield stop, start, costs.SENTENCE, True
        elif index in notes:
            yield stop, start, notes[index], False
        elif start in old_lines or start == stop or not _glued(before, after):
            cost = _cost(before, after, ending, grammar, inner[start] if start == stop else None)
            # An old line end is worth keeping, unless a blind wrap put it after "the".
            if start in old_lines and (start == stop or cost < costs.AFTER_FUNCTION_WORD):
                cost = min(cost, costs.OLD_LINE_END)
            yield stop, start, cost, False


def _word_spans(text: str, inner_breaks: list[int]) -> list[tuple[int, int]]:
    spans = []
    pending = inner_breaks[::-1]
    for word in _WORD.finditer(text):
        start, stop = word.span()
        while pending and pending[-1] < stop:
            if (at := pending.pop()) > start:
                spans.append((start, at))
                start = at
        spans.append((start, stop))
    return spans


def _marked_turns(flow: Flow) -> set[int]:
    """Offsets where a voice tag, or a line that opens with a dash or a name, begins a turn."""
    text, lines = flow.text, flow.line_starts
    capitals = all(text[at].isupper() or text[at].isdigit() for at in lines)
    if len(lines) > 1 and capitals and not text.isupper():
        return set(lines)  # a list or a verse
    turns = {at for at in lines if _TURN_MARK.match(text, at) or _LABEL.match(text, at)}
    for offset, tag in flow.tags:
        if tag.kind is Kind.OPEN and tag.name == "v" and (word := _WORD.search(text, offset)):
            turns.add(word.start())
    return turns


def _music_breaks(words: list[str]) -> dict[int, int]:
    """Notes come in pairs around a lyric: break outside a pair, not between a note and its word."""
    found: dict[int, int] = {}
    notes = [index for index, word in enumerate(words) if word in ("♪", "♫", "♪♪")]
    for count, index in enumerate(notes):
        outside, inside = (index + 1, index) if count % 2 else (index, index + 1)
        found.setdefault(outside, costs.SENTENCE)
        found[inside] = costs.AFTER_TITLE
    return found


def _ending(text: str, stop: int) -> str | None:
    match = _ENDING.match(text, max(0, stop - _CONTEXT), stop)
    return match.lastgroup if match else None


def _glued(before: str, after: str) -> bool:
    """Punctuation set off by a space, as in French, stays with its word."""
    if not after[0].isalnum() and (_TRAILS.fullmatch(after) or after[0] in "\u2060\ufeff"):
        return True
    if before[-1].isalnum():
        return False
    return before[-1] in "\u2060\ufeff" or _LEADS.fullmatch(before) is not None


def _cost(before: str, after: str, ending: str | None, grammar: Grammar, inner: int | None) -> int:
    if ending == "sentence":
        if _is_title(before):
            return costs.AFTER_TITLE
        return costs.COMMA if after[0].islower() else costs.SENTENCE
    if ending:
        return costs.CLAUSE if ending == "clause" else costs.COMMA
    if before.lower() in grammar.leaning:
        return costs.AFTER_FUNCTION_WORD
    if after[0] in "([（「『《“«":
        return costs.BESIDE_BRACKET
    if inner is not None:
        return inner
    if before[-1] in ")]":
        return costs.BESIDE_BRACKET
    if after.lower() in grammar.conjunctions:
        return costs.BEFORE_CONJUNCTION
    if after.lower() in grammar.prepositions:
        return costs.PHRASE
    if (before.istitle() and after.istitle()) or before.isdigit():
        return costs.INSIDE_NAME
    return costs.SPACE


def _is_title(word: str) -> bool:
    """Whether the full stop of `word` belongs to a title or an initial, not to a sentence."""
    word = word.lstrip("(\"'“")
    return (word[:-1].lower() in TITLES and word[-1] == ".") or bool(_INITIAL.fullmatch(word))
