"""Bytes to text and back, without changing the bytes of text that did not change."""

import codecs
from contextlib import suppress

from .errors import CuesliceError

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),  # before UTF-16, whose mark it starts with
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, with its byte order mark if it has one, and its codec. Nothing is guessed."""
    named = _codec(encoding, data) if encoding else "utf-8"
    codec = next((codec for bom, codec in _BOMS if data.startswith(bom)), named)
    try:
        text = data.decode(codec)
    except UnicodeError as error:
        offset = error.start if isinstance(error, UnicodeDecodeError) else 0
        raise CuesliceError(
            f"not {codec} text (byte {offset}); name its encoding with --encoding, "
            "such as cp1252, gb18030 or shift_jis"
        ) from None
    if "\0" in text[:4]:
        raise CuesliceError(f"not {codec} text; if it is UTF-16, use --encoding utf-16")
    return text, codec


def encode(new: str, old: str, data: bytes, codec: str) -> bytes:
    """Encode `new`, an edit of `old`, which was decoded from `data`."""
    if new == old:
        return data
    with suppress(UnicodeError):
        if old.encode(codec) == data:
            return new.encode(codec)
        # Some code pages spell a character in two ways, so reuse the bytes of each old line.
        spelled = {line.decode(codec): line for line in data.splitlines(keepends=True)}

        def by_line(text: str) -> bytes:
            lines = [line.decode() for line in text.encode().splitlines(keepends=True)]
            return b"".join([spelled.get(line) or line.encode(codec) for line in lines])

        if by_line(old) == data and (result := by_line(new)).decode(codec) == new:
            return result
    raise CuesliceError(f"cannot be written back unchanged as {codec}; convert it to UTF-8")


def _codec(encoding: str, data: bytes) -> str:
    try:
        name = codecs.lookup(encoding).name
        "".encode(name)  # refuses codecs such as base64, which are not for text
    except (LookupError, ValueError):
        raise CuesliceError(f"unknown --encoding {encoding!r}") from None
    # These three would add a byte order mark that the file does not have.
    if name in ("utf-16", "utf-32"):
        return f"{name}-be" if data.startswith(b"\0") else f"{name}-le"
    return name.removesuffix("-sig")
