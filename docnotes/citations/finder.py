"""Finding typed references in the body and the notes, and telling certain from possible."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from docnotes.citations.numbers import Item, read_items
from docnotes.citations.patterns import (
    BUILT_IN,
    CHAPTER_WORDS,
    LABEL_KINDS,
    OF_WORDS,
    OTHER_SERIES,
    OWN_WORK,
    PLURAL_LABELS,
    SHORT_LABELS,
    Direction,
    Pattern,
    Strength,
)
from docnotes.citations.phrases import WORD, Phrase, Phrases, folded
from docnotes.model import Kind, Story, readable
from docnotes.numbering.analysis import Analysis
from docnotes.numbering.chapters import parse_chapter_number
from docnotes.numbering.fields import NOTE_FIELDS, field_name

_WINDOW = 90
_CHAPTER_WORDS = frozenset(CHAPTER_WORDS.split("|"))
_GENERIC_LABELS = frozenset({"note", "notes", "nota", "notas"})
_OWN_SERIES = r"\n\s*(?:Notes?|NOTES?)(?:\s*[:\d]|\s+(?i:to|for|on)\s|\s*\n)"
_SIGNALS = frozenset(
    {"see", "cf", "compare", "also", "but", "accord", "id", "ibid", "and", "the", "in", "as", "at"}
    | {"e.g", "contra", "generally", "siehe", "vgl", "voir", "véase", "ver", "s", "v", "text"}
)


class Citation(NamedTuple):
    story: Story
    start: int
    end: int
    items: Sequence[Item]
    kind: Kind | None
    direction: Direction | None
    strength: Strength
    chapter: int | None
    name: str
    """The capitalised word that it follows: the Smith of "Smith, supra note 12"."""
    managed: bool
    """A program such as a citation manager writes this text."""

    @property
    def text(self) -> str:
        return " ".join(readable(self.story.text[self.start : self.end]).split())

    @property
    def marks(self) -> tuple[tuple[str, ...], ...]:
        return tuple(tuple(number.mark for number in item) for item in self.items)


class _Spans:
    """Whether an offset lies in any of these ranges, which may nest."""

    def __init__(self, ranges: Sequence[tuple[int, int]]) -> None:
        ordered = sorted(ranges)
        self._starts = [start for start, _ in ordered]
        self._reach = list(accumulate((end for _, end in ordered), max))

    def __contains__(self, offset: int) -> bool:
        found = bisect_right(self._starts, offset)
        return found > 0 and offset < self._reach[found - 1]


@lru_cache(maxsize=8)
def _phrases(own: tuple[Pattern, ...]) -> Phrases:
    return Phrases((*own, *BUILT_IN))


def find_citations(analysis: Analysis, own_patterns: Sequence[Pattern] = ()) -> list[Citation]:
    finder = _Finder(analysis, _phrases(tuple(own_patterns)))
    manuscript = analysis.manuscript
    stories = (manuscript.body, *(store.story for store in manuscript.stores.values()))
    return [citation for story in stories for citation in finder.search(story)]


class _Finder:
    def __init__(self, analysis: Analysis, phrases: Phrases) -> None:
        self._analysis, self._phrases = analysis, phrases
        marks = {*analysis.marks.shown, *analysis.marks.intended}
        self._letter_marks = {mark for mark in marks if mark.isascii() and mark.isalpha()}

    def search(self, story: Story) -> Iterator[Citation]:
        names = [field_name(field.instruction) for field in story.fields]
        fields = [
            (name, field.start, field.end) for name, field in zip(names, story.fields, strict=True)
        ]
        live = _Spans([(start, end) for name, start, end in fields if name in NOTE_FIELDS])
        managed = _Spans([(start, end) for name, start, end in fields if name != "HYPERLINK"])
        covered = 0
        for start in self._candidates(story.text):
            citation = None if start < covered else self._read(story, start, live, managed)
            if citation:
                covered = citation.items[-1][-1].end
                yield citation

    def _candidates(self, text: str) -> list[int]:
        starts = self._phrases.number_starts(text)
        if self._letter_marks:
            labels = "|".join(map(re.escape, self._phrases.by_label))
            lettered = re.finditer(rf"\b(?i:{labels})\.?[^\S\n]+(?=([A-Za-z]+))", text)
            starts += [found.end() for found in lettered if found[1] in self._letter_marks]
        return sorted(starts)

    def _read(self, story: Story, start: int, live: _Spans, managed: _Spans) -> Citation | None:
        text = story.text
        window = max(start - _WINDOW, 0)
        window = max(window, text.rfind("\n", window, start) + 1)
        last_word = text[window:start].rstrip().rstrip(".").rpartition(" ")[2]
        ending = WORD.findall(last_word)[-1:]
        label = folded(ending[0]) if ending else ""
        if label not in self._phrases.by_label:
            return None
        all_items = read_items(text, start, label in PLURAL_LABELS, self._letter_marks)
        items = [typed for item in all_items if (typed := [n for n in item if n.start not in live])]
        if not items:
            return None
        end = all_items[-1][-1].end
        *earlier, label_word = WORD.finditer(text, window, start)
        # "As we note. 3 more" ends a sentence, and "N13" is a postcode.
        if (label_word[0].endswith(".") and len(label) > 3) or (
            label_word[0] == "N" and label_word.end() == start
        ):
            return None
        line_end = text.find("\n", end, end + _WINDOW)
        later = list(WORD.finditer(text, end, end + _WINDOW if line_end < 0 else line_end))
        earlier.reverse()
        chapter = _take_chapter(earlier, later)
        before, after = ([folded(word[0]) for word in words] for words in (earlier, later))
        phrase = self._phrases.match(label, before, after)
        if phrase is None or (before and before[0] in OTHER_SERIES):
            return None
        if not before and not phrase.after and phrase.pattern.strength < Strength.CERTAIN:
            return None  # A paragraph that opens "Note 3" is a label.
        lead = earlier[len(phrase.before) :]
        citation = Citation(
            story,
            (earlier[len(phrase.before) - 1] if phrase.before else label_word).start(),
            _end_of(later[len(phrase.after) - 1]) if phrase.after else end,
            items,
            phrase.pattern.kind or LABEL_KINDS.get(label),
            phrase.pattern.direction,
            phrase.pattern.strength,
            chapter,
            _name(lead),
            any(item[0].start in managed for item in items),
        )
        if phrase.pattern.conclusive:
            return citation
        return citation._replace(
            strength=self._weigh(citation, phrase, label_word[0], before, after)
        )

    def _weigh(
        self, found: Citation, phrase: Phrase, label: str, before: list[str], after: list[str]
    ) -> Strength:
        """Lower a phrase's strength where its surroundings allow another reading."""
        in_body = found.story is self._analysis.manuscript.body
        plain_label = folded(label).rstrip(".")
        rest = after[len(phrase.after) :]
        if not phrase.pattern.direction and not phrase.after and _points_elsewhere(rest):
            return Strength.DOUBTFUL
        if not phrase.before and plain_label in SHORT_LABELS and "".join(before[:1]).isdecimal():
            return Strength.DOUBTFUL  # "Smith 1997: 61, n. 8"
        if plain_label in _GENERIC_LABELS:
            opens_sentence = not before or before[0][-1] in ".!?(:"
            if label[0].isupper() and not opens_sentence:
                return Strength.DOUBTFUL
            if in_body and self._has_own_series:
                return Strength.DOUBTFUL
            if phrase.after and not phrase.before and rest[:1] in (["the"], ["a"], ["an"]):
                return min(found.strength, Strength.POSSIBLE)  # "Note 3 above the line"
        bracketed = plain_label in SHORT_LABELS and before[:1] == ["("] and phrase.before
        if bracketed and (in_body or label != plain_label):
            # In running text "(n 12)" is as often the size of a sample, and "(n. 8)" a number.
            return found.strength if self._names_its_note(found) else Strength.DOUBTFUL
        return found.strength

    @cached_property
    def _has_own_series(self) -> bool:
        """Whether the body has notes of its own, as under a table or in a set of accounts."""
        return re.search(_OWN_SERIES, self._analysis.manuscript.body.text) is not None

    @cached_property
    def _by_mark(self) -> dict[str, list[int]]:
        by_mark: dict[str, list[int]] = {}
        for index, mark in enumerate(self._analysis.marks.shown):
            by_mark.setdefault(mark, []).append(index)
        return by_mark

    def _names_its_note(self, found: Citation) -> bool:
        notes = self._by_mark.get(found.items[0][0].mark, ())
        return len(found.name) > 2 and any(
            found.name in self._analysis.note_text(index) for index in notes
        )


