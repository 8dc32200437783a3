"""The `cueslice` command."""

import argparse
import sys
from collections.abc import Sequence
from typing import BinaryIO

from .. import CuesliceError, Limits, Report, check_file, split_file
from .completion import completion_script
from .console import drop_stdout, say, write
from .options import build_parser, limits_from

_FITS, _BREAKS_A_LIMIT, _FAILED, _INTERRUPTED = 0, 1, 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        return _run(arguments)
    except KeyboardInterrupt:
        say("cueslice: interrupted")
        return _INTERRUPTED
    except CuesliceError as error:
        say(f"cueslice: {error}")
        drop_stdout()
        return _FAILED


def _run(arguments: Sequence[str] | None) -> int:
    parser = build_parser()
    options = parser.parse_intermixed_args(arguments)
    if options.version:
        from importlib.metadata import version  # slow to import

        write(f"cueslice {version('cueslice')}")
        return _FITS
    if options.completion:
        write(*completion_script(parser, options.completion))
        return _FITS
    limits = limits_from(options)
    if not options.inputs and (sys.stdin is None or sys.stdin.isatty()):
        parser.error("name a subtitle file, or pipe one in")
    inputs = options.inputs or ["-"]
    if options.in_place and "-" in inputs:
        parser.error("--in-place needs a file")
    if len(inputs) == 1:
        return _process(inputs[0], options, limits)
    if not (options.in_place or options.check):
        parser.error("several inputs need --in-place or --check")
    status = _FITS
    for name in inputs:
        try:
            status = max(status, _process(name, options, limits))
        except CuesliceError as error:
            if isinstance(error.__cause__, BrokenPipeError):
                raise
            say(f"cueslice: {error}")
            status = _FAILED
    return status


def _process(name: str, options: argparse.Namespace, limits: Limits) -> int:
    source: str | BinaryIO = _standard("stdin") if name == "-" else name
    label = "<stdin>" if name == "-" else name
    if options.check:
        report = check_file(source, limits, encoding=options.encoding)
        write(*_problem_lines(label, report))
        return _BREAKS_A_LIMIT if report.problems else _FITS
    output = name if options.in_place else options.output
    target = _standard("stdout") if output in (None, "-") else output
    report = split_file(source, target, limits, encoding=options.encoding)
    say(*_problem_lines(label, report))
    if not options.quiet:
        say(
            f"{label}: {_count(report.cues, 'cue')}, {report.split} split, "
            f"{report.rewrapped} rewrapped, {_count(len(report.problems), 'problem')}"
        )
    return _FITS


def _standard(name: str) -> BinaryIO:
    stream = getattr(sys, name)
    if stream is None:
        raise CuesliceError(f"<{name}>: closed")
    buffer: BinaryIO = stream.buffer
    return buffer


def _problem_lines(label: str, report: Report) -> list[str]:
    return [f"{label}:{each.line}: {each.rule}: {each.message}" for each in report.problems]


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
