"""Whole processes, timed in turn within one run."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from statistics import median
from typing import NamedTuple

# A child's peak memory starts from its parent's, so a bare Python stands in between.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_WRONLY, 0) for fd in (1, 2)]
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024, os.waitstatus_to_exitcode(status))
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(
    commands: Mapping[str, Sequence[object]], rounds: int, codes: Sequence[int] = (0, 1)
) -> dict[str, Cost]:
    """Medians. The commands alternate, so that a slow spell of the machine meets them all."""
    samples: dict[str, list[Cost]] = {name: [] for name in commands}
    environment = {
        key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"
    }
    for _ in range(rounds):
        for name, command in commands.items():
            launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
            seconds, megabytes, code = subprocess.check_output(launch, env=environment).split()
            if int(code) not in codes:
                raise SystemExit(f"{name} ended with exit code {int(code)}")
            samples[name].append(Cost(float(seconds), float(megabytes)))
    return {name: Cost(*map(median, zip(*costs, strict=True))) for name, costs in samples.items()}
