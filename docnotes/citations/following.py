"""Making typed references follow their notes: what to edit, and what to leave and report."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from docnotes.citations.finder import Citation
from docnotes.citations.numbers import Item, Number, shortened
from docnotes.citations.patterns import Strength
from docnotes.citations.resolver import Problem, Resolution, Resolver, Scheme, place_in_book
from docnotes.numbering.analysis import Analysis
from docnotes.wording import quoted

if TYPE_CHECKING:
    from docnotes.citations.history import History

_PROBLEMS: Mapping[Problem, str] = {
    "no-note": "no note has the mark {mark} here",
    "several": "more than one note could be meant by {mark}",
    "uncertain": "the marks around it are uncertain",
    "two-readings": "{mark} names one note by Word's marks and another by the intended ones",
    "unknown-chapter": "the headings do not show which chapter it means",
}


class Retyping(NamedTuple):
    """A citation's numbers that change or become fields, each with its note's reference."""

    citation: Citation
    numbers: Sequence[tuple[Number, str, int]]

    @property
    def new_text(self) -> str:
        text, position, parts = self.citation.story.text, self.citation.start, []
        for number, new, _ in self.numbers:
            parts += [text[position : number.start], new]
            position = number.end
        return "".join([*parts, text[position : self.citation.end]])


class _LeftAloneError(Exception):
    """Its arguments are the reasons."""


class Follower:
    """`new` numbers the same references, or those of them that `survivors` gives a place."""

    def __init__(
        self,
        analysis: Analysis,
        new: Scheme,
        *,
        link: bool,
        renumbered: bool,
        history: "History | None" = None,
        accepted: Scheme | None = None,
        survivors: Mapping[int, int] | None = None,
    ) -> None:
        self._analysis, self._new, self._link, self._history = analysis, new, link, history
        self._accepted, self._survivors = accepted, survivors
        self._resolver = Resolver(analysis)
        self._renumbered = renumbered
        self.retypings: list[Retyping] = []
        self.warnings: list[str] = []

    def follow(self, citation: Citation) -> None:
        history = self._history
        earlier = history.unchanged_since(citation) if history else None
        doubt = history.doubt_about(citation) if history else None
        numbers = []
        reasons = [f"it may be an old reference in new words: {doubt}"] if doubt else []
        for position, item in enumerate(() if doubt else citation.items):
            try:
                if history and earlier:
                    targets = self._old_targets(history, earlier, earlier.items[position])
                else:
                    targets = self._present_targets(citation, item)
                if targets:
                    numbers += self._retype(citation, item, targets, earlier)
            except _LeftAloneError as reason:
                reasons += reason.args
        if numbers:
            self.retypings.append(Retyping(citation, numbers))
            if citation.open_ended:
                reasons.append("the number after it may be a page, or one more note")
            if history and earlier and history.has_broken_range(earlier):
                reasons.append("a note inside its range has moved out of it")
        if reasons and citation.story.is_shown(citation.start):
            place = self._analysis.place_at(citation.story, citation.start, self._new.marks)
            outcome = "is retyped, but check it" if numbers else "is left as typed"
            why = "; ".join(dict.fromkeys(reasons))
            self.warnings.append(f"{place.short}: {quoted(citation.text)} {outcome}: {why}")

    def _present_targets(self, citation: Citation, item: Item) -> list[int]:
        if not self._renumbered and not self._link:
            return []
        found = [self._resolver.resolve(citation, number.mark) for number in item]
        for number, resolution in zip(item, found, strict=True):
            if resolution.problem and self._is_worth_a_warning(citation, number, resolution):
                raise _LeftAloneError(_PROBLEMS[resolution.problem].format(mark=number.mark))
        targets = [resolution.target for resolution in found if resolution.target is not None]
        return targets if len(targets) == len(item) else []

    def _is_worth_a_warning(self, citation: Citation, number: Number, found: Resolution) -> bool:
        if citation.strength == Strength.CERTAIN:
            return True
        return any(self._new.labels[index] != number.mark for index in found.candidates)

    def _old_targets(self, history: "History", earlier: Citation, item: Item) -> list[int]:
        comparison = history.comparison
        targets = []
        for number in item:
            found = history.resolver.resolve(earlier, number.mark)
            if found.target is None:
                if earlier.strength != Strength.CERTAIN or found.problem is None:
                    return []
                problem = _PROBLEMS[found.problem].format(mark=number.mark)
                raise _LeftAloneError(f"in the old version, {problem}")
            target = comparison.new_of.get(found.target)
            if target is None:
                text = quoted(comparison.old.analysis.note_text(found.target), 40)
                raise _LeftAloneError(f"its note, {number.mark} ({text}), was deleted")
            if target in comparison.unsure:
                scheme, index = self._written(target, True)
                raise _LeftAloneError(
                    f"the old note {number.mark} and the new note {scheme.labels[index]} "
                    "differ too much to be sure that they are one"
                )
            targets.append(target)
        return targets

    def _written(self, target: int, from_history: bool) -> tuple[Scheme, int]:
        if from_history and self._accepted and self._survivors is not None:
            return self._accepted, self._survivors[target]
        return self._new, target

    def _retype(
        self, citation: Citation, item: Item, targets: Sequence[int], earlier: Citation | None
    ) -> list[tuple[Number, str, int]]:
        from_history = earlier is not None
        # "Smith (n 2)" in the body is believed for naming its note, as it did in the old version.
        strength = (earlier or citation).strength
        scheme = self._written(targets[0], from_history)[0]
        indexes = [self._written(target, from_history)[1] for target in targets]
        labels = [scheme.labels[index] for index in indexes]
        changed = labels != [number.mark for number in item]
        position = self._resolver.position_of(citation)
        kind = scheme.marks.references[indexes[0]].kind
        runs = {scheme.run_of(index) for index in indexes}
        if not citation.chapter and position is not None:
            runs.add(scheme.run_at(kind, position))
        known = all(scheme.marks.certain[index] and scheme.labels[index] for index in indexes)
        is_certain = strength == Strength.CERTAIN
        if not changed and len(runs) == 1 and known and not (self._link and is_certain):
            return []

        if not known:
            raise _LeftAloneError("its note's new mark is uncertain")
        now = " to ".join(labels)
        if len(runs) > 1:
            now = " to ".join(place_in_book(self._analysis, scheme, index) for index in indexes)
        if not is_certain:
            old = " to ".join(number.mark for number in item)
            raise _LeftAloneError("it may not mean a note of this document", f"{old} is now {now}")
        if len(runs) > 1:
            raise _LeftAloneError(f"the bare number would mislead: it now means {now}")
        if citation.managed:
            raise _LeftAloneError(f"a citation manager or field writes it; it should read {now}")
        if from_history and len(indexes) == 2 and indexes[0] >= indexes[1]:
            raise _LeftAloneError(f"its ends have changed places, and are now {now}")
        if len(item) == 2 and not self._link:
            labels[1] = shortened(labels[0], labels[1], like=item[1])
        return [
            (number, label, target)
            for number, label, target in zip(item, labels, targets, strict=True)
            if self._link or label != number.typed
        ]
