"""Replacing a file so that, whatever happens, the old one or the new one is whole."""

import errno
import os
import stat
from contextlib import suppress
from pathlib import Path


def save(path: Path, data: bytes) -> None:
    try:
        old = path.stat()
    except FileNotFoundError:
        old = None
    if old and not stat.S_ISREG(old.st_mode):
        path.write_bytes(data)  # a device or a pipe must not be replaced
        return
    if old and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    target = path.resolve()  # write through a symbolic link, and keep the link
    temporary = target.with_name(f".cueslice-{os.urandom(6).hex()}.tmp")
    try:
        with temporary.open("xb") as file:
            if old:
                _copy_access(old, temporary)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    except BaseException:
        with suppress(OSError):
            temporary.unlink()
        raise


def _copy_access(old: os.stat_result, path: Path) -> None:
    # Not every user or file system can set these, and the content matters more.
    if hasattr(os, "chown"):
        for owner in (-1, old.st_uid):
            with suppress(OSError):
                os.chown(path, owner, old.st_gid)
    with suppress(OSError):
        path.chmod(stat.S_IMODE(old.st_mode))
