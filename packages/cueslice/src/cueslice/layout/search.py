"""The cheapest way to lay atoms out in lines and cues, by dynamic programming.

A cue is a range of atoms, on as few lines as will hold it. Only the ranges that fit on the
screen are tried, so the work grows in step with the text.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf

from . import costs
from .atoms import Atoms

Layout = list[list[int]]
"""For each cue, the first atom of each line, and then the atom after its last line."""

_COMFORTABLE = 1000  # milliseconds below which a cue starts to flash by


@dataclass(frozen=True, slots=True)
class Schedule:
    """What time allows, in milliseconds. `clock` has each atom's start, then the cue's end."""

    clock: Sequence[float]
    gap: float
    shortest: float
    longest: float
    latest_cut: float


class Search:
    def __init__(self, atoms: Atoms, max_chars: int, max_lines: int) -> None:
        self._atoms = atoms
        self._count = len(atoms.start)
        self._max_chars = max_chars
        self._max_lines = max_lines
        # Lines are compared with their trailing space, so that their widths add up to the cue's.
        self._x = [*atoms.left, atoms.right[-1] + 1]
        self._earliest = [0]  # by a line's stop, its earliest start
        self._latest: list[int] = []  # by a line's start, its latest stop
        self._last_turn = [0]  # by a cue's stop, the last turn before it
        first = turn = 0
        for last, right in enumerate(atoms.right):
            if atoms.turn[last]:
                turn = last
            while first < last and (first < turn or right - atoms.left[first] > max_chars):
                self._latest.append(last)
                first += 1
            self._earliest.append(first)
            self._last_turn.append(turn)
        self._latest += [self._count] * (self._count - first)

    def one_cue(self) -> Layout | None:
        """All the atoms in one cue, if they fit."""
        if self._floor(self._count):
            return None
        return [self._lines(0, self._count)]

    def many_cues(self, schedule: Schedule) -> Layout | None:
        """The cheapest layout that keeps to the schedule, if there is one."""
        atoms, x, clock, count = self._atoms, self._x, schedule.clock, self._count
        capacity = self._max_chars * self._max_lines
        best = [0.0] + [inf] * count
        came_from = [0] * (count + 1)
        for stop in range(1, count + 1):
            if stop < count and clock[stop] > schedule.latest_cut:
                continue
            end = clock[stop] - schedule.gap if stop < count else clock[stop]
            cheapest = inf
            for start, cost, _ in self._wraps(stop):
                duration = end - clock[start]
                if duration > schedule.longest:
                    break
                cost += best[start]
                if cost >= cheapest or duration < schedule.shortest:
                    continue
                width = x[stop] - x[start]
                cost += costs.EMPTY_CUE * (1 - width / capacity) ** 2
                if self._stranded(stop - start, width):
                    if schedule.longest < inf:
                        continue  # a long wait is better than a word on its own
                    cost += costs.STRANDED_CUE
                if duration < _COMFORTABLE:
                    cost += costs.BRIEF_CUE * (1 - duration / _COMFORTABLE)
                if self._last_turn[stop] > start and not atoms.turn[start]:
                    cost += costs.TURN_AFTER_REMAINDER
                if cost < cheapest:
                    cheapest, came_from[stop] = cost, start
            cut = costs.CUE_FACTOR * atoms.cost[stop] if stop < count else 0
            best[stop] = cheapest + cut + costs.EXTRA_CUE
        if best[count] == inf:
            return None
        layout = []
        stop = count
        while stop:
            layout.append(self._lines(came_from[stop], stop))
            stop = came_from[stop]
        return layout[::-1]

    def _stranded(self, atoms: int, width: float) -> bool:
        return width * (2 if atoms == 1 else 5) <= self._max_chars

    def _floor(self, stop: int) -> int:
        """The earliest start of a cue that ends at `stop`."""
        for _ in range(min(self._max_lines, stop)):
            stop = self._earliest[stop]
        return stop

    def _lines(self, start: int, stop: int) -> list[int]:
        second_line = {}
        for first, _, second in self._wraps(stop):
            second_line[first] = second
            if first == start:
                break
        starts = [start]
        while starts[-1] != stop:
            starts.append(second_line[starts[-1]])
        return starts

    def _wraps(self, stop: int) -> Iterator[tuple[int, float, int]]:
        """For each cue that ends at `stop`, shortest first: start, wrapping cost, second line."""
        x, break_cost, latest = self._x, self._atoms.cost, self._latest
        max_chars = self._max_chars
        scale = costs.UNEVEN_LINES / max_chars**2
        rest = {stop: 0.0}  # by a line's start, the cost of it and the lines below it
        low = high = stop  # the starts that need one line fewer
        for lines in range(1, min(self._max_lines, stop) + 1):
            for start in range(low - 1, self._earliest[low] - 1, -1):
                cheapest, second, left = inf, low, x[start]
                for below in range(low, min(latest[start], high) + 1):
                    width = x[below] - left
                    cost = rest[below] + scale * width * width
                    if width * (2 if below == start + 1 else 5) <= max_chars:
                        cost += costs.STRANDED_LINE
                    if cost < cheapest:
                        cheapest, second = cost, below
                rest[start] = cheapest + break_cost[start]
                # The sum of squares, less that of equal lines, measures how uneven they are.
                yield start, cheapest - scale * (x[stop] - left) ** 2 / lines, second
            low, high = self._earliest[low], low - 1
            if high < 0:
                return
