"""When a command frees memory. A program that imports the library keeps Python's usual ways.

Freeing a large book's trees takes a third as long as parsing them, and the collector finds next to
nothing while a book is open. So a command does both only when it opens another file.
"""

import gc

_held: list[object] = []


def free_only_between_files() -> None:
    gc.disable()
    gc.freeze()
    _held[:] = [None]


def opened(package: object) -> None:
    if _held:
        had_one = _held[0] is not None
        _held[0] = package
        if had_one:
            gc.collect()
