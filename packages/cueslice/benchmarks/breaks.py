"""How often a break falls where a captioner put it, beside greedy wrapping.

Usage: python benchmarks/breaks.py FOLDER

Each two neighbouring cues of an English file are joined and split again at 42 characters. If
they fit in one cue, the line break is judged, and else the cue break. A hit is one break, at the
captioner's boundary: an extra break is a miss. Pairs that no such break could fit are left out.
"""

import re
import sys
import textwrap
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pysubs2

import cueslice

WIDTH = 42
FILES = {
    "able-itaccess_captions_en.vtt": slice(None),
    "elephants-dream.en.vtt": slice(None),
    "elephants-dream.descriptions.vtt": slice(None),
    "course.zh-en.srt": slice(1, None),  # the English is under the Chinese
}

Cue = tuple[int, str]
Cues = list[list[str]]


def read(path: Path, lines: slice) -> list[Cue]:
    events = pysubs2.load(str(path), encoding="utf-8-sig")
    cues = [(each.duration, " ".join(each.plaintext.splitlines()[lines])) for each in events]
    return [(duration, " ".join(text.split())) for duration, text in cues if text.strip()]


def wrap(text: str) -> list[str]:
    return textwrap.wrap(text, WIDTH, break_long_words=False, break_on_hyphens=False)


def greedy(_duration: int, text: str) -> Cues:
    lines = wrap(text)
    return [lines[at : at + 2] for at in range(0, len(lines), 2)]


def ours(duration: int, text: str) -> Cues:
    end = pysubs2.time.ms_to_str(duration, fractions=True)
    written, _ = cueslice.split_text(f"0:00:00.000 --> {end}\n{text}")
    return [block.split("\n")[1:] for block in re.split(r"\n\n", written)]


def score(cues: list[Cue]) -> Counter[tuple[str, str]]:
    counts: Counter[tuple[str, str]] = Counter()
    for (first_time, first), (second_time, second) in pairwise(cues):
        joined = f"{first} {second}"
        kind, lines_each = ("line", 1) if len(wrap(joined)) <= 2 else ("cue", 2)
        if len(joined) <= WIDTH or max(len(wrap(first)), len(wrap(second))) > lines_each:
            continue
        counts[kind, "pairs"] += 1
        for method in (ours, greedy):
            result = method(first_time + second_time, joined)
            parts = result[0] if kind == "line" else [" ".join(lines) for lines in result]
            counts[kind, method.__name__] += parts == [first, second]
    return counts


def main(folder: Path) -> int:
    rows = {name: score(read(folder / name, lines)) for name, lines in FILES.items()}
    total = rows["all"] = sum(rows.values(), Counter())
    print(f"{'file':34}{'break':6}{'pairs':>6}{'cueslice':>10}{'greedy':>8}")
    for name, counts in rows.items():
        for kind in ("cue", "line"):
            if pairs := counts[kind, "pairs"]:
                mine, other = counts[kind, "ours"] / pairs, counts[kind, "greedy"] / pairs
                print(f"{name:34}{kind:6}{pairs:6}{mine:10.0%}{other:8.0%}")
    return 0 if all(total[kind, "ours"] > total[kind, "greedy"] for kind in ("cue", "line")) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
