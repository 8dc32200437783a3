"""What an older version tells about today's typed references."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from itertools import pairwise

from docnotes.citations.finder import Citation
from docnotes.citations.resolver import Resolver
from docnotes.citations.versions import Comparison, Version
from docnotes.model import KINDS

_WORDS = re.compile(r"[^\W\d_]+|\d+")
_CITED_NUMBERS = re.compile(r"\d+(?:\s*[-–,]\s*\d+)*")
_SAME_AS_BEFORE = re.compile(
    r"(?i)[\s(\[]*(?:(?:see|cf\.?|but|also)\s+)*(id|ibid|idem|ibidem|ebd)\b"
)

_Key = Callable[[Citation], Hashable]


def _surroundings(before: int, after: int) -> _Key:
    """A citation's neighbouring words. Numbers are left out, since mending changes them."""

    def key(citation: Citation) -> Hashable:
        text = citation.story.text
        head = text[max(0, citation.start - 200) : citation.start].rpartition("\n")[2]
        tail = text[citation.end : citation.end + 200].partition("\n")[0]
        earlier, later = (_WORDS.findall(_CITED_NUMBERS.sub(" ", part)) for part in (head, tail))
        return (*earlier[-before:], _CITED_NUMBERS.sub("#", citation.text), *later[:after])

    return key


_WIDE, _NEAR, _NAME = _surroundings(8, 5), _surroundings(3, 0), _surroundings(1, 0)
_BODY = -1


class History:
    """Pairs each citation with its older self. Never by its number: that would shift it twice."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.resolver = Resolver(comparison.old.analysis)
        self._earlier: dict[tuple[str, int], Citation] = {}
        self._doubted: set[tuple[str, int]] = set()
        old_hosts, new_hosts = _by_host(comparison.old), _by_host(comparison.new)
        unpaired = []
        for host, news in new_hosts.items():
            other = _BODY if host == _BODY else comparison.old_of.get(host)
            olds = [] if other is None else old_hosts.get(other, [])
            for key in (_WIDE, _NEAR) if host == _BODY else (_WIDE, _NEAR, _NAME):
                if news and olds:
                    self._pair(olds, news, key)
            unpaired += news
        left_over = {(old.name, old.marks) for olds in old_hosts.values() for old in olds}
        self._doubted.update(_id(new) for new in unpaired if (new.name, new.marks) in left_over)

    def unchanged_since(self, citation: Citation) -> Citation | None:
        """The older citation, if this one still reads as it did."""
        return self._earlier.get(_id(citation))

    def is_doubted(self, citation: Citation) -> bool:
        """It reads like an older one, but stands among other words."""
        return _id(citation) in self._doubted

    def displaced_ibids(self) -> Iterator[tuple[int, str]]:
        """Notes that open with "Id." or "Ibid." and now follow a different note."""
        comparison = self.comparison
        old_previous, new_previous = _previous(comparison.old), _previous(comparison.new)
        for index, other in sorted(comparison.old_of.items()):
            before, old_before = new_previous.get(index), old_previous.get(other)
            if old_before != (None if before is None else comparison.old_of.get(before, -1)):
                opening = _SAME_AS_BEFORE.match(comparison.new.analysis.note_text(index))
                if opening:
                    yield index, f"{opening[1]}."

    def _pair(self, olds: list[Citation], news: list[Citation], key: _Key) -> None:
        """Pair those with the same surroundings, and take them out of both lists."""
        groups: dict[Hashable, tuple[list[Citation], list[Citation]]] = defaultdict(
            lambda: ([], [])
        )
        for side, citations in enumerate((olds, news)):
            for citation in citations:
                groups[key(citation)][side].append(citation)
            citations.clear()
        for earlier, later in groups.values():
            if len(earlier) != len(later):
                olds += earlier
                news += later
                continue
            if sorted(old.marks for old in earlier) == sorted(new.marks for new in later):
                earlier, later = (sorted(side, key=_marks) for side in (earlier, later))
            for old, new in zip(earlier, later, strict=True):
                if old.marks == new.marks and old.chapter == new.chapter:
                    self._earlier[_id(new)] = old


def _marks(citation: Citation) -> tuple[tuple[str, ...], ...]:
    return citation.marks


def _id(citation: Citation) -> tuple[str, int]:
    return citation.story.role, citation.start


def _by_host(version: Version) -> dict[int, list[Citation]]:
    hosts = defaultdict(list)
    for citation in version.citations:
        story = citation.story
        host = _BODY if story.role == "body" else version.analysis.host_of(story, citation.start)
        if host is not None:
            hosts[host].append(citation)
    return dict(hosts)


def _previous(version: Version) -> dict[int, int]:
    references = version.analysis.references
    return {
        later: earlier
        for kind in KINDS
        for earlier, later in pairwise(n for n in version.notes if references[n].kind == kind)
    }
