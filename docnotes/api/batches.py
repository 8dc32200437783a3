"""Checking many files, in parallel and in a stable order."""

import os
import signal
from collections.abc import Iterator, Sequence
from pathlib import Path

from docnotes.api.inspecting import check_with
from docnotes.errors import DocnotesError
from docnotes.package.stored import WORD_SUFFIXES
from docnotes.reports.findings import FileReport
from docnotes.reports.safety import file_name
from docnotes.settings import Settings

_LOCK_PREFIXES = ("~$", "._")
"""Word's lock files, and the attribute files that macOS leaves on other disks."""

Task = tuple[str, Settings, int, bool]


def find_documents(paths: Sequence[str]) -> list[str]:
    """Files in the order given, and each folder's documents in order of their names."""
    found: list[str] = []
    for path in paths:
        if not os.path.isdir(path):  # noqa: PTH112
            found += [] if Path(path).name.startswith("~$") else [path]
            continue
        inside: list[str] = []
        # A folder that cannot be listed is reported like a file that cannot be read.
        unlisted: list[OSError] = []
        for folder, subfolders, names in os.walk(path, onerror=unlisted.append):
            subfolders[:] = [name for name in subfolders if not name.startswith(".")]
            inside += [
                str(Path(folder, name))
                for name in names
                if name.lower().endswith(WORD_SUFFIXES) and not name.startswith(_LOCK_PREFIXES)
            ]
        inside += [str(error.filename) for error in unlisted]
        found += sorted(inside, key=lambda name: Path(name).parts)
    first_names: dict[str, str] = {}
    for name in found:
        first_names.setdefault(os.path.normpath(name), name)
    return list(first_names.values())


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check_files(tasks: Sequence[Task], jobs: int) -> Iterator[FileReport]:
    if min(jobs, len(tasks)) < 2:
        yield from map(_check_file, tasks)
        return
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import active_children

    pool = ProcessPoolExecutor(min(jobs, len(tasks)), initializer=_leave_signals_to_parent)
    try:
        yield from pool.map(_check_file, tasks)
    except BrokenProcessPool:
        raise DocnotesError(
            "a worker was killed, perhaps for lack of memory; try --jobs 1"
        ) from None
    except BaseException:
        for worker in active_children():
            worker.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _leave_signals_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _check_file(task: Task) -> FileReport:
    path, settings, limit_factor, with_notes = task
    try:
        findings, listing = check_with(path, settings, limit_factor, with_notes)
    except DocnotesError as error:
        return FileReport(file_name(path), error=file_name(str(error)))
    except MemoryError:
        return FileReport(file_name(path), error=file_name(f"{path}: not enough memory"))
    return FileReport(file_name(path), findings, settings.strict, listing=listing)
