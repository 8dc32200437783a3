"""Work on the body and the notes side by side: lxml and isal release the GIL."""

import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

WORTH_A_THREAD = 4 * 1024 * 1024


def side_by_side(
    work: Callable[[Item], Result], items: Sequence[Item], size: Callable[[Item], int]
) -> list[Result]:
    """`work` on each item, in order of the items; a second large one gets a thread."""
    results: dict[int, Result] = {}
    failures: list[Exception] = []

    def run(index: int) -> None:
        try:
            results[index] = work(items[index])
        except Exception as error:
            failures.append(error)

    aside = [index for index, item in enumerate(items) if size(item) >= WORTH_A_THREAD][1:2]
    threads = [threading.Thread(target=run, args=[index], daemon=True) for index in aside]
    for thread in threads:
        thread.start()
    try:
        for index, item in enumerate(items):
            if index not in aside:
                results[index] = work(item)
    except Exception as error:
        failures.append(error)
    for thread in threads:
        thread.join()
    if failures:
        raise failures[0]
    return [results[index] for index in range(len(items))]
