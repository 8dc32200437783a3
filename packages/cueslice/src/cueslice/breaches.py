"""Which limits a cue breaks."""

from typing import NamedTuple

from .limits import Limits, milliseconds
from .width import width

MENDABLE = frozenset({"max-chars", "max-lines", "max-duration"})


class Breach(NamedTuple):
    rule: str
    fact: str
    limit: float


def find_breaches(lines: list[str], duration: int, gap: float, limits: Limits) -> list[Breach]:
    """`gap` is the time until the next cue starts. A cue that shows nothing breaks no limit."""
    found: list[Breach] = []
    if not lines:
        return found
    if max(map(len, lines)) > limits.max_chars:  # no line is wider than it is long
        widest = max(width(line, limits.half_width) for line in lines)
        if widest > limits.max_chars:
            found.append(
                Breach("max-chars", f"has a line of {widest:.10g} characters", limits.max_chars)
            )
    if len(lines) > limits.max_lines:
        found.append(Breach("max-lines", f"has {len(lines)} lines", limits.max_lines))
    if limits.max_duration and duration > milliseconds(limits.max_duration):
        found.append(Breach("max-duration", f"lasts {duration / 1000:g} s", limits.max_duration))
    if limits.min_duration and duration < milliseconds(limits.min_duration):
        found.append(Breach("min-duration", f"lasts {duration / 1000:g} s", limits.min_duration))
    if limits.min_gap and 0 <= gap < milliseconds(limits.min_gap):
        found.append(Breach("min-gap", f"ends {gap / 1000:g} s before the next", limits.min_gap))
    if limits.max_cps and duration:
        speed = round(sum(width(line, limits.half_width) for line in lines) * 1000 / duration, 1)
        if speed > limits.max_cps:
            found.append(Breach("max-cps", f"has {speed:g} characters a second", limits.max_cps))
    return found
