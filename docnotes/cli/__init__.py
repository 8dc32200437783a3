"""The command line: a module for each command, and no logic.

A command imports what it needs when it runs, so that none pays for another's start-up.
"""

import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

import click

from docnotes.cli import check, completion, convert, diff, listing, renumber, rules
from docnotes.cli.streams import ClosedPipeError, complain, prepare_streams
from docnotes.errors import DocnotesError
from docnotes.package.lifetime import free_only_between_files
from docnotes.version import __version__

_FAILED, _INTERRUPTED, _CLOSED_PIPE = 2, 130, 141


@click.group(
    commands=[
        module.command for module in (listing, renumber, check, convert, diff, rules, completion)
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="docnotes", message="%(prog)s %(version)s")
def docnotes() -> None:
    """List, check and renumber the footnotes and endnotes of Word documents."""


class _InterruptedError(BaseException):
    """Not KeyboardInterrupt, to which click adds a blank line."""


def run(arguments: Sequence[str] | None = None) -> int:
    """The exit code. Every failure is one line on stderr."""
    try:
        return int(docnotes.main(arguments, "docnotes", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
    except click.ClickException as error:
        complain(" ".join(error.format_message().split()))
    except DocnotesError as error:
        complain(str(error))
    except MemoryError:
        complain("not enough memory")
    except (_InterruptedError, click.Abort):
        complain("interrupted")
        return _INTERRUPTED
    except ClosedPipeError:
        return _CLOSED_PIPE
    return _FAILED


def main() -> NoReturn:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    prepare_streams()
    free_only_between_files()
    code = run()
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError, AttributeError):
            stream.flush()
    if "multiprocessing" in sys.modules and code != _CLOSED_PIPE:
        sys.exit(code)  # It has helpers to stop.
    os._exit(code)  # Leave the last file's memory to the operating system.


def _interrupt(*_: object) -> NoReturn:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)  # Let the clean-up finish.
    raise _InterruptedError