def _end_of(word: re.Match[str]) -> int:
    return word.start() + len(word[0].rstrip(".") or ".")


def _points_elsewhere(after: Sequence[str]) -> bool:
    return len(after) > 1 and after[0] in OF_WORDS and after[1].rstrip(".") not in OWN_WORK


def _take_chapter(earlier: list[re.Match[str]], later: list[re.Match[str]]) -> int | None:
    """Take "chapter 2" out of the words on either side, so that the phrase closes up."""

    def chapter(words: Sequence[re.Match[str]]) -> int | None:
        if len(words) == 2 and folded(words[0][0]).rstrip(".") in _CHAPTER_WORDS:
            return parse_chapter_number(words[1][0].rstrip("."))
        return None

    if earlier and not earlier[0][0].endswith(".") and (number := chapter(earlier[1::-1])):
        del earlier[:2]
        return number
    for skipped in (1, 2):  # "note 5 in chapter 2", "note 5 above in chapter 2"
        link = [folded(word[0]) for word in later[skipped - 1 : skipped]]
        if link and link[0] in OF_WORDS and (number := chapter(later[skipped : skipped + 2])):
            del later[skipped - 1 : skipped + 2]
            return number
    return None


def _name(lead: Sequence[re.Match[str]]) -> str:
    words = [word[0] for word in lead[:4]]
    if words[:2] in (["al.", "et"], ["al", "et"], ["others", "and"]):
        words = words[2:]
    name = words[0] if words else ""
    is_name = name[:1].isupper() and not name.endswith(".") and name.lower() not in _SIGNALS
    return re.sub(r"['’]s$", "", name) if is_name else ""
