"""Where to break a run of text. Nothing here knows a file format."""
