"""Speed beside pysubs2, and growth with the size of the input.

Usage: python benchmarks/speed.py

Times are CPU time, the best of a few turns. One cue in ten is too long for two lines.
"""

import random
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pysubs2

import cueslice

CLAUSES = [
    "the ferry left before dawn",
    "nobody on the quay had slept",
    "we counted the crates twice",
    "a cold wind came over the hill",
    "she wrote the number on her hand",
    "the harbour master shook his head",
    "it rained for most of the crossing",
]


def sentence(chance: random.Random, clauses: int) -> str:
    joints = chance.choices([", and ", " because ", ", but ", " while "], k=clauses - 1)
    parts = zip(chance.choices(CLAUSES, k=clauses), [*joints, "."], strict=True)
    return "".join(clause + joint for clause, joint in parts).capitalize()


def many_cues(path: Path, count: int) -> Path:
    chance = random.Random(1)
    file = pysubs2.SSAFile()
    for index in range(count):
        if index % 10:
            text = r"\N".join(chance.sample(CLAUSES, chance.choice([1, 2]))).capitalize()
            text = text.replace(r"\n", r"\N") + f" {index % 97}."
        else:
            text = sentence(chance, 4)
        file.append(pysubs2.SSAEvent(start=index * 3000, end=index * 3000 + 2900, text=text))
    file.save(str(path))
    return path


def one_cue(path: Path, sentences: int) -> Path:
    chance = random.Random(1)
    text = " ".join(f"<i>{sentence(chance, 1)}</i> {sentence(chance, 2)}" for _ in range(sentences))
    path.write_text(f"1\n00:00:00,000 --> 50:00:00,000\n{text}\n", encoding="utf-8")
    return path


def split(path: Path) -> None:
    report = cueslice.split_file(path, path.with_stem("out"))
    assert report.split == -(-report.cues // 10) and not report.problems, report


def load_and_save(path: Path) -> None:
    pysubs2.load(str(path)).save(str(path.with_stem("out")))


def best_times(*jobs: Callable[[], None], turns: int) -> list[float]:
    """The jobs take turns, so that a busy moment does not fall on one alone."""
    best = [float("inf")] * len(jobs)
    for _ in range(turns):
        for index, job in enumerate(jobs):
            began = time.process_time()
            job()
            best[index] = min(best[index], time.process_time() - began)
    return best


def peak_memory(job: Callable[[], None]) -> int:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main(folder: Path) -> None:
    print("10,000 cues, as a share of what pysubs2 needs to load and save them:")
    for suffix in ("srt", "vtt", "ass"):
        path = many_cues(folder / f"peer.{suffix}", 10_000)
        jobs = partial(split, path), partial(load_and_save, path)
        mine, peer = best_times(*jobs, turns=5)
        memory = peak_memory(jobs[0]) / peak_memory(jobs[1])
        print(f"  {suffix}: time {mine / peer:.2f} ({mine:.2f} s), peak memory {memory:.2f}")
    print("Time for ten times the input:")
    for label, build, size in (
        ("10,000 to 100,000 cues", many_cues, 10_000),
        ("one cue of 100 kB to 1 MB", one_cue, 1_000),
    ):
        paths = build(folder / "small.srt", size), build(folder / "large.srt", size * 10)
        small, large = best_times(*(partial(split, path) for path in paths), turns=3)
        print(f"  {label}: {large / small:.1f} times ({small:.2f} s, {large:.2f} s)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
