"""Split subtitle cues that are too long, and leave the rest of the file as it is."""

from .document import check_text, split_text
from .errors import CuesliceError
from .files import check_file, split_file
from .limits import PRESETS, Limits
from .report import Problem, Report
from .timing import split_cue

__all__ = [
    "PRESETS",
    "CuesliceError",
    "Limits",
    "Problem",
    "Report",
    "check_file",
    "check_text",
    "split_cue",
    "split_file",
    "split_text",
]
