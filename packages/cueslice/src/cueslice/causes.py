"""Why a cue that breaks a limit may be left as it is."""

from enum import Enum


class Cause(Enum):
    """The name goes into `Problem.cause`, the value into the message."""

    KARAOKE = "karaoke timing cannot be split"
    DRAWING = "a drawing cannot be split"
    ANIMATION = "its animation depends on the cue's times"
    ROLLING = "rolling captions repeat their neighbours' text"
    BILINGUAL = "it is bilingual, with one language a line"
    METADATA = "chapters and metadata are not captions"
    MARKUP = "its markup cannot be carried across a break (look for a stray < or -->)"
    TIMESTAMPS = "its inline timestamps are out of order or outside the cue"
    OVERLAP = "a piece would start after the next cue, which overlaps it"
    TOO_SHORT = "limits conflict: the pieces would be too short for min-duration and min-gap"
    TOO_FEW_WORDS = "limits conflict: too few words to fill shorter cues"
    UNBREAKABLE = "a word or group is wider than the line and cannot be broken"

    @property
    def code(self) -> str:
        return self.name.lower().replace("_", "-")
