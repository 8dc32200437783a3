"""Matching the words around a number against the patterns."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from docnotes.citations.patterns import Pattern

NUMBERS = "{n}"
WORD = re.compile(r"[^\W\d_]+(?:[-‑'’.][^\W\d_]+)*\.?|\d+|[^\s,\x02\x03]")


class Phrase(NamedTuple):
    pattern: Pattern
    before: Sequence[frozenset[str]]
    """The words before the label, nearest first."""
    after: Sequence[frozenset[str]]


def folded(word: str) -> str:
    return word.lower().replace("‑", "-")


def phrase_fault(phrase: str) -> str | None:
    head, found, tail = phrase.partition(NUMBERS)
    if not found or NUMBERS in tail:
        return f"must hold {NUMBERS} once, where the number stands"
    if not re.search(r"[^\W\d_]\.?\s*$", head):
        return f"needs a word before {NUMBERS}"
    return None


def _words(text: str) -> list[frozenset[str]]:
    spaced = re.sub(r"([()\[\]])", r" \1 ", text.replace(",", " "))
    return [frozenset(folded(word).split("|")) for word in spaced.split()]


class Phrases:
    def __init__(self, patterns: Sequence[Pattern]) -> None:
        self.by_label: dict[str, list[Phrase]] = defaultdict(list)
        for pattern in patterns:
            head, _, tail = pattern.phrase.partition(NUMBERS)
            *before, labels = _words(head)
            phrase = Phrase(pattern, before[::-1], _words(tail))
            for label in labels:
                self.by_label[label.rstrip(".")].append(phrase)
        # Starting from the digit lets the regex engine skip all other text at C speed.
        endings = "|".join(
            sorted(
                {re.escape(label[-2:]) if label[1:] else rf"\W{label}" for label in self.by_label}
            )
        )
        gaps = "|".join(rf"(?<=(?i:{endings}){gap}.)" for gap in (r"\s", r"\.\s", r"\."))
        self.digits_after_label = re.compile(rf"[0-9](?<![0-9].)(?:{gaps}|(?<=\s\s.)|(?<=\Wn.))")

    def match(self, label: str, before: Sequence[str], after: Sequence[str]) -> Phrase | None:
        """`before` is nearest first. A full stop there ends a sentence, so it must match too."""
        for phrase in self.by_label[label]:
            if (
                len(before) >= len(phrase.before)
                and len(after) >= len(phrase.after)
                and all(word in words for word, words in zip(before, phrase.before, strict=False))
                and all(
                    word in words or word.rstrip(".") in words
                    for word, words in zip(after, phrase.after, strict=False)
                )
            ):
                return phrase
        return None
