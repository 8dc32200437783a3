"""Times as they are written in subtitle files."""

WEBVTT_TIME = r"(?:([0-9]{1,9}):)?([0-5][0-9]):([0-5][0-9])\.([0-9]{3})(?![0-9])"


def to_milliseconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> int:
    whole = int(hours or 0) * 3600 + int(minutes) * 60 + int(seconds)
    return whole * 1000 + int((fraction or "").ljust(3, "0"))


def write_time(time: int, *, hour_digits: int = 2, point: str = ".") -> str:
    """Write milliseconds. With no `hour_digits`, hours are left out while they are 0."""
    seconds, fraction = divmod(time, 1000)
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    lead = f"{hours:0{hour_digits or 2}}:" if hours or hour_digits else ""
    return f"{lead}{minutes:02}:{seconds:02}{point}{fraction:03}"
