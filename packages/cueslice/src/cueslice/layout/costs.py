"""What a break costs, by where it falls. The cheapest layout wins."""

SENTENCE = 0
CLAUSE = 8  # after a semicolon, colon or dash
COMMA = 14
OLD_LINE_END = 18
BESIDE_BRACKET = 24
BEFORE_CONJUNCTION = 30
PHRASE = 36  # before a preposition, or between phrases in a script without spaces
SPACE = 54
INSIDE_NAME = 76
AFTER_FUNCTION_WORD = 130
INSIDE_PHRASE = 170
AFTER_TITLE = 400

CUE_FACTOR = 2  # a bad place hurts more between two cues than between two lines
EXTRA_CUE = 30
UNEVEN_LINES = 110
EMPTY_CUE = 50
STRANDED_LINE = 90
STRANDED_CUE = 160
BRIEF_CUE = 160
BROKEN_TURN = 150  # two speakers share a cue, and one of them does not finish or start in it
