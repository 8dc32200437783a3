"""The engine: the numbers that notes are meant to have."""

from collections.abc import Hashable, Iterable, Sequence


def first_numbers(sections: Iterable[tuple[int | None, int]]) -> list[int]:
    """Where each section starts, given (its own start or None to carry on, its count of notes)."""
    firsts = []
    counter = 1
    for start, count in sections:
        if start is not None:
            counter = start
        firsts.append(counter)
        counter += count
    return firsts


def number_sections(sections: Iterable[tuple[bool, Sequence[Hashable]]]) -> list[list[int]]:
    """Number the references of each (restart, note identities) section.

    The counter goes back to 1 before a restarting section, an empty one too. A repeat within a
    section reuses its number; the same identity in another section is a new note.

    >>> number_sections([(False, [1, 2]), (True, [2, 3, 2])])
    [[1, 2], [1, 2, 1]]
    """
    shapes, positions = [], []
    for restart, identities in sections:
        seen: dict[Hashable, int] = {}
        positions.append([seen.setdefault(identity, len(seen)) for identity in identities])
        shapes.append((1 if restart else None, len(seen)))
    return [
        [first + position for position in section]
        for first, section in zip(first_numbers(shapes), positions, strict=True)
    ]
