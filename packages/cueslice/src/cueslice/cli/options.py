"""The command's options."""

import argparse
from dataclasses import fields, replace
from typing import NoReturn

from ..errors import CuesliceError
from ..limits import DEFAULT_LIMITS, PRESETS, Limits
from .completion import SHELLS


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise CuesliceError(f"{message} (see --help)")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="cueslice",
        usage="cueslice IN... [-o OUT | --in-place | --check] [options]",
        description="Split SRT, WebVTT and ASS/SSA cues that are too long for the screen. "
        "Everything else in the file stays as it is.",
        epilog="Exit status: 0 done, 1 --check found a problem, 2 the job could not be done.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("inputs", nargs="*", metavar="IN", help="subtitle file, or - for standard input")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("-o", "--output", metavar="OUT", help="file to write (default: standard output)")
    mode("--in-place", action="store_true", help="replace each input")
    mode("--check", action="store_true", help="write nothing, and list cues that break a limit")
    add("--encoding", metavar="NAME", help="encoding of a file that has no BOM and is not UTF-8")
    add("-q", "--quiet", action="store_true", help="print problems only, no summary")
    add("--completion", choices=SHELLS, help="print a completion script for a shell")
    add("--version", action="store_true", help="print the version")

    limit = parser.add_argument_group(
        "limits", "A TIME is in seconds, or in milliseconds as in 80ms."
    ).add_argument
    limit("--preset", choices=list(PRESETS), help="start from these limits")
    limit("--max-chars", type=int, metavar="N", help="visible characters a line (default: 42)")
    limit("--max-lines", type=int, metavar="N", help="lines a cue (default: 2)")
    limit("--max-duration", type=_seconds, metavar="TIME", help="split cues that last longer")
    limit("--min-duration", type=_seconds, metavar="TIME", help="make no piece shorter")
    limit("--min-gap", type=_seconds, metavar="TIME", help="leave this much between pieces")
    limit("--max-cps", type=float, metavar="N", help="report cues with more characters a second")
    limit(
        "--half-width",
        action=argparse.BooleanOptionalAction,
        help="count narrow characters as half, as East Asian guidelines do",
    )
    return parser


def limits_from(options: argparse.Namespace) -> Limits:
    given = {field.name: getattr(options, field.name) for field in fields(Limits)}
    base = PRESETS[options.preset] if options.preset else DEFAULT_LIMITS
    return replace(base, **{name: value for name, value in given.items() if value is not None})


def _seconds(text: str) -> float:
    try:
        return float(text[:-2]) / 1000 if text.endswith("ms") else float(text.removesuffix("s"))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a time such as 1.5 or 80ms") from None
