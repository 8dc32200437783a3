"""The one error that callers see."""


class CuesliceError(ValueError):
    """The job cannot be done. The message is one line and names the cause."""
